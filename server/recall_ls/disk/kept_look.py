"""Keeps what a look at the disk found, for as long as nothing has changed that it asked about."""

import os
from collections.abc import Callable
from pathlib import Path
from stat import S_ISDIR
from typing import Generic, TypeVar

from recall_ls.disk.footprint import ANY_MARKDOWN, ANY_NAME, recording
from recall_ls.disk.listing import is_markdown
from recall_ls.disk.reader import signature_of

_T = TypeVar("_T")


class KeptLook(Generic[_T]):
    """A server would watch those paths. This asks for their status, which costs a tenth of the look."""

    def __init__(self, look: Callable[[], _T]) -> None:
        self._look = look
        self._found: tuple[_T, list[object]] | None = None
        self._asked: set[str] = set()
        self._paths: list[Path] = []

    def get(self, *, afresh: bool = False) -> _T:
        """The status is taken before the look, so a change in between costs another look, and is never missed."""
        status = list(map(_status, self._paths))
        if self._found and not afresh and self._found[1] == status:
            return self._found[0]
        with recording() as asked:
            found = self._look()
        self._found = (found, status) if asked == self._asked else None
        if asked != self._asked:
            self._asked, self._paths = asked, list(map(Path, asked))
        return found


def _status(path: Path) -> object:
    """What cannot be told is equal to nothing."""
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
