"""What else names a topic that moves."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Look
from recall_ls.app.write.commit import Intent
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import Plan, RenameFile
from recall_ls.core.plans.relinking import plan_backlinks
from recall_ls.core.text.lines import split_lines


def with_backlinks(
    request: Request, intents: dict[Location, Intent], home: Location, merged: Mapping[Path, Path] | None = None
) -> dict[Location, Intent]:
    """Adds the project's other collections that link to what moves in `home`. They come first, as a file moves last."""
    moves = merged or {step.path: step.to for step in intents[home]().changes if isinstance(step, RenameFile)}
    folder = request.workspace.collection(home, Look.NOTHING)

    def plan(location: Location) -> Plan:
        return plan_backlinks(request.supposed(request.workspace.collection(location)), folder, moves)

    others = (one for one in request.scope.locations if moves and one not in intents)
    return {one: partial(plan, one) for one in others if plan(one).changes} | intents


def still_naming(folder: Collection, old: Path) -> Iterator[str]:
    """The places that have a file's old name in what is no link of its host: code, HTML, or a file that is not read."""
    name = re.compile(rf"(?<![\w/.-])(?:\./)?{re.escape(old.name)}(?![\w-])")
    for file in folder.files.values():
        if file.problem:
            yield f"{folder.name(file.path)} (which cannot be read)"
        elif old.stem in file.text:
            lines = enumerate(split_lines(file.text), 1)
            yield from (f"{folder.name(file.path)}:{number}" for number, line in lines if name.search(line))
