"""Reads the files of records and settings that lie beside memory."""

import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from recall_ls.core.files.file import Content
from recall_ls.core.hosts.host import Location
from recall_ls.disk.footprint import note
from recall_ls.disk.paths import real
from recall_ls.disk.provenance import FOREIGN_LINK, Provenance
from recall_ls.disk.reader import METADATA_LIMIT, FileCache
from recall_ls.disk.system import LocalSystem

_T = TypeVar("_T")


class SideFile(Generic[_T]):
    """Records, parsed again only when they change. `value` is there for any thread at any time."""

    def __init__(self, parse: Callable[[str], _T], unusable: Callable[[str], _T], empty: _T) -> None:
        self.value = self._empty = empty
        self.content: Content | None = None
        self._parse, self._unusable, self._cache = parse, unusable, FileCache()
        self._reading = Lock()

    def read(self, location: Location, path: Path | None) -> tuple[Content | None, _T]:
        with self._reading:
            content = read_side_file(location, path, self._cache, METADATA_LIMIT) if path else None
            if content != self.content:
                self.content, self.value = content, self._value_of(content) if content else self._empty
            return self.content, self.value

    def _value_of(self, content: Content) -> _T:
        return self._unusable(content.problem) if content.problem else self._parse(content.text)


def read_side_file(location: Location, path: Path, cache: FileCache, limit: int) -> Content | None:
    note(path)
    if not os.path.lexists(path):
        return cache.read(path, limit)
    if Provenance(LocalSystem(), location).has_foreign_link(path):
        return Content(problem=FOREIGN_LINK)
    if (target := real(path)).name != path.name:
        return Content(problem=f"is a link to {target}, and only a link to a file of the same name is followed")
    return cache.read(path, limit)
