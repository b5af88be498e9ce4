"""The projects of an editor's workspace folders, and which memory each has."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.hosts.host import Location, Stranded
from recall_ls.disk.discovery import Discovery, Scope, inner_stores
from recall_ls.disk.paths import real

_IDLE_SHARE = 0.002
"""How much of its time an idle server spends on walks through the workspace folders."""
_QUICK_SECONDS = 0.05
"""A walk that takes longer is not repeated for each look."""


class Project(NamedTuple):
    """A workspace folder, a store below one, or the place of a memory file that was opened from elsewhere."""

    root: Path
    scope: Scope
    folder: Path
    """The workspace folder that it lies in. For any other, its root."""

    @property
    def stranded(self) -> Stranded | None:
        return next((note for note in self.scope.notes if isinstance(note, Stranded)), None)

    def has_own(self, location: Location) -> bool:
        return location in self.scope.locations and not _is_shared(location, self.root)

    def holds_memory(self, discovery: Discovery) -> bool:
        """Of its own. A host makes its folder before it has anything to put in it."""
        own = (one for one in self.scope.locations if discovery.given or self.has_own(one))
        return any(one.records or discovery.listing(one).files for one in own)


class Projects:
    """It reads the disk, so only its attributes, `name` and `expire` are for the event loop."""

    def __init__(self, workspace: Workspace) -> None:
        self.homes: list[Location] = []
        """What there is to check, as last seen."""
        self.stranded: dict[Path, Stranded] = {}
        """By workspace folder, as last seen."""
        self.short_names: dict[Path, str] = {}
        """What can stand for a folder at the start of a path in a message."""
        self._workspace = workspace
        self._folders: Sequence[Path] = ()
        self._inner: dict[Path, list[Location]] = {}
        self._next_walk = 0.0
        self._is_quick = True
        self._lock = Lock()

    def expire(self, folders: Sequence[Path]) -> None:
        self._folders, self._next_walk = folders, 0

    def look(self) -> tuple[Sequence[Path], list[Location]]:
        """Looks again, and gives the workspace folders that it was for, and their stores."""
        folders = self._folders
        return folders, [scope.store for scope in self.now().values() if scope.store]

    def now(self) -> dict[Path, Scope]:
        """For each workspace folder, the scope of a request from there, with the stores below it."""
        with self._lock:
            folders, start = self._folders, time.thread_time()
            if self._is_quick or time.monotonic() >= self._next_walk or self._inner.keys() != set(folders):
                self._inner = {folder: inner_stores(folder) for folder in folders}
                seconds = time.thread_time() - start
                self._is_quick, self._next_walk = seconds < _QUICK_SECONDS, time.monotonic() + seconds / _IDLE_SHARE
            discovery, scopes = self._workspace.discovery(), {}
            for folder in folders:
                scope = discovery.scope(folder)
                scopes[folder] = with_locations(scope, filter(discovery.holds_memory, self._inner[folder]))
            homes: list[Location] = []
            for folder, scope in scopes.items():
                found = [one for one in scope.locations if one.records or discovery.system.is_folder(one.path)]
                # What all projects share is no reason to show findings in one that has no memory.
                homes += found if discovery.given or not all(_is_shared(one, folder) for one in found) else ()
            self.homes = list(dict.fromkeys(homes))
            self.stranded = {at: note for at, one in scopes.items() if (note := Project(at, one, at).stranded)}
            self.short_names = self._short_names(scopes)
            return scopes

    def all(self, opened: Iterable[Location] = ()) -> list[Project]:
        """`opened` are the collections of the files at hand."""
        projects: list[Project] = []
        scopes, discovery = self.now(), self._workspace.discovery()
        for folder, scope in scopes.items():
            if any(_adds_nothing(discovery, folder, scope, *outer) for outer in scopes.items()):
                continue
            inner = [one for one in self._inner.get(folder, ()) if one in scope.locations and one != scope.store]
            own = scope._replace(locations=[one for one in scope.locations if one not in inner])
            projects += [Project(folder, own, folder), *(Project(one.path, Scope(one, [one]), folder) for one in inner)]
        by_root = {one.root: one for one in projects}
        for home in (home for home in opened if not any(home in one.scope.locations for one in projects)):
            root = home.project or home.path
            known = by_root.get(root) or Project(root, Scope(home if home.records else None, []), root)
            by_root[root] = known._replace(scope=with_locations(known.scope, [home]))
        return list(by_root.values())

    def around(self, path: Path) -> Project | None:
        """For a file outside the workspace folders: its own project, if that has memory."""
        discovery = self._workspace.discovery()
        if any(path.is_relative_to(folder) for folder in self._folders) or not path.parent.is_dir():
            return None
        scope = discovery.scope(path if path.is_dir() else path.parent)
        root = scope.store.path if scope.store else discovery.system.git_top(path) or scope.start or path
        return project if (project := Project(root, scope, root)).holds_memory(discovery) else None

    def name(self, root: Path) -> str:
        """The names from its workspace folder on. Where those do not tell it from another, it gets its parent's too."""
        top = min((one for one in self._folders if root.is_relative_to(one)), default=root)
        is_clear = top.name != "memory" and all(one.name != top.name for one in self._folders if one != top)
        return root.relative_to(top.parent if is_clear else top.parent.parent).as_posix()

    def _short_names(self, scopes: Mapping[Path, Scope]) -> dict[Path, str]:
        names: dict[Path, str] = {}
        for folder, scope in scopes.items():
            name = self.name(folder) if len(scopes) > 1 else ""
            own = (one.path for one in scope.locations if not (one.is_shared or one.path.is_relative_to(folder)))
            names |= {folder: name and f"{name}{os.sep}", **dict.fromkeys(own, name and f"{name}’s ")}
        return names


def _adds_nothing(discovery: Discovery, folder: Path, scope: Scope, outer: Path, outer_scope: Scope) -> bool:
    """Whether a workspace folder is only a part of another's checkout, with no memory of its own."""
    top = discovery.system.git_top(folder) if outer in folder.parents else None
    is_part = top is not None and top == discovery.system.git_top(outer)
    return is_part and all(one in outer_scope.locations or not discovery.holds_memory(one) for one in scope.locations)


def needs_server(workspace: Workspace, paths: Sequence[Path]) -> bool:
    """Whether one of these is a memory file, or a folder for which an editor would have something to show."""
    discovery, projects = workspace.discovery(), Projects(workspace)
    if any(discovery.owner(name) for path in paths if not path.is_dir() for name in (path, real(path))):
        return True
    projects.expire([path for path in paths if path.is_dir()])
    return any(project.stranded or project.holds_memory(discovery) for project in projects.all())


def with_locations(scope: Scope, more: Iterable[Location]) -> Scope:
    return scope._replace(locations=list(dict.fromkeys([*scope.locations, *more])))


def _is_shared(location: Location, folder: Path) -> bool:
    path, host = location.path, location.host
    in_project = location.project is not None and path.is_relative_to(location.project)
    return host.is_global(path) and not in_project and not folder.is_relative_to(path)
