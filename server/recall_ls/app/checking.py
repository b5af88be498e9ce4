"""Findings: for one file as it is typed, for a whole store or topic folder, and for the paths that a user names."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from recall_ls.app.workspace import Home, Workspace, require_existing
from recall_ls.core.checks import check_file, check_store
from recall_ls.core.checks.text import secret_findings, unreadable, with_conflicts
from recall_ls.core.checks.upkeep import Twins, find_twins
from recall_ls.core.errors import RecallError
from recall_ls.core.findings import Finding, graded
from recall_ls.core.memory.collection import CONFIG, METADATA, Store
from recall_ls.core.memory.settings import Settings
from recall_ls.core.rules import Severity
from recall_ls.core.secrets import find_secrets, mask_secrets
from recall_ls.core.text.wording import counted
from recall_ls.core.topics.check import check_topic_file
from recall_ls.core.topics.folder import TopicFile, TopicFolder
from recall_ls.core.twins.finder import TwinFinder
from recall_ls.disk.hosts import TopicLocation, folder_of
from recall_ls.disk.layout import find_root, is_root, likely_homes, root_of


class Target(NamedTuple):
    """Something to check."""

    home: Home
    project: Path | None
    """The store whose settings apply to a topic folder."""
    within: tuple[Path, ...] = ()
    """The files and folders that were asked about. Empty for all."""

    def covers(self, path: Path) -> bool:
        return not self.within or path in self.within or any(parent in self.within for parent in path.parents)


class Reported(NamedTuple):
    path: Path
    finding: Finding

    @property
    def fails(self) -> bool:
        return self.finding.severity in (Severity.ERROR, Severity.WARNING)

    def to_json(self) -> dict[str, Any]:
        finding = self.finding
        return {
            "path": str(self.path),
            "line": finding.span.line + 1,
            "column": finding.span.start + 1,
            "code": finding.code,
            "severity": finding.severity.value,
            "message": finding.message,
        }


class Coverage(NamedTuple):
    files: int
    """How many were read."""
    unchecked: list[str]
    """For each path or folder that was named and gave no file, a sentence that says why."""

    @property
    def verdict(self) -> str:
        """Of a run with no findings."""
        return f"No findings. Checked {counted(self.files, 'file')}." if self.files else "Nothing was checked."


class Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._finders: dict[Path, TwinFinder] = {}
        self._twins: dict[Path, tuple[Store, Twins]] = {}
        self._topic_secrets: WeakKeyDictionary[TopicFile, list[Finding]] = WeakKeyDictionary()

    def file(self, home: Home, project: Path | None, path: Path) -> list[Finding]:
        """The findings of one file after an edit. It lists no folder, and looks for no new twins."""
        if isinstance(home, TopicLocation):
            folder = self._workspace.topics(home, project, fresh=False)
            topic = folder.files.get(path)
            return self.topic(folder, topic, self._workspace.topic_settings(home, project)) if topic else []
        store = self._workspace.store(home, fresh=False)
        file = store.files.get(path)
        return check_file(store, file, self._workspace.now(), self._known_twins(home)) if file else []

    def home(self, home: Home, project: Path | None, *, fresh: bool = True) -> dict[Path, list[Finding]]:
        """The findings of every file, with the twins that `update_twins` last found."""
        if isinstance(home, TopicLocation):
            folder = self._workspace.topics(home, project, fresh=fresh)
            settings = self._workspace.topic_settings(home, project)
            return {path: self.topic(folder, file, settings) for path, file in folder.files.items()}
        return check_store(self._workspace.store(home, fresh=fresh), self._workspace.now(), self._known_twins(home))

    def update_twins(self, store: Store) -> None:
        """Slow for a large store. One thread may call it while others check."""
        known = self._twins.get(store.root)
        if store.settings.severity.get("duplicate-entry", True) and not (known and known[0] is store):
            self._twins[store.root] = store, find_twins(store, self._finders.setdefault(store.root, TwinFinder()))

    def report(self, targets: Sequence[Target]) -> list[Reported]:
        reported: dict[Path, list[Finding]] = {}  # A store within another's archive has files in both.
        for target in targets:
            if isinstance(target.home, Path):
                self.update_twins(self._workspace.store(target.home))
            found = self.home(target.home, target.project, fresh=isinstance(target.home, TopicLocation))
            reported |= {path: findings for path, findings in found.items() if target.covers(path)}
        return [Reported(path, finding) for path, findings in reported.items() for finding in findings]

    def coverage(self, targets: Sequence[Target], paths: Sequence[Path], memories: Sequence[Path]) -> Coverage:
        """Of the last `report` on these targets."""
        read: set[Path] = set()
        reasons: dict[Path, str] = {}
        for target in targets:
            snapshot = self._workspace.snapshot(target.home, target.project, fresh=False)
            reasons |= dict.fromkeys(snapshot.excluded, "the setting `exclude` leaves it out")
            read.update(filter(target.covers, snapshot.files))
            if isinstance(snapshot, Store):
                reasons |= {path: f"it {reason}" for path, reason in snapshot.skipped.items()}
                read.update(path for path in paths if path in (snapshot.root / METADATA, snapshot.root / CONFIG))
        reached = {*read, *(parent for path in read for parent in path.parents)}
        named = paths or [folder.path for folder in self._workspace.given_folders(memories)]
        unchecked = [
            f"{path} was not checked: {reasons.get(path) or _why_not(path)}." for path in named if path not in reached
        ]
        return Coverage(len(read), unchecked)

    def topic(self, folder: TopicFolder, file: TopicFile, settings: Settings) -> list[Finding]:
        if file.problem:
            return graded([unreadable(file.problem)], settings.severity)
        if (secrets := self._topic_secrets.get(file)) is None:
            secrets = self._topic_secrets[file] = secret_findings(file.document) if find_secrets(file.text) else []
        findings = check_topic_file(folder, file, exists=os.path.exists, windows=sys.platform == "win32")
        if secrets:  # These messages quote the file.
            findings = [finding._replace(message=mask_secrets(finding.message)) for finding in findings]
        findings += secrets
        if "<" * 7 in file.text or ">" * 7 in file.text:
            findings = with_conflicts(file.document, findings)
        return graded(findings, settings.severity)

    def _known_twins(self, root: Path) -> Twins:
        return self._twins[root][1] if root in self._twins else {}


def targets(workspace: Workspace, start: Path, paths: Sequence[Path], memories: Sequence[Path] = ()) -> list[Target]:
    """What is at `paths`, or without any the store and the topic folders as seen from `start`."""
    project, folders = workspace.scope(start, memories)
    for folder in memories:
        if not require_existing(folder).is_dir():
            raise RecallError(f"{folder} is not a folder.")
    if not paths:
        homes: list[Home | None] = [project, *(folder for folder in folders if os.path.isdir(folder.path))]  # noqa: PTH112
        if not any(homes):
            raise _nothing_at(start)
        return [Target(home, project) for home in homes if home]
    within: dict[Home, list[Path]] = {}
    for path in paths:
        for home in _homes_at(workspace, require_existing(path), memories):
            within.setdefault(home, []).append(path)
    return [Target(home, project, tuple(named)) for home, named in within.items()]


def _homes_at(workspace: Workspace, path: Path, memories: Sequence[Path]) -> Iterator[Home]:
    if not path.is_dir():
        if home := root_of(path) or workspace.home_of(path, memories):
            yield home
        return
    given = [folder for folder in workspace.given_folders(memories) if _overlap(folder.path, path)]
    below = list(likely_homes(path))
    homes: list[Home | None] = [find_root(path), *filter(is_root, below), *given]
    conventional = (folder_of(folder) for folder in (path, *(parent / "memory" for parent in below)) if folder.is_dir())
    homes += (folder for folder in conventional if folder and all(folder.path != one.path for one in given))
    if not any(homes):
        raise _nothing_at(path)
    yield from filter(None, dict.fromkeys(homes))


def _why_not(path: Path) -> str:
    if not path.is_dir():
        return f"it is in no known memory folder. If it is memory, add `--memories {path.parent}`"
    inner = next(path.glob("*/memory"), None)
    return "it holds no memory file" + (f". Name a folder such as {inner}" if inner else "")


def _overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)


def _nothing_at(path: Path) -> RecallError:
    return RecallError(f"No memory store or topic folder found for {path}. `recall status` shows where it looked.")
