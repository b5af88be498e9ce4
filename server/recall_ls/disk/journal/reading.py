"""Reads changes back from the journal."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.memory.moved import MovedEntry, moved_entry
from recall_ls.core.operations import Operation, RenameFile
from recall_ls.disk.footprint import ANY_NAME, note
from recall_ls.disk.journal.files import FORMAT, OTHERS, SEALED, JournalFile, JournalKind, journal_files, key_of
from recall_ls.disk.journal.operations import from_json
from recall_ls.disk.reader import cause_of

MOVED_DAYS = 7


class Damaged(RecallError):
    pass


class ChangeHeader(NamedTuple):
    title: str
    at: str
    folder: Path
    project: Path | None
    undoes: str | None
    is_final: bool


class RecordedSteps(NamedTuple):
    inverses: list[Operation]
    """In the order of the change."""
    made: list[Path]
    """The folders that it made."""


def read_header(file: JournalFile) -> ChangeHeader | None:
    """None for a change that was killed before it began."""
    with reading(file), file.path.open("rb") as stream:
        line = stream.readline()
        if file.kind is JournalKind.OPEN and not line.endswith(b"\n"):
            return None
        data = json.loads(line)
        if data["format"] != FORMAT:
            raise Damaged(f"{file.path} is not in format {FORMAT}, and may be from a later version of recall-ls.")
        project = Path(data["project"]) if data["project"] else None
        return ChangeHeader(
            str(data["title"]), str(data["at"]), Path(data["folder"]), project, data["undoes"], data["final"]
        )


def read_records(file: JournalFile) -> list[dict[str, Any]]:
    """Without those that were struck out.

    Half of a change's steps could take an entry out of the one file that has it, so a finished one must be whole.
    """
    with reading(file):
        *lines, torn = file.path.read_bytes().split(b"\n")
        if file.kind in SEALED:
            end = json.loads(lines.pop())["end"]
            if torn or end != hashlib.sha256(b"\n".join([*lines, b""])).hexdigest():
                raise ValueError
        records: list[dict[str, Any]] = []
        for record in map(json.loads, lines):
            if "void" in record:
                del records[max(1, len(records) - 1) :]
            else:
                records.append(record)
        return records


def read_steps(file: JournalFile) -> RecordedSteps:
    with reading(file):
        steps = [record for record in read_records(file)[1:] if "undo" in record]
        return RecordedSteps(
            [from_json(one["undo"]) for one in steps], [Path(name) for one in steps for name in one["made"]]
        )


def read_steps_in(file: JournalFile, folder: Path) -> list[Operation]:
    """The inverses, with paths that start from this name of their folder. Links can give it several."""
    header, inverses = read_header(file), read_steps(file).inverses
    if header is None or header.folder == folder:
        return inverses

    def here(path: Path) -> Path:
        return folder / path.relative_to(header.folder) if path.is_relative_to(header.folder) else path

    return [
        RenameFile(here(one.path), here(one.to)) if isinstance(one, RenameFile) else replace(one, path=here(one.path))
        for one in inverses
    ]


def mark_undone(file: JournalFile, *, is_undone: bool) -> None:
    marker = file._replace(kind=JournalKind.UNDONE).path
    try:
        marker.touch(0o600) if is_undone else marker.unlink(missing_ok=True)
    except OSError as error:
        raise RecallError(f"{marker} cannot be written: {cause_of(error)}.") from error


def moved_lately(folder: Path) -> list[MovedEntry]:
    """The entries that we moved in a folder and that the user has not let go. What cannot be read is passed over."""
    moved: dict[str, MovedEntry] = {}
    with suppress(RecallError):
        key, oldest = key_of(folder), time.time() - MOVED_DAYS * 86_400
        files = [file for file in journal_files() if file.key == key]
        if files:  # An entry can be let go with no change to the folder.
            note(files[0].path.parent, ANY_NAME)
        # A move that was taken back counts too, since an editor can undo that in one of the two files.
        for file in (file for file in reversed(files) if file.kind is JournalKind.MOVED):
            with suppress(Damaged), reading(file):
                status = file.path.stat()
                entries, released = _moves(file.path, status.st_size) if status.st_mtime > oldest else ([], set())
                moved = {name: one for name, one in moved.items() if name not in released}
                moved |= {one.key: one for one in entries}
    return list(moved.values())


@lru_cache(maxsize=1024)
def _moves(path: Path, size: int) -> tuple[list[MovedEntry], set[str]]:
    """The file only grows, so its size tells its versions apart."""
    records = [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]]
    arrived = ((Path(record["path"]), lines) for record in records for lines in record.get("entries", ()))
    released = {key for record in records for key in record.get("released", ())}
    return [moved_entry(to, lines) for to, lines in arrived], released


@contextmanager
def reading(file: JournalFile) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Damaged(f"The journal's file {file.path} cannot be read: {cause_of(error)}.") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        if file.kind in OTHERS:
            raise Damaged(f"The journal's file {file.path} is damaged, so nothing in it can be restored.") from None
        raise Damaged(
            f"The journal's file {file.path} is damaged, so that change cannot be taken back. "
            "Delete that file to reach the changes before it."
        ) from None
