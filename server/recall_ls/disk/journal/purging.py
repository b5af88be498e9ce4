"""Rewrites the journal without purged memories."""

import json
from collections.abc import Set
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from recall_ls.core.errors import RecallError
from recall_ls.core.memory.versions import Version
from recall_ls.core.operations import CreateFile
from recall_ls.core.plans.erasing import Erasure
from recall_ls.disk.drafts import remove_drafts
from recall_ls.disk.journal.files import (
    OURS,
    JournalFile,
    JournalKind,
    journal_files,
    journal_folder,
    key_of,
    seen_files,
    write_whole,
)
from recall_ls.disk.journal.operations import from_json, to_json
from recall_ls.disk.journal.reading import Damaged, read_header, read_records, reading
from recall_ls.disk.journal.seen import read_seen, write_seen
from recall_ls.disk.lock import locked
from recall_ls.disk.reader import cause_of

_Records = list[dict[str, Any]]


def purge(erasure: Erasure, changing: Set[Path]) -> None:
    """The caller holds the folder's lock, and will then write to the files in `changing`."""
    if not (journal_files() or seen_files()) or (journal := journal_folder()) is None:
        return
    with locked(journal):
        remove_drafts([journal])
        for file in seen_files():
            try:
                _purge_versions(file, deepcopy(erasure), changing)
            except OSError as error:
                raise RecallError(f"{file} may hold a copy, and cannot be changed: {cause_of(error)}.") from error
        _purge_changes(erasure)


def _purge_versions(file: Path, erasure: Erasure, changing: Set[Path]) -> None:
    """A version that loses something stays so until its file changes, or the next look would bring the copy back."""
    is_own, content, seen = file.stem == key_of(erasure.folder), file.read_bytes(), None
    if not (is_own or any(trace in content for trace in _traces(erasure))):
        return
    with suppress(RecallError):
        seen = read_seen(file, erasure.folder if is_own else None)
    if seen is None:
        file.unlink()
        return
    topics, versions = set(erasure.topics), dict(seen.versions)
    texts = {path: one.text for path, one in versions.items() if one.text is not None}
    left = erasure.change([CreateFile(path, text) for path, text in texts.items()], is_ours=False)
    for (path, text), step in zip(texts.items(), left, strict=True):
        rest = step.texts[1] if step and path not in topics else None
        if rest != text or path in changing:
            versions[path] = versions[path].purged(rest)
    versions |= {path: Version() for path in changing if is_own and path not in versions}
    if versions != seen.versions:
        write_seen(file, seen._replace(versions=versions))


def _purge_changes(erasure: Erasure) -> None:
    """The oldest goes first, since the newer ones tell what it was called there."""
    files = [file for file in journal_files() if file.kind is not JournalKind.UNDONE]
    own = key_of(erasure.folder)
    changes = [(file, _erased(file, erasure, is_own=file.key == own)) for file in files]
    for file, records in reversed(changes):
        try:
            if records:
                write_whole(file.path, records, file.path.stat())
            elif records is not None:
                file.path.unlink(missing_ok=True)
        except OSError as error:
            raise RecallError(f"{file.path} holds a copy, and cannot be changed: {cause_of(error)}.") from error


def _traces(erasure: Erasure) -> list[bytes]:
    return [json.dumps(line)[1:-1].encode() for text in erasure.traces for line in text.split("\n")[:1]]


def _erased(file: JournalFile, erasure: Erasure, *, is_own: bool) -> _Records | None:
    """What is left of a file, or None if it stays as it is."""
    try:
        content = file.path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise RecallError(f"{file.path} may hold a copy, and cannot be read: {cause_of(error)}.") from error
    traces = _traces(erasure)
    if not is_own and not any(trace in content for trace in traces):
        return None
    try:
        with reading(file):
            if file.kind is not JournalKind.MOVED:
                read_header(file)  # It refuses another format.
            records = read_records(file)
            left = _moves(records, erasure) if file.kind is JournalKind.MOVED else _steps(records, erasure, file)
    except Damaged:
        return [] if any(trace in content for trace in traces) else None
    # A kill may have left a part of a line, or a step that was struck out.
    return (
        None
        if left == records and not any(trace in content for trace in traces if file.kind is JournalKind.OPEN)
        else left
    )


def _steps(records: _Records, erasure: Erasure, file: JournalFile) -> _Records:
    if not records or records[0]["final"]:
        return records
    header, *steps = records
    names = {path.name for path in erasure.topics}
    newest_first = [step for step in reversed(steps) if "undo" in step]
    inverses = [from_json(step["undo"]) for step in newest_first]
    erased = list(zip(newest_first, inverses, erasure.change(inverses, is_ours=file.kind in OURS), strict=True))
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
