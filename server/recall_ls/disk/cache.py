"""Keeps what was worked out from memory between runs. Whatever goes wrong, a read finds nothing and a write is lost."""

import os
import pickle
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

from recall_ls.disk.user_folders import cache_folder, is_private

FEWEST_CHARACTERS = 50_000
"""Less memory than this is worked out again in a moment, so nothing of it is kept."""

_KEEP_SECONDS = 14 * 86_400
_LIBRARIES = ("yaml", "Stemmer", "stopwordsiso", "numpy")
_MODULES = ("recall_ls.core.", "recall_ls.search.", "recall_ls.app.recall.", "pathlib", "datetime", "numpy._core.")
"""A stored value can name only what these define, and NumPy's types."""


class CacheFile:
    """One value for one key. Its checksum takes in our code, so it counts only for the version that wrote it."""

    def __init__(self, *key: object) -> None:
        name = sha256(ascii((key, __file__)).encode()).hexdigest()[:24]
        self.path = _folder() / name

    def read(self) -> Any:
        """None if there is none that is whole."""
        with suppress(OSError):
            data = self.path.read_bytes() if is_private(self.path.parent) else b""
            if data[-4:] == self._checksum(memoryview(data)[:-4]):
                os.utime(self.path)
                return loads(data)
        return None

    def write(self, make: Callable[[], object]) -> None:
        """`make` gives the value, or None to write nothing.

        It is called once the draft exists, which a purge deletes. So what it finds still in memory cannot outlast one.
        """
        folder, draft = self.path.parent, self.path.with_suffix(f".{os.urandom(4).hex()}")
        with suppress(OSError):
            folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            folder.mkdir(0o700, exist_ok=True)
            if not is_private(folder):
                return
            try:
                with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    if (value := make()) is None:
                        return
                    file.writelines([data := dumps(value), self._checksum(data)])
                draft.replace(self.path)
            finally:
                draft.unlink(missing_ok=True)
            for other in folder.iterdir():
                if other.stat().st_mtime < time.time() - _KEEP_SECONDS:
                    other.unlink()

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def _checksum(self, data: bytes | memoryview) -> bytes:
        return zlib.crc32(data, zlib.crc32((self.path.name + _code()).encode())).to_bytes(4)


def clear_analysis() -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        for path in _folder().iterdir():
            if not path.is_dir():  # We make none, so it holds nothing of ours.
                path.unlink(missing_ok=True)


def dumps(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def loads(data: bytes) -> Any:
    return _Unpickler(BytesIO(data)).load()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _known(module, name)


@cache
def _known(module: str, name: str) -> Any:
    if module.startswith(_MODULES) or (module, name) in (("numpy", "dtype"), ("numpy", "ndarray")):
        found = pickle.Unpickler(BytesIO()).find_class(module, name)
        if found.__module__ == module:
            return found
    raise pickle.UnpicklingError(f"{module}.{name} does not belong in the cache")


def _folder() -> Path:
    return cache_folder() / "analysis"


@cache
def _code() -> str:
    """Changes with any of our files, with Python, and with the libraries that analyse text."""
    libraries = (spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin)
    files = sorted([*_sources(Path(__file__).parents[1]), *libraries])
    return ascii([sys.version, [(file, (one := os.stat(file)).st_size, one.st_mtime_ns) for file in files]])  # noqa: PTH116


def _sources(folder: Path | str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.is_file():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _sources(entry.path)
