"""Tells whether what a look at the disk asked about is still as it was, without looking again."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from stat import S_ISDIR, S_ISLNK

from recall_ls.disk.footprint import ANY_MARKDOWN, ANY_NAME, UNSURE, VARIABLE, observing
from recall_ls.disk.paths import is_markdown
from recall_ls.disk.variables import variable

if sys.platform == "win32":
    from recall_ls.disk import windows

_SETTLED_SECONDS = 2
"""A file that changed more recently may change again without its times showing it."""

Statuses = dict[str, object]


@contextmanager
def taking_status() -> Iterator[Statuses]:
    """Each is taken just before the look asks, so a change in between costs another look, and is never missed."""
    found: Statuses = {}
    real = _resolver()

    def take(asked: str) -> None:
        if asked not in found:
            found[asked] = _status(asked, real)

    with observing(take):
        yield found


def is_unchanged(statuses: Statuses) -> bool:
    real = _resolver()
    return all(_status(asked, real) == status for asked, status in statuses.items())


def signature_of(path: "Path | os.DirEntry[str]", clock: Callable[[], float] = time.time) -> tuple[int, ...] | None:
    """What is bound to differ after any write, or None if nothing is.

    Programs can set the time of modification back, but not the time of the last status change.
    """
    try:
        status = path.stat()
        if sys.platform == "win32":
            changed = windows.changed_ns(Path(path))
        else:
            changed = status.st_ctime_ns
    except OSError:
        return None
    if changed is None or clock() - changed / 1e9 < _SETTLED_SECONDS:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, changed


def _status(asked: str, real: Callable[[str], str]) -> object:
    """What cannot be told is equal to nothing. It has where a path leads, since a link on the way may change."""
    if asked.startswith(VARIABLE):
        return variable(asked.removeprefix(VARIABLE))
    if asked == UNSURE:
        return object()
    folder, name = os.path.split(asked)
    place: object = None
    try:
        place = real(folder)
        if name == ANY_NAME:
            return place, os.listdir(folder)  # noqa: PTH208
        if name == ANY_MARKDOWN:
            return place, [(one.name, _of_file(one)) for one in os.scandir(folder) if is_markdown(one.name)]
        if S_ISLNK((status := os.lstat(asked)).st_mode):
            place = real(asked), name
            status = os.stat(asked)  # noqa: PTH116
    except (OSError, ValueError):
        return place
    return place, (status.st_ino, status.st_mode) if S_ISDIR(status.st_mode) else _of_file(Path(asked))


def _of_file(file: "Path | os.DirEntry[str]") -> object:
    return signature_of(file) or object()


def _resolver() -> Callable[[str], str]:
    """`realpath`, which looks at each folder once. A look asks about many paths in a few folders."""

    @cache
    def real(path: str) -> str:
        folder, name = os.path.split(path)
        is_plain = name not in ("", "..") and sys.platform != "win32" and not os.path.islink(path)  # noqa: PTH114
        return os.path.join(real(folder), name) if is_plain else os.path.realpath(path)  # noqa: PTH118

    return real
