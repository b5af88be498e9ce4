"""The whole of a workspace's memory, for a view of it: each folder with its load, and each file with its state."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from recall_ls.app.check.checker import Checker, Reported
from recall_ls.app.recall.candidates import age_in_days
from recall_ls.app.reports.status import folder_notes, loads
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.files.file import MemoryFile, Role, Tier
from recall_ls.core.findings import Finding, Severity
from recall_ls.core.hosts.host import NEAR_LIMIT, Location, Stranded
from recall_ls.core.ide.topics import topic_states
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import working_words
from recall_ls.core.plans.tagging import count_untagged
from recall_ls.core.plans.topics import useful_topic_actions
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import clipped
from recall_ls.disk.discovery import Scope

MOST_FINDINGS = 5
"""Of one file. The rest are only counted."""

_LONGEST_DESCRIPTION = 300
_TIERS = (Tier.WORKING, Tier.TOPIC, Tier.REGISTER, Tier.DAILY, Tier.ARCHIVE)


def overview(workspace: Workspace, checker: Checker, scopes: Mapping[Path, Scope]) -> dict[str, Any]:
    """`scopes` has one for each project. A folder that several of them share is listed under the first."""
    projects: dict[Location, Path] = {}
    for project, scope in scopes.items():
        for location in scope.locations:
            projects.setdefault(location, project)
    collections = [workspace.collection(one) for one in projects if os.path.isdir(one.path)]  # noqa: PTH112
    shown = [one for one in collections if one.files]
    notes = {note: project for project, scope in scopes.items() for note in scope.notes}
    empty = projects.keys() - {one.location for one in shown}
    return {
        "folders": [_folder(one, projects[one.location], checker.all_files(one), workspace.now()) for one in shown],
        "looked": [{"path": str(one.path), "label": one.label} for one in projects if one in empty],
        "stranded": [
            {"folder": str(note.folder), "root": str(project)}
            for note, project in notes.items()
            if isinstance(note, Stranded)
        ],
        "notes": [*(note for note in notes if not isinstance(note, Stranded)), *folder_notes(shown)],
    }


def tally(findings: Iterable[Iterable[Finding]]) -> dict[str, int]:
    counts = Counter(finding.severity for some in findings for finding in some)
    return {severity.value: counts[severity] for severity in Severity}


def _folder(folder: Collection, project: Path, findings: dict[Path, list[Finding]], now: datetime) -> dict[str, Any]:
    files = sorted(folder.files.values(), key=lambda file: _place(folder, file))
    # Records and settings are listed only while something is wrong with them.
    files += (file for file in folder.side_files if findings[file.path])
    return {
        "path": str(folder.root),
        "host": folder.host.id,
        "label": folder.location.label,
        "project": str(project),
        "store": bool(folder.location.records),
        "shared": folder.location.is_shared and not project.is_relative_to(folder.root),
        "loads": [one | {"level": _level(one["share"])} for one in [*_budget(folder), *loads(folder)]],
        "untagged": count_untagged(folder),
        "counts": tally(findings.values()),
        "files": [_file(folder, file, findings[file.path], now) for file in files],
    }


def _place(folder: Collection, file: MemoryFile) -> tuple[object, ...]:
    return file is not folder.index, _TIERS.index(file.tier), folder.name(file.path).casefold()


def _budget(store: Collection) -> list[dict[str, Any]]:
    working = next((file for file in store.id_files if file.tier is Tier.WORKING), None)
    if working is None:
        return []
    used, limit = working_words(store), store.settings.budget
    return [{"path": str(working.path), "used": used, "limit": limit, "unit": "words", "share": used / max(limit, 1)}]


def _level(share: float) -> str:
    return "over" if share > 1 else "near" if share >= NEAR_LIMIT else "ok"


def _file(folder: Collection, file: MemoryFile, findings: list[Finding], now: datetime) -> dict[str, Any]:
    gravest = sorted(findings, key=lambda finding: list(Severity).index(finding.severity))[:MOST_FINDINGS]
    is_topic = folder.host.has_topics and (file.is_topic or file.is_archived_topic)
    title, description = (file.header.title, file.header.description) if is_topic else (None, None)
    return {
        "path": str(file.path),
        "name": folder.name(file.path) if file.path.is_relative_to(folder.root) else file.path.name,
        "title": title and clipped(mask_secrets(title), _LONGEST_DESCRIPTION),
        "description": description and clipped(mask_secrets(description), _LONGEST_DESCRIPTION),
        "kind": "topic" if is_topic else file.role.name.lower() if file.path in folder.files else "other",
        "tier": file.tier.value,
        "entries": sum(1 for _ in file.document.entries()) if file.role is Role.ENTRIES else None,
        "age_days": age_in_days(folder, file, now),
        "states": topic_states(folder, file, now) if is_topic else [],
        "actions": [*map(str, useful_topic_actions(folder, file)), "rename", "forget"] if is_topic else [],
        "counts": tally([findings]),
        "findings": [Reported(file.path, finding).to_json() for finding in gravest],
    }
