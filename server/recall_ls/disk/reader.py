"""Reads files, and knows when it need not read them again."""

import os
import stat
import sys
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import BinaryIO, NamedTuple

from recall_ls.core.files.file import Content
from recall_ls.disk.encoding import Undecodable, decode
from recall_ls.disk.footprint import UNSURE, depend_on
from recall_ls.disk.status import signature_of

if sys.platform == "win32":
    from recall_ls.disk import windows

MIB = 1024 * 1024
MARKDOWN_LIMIT = 16 * MIB
METADATA_LIMIT = 64 * MIB
CONFIG_LIMIT = MIB


def too_large(limit: int) -> str:
    return f"is over the limit of {limit // MIB} MiB"


def open_regular(path: Path) -> BinaryIO:
    """Opens a file for reading, without waiting for a writer if it has just been swapped for a pipe."""
    if sys.platform == "win32":
        return open(path, "rb", buffering=0, opener=lambda name, _: windows.open_shared(name))
    return open(path, "rb", buffering=0, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK))


def read(path: Path, limit: int) -> Content | None:
    """The file's text. None if there is no such file."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return Content(problem="is not a regular file")
        if status.st_size > limit:
            return Content(modified=status.st_mtime, problem=too_large(limit))
        with open_regular(path) as file:
            data = file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        depend_on(UNSURE)
        return Content(problem=f"cannot be read: {cause_of(error)}")
    try:
        return Content(*decode(data), status.st_mtime)
    except Undecodable as error:
        return Content(modified=status.st_mtime, problem=str(error))


def cause_of(error: OSError) -> str:
    cause = error.strerror or str(error)
    return cause[:1].lower() + cause[1:]


class _Known(NamedTuple):
    signature: tuple[int, ...] | None
    content: Content


class FileCache:
    """Gives the same `Content` object for as long as a file is unchanged."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._known: dict[Path, _Known] = {}
        self._clock = clock

    def read(self, path: Path, limit: int) -> Content | None:
        known, signature = self._known.get(path), signature_of(path, self._clock)
        if known and signature and known.signature == signature:
            return known.content
        content = read(path, limit)
        if content is None:
            self._known.pop(path, None)
            return None
        if known and known.content == content:
            content = known.content
        # A file that could not be read has no time, and may well be readable the next time with no change to it.
        self._known[path] = _Known(signature if content.modified else None, content)
        return content

    def retain(self, paths: Collection[Path]) -> None:
        for path in self._known.copy().keys() - paths:  # Another thread may be reading.
            self._known.pop(path, None)
