"""Where the journal is, what its files are called, and when they go."""

import hashlib
import os
import re
import secrets
import time
from contextlib import suppress
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.disk.paths import real
from recall_ls.disk.reader import MIB, cause_of
from recall_ls.disk.user_folders import state_folder

FORMAT = 1
KEEP_DAYS = 30
MOST_BYTES = 256 * MIB
MOST_CHANGES = 1000


class JournalKind(StrEnum):
    OPEN = "open"
    """Still being written, or cut short by a kill."""
    DONE = "done"
    MOVED = "moved"
    """The entries that it moved or let go. They stand apart, since every check reads them."""
    UNDONE = "undone"
    """An empty file that marks the change as taken back."""


_NAME = re.compile(rf"([0-9a-f]{{13}})\.([0-9a-f]{{16}})\.({'|'.join(JournalKind)})")


class JournalFile(NamedTuple):
    id: str
    """Of the change, which may span several folders. Later changes have greater ones."""
    key: str
    """Of the folder."""
    kind: JournalKind
    journal: Path

    @property
    def path(self) -> Path:
        return self.journal / f"{self.id}.{self.key}.{self.kind}"


def journal_folder() -> Path | None:
    """None for a user without a home."""
    folder = state_folder()
    return folder and folder / "journal"


def key_of(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(real(folder)))).hexdigest()[:16]


def journal_files() -> list[JournalFile]:
    """The newest first."""
    if (journal := journal_folder()) is None:
        return []
    try:
        names = os.listdir(journal)  # noqa: PTH208 (every check asks, and paths are slow to make)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise RecallError(f"The journal in {journal} cannot be read: {cause_of(error)}.") from error
    found = filter(None, map(_NAME.fullmatch, names))
    return sorted((JournalFile(one[1], one[2], JournalKind(one[3]), journal) for one in found), reverse=True)


def new_id() -> str:
    """The time in milliseconds, or past the newest ID if the clock has not moved on."""
    newest = 0
    with suppress(RecallError):
        newest = next((int(file.id[:-2], 16) for file in journal_files()), 0)
    return f"{max(time.time_ns() // 1_000_000, newest + 1):011x}{secrets.token_hex(1)}"


def prune(keep: str) -> None:
    """Removes the changes that are too old or too many, each whole, but never the one with that ID."""
    size, oldest = 0, time.time() - KEEP_DAYS * 86_400
    with suppress(OSError, RecallError):  # Another process may be at it too.
        for count, (id_, group) in enumerate(groupby(journal_files(), lambda file: file.id), 1):
            statuses = {file.path: file.path.stat() for file in group}
            size += sum(status.st_size for status in statuses.values())
            is_old = min(status.st_mtime for status in statuses.values()) < oldest
            for path in statuses if id_ != keep and (is_old or size > MOST_BYTES or count > MOST_CHANGES) else ():
                path.unlink()
