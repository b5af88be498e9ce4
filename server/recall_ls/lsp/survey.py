"""Which memory the workspace folders have, whether or not any of it is open."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from threading import Lock

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.hosts.host import Location
from recall_ls.disk.discovery import Scope
from recall_ls.disk.inner_stores import inner_stores

_IDLE_SHARE = 0.002
"""How much of its time an idle server spends on walks through the workspace folders."""
_QUICK_SECONDS = 0.05
"""A walk that takes longer is not repeated for each look."""


class Survey:
    """It reads the disk, so only `homes` and `expire` are for the event loop."""

    def __init__(self, workspace: Workspace) -> None:
        self.homes: list[Location] = []
        """What there is to check, as last seen."""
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
            return scopes


def with_locations(scope: Scope, more: Iterable[Location]) -> Scope:
    return scope._replace(locations=list(dict.fromkeys([*scope.locations, *more])))


def _is_shared(location: Location, folder: Path) -> bool:
    path, host = location.path, location.host
    in_project = location.project is not None and path.is_relative_to(location.project)
    return host.is_global(path) and not in_project and not folder.is_relative_to(path)
