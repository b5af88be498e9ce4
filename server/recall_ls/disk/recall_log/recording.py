"""Adds to the record, and keeps it within its bounds."""

import hashlib
import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.disk.paths import real
from recall_ls.disk.recall_log.files import (
    Logged,
    OtherFormat,
    Row,
    files_in,
    log_folder,
    parsed,
    save,
    spelled,
    stored,
)

KEEP_DAYS = 90
MOST_FILES = 2000
MOST_BYTES = 16 * 1024 * 1024
MOST_ROWS = 200
"""Of one conversation."""
LONGEST_TEXT = 200
_WAIT_SECONDS = 0.3


class Given(NamedTuple):
    path: Path
    """The memory's file."""
    line: int | None
    """From 1, for an entry or a note."""
    id: str | None
    """An entry's ID."""
    form: Literal["text", "pointer", "guard"]
    step: str
    """What brought it: `prompt`, `reply`, `file`, `search`, `command`, `error`, `subagent` or `compaction`."""
    trigger: str
    """The one that fired, if any, with its secrets masked: `paths: deploy/**`."""
    score: float


def record(project: Path, assistant: str, session: str, subagent: str, given: Sequence[Given], now: datetime) -> None:
    """With nothing given, it only makes the conversation known. A failure or a busy lock costs this call's part.

    Calls without a session's name cannot be told apart, so those of one day count as one conversation.
    """
    with suppress(OSError, ValueError, RecallError, OtherFormat):
        if (folder := log_folder()) is None:
            return
        now = now.astimezone(UTC)
        name = ascii([str(project), assistant, session or str(now.date()), subagent])
        file = folder / f"{hashlib.blake2b(name.encode(), digest_size=10).hexdigest()}.json"
        if given or not file.exists():
            new = Logged(str(real(project)), assistant, session[:LONGEST_TEXT], subagent[:LONGEST_TEXT], now)
            _add(file, new, [_row(one, now) for one in given])


def _row(one: Given, now: datetime) -> Row:
    score = round(float(one.score), 3) if math.isfinite(one.score) else 0.0
    return Row(now, spelled(one.path), one.line, one.id, one.form, one.step, one.trigger[:LONGEST_TEXT], score)


def _add(file: Path, new: Logged, rows: list[Row]) -> None:
    from recall_ls.disk.lock import locked  # It loads the parser.

    folder = file.parent
    folder.parent.mkdir(0o700, parents=True, exist_ok=True)
    folder.mkdir(0o700, exist_ok=True)
    with locked(folder, _WAIT_SECONDS):
        known = parsed(stored(file))
        logged = known or new
        save(file, logged._replace(given=(*logged.given, *rows)[-MOST_ROWS:]))
    if not known:
        _prune(folder, new.began)


def _prune(folder: Path, now: datetime) -> None:
    size, oldest = 0, now.timestamp() - KEEP_DAYS * 86_400
    statuses = sorted(((file.stat(), file) for file in files_in(folder)), key=lambda pair: -pair[0].st_mtime)
    for count, (status, file) in enumerate(statuses, 1):
        size += status.st_size
        if count > MOST_FILES or size > MOST_BYTES or status.st_mtime < oldest:
            with suppress(OSError, OtherFormat):
                parsed(stored(file))
                file.unlink()
