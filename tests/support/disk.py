"""Stands between the product and the system, and lets a test act before each file operation."""

import builtins
import ctypes
import io
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pytest

_LOOKS = ("stat", "lstat", "fstat", "scandir", "listdir", "readlink", "open", "listxattr", "getxattr")
_CHANGES = ("mkdir", "rmdir", "rename", "replace", "unlink", "fsync")
_CHANGES += ("chmod", "chown", "utime", "setxattr", "removexattr")
_path = lru_cache(maxsize=256)(Path)


def _has_leases():
    if sys.platform != "linux":
        return False
    import fcntl

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe").touch()
        try:
            with Path(folder, "probe").open("rb") as file:
                return fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK) == 0
        except OSError:
            return False


needs_linux_drive = pytest.mark.skipif(not _has_leases(), reason="needs leases, as local drives on Linux have")


class Operation(NamedTuple):
    name: str
    path: Path
    halfway: Callable[[], object] = lambda: None
    """Carries out half of a write."""

    @property
    def changes_disk(self):
        return self.name in (*_CHANGES, "renameat2", "create", "write", "close")

    def __str__(self):
        return f"{self.name} of {self.path.name}"


@contextmanager
def watched(top, before):
    """Calls `before(operation)` ahead of each operation at or below `top`, which may be a list of folders.

    What it raises is that operation's failure.
    """
    with pytest.MonkeyPatch.context() as patch:
        _Watcher(top, before).install(patch)
        yield


def operations(top, job):
    seen = []
    with watched(top, seen.append):
        job()
    return seen


def at(number, act):
    """A `before` that calls `act(operation)` at one operation, counted from 0."""
    counter = iter(range(sys.maxsize))
    return lambda operation: act(operation) if next(counter) == number else None


class _Watcher:
    def __init__(self, top, before):
        self._top = tuple(map(str, top if isinstance(top, list) else [top]))
        self._before, self._busy = before, False
        self._paths = {}

    def install(self, patch):
        for name in (name for name in (*_LOOKS, *_CHANGES) if hasattr(os, name)):
            # Nothing short of a power cut can tell whether `fsync` took place, and it is slow.
            patch.setattr(os, name, self._wrap(name, (lambda _: None) if name == "fsync" else getattr(os, name)))
        patch.setattr(builtins, "open", opening := self._wrap_open(io.open))
        patch.setattr(io, "open", opening)
        if sys.platform == "linux":
            library = ctypes.CDLL(None, use_errno=True)
            library.renameat2 = self._wrap("renameat2", library.renameat2, path_at=1)
            patch.setattr(ctypes, "CDLL", lambda *_, **__: library)

    def announce(self, name, where, *halfway):
        path = self._paths.get(where, "") if isinstance(where, int) else os.fsdecode(where)
        if path.startswith(self._top) and not self._busy:
            self._busy = True
            try:
                self._before(Operation(name, _path(path), *halfway))
            except OSError as error:
                raise OSError(error.errno, error.strerror, path) from None
            finally:
                self._busy = False

    def _wrap(self, name, function, path_at=0):
        def call(*arguments, **options):
            self.announce("create" if name == "open" and arguments[1] & os.O_CREAT else name, arguments[path_at])
            result = function(*arguments, **options)
            if name == "open":
                self._paths[result] = os.fsdecode(arguments[0])
            return result

        return call

    def _wrap_open(self, plain):
        def call(file, mode="r", buffering=-1, *arguments, opener=None, **options):
            if self._busy or "b" not in mode or not str(file).startswith(self._top):
                return plain(file, mode, buffering, *arguments, opener=opener, **options)
            raw = _File(os.fspath(file), mode, opener=opener or (lambda name, flags: os.open(name, flags, 0o666)))
            raw.watcher = self
            return io.BufferedWriter(raw) if buffering and raw.writable() else raw

        return call


class _File(io.FileIO):
    def read(self, size=-1):
        self.watcher.announce("read", self.name)
        return super().read(size)

    def readline(self):
        """One read, where a raw file would make one for each byte."""
        start, line = self.tell(), io.BytesIO(self.read()).readline()
        self.seek(start + len(line))
        return line

    def write(self, data):
        self.watcher.announce("write", self.name, lambda: os.write(self.fileno(), data[: len(data) // 2]))
        return super().write(data)

    def close(self):
        wrote = not self.closed and self.writable()
        super().close()
        if wrote:  # Network drives report a full disk here.
            self.watcher.announce("close", self.name)
