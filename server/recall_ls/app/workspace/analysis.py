"""The cache of one collection's files: what is worked out for each is kept by its content, for later runs."""

import atexit
import time
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from threading import Lock, Thread
from typing import TypeVar, cast
from weakref import WeakSet

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.hosts.host import Location
from recall_ls.core.secrets import find_secrets
from recall_ls.disk import reader
from recall_ls.disk.cache import FEWEST_CHARACTERS, CacheFile, dumps, loads

_QUIET_SECONDS = 3
"""A process that stays writes once it has worked nothing out for so long."""
_PIECE, _MOST_PIECES = 5, 2000

_T = TypeVar("_T")
_Stored = dict[bytes, dict[str, tuple[str, bytes | None]]]
"""By a file's digest and a result's name: what else the result depends on, and the result, if it may be kept."""

_Result = tuple[MemoryFile, str, str, object]

_all: "WeakSet[Analysis]" = WeakSet()


class Analysis:
    """Safe to use from several threads. `files` gives the collection's files as they were last seen."""

    def __init__(self, location: Location, files: Callable[[], Iterable[MemoryFile]]) -> None:
        self._location, self._files = location, files
        self._new: list[_Result] = []
        self._due: float | None = None
        self._saving = Lock()
        _all.add(self)

    def __call__(self, file: MemoryFile, name: str, key: str, work: Callable[[], _T]) -> _T:
        if self._stored is None:
            return work()
        if (known := self._stored.get(file.digest, {}).get(name)) and known[0] == key:
            return cast(_T, loads(known[1])) if known[1] else work()
        self._new.append((file, name, key, result := work()))
        self._save_soon()
        return result

    def save(self) -> None:
        with self._saving:
            if self._due is not None:
                new, self._new, self._due = self._new, [], None
                self._file.write(lambda: self._with(new))

    @cached_property
    def _file(self) -> CacheFile:
        return CacheFile("files", self._location.path, self._location.host.id)

    @cached_property
    def _stored(self) -> _Stored | None:
        """None for a collection that is too small to keep."""
        files = list(self._files())
        if sum(len(file.text) for file in files) < FEWEST_CHARACTERS:
            self._file.remove()
            return None
        stored: _Stored = self._file.read() or {}
        if stored.keys() - {file.digest for file in files}:
            self._save_soon()
        return stored

    def _with(self, new: list[_Result]) -> _Stored:
        """With what other processes have added, and without the files that have changed or gone since."""
        before: _Stored = self._file.read() or {}
        stored: _Stored = {}
        for file in self._files():
            if (now := reader.read(file.path, reader.MARKDOWN_LIMIT)) and now.text == file.text:
                stored[file.digest] = before.get(file.digest, {})
        pieces_of = cache(_pieces_of_secrets)
        for file, name, key, result in new:
            if file.digest in stored:
                data, pieces = dumps(result), pieces_of(file)
                is_safe = not pieces or (len(pieces) < _MOST_PIECES and not any(map(data.lower().__contains__, pieces)))
                stored[file.digest][name] = key, data if is_safe else None
        return stored

    def _save_soon(self) -> None:
        was_due, self._due = self._due, time.monotonic() + _QUIET_SECONDS
        if was_due is None:
            Thread(target=self._save_when_quiet, name="recall-cache", daemon=True).start()

    def _save_when_quiet(self) -> None:
        while (left := (self._due or 0) - time.monotonic()) > 0:
            time.sleep(left)
        self.save()


def _pieces_of_secrets(file: MemoryFile) -> set[bytes]:
    """A result may quote a part of one, as a path or a link. YAML can join or unescape a value into one."""
    texts = file.text, "\n".join([file.path.stem, *(one.text for one in file.header.fields)])
    secrets = (
        text[start:end].encode(errors="replace").lower() for text in texts for start, end, _ in find_secrets(text)
    )
    return {one[at : at + _PIECE] for one in secrets for at in range(max(len(one) - _PIECE, 0) + 1)}


@atexit.register
def save_all() -> None:
    for analysis in list(_all):
        analysis.save()
