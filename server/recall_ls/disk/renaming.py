"""Renames that never wipe out a file that another program has just put in place.

Linux offers them in one step. Elsewhere, and on network drives, a look and a plain rename have to do.
"""

import errno
import os
import sys
from pathlib import Path

_AT_FDCWD = -100
_NOREPLACE, _EXCHANGE = 1, 2
_NOT_OFFERED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EPERM)


def rename_if_free(draft: Path, target: Path) -> bool:
    """Gives `draft` the name `target`, unless something has that name."""
    try:
        if _renameat2(draft, target, _NOREPLACE):
            return True
        if _status(target):
            return False
        draft.rename(target)
    except FileExistsError:
        return False
    return True


def replace_if_same(draft: Path, target: Path, expected: os.stat_result) -> bool:
    """Puts `draft` in the place of `target`, unless that is no longer the file `expected`.

    Afterwards the name `draft` may hold the file that is not in place, for the caller to remove.
    """
    if not _is_same(target, expected):
        return False
    # In this order, the last that a file watcher hears of the target is that it arrived, and not that it left.
    if not _renameat2(target, draft, _EXCHANGE):
        draft.replace(target)
    elif not _is_same(draft, expected):
        _renameat2(target, draft, _EXCHANGE)
        return False
    return True


def _renameat2(source: Path, destination: Path, flags: int) -> bool:
    """False if the system or the file system has no such rename."""
    if sys.platform != "linux":
        return False
    try:
        import ctypes

        rename = ctypes.CDLL(None, use_errno=True).renameat2
    except (ImportError, OSError, AttributeError):
        return False
    if rename(_AT_FDCWD, bytes(source), _AT_FDCWD, bytes(destination), flags) == 0:
        return True
    if (code := ctypes.get_errno()) in _NOT_OFFERED:
        return False
    raise OSError(code, os.strerror(code))


def _is_same(path: Path, expected: os.stat_result) -> bool:
    found = _status(path)
    return found is not None and os.path.samestat(found, expected)


def _status(path: Path) -> os.stat_result | None:
    """Unlike `os.path.lexists`, this does not take a failing disk for a missing file."""
    try:
        return path.lstat()
    except FileNotFoundError:
        return None
