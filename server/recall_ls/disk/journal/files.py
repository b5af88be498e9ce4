"""Where the journal is, what its files are called, and when they go."""

import hashlib
import json
import os
import re
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.disk.drafts import drafted, sync
from recall_ls.disk.paths import real
from recall_ls.disk.reader import MIB, cause_of
from recall_ls.disk.user_folders import state_folder

FORMAT = 1
KEEP_DAYS = 30
MOST_BYTES = 256 * MIB
MOST_CHANGES = 1000
"""Of each kind: ours, and other programs' with and without a deletion."""
SEEN = "seen"
"""The suffix of a folder's kept versions."""


class JournalKind(StrEnum):
    OPEN = "open"
    """Still being written, or cut short by a kill."""
    DONE = "done"
    MOVED = "moved"
    """The entries that it moved or let go. They stand apart, since every check reads them."""
    UNDONE = "undone"
    """An empty file that marks the change as taken back."""
    LOST = "lost"
    """Another program's change that deleted a file."""
    OTHER = "other"
    """Any other change of another program's."""


OURS = JournalKind.OPEN, JournalKind.DONE
OTHERS = JournalKind.LOST, JournalKind.OTHER
SEALED = JournalKind.DONE, *OTHERS
"""Those that end in a digest."""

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


def make_journal(journal: Path) -> Path:
    journal.parent.mkdir(0o700, parents=True, exist_ok=True)
    journal.mkdir(0o700, exist_ok=True)
    return journal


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


def seen_files() -> list[Path]:
    with suppress(OSError):
        if journal := journal_folder():
            return sorted(journal.glob(f"*.{SEEN}"))
    return []


def new_id(just_before: str | None = None) -> str:
    """The time in milliseconds, or past the newest ID if the clock has not moved on. Each leaves one free below it."""
    if just_before:
        return f"{int(just_before, 16) - 1:013x}"
    newest = 0
    with suppress(RecallError):
        newest = next((int(file.id[:-2], 16) for file in journal_files()), 0)
    return f"{max(time.time_ns() // 1_000_000, newest + 1):011x}{secrets.randbits(8) | 1:02x}"


def write_whole(path: Path, records: Iterable[object], like: os.stat_result | None = None) -> None:
    """With `like`, it keeps that time, by which it expires."""
    data = "".join(f"{json.dumps(record)}\n" for record in records).encode()
    if path.suffix[1:] in SEALED:
        data += f"{json.dumps({'end': hashlib.sha256(data).hexdigest()})}\n".encode()
    with drafted(path, data, None, 0o600) as draft:
        if like:
            os.utime(draft, ns=(like.st_atime_ns, like.st_mtime_ns))
        draft.replace(path)
    sync(path.parent)


def prune(keep: str) -> None:
    """Removes the changes that are too old or too many, each whole, but never the one with that ID.

    Ours have the first claim to the room, then the kept versions, and then deletions, so that no burst of edits by
    another program pushes one of those out.
    """
    size, oldest = 0, time.time() - KEEP_DAYS * 86_400
    with suppress(OSError, RecallError):  # Another process may be at it too.
        groups: dict[str, list[list[Path]]] = {"ours": [], SEEN: [], **{kind: [] for kind in OTHERS}}
        for (_, kind), files in groupby(journal_files(), lambda one: (one.id, one.kind in OTHERS and one.kind)):
            groups[kind or "ours"].append([file.path for file in files])
        groups[SEEN] = [[path] for path in sorted(seen_files(), key=lambda path: -path.stat().st_mtime)]
        for name, some in groups.items():
            taken = size
            for count, paths in enumerate(some, 1):
                statuses = [path.stat() for path in paths]
                taken += sum(status.st_size for status in statuses)
                is_old = min(one.st_mtime for one in statuses) < oldest and (name != SEEN or _is_orphan(paths[0]))
                if paths[0].name.startswith(keep) or not (is_old or taken > MOST_BYTES or count > MOST_CHANGES):
                    size = taken
                    continue
                for path in paths:
                    path.unlink()


def _is_orphan(seen: Path) -> bool:
    """Kept versions are copies of what a folder holds, and so stay for as long as that does."""
    with suppress(ValueError, LookupError, TypeError, RecursionError), seen.open("rb") as stream:
        return not Path(json.loads(stream.readline())["folder"]).exists()
    return True
