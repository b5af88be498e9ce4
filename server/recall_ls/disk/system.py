"""The machine, as hosts see it."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from recall_ls.core.hosts.host import System
from recall_ls.disk.footprint import ANY_NAME, VARIABLE, depend_on, note, noting
from recall_ls.disk.git import index_of, may_track
from recall_ls.disk.paths import absolute, home_folder, real
from recall_ls.disk.variables import variable

_MOST_BYTES = 1024 * 1024
_LONGEST_LABEL = 16 * 1024

_labels: dict[str, str] = {}


class LocalSystem(System):
    """It remembers what it has read, so each look at the disk makes a new one."""

    def __init__(self) -> None:
        self.home, self.platform = home_folder(), sys.platform
        self.read, self.names = cache(_read), cache(noting(_names, ANY_NAME))
        self.exists, self.is_folder, self.real = cache(noting(os.path.lexists)), noting(os.path.isdir), real
        self.normal = lambda path: Path(os.path.normpath(path))

    def variable(self, name: str) -> str:
        depend_on(VARIABLE + name)
        return variable(name)

    def folder_in(self, variable: str, *in_home: str) -> Path | None:
        return absolute(named) if (named := self.variable(variable)) else self.home and self.home.joinpath(*in_home)

    def read_labels(self, folder: Path, name: str) -> tuple[tuple[str, str], ...]:
        """There may be hundreds, so the look depends on the list of subfolders alone, and a process reads each once."""
        note(folder, ANY_NAME)
        found, top = [], str(folder)
        with suppress(OSError, ValueError):
            found = sorted(os.listdir(top))  # noqa: PTH208
        return tuple((one, _label(f"{top}/{one}/{name}")) for one in found)

    def is_same(self, one: Path, other: Path | None) -> bool:
        try:
            return other is not None and (one == other or one.samefile(other))
        except (OSError, ValueError):
            return False

    def was_renamed(self, folder: Path) -> bool:
        try:
            status = folder.stat()
        except OSError:
            return False
        # A rename touches a folder's inode and not its content. On Windows, the first of these is its birth.
        return status.st_ctime_ns > status.st_mtime_ns and self.platform != "win32"

    def is_local(self, file: Path) -> bool:
        top = self.git_top(file) if real(file) == file else None
        return top is not None and self.exists(index_of(self, top)) and not may_track(self, top, file)

    def git_top(self, path: Path) -> Path | None:
        return next((folder for folder in (path, *path.parents) if self.exists(folder / ".git")), None)


def _read(file: Path) -> str:
    if file.suffix != ".jsonl":  # A transcript grows all the time, and only its start is read.
        note(file)
    try:
        if not file.is_file():
            return ""
        with file.open("rb") as stream:
            return stream.read(_MOST_BYTES).decode("utf-8-sig", "surrogateescape")
    except (OSError, ValueError):
        return ""


def _label(file: str) -> str:
    if not _labels.get(file) and os.path.isfile(file):  # noqa: PTH113
        with suppress(OSError), open(file, "rb", buffering=0) as stream:  # noqa: PTH123
            _labels[file] = stream.read(_LONGEST_LABEL).decode(errors="replace").removeprefix("\ufeff")
    return _labels.get(file, "")


def _names(folder: Path) -> list[str]:
    try:
        return sorted(path.name for path in folder.iterdir())
    except (OSError, ValueError):
        return []
