"""`status`: what memory there is, and where it was looked for."""

import os
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from recall_ls.app.reports.loads import loads
from recall_ls.app.reports.model_offer import model_offer
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.files.kinds import Role, Status, Tier
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import overruled
from recall_ls.core.memory.review import (
    file_words,
    is_marked_superseded,
    stale_lines,
    status_of,
    topic_status,
    working_words,
)
from recall_ls.core.plans.tagging import count_untagged
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import listed
from recall_ls.disk.discovery import Discovery, Scope
from recall_ls.search.values import ModelStatus

STATES = ("total", "tagged", "untagged", "multi-line", "malformed", "pinned", "snoozed", "stale", "superseded")


def status(workspace: Workspace, scope: Scope, model: ModelStatus) -> dict[str, Any]:
    collections = {location: workspace.collection(location) for location in scope.locations}
    store = collections.pop(scope.store) if scope.store else None
    folders = [
        {
            "path": str(location.path),
            "host": location.host.id,
            "exists": os.path.isdir(location.path),  # noqa: PTH112
            "files": topic_count(collection),
        }
        | ({"name": name} if (name := location.host.name(location.path)) else {})
        | ({"loads": loaded} if (loaded := loads(collection)) else {})
        | ({"index_lines": lines} if (lines := _lines_loaded_whole(collection)) else {})
        for location, collection in collections.items()
    ]
    discovery = Discovery([one.path for one in scope.locations if not one.records])
    unread = (
        f"{folder} has notes that {one.host.label} does not read, so they are not searched."
        for one in scope.locations
        for folder in discovery.unread(one)
    )
    offer = model_offer(workspace, model, [store, *collections.values()])
    return {
        "store": store and _store_status(store, workspace.now()),
        "topic_folders": folders,
        "notes": [*scope.notes, *unread, *folder_notes(list(collections.values())), *offer],
        "model": {"name": model.name, "state": model.state, "detail": model.detail},
    }


def folder_notes(folders: list[Collection]) -> Iterator[str]:
    for folder in (folder for folder in folders if folder.files):
        if folder.is_closed:
            yield f"{folder.root} {folder.files[folder.root].problem}."
        elif not folder.tuning.is_loaded:
            yield f"{folder.host.label} does not load {folder.root}: no link, setting or import leads to its index."
        retired = (file for file in folder.files.values() if topic_status(folder, file) is Status.SUPERSEDED)
        if said := listed(folder.name(file.path) for file in retired if not is_marked_superseded(folder, file)):
            yield (
                f"These topics in {folder.root} are not recalled, since their text or the index calls them "
                f"superseded: {said}."
            )
        if blocker := folder.blocker:
            yield f"{blocker[0]}: {blocker[1].message}"
    if copies := overruled(folders):
        yield (
            "These copies are not recalled, since their originals are or were in the assistant's own folder: "
            f"{listed(map(str, copies))}."
        )


def topic_count(folder: Collection) -> int:
    return sum(
        not (file.role is Role.INDEX or file.is_inert or file.path == folder.root) for file in folder.files.values()
    )


def _lines_loaded_whole(folder: Collection) -> int:
    """Of an index that has no limit. Such a one may be all the memory there is."""
    index = folder.index
    return len(split_lines(index.text.rstrip())) if index and index.text.strip() and not folder.load(index) else 0


def _store_status(store: Collection, now: datetime) -> dict[str, Any]:
    counts = {tier: Counter[str]() for tier in (Tier.WORKING, Tier.REGISTER, Tier.ARCHIVE)}
    for file in store.id_files:
        count = counts[file.tier]
        count["stale"] += len(stale_lines(store, file, now))
        for _, entry, headings in file.document.entries():
            record = store.records.get(entry.id)
            count.update(("total", entry.state.value))
            count["pinned"] += bool(record and record.pinned)
            count["snoozed"] += bool(record and record.is_snoozed(now))
            count["superseded"] += status_of(entry, headings, file.tier, store.records) is Status.SUPERSEDED
    files = store.files.values()
    problems = [
        *(f"{file.path} {file.problem}." for file in files if file.problem),
        *(f"{path} {reason}." for path, reason in store.skipped.items()),
        *(f"{store.location.records}: {one.message}" for one in filter(None, [store.records.problem])),
        *(f"{path}: {one.message}" for path, config in store.configs.items() for one in config.problems),
    ]
    return {
        "root": str(store.root),
        "entries": {tier.value: {state: count[state] for state in STATES} for tier, count in counts.items()},
        "untagged": count_untagged(store),
        "daily_logs": sum(file.tier is Tier.DAILY for file in files),
        "working_words": working_words(store),
        "file_words": sum(file_words(file.document) for file in files if file.tier is Tier.WORKING),
        "budget": store.settings.budget,
        "problems": problems,
    }
