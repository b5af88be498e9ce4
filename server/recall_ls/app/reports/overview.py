"""The whole of a workspace's memory, for a view of it: each folder with its load, and each file with its state."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from recall_ls.app.check.checker import Checker, Reported
from recall_ls.app.recall.candidates import age_in_days
from recall_ls.app.reports.history import others_changes
from recall_ls.app.reports.loads import loads
from recall_ls.app.reports.log import usage
from recall_ls.app.reports.status import folder_notes
from recall_ls.app.workspace.projects import Project
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.findings import Finding, Severity
from recall_ls.core.hosts.host import NEAR_LIMIT, Stranded
from recall_ls.core.ide.topics import topic_states
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.usage import Usage
from recall_ls.core.plans.tagging import count_untagged
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.dates import timestamp
from recall_ls.core.text.wording import clipped
from recall_ls.core.upkeep.topic import TopicMemory
from recall_ls.disk.paths import from_home

MOST_FINDINGS = 5
"""Of one file. The rest are only counted."""
MOST_CHANGES = 10
"""Of other programs, in one project."""

_LONGEST_DESCRIPTION = 300
_TIERS = (Tier.WORKING, Tier.TOPIC, Tier.REGISTER, Tier.DAILY, Tier.ARCHIVE)


def overview(
    workspace: Workspace, checker: Checker, projects: Sequence[Project], name: Callable[[Path], str]
) -> dict[str, Any]:
    """A folder that several projects have is listed under the first."""
    owners = {one: project for project in reversed(projects) for one in project.scope.locations}
    locations = dict.fromkeys(one for project in projects for one in project.scope.locations)
    collections = [workspace.collection(one) for one in locations if os.path.isdir(one.path)]  # noqa: PTH112
    shown = [one for one in collections if one.files]
    notes = dict.fromkeys(note for one in projects for note in one.scope.notes if not isinstance(note, Stranded))
    empty = locations.keys() - {one.location for one in shown}
    used = usage(locations)
    return {
        "projects": [
            {
                "root": str(one.root),
                "name": name(one.root),
                "stranded": one.stranded and {"folder": str(one.stranded.folder), "name": from_home(one.stranded.was)},
                "changes": others_changes(Request(workspace, one.root, scope=one.scope), MOST_CHANGES),
            }
            for one in projects
        ],
        "folders": [
            _folder(one, owners[one.location], checker.all_files(one), used, workspace.now())
            | {"project_name": name(owners[one.location].root)}
            for one in shown
        ],
        "looked": [{"path": str(one.path), "label": one.label} for one in locations if one in empty],
        "stranded": [{"folder": str(one.stranded.folder), "root": str(one.root)} for one in projects if one.stranded],
        "notes": [*notes, *folder_notes(shown)],
    }


def tally(findings: Iterable[Iterable[Finding]]) -> dict[str, int]:
    counts = Counter(finding.severity for some in findings for finding in some)
    return {severity.value: counts[severity] for severity in Severity}


def _folder(
    folder: Collection, project: Project, findings: dict[Path, list[Finding]], used: dict[Path, Usage], now: datetime
) -> dict[str, Any]:
    # Records and settings are listed only while something is wrong with them.
    files = [*folder.files.values(), *(file for file in folder.side_files if findings[file.path])]
    rows = {file: _file(folder, file, findings[file.path], used.get(file.path), now) for file in files}

    def place(file: MemoryFile) -> tuple[object, ...]:
        """What is loaded comes first, and then what has findings, other than hints."""
        counts = (
            not rows[file]["counts"][severity] for severity in (Severity.ERROR, Severity.WARNING, Severity.INFORMATION)
        )
        is_top = file is folder.index or file.tier is Tier.WORKING
        return not is_top, *counts, _TIERS.index(file.tier), rows[file]["label"].casefold()

    return {
        "path": str(folder.root),
        "host": folder.host.id,
        "label": folder.location.label,
        "project": str(project.folder),
        "root": str(project.root),
        "store": bool(folder.location.records),
        "shared": folder.location.is_shared and not project.root.is_relative_to(folder.root),
        "loads": [one | {"level": _level(one["share"])} for one in loads(folder)],
        "untagged": count_untagged(folder),
        "counts": tally(findings.values()),
        "files": [rows[file] for file in sorted(files, key=place)],
    }


def _level(share: float) -> str:
    return "over" if share > 1 else "near" if share >= NEAR_LIMIT else "ok"


def _given(used: Usage, now: datetime) -> dict[str, Any]:
    return used._asdict() | {"last": timestamp(used.last), "text": used.text(now), "brief": used.brief(now)}


def _file(
    folder: Collection, file: MemoryFile, findings: list[Finding], used: Usage | None, now: datetime
) -> dict[str, Any]:
    gravest = sorted(findings, key=lambda finding: list(Severity).index(finding.severity))[:MOST_FINDINGS]
    topic = TopicMemory.of(folder, file)
    title, description = (file.header.title, file.header.description) if topic else (None, None)
    title = title and clipped(mask_secrets(title), _LONGEST_DESCRIPTION)
    name = folder.name(file.path) if file.path.is_relative_to(folder.root) else file.path.name
    return {
        "path": str(file.path),
        "name": name,
        "label": title or name,
        "title": title,
        "description": description and clipped(mask_secrets(description), _LONGEST_DESCRIPTION),
        "kind": "topic" if topic else file.role.name.lower() if file.path in folder.files else "other",
        "tier": file.tier.value,
        "entries": sum(1 for _ in file.document.entries()) if file.role is Role.ENTRIES else None,
        "age_days": age_in_days(folder, file, now),
        "states": topic_states(folder, file, now) if topic else [],
        "given": _given(used, now) if topic and used else None,
        "actions": [*map(str, topic.actions), "rename", *["merge"] * topic.is_active, "forget"] if topic else [],
        "counts": tally([findings]),
        "findings": [Reported(file.path, finding).to_json() for finding in gravest],
    }
