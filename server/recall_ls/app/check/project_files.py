"""Follows the paths and the claims in memory into its project, and into the project's history."""

import os
import time
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from threading import Lock

from recall_ls.app.check.project_claims import built, merged, passed
from recall_ls.core.memory.claims.merges import Merge, merges_in
from recall_ls.core.memory.claims.reading import claims_of
from recall_ls.core.memory.claims.values import Claim, Kind, Refuted
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.project_paths import Gone, ProjectPaths, written_paths
from recall_ls.core.rules.definition import Rule
from recall_ls.core.rules.topics.outdated_claim import outdated_claim
from recall_ls.core.rules.topics.stale_path import stale_path
from recall_ls.core.text.paths import joined
from recall_ls.disk.git import Git, head_mark
from recall_ls.disk.paths import real
from recall_ls.disk.system import LocalSystem

GIT_SECONDS = 5.0
_TRUSTED_SECONDS = 5
"""For how long an answer is not looked up again."""
RETRY_SECONDS = 600
"""After git missed its deadline. Other findings wait for it, so a huge repository must not be asked at each edit."""


def project_of(collection: Collection) -> Path | None:
    """None for a folder that all projects share: nothing says which of them a path is from."""
    root, host = collection.root, collection.host
    project = collection.location.project or host.project_of(root)
    return None if project is None or (host.is_global(root) and not root.is_relative_to(project)) else project


def is_on(rule: Rule, collection: Collection) -> bool:
    return bool(collection.settings.severity.get(rule.code, True))


def name_in_project(collection: Collection, file: Path) -> str | None:
    """How a memory of that collection would name a file. None for one outside its project."""
    project, target = project_of(collection), real(file.parent) / file.name
    tops = (real(top) for top in (project, project and LocalSystem().git_top(project)) if top)
    return next((target.relative_to(top).as_posix() for top in tops if top in target.parents), None)


class _ByEnding:
    """Paths from the top, found by any of their endings: memory is often written from a subfolder."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = {}
        for path in paths:
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)

    def matching(self, name: str) -> list[str]:
        """A name that starts with a slash is from the top."""
        paths, ending = self._by_name.get(name.rpartition("/")[2], []), "/" + name.removeprefix("/")
        if name.removeprefix("/") in paths:
            return [name.removeprefix("/")]
        return [] if name.startswith("/") else [path for path in paths if path.endswith(ending)]


class _History:
    """Of one commit. Each part is asked of git when it is first needed."""

    def __init__(self, git: Git, head: str) -> None:
        self.git, self.head = git, head
        self._renames: dict[str, dict[str, str]] = {}

    @cached_property
    def tracked(self) -> _ByEnding:
        return _ByEnding(self.git.files(self.head) if self.head else ())

    @cached_property
    def merges(self) -> dict[str, Merge]:
        return merges_in(self.git.commits(self.head) if self.head else ())

    @cached_property
    def _removals(self) -> tuple[dict[str, str], _ByEnding]:
        commits = self.git.removals(self.head) if self.head else {}
        return commits, _ByEnding(commits)

    def gone(self, name: str) -> Gone | None:
        """None if the name fits several files that went different ways."""
        commits, removed = self._removals
        ends = [(path, *self._follow(path)) for path in removed.matching(name)]
        if len({end for _, end, _ in ends}) != 1:
            return None
        path, end, is_tracked = ends[0]
        return Gone(path, commits[path], end) if is_tracked else Gone(path, commits[end], None)

    def _follow(self, path: str) -> tuple[str, bool]:
        """A file's last name, and whether it still has it."""
        commits, seen = self._removals[0], set()
        while path not in seen:
            seen.add(path)
            if (commit := commits[path]) not in self._renames:
                self._renames[commit] = self.git.renames(commit)
            new = self._renames[commit].get(path, path)
            if new != path and self.tracked.matching(f"/{new}"):
                return new, True
            path = new if new in commits else path
        return path, False


