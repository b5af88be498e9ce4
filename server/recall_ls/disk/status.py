"""Tells whether what a look at the disk asked about is still as it was, without looking again."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISDIR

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

    def take(asked: str) -> None:
        if asked not in found:
            found[asked] = _status(asked)

    with observing(take):
        yield found


def is_unchanged(statuses: Statuses) -> bool:
    return all(_status(asked) == status for asked, status in statuses.items())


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


def _status(asked: str) -> object:
    """What cannot be told is equal to nothing."""
    if asked.startswith(VARIABLE):
        return variable(asked.removeprefix(VARIABLE))
    return (
        object() if asked == UNSURE else (os.path.realpath(asked) if "\0" not in asked else "", _of_path(Path(asked)))
    )


def _of_path(path: Path) -> object:
    try:
        if path.name == ANY_NAME:
            return os.listdir(path.parent)  # noqa: PTH208
        if path.name == ANY_MARKDOWN:
            return [(one.name, _of_file(one)) for one in os.scandir(path.parent) if is_markdown(one.name)]
        status = path.stat()
    except (OSError, ValueError):
        return None
    return (status.st_ino, status.st_mode) if S_ISDIR(status.st_mode) else _of_file(path)


def _of_file(file: "Path | os.DirEntry[str]") -> object:
    return signature_of(file) or object()
