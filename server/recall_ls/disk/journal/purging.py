"""Rewrites the journal without purged memories."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from recall_ls.core.errors import RecallError
from recall_ls.core.plans.erasing import Erasure
from recall_ls.disk.drafts import drafted, remove_drafts, sync
from recall_ls.disk.journal.files import JournalFile, JournalKind, journal_files, key_of
from recall_ls.disk.journal.operations import from_json, to_json
from recall_ls.disk.journal.reading import Damaged, read_header, read_records, reading
from recall_ls.disk.reader import cause_of

_Records = list[dict[str, Any]]


def purge(erasure: Erasure) -> None:
    """The caller holds the folder's lock. The oldest goes first, since the newer ones tell what it was called there."""
    files = [file for file in journal_files() if file.kind is not JournalKind.UNDONE]
    own = key_of(erasure.folder)
    changes = [(file, _erased(file, erasure, is_own=file.key == own)) for file in files]
    remove_drafts({file.journal for file in files})
    for file, records in reversed(changes):
        try:
            if records:
                _rewrite(file, records)
            elif records is not None:
                file.path.unlink(missing_ok=True)
        except OSError as error:
            raise RecallError(f"{file.path} holds a copy, and cannot be changed: {cause_of(error)}.") from error


def _erased(file: JournalFile, erasure: Erasure, *, is_own: bool) -> _Records | None:
    """What is left of a file, or None if it stays as it is."""
    try:
        content = file.path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise RecallError(f"{file.path} may hold a copy, and cannot be read: {cause_of(error)}.") from error
    traces = [json.dumps(line)[1:-1].encode() for text in erasure.traces for line in text.split("\n")[:1]]
    if not is_own and not any(trace in content for trace in traces):
        return None
    try:
        with reading(file):
            if file.kind is not JournalKind.MOVED:
                read_header(file)  # It refuses another format.
            records = read_records(file)
            left = _moves(records, erasure) if file.kind is JournalKind.MOVED else _steps(records, erasure)
    except Damaged:
        return [] if any(trace in content for trace in traces) else None
    # A kill may have left a part of a line, or a step that was struck out.
    return (
        None
        if left == records and not any(trace in content for trace in traces if file.kind is JournalKind.OPEN)
        else left
    )


def _steps(records: _Records, erasure: Erasure) -> _Records:
    if not records or records[0]["final"]:
        return records
    header, *steps = records
    names = {path.name for path in erasure.topics}
    newest_first = [step for step in reversed(steps) if "undo" in step]
    inverses = [from_json(step["undo"]) for step in newest_first]
    erased = list(zip(newest_first, inverses, erasure.change(inverses), strict=True))
    left = [step if new == old else step | {"undo": to_json(new)} for step, old, new in reversed(erased) if new]
    title = erasure.title(header["title"], names | {path.name for path in erasure.topics})
    if left == steps:
        return records
    return [header | {"title": title}, *left] if left else []


def _moves(records: _Records, erasure: Erasure) -> _Records:
    def rest(record: dict[str, Any]) -> dict[str, Any]:
        if "entries" not in record:
            return {"released": [key for key in record["released"] if not any(one in key for one in erasure.traces)]}
        path = Path(record["path"])
        return record | {"entries": [lines for lines in record["entries"] if not erasure.is_moved(path, lines)]}

    return [one for one in map(rest, records) if one.get("entries") or one.get("released")]


def _rewrite(file: JournalFile, records: _Records) -> None:
    """It keeps its time, by which it expires."""
    data, status = "".join(f"{json.dumps(record)}\n" for record in records).encode(), file.path.stat()
    if file.kind is JournalKind.DONE:
        data += f"{json.dumps({'end': hashlib.sha256(data).hexdigest()})}\n".encode()
    with drafted(file.path, data, None, 0o600) as draft:
        os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
        draft.replace(file.path)
    sync(file.journal)
