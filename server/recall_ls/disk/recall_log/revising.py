"""Keeps the record true when a memory is renamed, forgotten, brought back or purged."""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import reduce
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.core.operations import CreateFile, DeleteFile, Operation, RenameFile
from recall_ls.disk.lock import locked
from recall_ls.disk.paths import real
from recall_ls.disk.reader import cause_of
from recall_ls.disk.recall_log.files import DRAFT, OtherFormat, Row, files_in, log_folder, parsed, save, spelled, stored

_WAIT_SECONDS = 5


def follow(steps: Iterable[Operation]) -> None:
    """A failure costs some counts, and never the change."""
    moves = [step for step in steps if isinstance(step, RenameFile | CreateFile | DeleteFile)]
    with suppress(OSError, RecallError):
        _revise({spelled(step.path) for step in moves}, lambda row: reduce(_after, moves, row))


def purge(folder: Path, paths: Collection[Path], ids: Collection[str]) -> None:
    """Takes out those topics and entries. Every file of the folder that is gone goes too: it may be an earlier name."""
    top, purged = f"{real(folder)}{os.sep}", set(map(spelled, paths))

    def rest(row: Row) -> Row | None:
        is_gone = bool(paths) and row.path.startswith(top) and (row.forgotten or not os.path.lexists(row.path))
        return None if row.id in ids or row.path in purged or is_gone else row

    try:
        _revise({*purged, *ids, *([top] if paths else [])}, rest, drops_unreadable=True)
    except OSError as error:
        raise RecallError(
            f"The log in {log_folder()} may name that memory, and cannot be changed: {cause_of(error)}."
        ) from error


def _after(row: Row, step: RenameFile | CreateFile | DeleteFile) -> Row:
    """An entry goes by its ID, whatever becomes of the file that it stood in."""
    if row.id or Path(row.path).name != step.path.name or row.path != spelled(step.path):
        return row
    if isinstance(step, RenameFile):
        return row if row.forgotten else row._replace(path=spelled(step.to))
    digest = hashlib.blake2b(ascii(step.text.split()).encode(), digest_size=8).hexdigest()
    if isinstance(step, DeleteFile):
        return row._replace(forgotten=row.forgotten or digest)
    return row._replace(forgotten="") if row.forgotten == digest else row


def _revise(traces: Collection[str], revised: Callable[[Row], Row | None], *, drops_unreadable: bool = False) -> None:
    """Only the files that hold one of the `traces` are parsed."""
    if not traces or (folder := log_folder()) is None or not folder.is_dir():
        return
    wanted = [json.dumps(trace)[1:-1].encode() for trace in traces]
    with locked(folder, _WAIT_SECONDS):
        (folder / DRAFT).unlink(missing_ok=True)
        for file in files_in(folder):
            data, logged = stored(file), None
            if any(trace in data for trace in wanted):
                with suppress(OtherFormat):
                    logged = parsed(data)
                if logged is None and drops_unreadable:
                    file.unlink(missing_ok=True)
                elif logged and (rows := tuple(filter(None, map(revised, logged.given)))) != logged.given:
                    save(file, logged._replace(given=rows))