class ProjectFiles:
    """For one collection. It is slow, and so runs off the keystroke path."""

    def __init__(self, project: Path) -> None:
        self.project = project
        self.found = ProjectPaths()
        self.refuted: Refuted = {}
        self._history: _History | None = None
        self._asked: set[str | Claim] = set()
        self._until = self._retry = 0.0
        self._lock = Lock()

    @property
    def is_late(self) -> bool:
        """Whether git has missed its deadline, and is left alone for now."""
        return time.monotonic() < self._retry

    def update(self, collection: Collection) -> None:
        with self._lock:
            self._update(collection)

    def _update(self, collection: Collection) -> None:
        files = collection.files.values()
        claims = map(claims_of, files) if is_on(outdated_claim, collection) else ()
        written = set[str | Claim]().union(*map(written_paths, files), *claims)
        is_fresh = time.monotonic() < self._until
        if not (new := written - self._asked if is_fresh else written):
            return
        git_top = LocalSystem().git_top(self.project)
        top, asks_git = git_top or self.project, git_top and not self.is_late
        git = Git(top, GIT_SECONDS if asks_git else 0)
        head = self._history.head if self._history and is_fresh else git.head()
        history = self._history if self._history and self._history.head == head else _History(git, head)
        history.git = git
        live, gone = self._look_up(collection, top, {one for one in new if isinstance(one, str)}, history)
        known = {**self.found.live, **live} if is_fresh else live
        refuted = self._refute(collection, top, [one for one in new if isinstance(one, Claim)], known, history)
        self._history = history
        if asks_git and git.is_late:  # Half an answer would call a file deleted that has only moved.
            gone, self._history, self._retry = {}, None, time.monotonic() + RETRY_SECONDS
        if is_fresh:
            self.found = ProjectPaths(top, known, {**self.found.gone, **gone})
            self.refuted = {**self.refuted, **refuted}
            self._asked |= new
        else:
            self.found, self.refuted, self._asked = ProjectPaths(top, live, gone), refuted, new
            self._until = time.monotonic() + _TRUSTED_SECONDS

    def _refute(
        self, collection: Collection, top: Path, claims: list[Claim], live: dict[str, Path], history: _History
    ) -> Refuted:
        of = {kind: [one for one in claims if one.kind is kind] for kind in Kind}
        places = {one: live[one.subject] for one in of[Kind.UNBUILT] if one.subject in live}
        files = {one: at.relative_to(top).as_posix() for one, at in places.items() if at not in collection.files}
        # What git ignores is made anew on each machine, so a line that says to make it stays true.
        ignored = history.git.ignored(files.values()) if files else set()
        is_known = (history.head and not history.git.is_late) or not head_mark(LocalSystem(), top)
        files = {one: file for one, file in files.items() if is_known and file not in ignored}
        pulls = merged(of[Kind.OPEN], top, history.merges) if of[Kind.OPEN] else ()
        return dict([*pulls, *passed(of[Kind.VERSION], self.project, top), *built(files, top)])

    def _look_up(
        self, collection: Collection, top: Path, spellings: set[str], history: _History
    ) -> tuple[dict[str, Path], dict[str, Gone]]:
        with_history = is_on(stale_path, collection)
        live: dict[str, Path] = {}
        gone: dict[str, Gone] = {}
        starts = [str(one).rstrip("/") for one in dict.fromkeys([self.project, top])]
        for written in spellings:
            if (name := _from_top(written, collection.root, top)) is None:
                continue
            tracked = history.tracked.matching(name)
            bases = starts[-1:] if name.startswith("/") else starts
            places = [
                *(f"{base}/{name}" for base in bases),
                *(f"{top}/{path}" for path in tracked if len(tracked) == 1),
            ]
            if place := next(filter(os.path.isfile, places), None):
                live[written] = Path(place)
            elif with_history and not tracked and not any(map(os.path.lexists, places)) and (one := history.gone(name)):
                # A memory that is gone is a `broken-link`.
                is_memory = collection.location.part_of(top / one.path) or collection.root / name in collection.files
                if not is_memory and not os.path.lexists(top / one.path):
                    gone[written] = one
        # What git was told to ignore may well be there on its owner's machine.
        ignored = history.git.ignored(one.path for one in gone.values()) if gone else set()
        return live, {written: one for written, one in gone.items() if one.path not in ignored}


def _from_top(written: str, folder: Path, top: Path) -> str | None:
    """As `_ByEnding` takes it. None for a path outside the project."""
    if not written.startswith(("/", "../")):
        return None if ".." in written.split("/") else written.removeprefix("./")
    path = joined(Path(top.anchor) if written.startswith("/") else folder, written)
    return f"/{path.relative_to(top).as_posix()}" if path.is_relative_to(top) else None
