"""Lets a purge in any process void the indexing that is under way, whose texts may be among the purged."""

import os
from contextlib import suppress
from pathlib import Path

FOLDER = "vectors"
_MARK = "purged"


def note_purge(cache: Path) -> None:
    """Where this cannot be written, neither can vectors."""
    with suppress(OSError):
        cache.mkdir(0o700, parents=True, exist_ok=True)
        (cache / FOLDER).mkdir(0o700, exist_ok=True)
        (cache / FOLDER / _MARK).touch(0o600)
        (cache / FOLDER / _MARK).write_bytes(os.urandom(8))


def last_purge(cache: Path) -> bytes:
    with suppress(OSError):
        return (cache / FOLDER / _MARK).read_bytes()
    return b""
