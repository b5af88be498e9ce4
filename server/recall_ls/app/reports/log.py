"""`log`: what the hook gave in a project's conversations, and how often each topic was given."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from recall_ls.app.workspace.request import Request
from recall_ls.app.write.commit import project_at
from recall_ls.core.hosts.checkouts import checkouts
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.usage import Usage
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.dates import timestamp
from recall_ls.core.upkeep.entry import EntryMemory
from recall_ls.disk.paths import real
from recall_ls.disk.recall_log.files import Logged, Row
from recall_ls.disk.recall_log.reading import read_log

LOG_LIMIT = 10


def log(request: Request, limit: int = LOG_LIMIT) -> dict[str, Any]:
    """The newest conversation first. Each is followed by its subagents, which do not count towards the limit."""
    everything, unreadable = read_log()
    groups: dict[tuple[str, str], list[Logged]] = {}
    for one in of_project(request, everything):
        groups.setdefault(one.conversation, []).append(one)
    parts = (sorted(some, key=lambda one: (bool(one.subagent), one.began)) for some in list(groups.values())[:limit])
    return {
        "conversations": [_as_json(request, one) for some in parts for one in some],
        "total": len(groups),
        "unreadable": list(map(str, unreadable)),
    }


def of_project(request: Request, everything: Iterable[Logged]) -> list[Logged]:
    """Those held here or in a checkout that shares this one's memory, and any that was given some of that memory."""
    discovery, here = request.discovery, project_at(request.start)
    own = [
        Location(real(one.path), one.host)
        for one in request.scope.locations
        if one in discovery.given or not one.is_shared or request.start.is_relative_to(one.path)
    ]
    folders = {one.path for one in own if discovery.system.is_folder(one.path)}
    others = (real(top) for top in checkouts(discovery.system, here) if top != here)
    tops = {here, *(top for top in others if folders & {real(one.path) for one in discovery.scope(top).locations})}

    @cache
    def is_here(project: str) -> bool:
        return (discovery.system.git_top(Path(project)) or Path(project)) in tops

    @cache
    def is_own(path: str) -> bool:
        return any(one.part_of(Path(path)) for one in own)

    return [one for one in everything if is_here(one.project) or any(is_own(row.path) for row in one.given)]


def usage(locations: Iterable[Location]) -> dict[Path, Usage]:
    """Of the files in these folders that were given, in any project's conversations."""
    folders = {one.path: f"{real(one.path)}{os.sep}" for one in locations if one.host.has_topics}
    rows: dict[str, list[tuple[Logged, Row]]] = {}
    for one in read_log()[0] if folders else ():
        for row in (row for row in one.given if not row.forgotten):
            rows.setdefault(row.path, []).append((one, row))
    return {
        folder / path.removeprefix(top): Usage(len({one.conversation for one, _ in some}), max(r.at for _, r in some))
        for folder, top in folders.items()
        for path, some in rows.items()
        if path.startswith(top)
    }


def _as_json(request: Request, one: Logged) -> dict[str, Any]:
    return {
        "assistant": one.assistant,
        "session": one.session,
        "subagent": one.subagent or None,
        "project": one.project,
        "began": timestamp(one.began),
        "given": [
            row._asdict()
            | {
                "at": timestamp(row.at),
                "name": _name(request, row),
                "trigger": mask_secrets(row.trigger) or None,
                "forgotten": bool(row.forgotten),
            }
            for row in one.given
        ],
    }


def _name(request: Request, row: Row) -> str:
    """The record has an entry's ID alone. A user is shown its words, while the store has them."""
    if row.id:
        return EntryMemory(request.read(store), row.id).name if (store := request.scope.store) else row.id
    return f"{Path(row.path).name}:{row.line}" if row.line else Path(row.path).name
