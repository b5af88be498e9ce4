"""`metadata.json`: the review state of entries, by ID."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.findings import FILE_START, Problem
from recall_ls.core.markdown.conflicts import may_hold_conflict
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text import exact_json
from recall_ls.core.text.dates import read_date, timestamp
from recall_ls.core.text.edits import Span
from recall_ls.core.text.ids import id_of_key
from recall_ls.core.text.lines import split_lines

_DATES = ("created_at", "last_reviewed_at", "snoozed_until")


class Record(NamedTuple):
    """What a record means, however it is spelled."""

    created_at: datetime | None = None
    last_reviewed_at: datetime | None = None
    snoozed_until: datetime | None = None
    pinned: bool = False
    status: str = "active"
    tier: str = ""
    unreadable_dates: tuple[str, ...] = ()
    muted: bool = False
    """Whether the user has stopped it from being added to a conversation unasked."""

    def is_snoozed(self, now: datetime) -> bool:
        return self.snoozed_until is not None and self.snoozed_until > now


class RecordChange(NamedTuple):
    """Gives an ID a record if it has none, and then sets `fields` in it."""

    id: str
    tier: str
    fields: Mapping[str, str | bool] = {}
    respell_key: bool = False
    drop: bool = False
    """Removes the record instead."""
    needs: Path | None = None
    """The one file that must have been written first. By default, all of its plan must have been."""


@dataclass(frozen=True, eq=False)
class Records:
    data: Mapping[str, Any] = field(default_factory=dict)
    problem: Problem | None = None
    """Why the file cannot be used. It then counts as empty, and must not be written."""
    _read: dict[str, Record] = field(default_factory=dict)

    @cached_property
    def keys(self) -> dict[str, str]:
        """The key of each ID's record. The proper spelling wins over a drifted one."""
        keys: dict[str, str] = {}
        for key in self.data:
            if (id_ := id_of_key(key)) and (key == id_ or id_ not in keys):
                keys[id_] = key
        return keys

    def __contains__(self, id_: str) -> bool:
        return id_ in self.data or id_ in self.keys

    def get(self, id_: str | None) -> Record | None:
        if id_ in self._read:
            return self._read[id_]
        if id_ is None or id_ not in self:
            return None
        return self._read.setdefault(id_, read_record(self.data[id_ if id_ in self.data else self.keys[id_]]))

    def is_editable(self, id_: str) -> bool:
        """Whether fields can be set in the ID's record without dropping what it holds."""
        return id_ not in self or isinstance(self.data[self.keys[id_]], dict | None)


def read_records(text: str) -> Records:
    if not text.strip():
        return Records()
    data, flaw = exact_json.loads(text)
    if flaw and may_hold_conflict(text):
        row = next((row for row, line in enumerate(split_lines(text)) if line.startswith("<" * 7)), None)
        return unusable_records("has a git merge conflict", FILE_START if row is None else Span(row, 0, 7))
    if flaw:
        before = split_lines(text[: flaw.offset])
        line, column = len(before) - 1, len(before[-1])
        place = f"line {line + 1}, column {column + 1}"
        return unusable_records(f"{flaw.cause} ({place})", Span(line, column, column + 1))
    if not isinstance(data, dict):
        return unusable_records("must hold an object that maps IDs to records (line 1)")
    return Records(data)


def unusable_records(cause: str, span: Span = FILE_START) -> Records:
    message = f"metadata.json {cause}. Mend it: until then nothing is written, and no model is sent this memory."
    return Records({}, Problem(span, message))


def patched(records: Records, changes: Iterable[RecordChange], now: datetime) -> dict[str, Any]:
    """The data of `records` after `changes`. Every other record and field stays as it is."""
    data, keys, stamp = dict(records.data), dict(records.keys), timestamp(now)
    fresh = {"created_at": stamp, "last_reviewed_at": stamp, "pinned": False, "snoozed_until": None, "status": "active"}
    for change in changes:
        key = keys.setdefault(change.id, change.id)
        if change.drop:
            data.pop(key, None)
            continue
        if change.respell_key and key != change.id:
            data[change.id] = data.pop(key)
            key = keys[change.id] = change.id
        if key not in data or (change.fields and data[key] is None):
            data[key] = {**fresh, "tier": change.tier}
        if change.fields:
            data[key] = {**data[key], **change.fields}
    return data


def read_record(raw: object) -> Record:
    if not isinstance(raw, dict):
        return Record()
    if not "".join(raw).islower():
        raw = {key.lower(): value for key, value in raw.items()} | raw
    spelled = [_text(raw.get(name)) for name in _DATES]
    created, reviewed, snoozed = dates = [read_date(text) if text else None for text in spelled]
    return Record(
        created,
        reviewed,
        snoozed,
        _is_set(raw.get("pinned")),
        mask_secrets(_text(raw.get("status"))).lower() or "active",  # In lower case, a token is not recognised.
        _text(raw.get("tier")).lower(),
        tuple(name for name, text, date in zip(_DATES, spelled, dates, strict=True) if text and not date),
        _is_set(raw.get("muted")),
    )


def _is_set(value: object) -> bool:
    return _text(value).lower() in ("true", "yes", "1")


def _text(value: object) -> str:
    if isinstance(value, exact_json.Number):
        return value.text
    return str(value).strip() if isinstance(value, str) or value is True else ""
