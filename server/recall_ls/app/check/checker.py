"""Findings: for one file as it is typed, for a whole collection, and for the paths that a user names."""

import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.app.check.past import past_versions
from recall_ls.app.check.project_files import ProjectFiles, project_of
from recall_ls.app.check.project_tree import Survey
from recall_ls.app.workspace.request import WHERE_IT_LOOKED
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.advice import joined
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.findings import Finding, Severity, combined, graded
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.moved import MovedEntry
from recall_ls.core.memory.project_paths import ProjectPaths
from recall_ls.core.memory.project_tree import ProjectTree
from recall_ls.core.rules.definition import Context
from recall_ls.core.rules.entries.duplicate_entry import duplicate_entry
from recall_ls.core.rules.registry import check_file
from recall_ls.core.rules.topics.duplicate_topic import duplicate_topic
from recall_ls.core.text.wording import counted
from recall_ls.core.twins.entries import Twin, find_twins
from recall_ls.core.twins.finder import TwinFinder
from recall_ls.core.twins.topics import find_copies
from recall_ls.disk.discovery import Scope
from recall_ls.disk.journal.reading import moved_lately
from recall_ls.disk.listing import require_existing


class Target(NamedTuple):
    """Something to check."""

    location: Location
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


class CheckReport(NamedTuple):
    findings: Iterator[Reported]
    """They are made as they are taken, since there can be millions."""
    files: int
    """How many were read."""
    unchecked: list[str]
    """For each path or folder that was named and gave no file, a sentence that says why."""
    notes: Sequence[str]
    """What hosts have to say about where their memory is."""

    @property
    def verdict(self) -> str:
        """Of a run with no findings."""
        return f"No findings. Checked {counted(self.files, 'file')}." if self.files else "Nothing was checked."


class Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._twins: dict[Location, tuple[TwinFinder, Collection, Mapping[str, list[Twin]]]] = {}
        self._surveys: dict[Location, Survey] = {}
        self._trees: dict[Location, ProjectTree] = {}
        self._copies: dict[Location, tuple[Collection, Mapping[Path, Path]]] = {}
        self._paths: dict[Location, ProjectFiles] = {}
        self._moved: dict[Location, list[MovedEntry]] = {}

    def context(self, collection: Collection) -> Context:
        """With what `update` last found."""
        known = self._twins.get(collection.location)
        windows, twins = sys.platform == "win32", known[2] if known else {}
        tree = self._trees.get(collection.location, ProjectTree())
        _, copies = self._copies.get(collection.location, (None, {}))
        files = self._paths.get(collection.location)
        paths, refuted = (files.found, files.refuted) if files else (ProjectPaths(), {})
        slow = twins, tree, copies, paths, refuted, self._moved.get(collection.location, ())
        past = partial(past_versions, collection.root)
        return Context(collection, self._workspace.now(), secrets.token_hex, windows, *slow, past)

    def file(self, collection: Collection, file: MemoryFile) -> list[Finding]:
        return list(_checked(file, self.context(collection)))

    def all_files(self, collection: Collection) -> dict[Path, list[Finding]]:
        context, files = self.context(collection), (*collection.files.values(), *collection.side_files)
        return {file.path: list(_checked(file, context)) for file in files}

    def update(self, collection: Collection) -> None:
        """Finds what is too slow for a keystroke. One thread may call it while others check."""
        finder, last, _ = self._twins.get(collection.location) or (TwinFinder(), None, None)
        if last is not collection and collection.settings.severity.get(duplicate_entry.code, True):
            self._twins[collection.location] = finder, collection, find_twins(collection, finder)
        location, severity = collection.location, collection.settings.severity
        if self._copies.get(location, (None,))[0] is not collection and severity.get(duplicate_topic.code, True):
            self._copies[location] = collection, find_copies(collection)
        self.find_tree(collection)
        self.find_paths(collection)
        self.find_moved(collection)

    def find_tree(self, collection: Collection) -> None:
        if survey := self._survey(collection):
            self._trees[collection.location] = survey.tree(collection)

    def project_files(self, collection: Collection) -> Sequence[str]:
        """From the top of its project, if it has one. It may wait for git, and any thread may call it."""
        return survey.files if project_of(collection) and (survey := self._survey(collection)) else ()

    def _survey(self, collection: Collection) -> Survey | None:
        if (project := project_of(collection) or collection.location.project) is None:
            return None
        survey = self._surveys.get(collection.location)
        if not (survey and survey.project == project and survey.is_fresh):
            survey = self._surveys[collection.location] = Survey(project)
        return survey

    def find_moved(self, collection: Collection) -> None:
        if collection.files:
            self._moved[collection.location] = moved_lately(collection.root)

    def find_paths(self, collection: Collection) -> ProjectPaths:
        """Follows the text's paths and claims into the project. It may wait for git, and any thread may call it."""
        if (project := project_of(collection)) is None:
            return ProjectPaths()
        files = self._paths.get(collection.location)
        if files is None or files.project != project:
            files = self._paths[collection.location] = ProjectFiles(project)
        files.update(collection)
        return files.found

    def forget(self, location: Location) -> None:
        for known in self._twins, self._surveys, self._trees, self._copies, self._paths, self._moved:
            known.pop(location, None)

    def report(
        self, start: Path, paths: Sequence[Path] = (), memories: Sequence[Path] = (), scope: Scope | None = None
    ) -> CheckReport:
        """`scope` replaces all that is seen from `start`."""
        found: dict[Path, list[tuple[MemoryFile, Context]]] = {}  # Several collections can report on one file.
        read: set[Path] = set()
        reasons: dict[Path, str] = {}
        scope = scope or self._workspace.scope(start, memories)
        for target in targets(self._workspace, start, paths, memories, scope):
            collection = self._workspace.collection(target.location)
            self.update(collection)
            context, files = self.context(collection), (*collection.files.values(), *collection.side_files)
            for file in (file for file in files if target.covers(file.path)):
                # A store within another's archive has files in both, and the inner one comes last.
                others = (one for one in found.get(file.path, ()) if not (one[0].text and file.text))
                found[file.path] = [*others, (file, context)]
            read.update(filter(target.covers, collection.files), found.keys() & set(paths))
            reasons |= dict.fromkeys(collection.excluded, "the setting `exclude` leaves it out, or its host ignores it")
            reasons |= {path: f"it {reason}" for path, reason in collection.skipped.items()}
        named = paths or [folder.path for folder in self._workspace.discovery(memories).given]
        reached = {*read, *(up for folder in {path.parent for path in read} for up in (folder, *folder.parents))}
        missed = (path for path in named if path not in reached)
        return CheckReport(
            (Reported(path, finding) for path, one in found.items() for finding in _checked_by_all(one)),
            len(read),
            [f"{path} was not checked: {reasons.get(path) or _why_not(path)}." for path in missed],
            () if paths else scope.notes,
        )


