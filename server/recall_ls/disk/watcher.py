"""Has the system report changes to the paths of some footprints.

A path that does not exist, or lies in a closed folder, is awaited in the nearest folder above it that can be read.
"""

# A footprint has thousands of paths, and `pathlib` takes several times as long over them.
# ruff: noqa: PTH112, PTH114, PTH116

import logging
import os
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cache
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Generic, NamedTuple, TypeVar

from recall_ls.core.text.wording import is_unicode
from recall_ls.disk.footprint import ANY_MARKDOWN, ANY_NAME
from recall_ls.disk.paths import is_markdown

WATCHES_TREES = os.name == "nt"
"""Windows cannot rename a folder while one below it is watched, and there a whole tree costs one watch."""
_BATCH_MILLISECONDS = 250

_Owner = TypeVar("_Owner", bound=Hashable)
_log = logging.getLogger(__name__)


class _Folder(NamedTuple):
    path: str
    """With no link in it, as the system reports it."""
    inode: int


class _Watch(NamedTuple):
    folders: set[_Folder]
    stop: Event
    thread: Thread


_Names = dict[_Folder, set[str]]
"""The names that matter in each folder, in lower case."""


class Watcher(Generic[_Owner]):
    """Each footprint has an owner. `on_change` gets the owners of what changed, on another thread.

    It is also called when watching begins, for what may have changed until then.
    """

    def __init__(self, on_change: Callable[[Collection[_Owner]], object]) -> None:
        self._on_change = on_change
        self._wanted: dict[_Owner, _Names] = {}
        self._owners: dict[str, dict[str, set[_Owner]]] = {}
        """By folder, and then by name."""
        self._running: dict[bool, _Watch] = {}
        """By whether the folders below are watched too."""
        self._refused: dict[bool, set[_Folder]] = {}
        """What the system would not watch at the last attempt, by whether as trees."""
        self._has_warned = False
        self._is_closed = False
        self._lock = Lock()

    def follow(self, owners: Iterable[_Owner], new: Mapping[_Owner, Iterable[str]], trees: Iterable[Path]) -> None:
        """Watches for these owners and no others. Some have `new` footprints. `trees` may be watched as a whole."""
        before, folder_at = self._wanted, cache(_folder_at)
        self._wanted = {one: _names(new[one], folder_at) if one in new else before.get(one, {}) for one in owners}
        by_folder: dict[str, dict[str, set[_Owner]]] = {}
        for owner, folders in self._wanted.items():
            for folder, name in ((folder, name) for folder, names in folders.items() for name in names):
                by_folder.setdefault(folder.path, {}).setdefault(name, set()).add(owner)
        self._owners = by_folder
        tops = filter(None, map(folder_at, map(str, trees))) if WATCHES_TREES else ()
        watched = _watches({folder for folders in self._wanted.values() for folder in folders}, tops)
        with self._lock:
            if self._is_closed:
                return
            grown = [owner for owner, names in self._wanted.items() if _has_more(names, before.get(owner, {}))]
            if not self._keep_to(watched) and grown:
                self._on_change(grown)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._keep_to({})

    def _keep_to(self, watched: dict[bool, set[_Folder]]) -> bool:
        """Returns whether a watch begins. One whose folders stay the same goes on, so that it misses nothing."""
        for deep, (folders, stop, thread) in list(self._running.items()):
            if stop.is_set() or folders != watched.get(deep):
                stop.set()
                thread.join()
                del self._running[deep]
        missing = watched.keys() - self._running.keys()
        for deep in missing:
            stop = Event()
            thread = Thread(target=self._watch, args=(watched[deep], deep, stop), name="watch")
            self._running[deep] = _Watch(watched[deep], stop, thread)
            thread.start()
        return bool(missing)

    def _watch(self, folders: set[_Folder], deep: bool, stop: Event) -> None:
        from watchfiles import Change, watch

        has_begun = False
        batches = watch(
            *(folder.path for folder in folders),
            watch_filter=None,
            debounce=_BATCH_MILLISECONDS,
            rust_timeout=_BATCH_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=stop,
            recursive=deep,
            force_polling=False,
            ignore_permission_denied=False,  # It would hide every error, also a missing folder and a spent limit.
        )
        try:
            for batch in batches:
                # A folder that is deleted or moved takes its watches with it, even if another comes in its place.
                if any(change is not Change.modified and path in self._owners for change, path in batch):
                    for one in self._running.copy().values():
                        one.stop.set()
                concerned = {one for change, path in batch for one in self._of(path, change is Change.modified)}
                if concerned := set(self._wanted) if stop.is_set() or not has_begun else concerned:
                    self._on_change(concerned)
                has_begun, self._refused[deep] = True, set()
        except (OSError, RuntimeError) as error:
            stop.set()
            # A folder may have gone or closed since it was seen, which a new look finds out. If the same folders fail
            # again, the next attempt is left to the next look that comes by itself.
            if self._refused.get(deep) != folders:
                self._refused[deep] = folders
                self._on_change(set(self._wanted))
            elif not self._has_warned:
                self._has_warned = True
                _log.warning("Changes on disk may be noticed late: %s", error)

    def _of(self, path: str, is_modified: bool) -> set[_Owner]:
        folder, name = os.path.split(path)
        owners, names = self._owners.get(folder, {}), [name.lower()]
        names += [ANY_MARKDOWN] * is_markdown(name) + [ANY_NAME] * (not is_modified)
        found = {owner for one in names for owner in owners.get(one, ())}
        # Windows reports a folder when a file in it changes.
        return set() if found and is_modified and os.path.isdir(path) else found


def _names(footprint: Iterable[str], folder_at: Callable[[str], _Folder | None]) -> _Names:
    wanted: _Names = {}
    for asked in footprint:
        for path in (asked, os.path.realpath(asked)) if os.path.islink(asked) else (asked,):
            parent, name = os.path.split(path)
            while name and not folder_at(parent):
                parent, name = os.path.split(parent)
            if name and (folder := folder_at(parent)):
                wanted.setdefault(folder, set()).add(name.lower())
    return wanted


def _watches(folders: set[_Folder], trees: Iterable[_Folder]) -> dict[bool, set[_Folder]]:
    """For each folder the outermost tree that it lies in (under True), or else the folder by itself."""
    tops = {Path(tree.path): tree for tree in trees}
    watches: dict[bool, set[_Folder]] = {}
    for folder in folders:
        above = (*reversed(Path(folder.path).parents), Path(folder.path)) if tops else ()
        tree = next((tops[path] for path in above if path in tops), None)
        watches.setdefault(tree is not None, set()).add(tree or folder)
    return watches


def _has_more(names: _Names, before: _Names) -> bool:
    return any(folder not in before or not some <= before[folder] for folder, some in names.items())


def _folder_at(path: str) -> _Folder | None:
    try:
        with os.scandir(path):  # One folder that cannot be read would keep all from being watched.
            found = _Folder(os.path.realpath(path), os.stat(path).st_ino)
    except (OSError, ValueError):
        return None
    return found if is_unicode(found.path) else None
