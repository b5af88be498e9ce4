"""`status`: what memory there is, and where it was looked for."""

import os
from collections import Counter
from datetime import datetime
from typing import Any

from recall_ls.app.workspace import Scope, Workspace
from recall_ls.core.memory.collection import CONFIG, METADATA, Store, Tier
from recall_ls.core.memory.review import Status, file_words, stale_lines, status_of, working_words
from recall_ls.core.plans.tagging import count_untagged
from recall_ls.search.engine import ModelStatus

STATES = ("total", "tagged", "untagged", "multi-line", "malformed", "pinned", "snoozed", "stale", "superseded")


def status(workspace: Workspace, scope: Scope, model: ModelStatus) -> dict[str, Any]:
    folders = [
        {
            "path": str(location.path),
            "host": location.host.value,
            "exists": os.path.isdir(location.path),  # noqa: PTH112
            "files": len(workspace.topics(location, scope.root).topics),
        }
        for location in scope.topics
    ]
    return {
        "store": _store_status(workspace.store(scope.root), workspace.now()) if scope.root else None,
        "topic_folders": folders,
        "model": {"name": model.name, "state": model.state, "detail": model.detail},
    }


def _store_status(store: Store, now: datetime) -> dict[str, Any]:
    counts = {tier: Counter[str]() for tier in Tier if tier.gets_ids}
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
        *(f"{store.root / METADATA}: {finding.message}" for finding in filter(None, [store.records.finding])),
        *(f"{store.root / CONFIG}: {finding.message}" for finding in store.config.findings),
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
