"""Where the record is, and what its files hold: one conversation each."""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from recall_ls.core.text.dates import read_date, timestamp
from recall_ls.disk.paths import real
from recall_ls.disk.user_folders import state_folder

FORMAT = 1
MOST_FILE_BYTES = 1024 * 1024
DRAFT = "draft"
"""Whoever holds the folder's lock writes there, so a kill leaves one such file at most."""

_T = TypeVar("_T")


class Row(NamedTuple):
    at: datetime
    path: str
    """As `spelled` gives it."""
    line: int | None
    id: str | None
    form: str
    step: str
    trigger: str
    score: float
    forgotten: str = ""
    """A digest of the file's text when it was forgotten, by which it is known if it comes back."""


class Logged(NamedTuple):
    """A conversation, or one subagent's part of it."""

    project: str
    assistant: str
    session: str
    subagent: str
    began: datetime
    given: tuple[Row, ...] = ()
    """The oldest first."""

    @property
    def last(self) -> datetime:
        return max((row.at for row in self.given), default=self.began)


class OtherFormat(Exception):
    """The file is from another version of recall-ls."""


def log_folder() -> Path | None:
    """None for a user without a home."""
    folder = state_folder()
    return folder and folder / "log"


def files_in(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.suffix == ".json"]


def spelled(path: Path) -> str:
    """One spelling for a file, through whatever links its folder is reached."""
    return str(real(path.parent) / path.name)


def stored(file: Path) -> bytes:
    """Nothing, if there is no such file."""
    if not file.is_file():
        return b""
    with file.open("rb") as stream:
        return stream.read(MOST_FILE_BYTES)


def parsed(data: bytes | str) -> Logged | None:
    """None if it is damaged. Raises `OtherFormat`."""
    try:
        found = json.loads(data)
        if found["format"] != FORMAT:
            raise OtherFormat
        names = (_of(found[key], str) for key in ("project", "assistant", "session", "subagent"))
        project, assistant, session, subagent = names
        return Logged(project, assistant, session, subagent, _time(found["began"]), tuple(map(_row, found["given"])))
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return None


def save(file: Path, logged: Logged) -> None:
    """The caller holds the folder's lock. The file gets the time of its last event, by which it expires."""
    data = {"format": FORMAT, **logged._asdict(), "given": [row._asdict() for row in logged.given]}
    draft = file.with_name(DRAFT)
    draft.unlink(missing_ok=True)
    with open(draft, "x", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
        stream.write(json.dumps(data, default=timestamp, allow_nan=False))
    os.utime(draft, (logged.last.timestamp(),) * 2)
    draft.replace(file)


def _row(found: dict[str, Any]) -> Row:
    path, form, step, trigger, gone = (_of(found[key], str) for key in ("path", "form", "step", "trigger", "forgotten"))
    line = None if found["line"] is None else _of(found["line"], int)
    id_ = None if found["id"] is None else _of(found["id"], str)
    return Row(_time(found["at"]), path, line, id_, form, step, trigger, float(found["score"]), gone)


def _time(value: object) -> datetime:
    moment = _of(read_date(_of(value, str)), datetime)
    if not 1970 < moment.year < 3000:  # Windows has no local time for others.
        raise ValueError(value)
    return moment


def _of(value: object, kind: type[_T]) -> _T:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value
