"""Whether git tracks a file."""

import os
from functools import lru_cache
from pathlib import Path

from recall_ls.core.hosts.checkouts import git_folder
from recall_ls.core.hosts.host import System
from recall_ls.core.memory.names import folded
from recall_ls.disk.footprint import note
from recall_ls.disk.git import Git

_SECONDS = 2


def index_of(system: System, top: Path) -> Path:
    return git_folder(system, top) / "index"


def may_track(system: System, top: Path, path: Path) -> bool:
    """True also where git cannot tell. A repository without an index tracks nothing yet."""
    note(index := index_of(system, top))
    try:
        status = index.stat()
        names = _names(top, path.parent, (status.st_ino, status.st_size, status.st_mtime_ns))
    except FileNotFoundError:
        return not os.path.isdir(index.parent)  # noqa: PTH112
    except (OSError, ValueError):
        return True
    return folded(path.name) in names


@lru_cache(maxsize=64)
def _names(top: Path, folder: Path, index_version: object) -> frozenset[str]:
    """A failure is raised, so that it is not remembered."""
    tracked = Git(top, _SECONDS).tracked_in(folder.relative_to(top).as_posix())
    if tracked is None:
        raise OSError
    return frozenset(folded(path.rpartition("/")[2]) for path in tracked)