def _checked(file: MemoryFile, context: Context) -> Iterable[Finding]:
    return graded(check_file(file, context), context.collection.settings.severity)


def _checked_by_all(views: Sequence[tuple[MemoryFile, Context]]) -> Iterable[Finding]:
    return combined([_checked(*view) for view in views])


def targets(
    workspace: Workspace, start: Path, paths: Sequence[Path], memories: Sequence[Path] = (), scope: Scope | None = None
) -> list[Target]:
    """What is at `paths`, or without any all the memory that is seen from `start`."""
    for folder in memories:
        if not require_existing(folder).is_dir():
            raise RecallError(f"{folder} is not a folder.")
    discovery = workspace.discovery(memories)
    scope = scope or discovery.scope(start)
    if not paths:
        existing = [one for one in scope.locations if discovery.system.is_folder(one.path)]
        return [Target(one) for one in _some(existing, start, *scope.notes)]
    within: dict[Location, list[Path]] = {}
    for path in map(require_existing, paths):
        owners = _some(discovery.within(path), path) if path.is_dir() else [discovery.owner_in(scope, path)]
        for location in filter(None, owners):
            within.setdefault(discovery.seen_from(location, scope), []).append(path)
    return [Target(location, tuple(named)) for location, named in within.items()]


def _some(locations: list[Location], path: Path, *notes: str) -> list[Location]:
    if not locations:
        raise RecallError(joined([f"No memory store or topic folder found for {path}.", WHERE_IT_LOOKED, *notes]))
    return locations


def _why_not(path: Path) -> str:
    if not path.is_dir():
        return f"it is in no known memory folder. If it is memory, add `--memories {path.parent}`"
    inner = next(path.glob("*/memory"), None)
    return "it holds no memory file" + (f". Name a folder such as {inner}" if inner else "")
