"""Writes down what takes each step of a change back, before that step is made."""

import hashlib
import json
import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from recall_ls.core.errors import RecallError
from recall_ls.core.operations import CreateFile, Operation, RenameFile
from recall_ls.core.text.dates import timestamp
from recall_ls.disk.drafts import sync
from recall_ls.disk.journal.files import (
    FORMAT,
    JournalFile,
    JournalKind,
    journal_folder,
    key_of,
    make_journal,
    new_id,
    prune,
    write_whole,
)
from recall_ls.disk.journal.operations import to_json
from recall_ls.disk.journal.reading import moved_lately
from recall_ls.disk.reader import cause_of
from recall_ls.disk.user_folders import STATE_VARIABLE


@dataclass(frozen=True)
class Label:
    """What a change is called in the history. The parts of one in several folders share it."""

    title: str
    undoes: str | None = None
    """The ID of the change that it takes back."""
    is_final: bool = False
    """Whether it must leave no copy, and so cannot be taken back."""
    needs_journal: bool = False
    """Whether it removes text that would then be nowhere."""
    id: str = field(default_factory=new_id)


class Recorder:
    """For one change in one folder. It makes no file until there is something to record."""

    def __init__(self, label: Label, folder: Path, project: Path | None, now: datetime) -> None:
        self._label, self._folder = label, folder
        self._header = _header(label, folder, project, now)
        self._file: JournalFile | None = None
        self._is_off = False
        self._is_torn = False
        self._steps = 0
        self._digest = hashlib.sha256()

    def before(self, inverse: Operation) -> None:
        made = [str(up) for up in inverse.path.parents if up.is_relative_to(self._folder) and not up.exists()]
        self._add({} if self._label.is_final else {"undo": to_json(inverse), "made": made})
        self._steps += 1
        if isinstance(inverse, RenameFile):  # What was moved to a topic goes along with it.
            along = [one.entry.lines for one in moved_lately(self._folder) if one.path == inverse.to]
            if along:
                self.moved(inverse.path, along)

    def void(self) -> None:
        """The step that was recorded last did not take place."""
        self._add({"void": True})
        self._steps -= 1

    def moved(self, path: Path, entries: Iterable[tuple[str, ...]]) -> None:
        self._add({"path": str(path), "entries": list(entries)}, JournalKind.MOVED)

    def released(self, keys: Iterable[str]) -> None:
        self._add({"released": list(keys)}, JournalKind.MOVED)
        self._steps += 1

    def close(self) -> None:
        """If this fails, the record stands as a kill would have left it."""
        if file := self._file:
            with suppress(OSError, RecallError):
                if not self._steps:
                    file.path.unlink()
                    file._replace(kind=JournalKind.MOVED).path.unlink(missing_ok=True)
                else:
                    self._add({"end": self._digest.hexdigest()})
                    file.path.rename(file._replace(kind=JournalKind.DONE).path)
            prune(file.id)

    def _add(self, record: dict[str, Any], kind: JournalKind = JournalKind.OPEN) -> None:
        if self._file is None and not self._is_off:
            self._start()
        if self._file:
            try:
                self._append(self._file._replace(kind=kind), record)
            except OSError as error:
                raise RecallError(_unwritable(self._file.journal, error)) from error

    def _start(self) -> None:
        """A user with no state folder, as in a container, can still make the changes that lose nothing."""
        journal, cause = journal_folder(), "There is no home folder to keep the journal in."
        if journal:
            file = JournalFile(self._label.id, key_of(self._folder), JournalKind.OPEN, journal)
            try:
                make_journal(journal)
                file.path.touch(0o600, exist_ok=False)
            except OSError as error:
                cause = _unwritable(journal, error)
            else:
                self._file = file
                self._add(self._header)
                return
        if os.environ.get(STATE_VARIABLE) or self._label.needs_journal:
            raise RecallError(f"{cause} Nothing was written. Set {STATE_VARIABLE} to a folder that you can write to.")
        self._is_off = True
        logging.getLogger(__name__).warning(
            "%s This change cannot be undone. To keep a journal, set %s to a folder that you can write to.",
            cause,
            STATE_VARIABLE,
        )

    def _append(self, file: JournalFile, record: dict[str, Any]) -> None:
        if self._is_torn:  # Half of a line is harmless only as the last.
            raise OSError("an earlier write to it failed")
        line, self._is_torn = f"{json.dumps(record)}\n".encode(), True
        with open(file.path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
            is_new = not stream.tell()
            stream.write(line)
            stream.flush()
            os.fsync(stream.fileno())
        if is_new:
            sync(file.journal)
        if file.kind is JournalKind.OPEN:
            self._digest.update(line)
        self._is_torn = False


def record_others(id_: str, folder: Path, inverses: Sequence[Operation], now: datetime) -> Path:
    """Writes down what other programs have done, and gives the file."""
    kind = JournalKind.LOST if any(isinstance(one, CreateFile) for one in inverses) else JournalKind.OTHER
    journal = journal_folder()
    assert journal
    path = JournalFile(id_, key_of(folder), kind, journal).path
    header = _header(Label("Another program's change", id=id_), folder, None, now)
    write_whole(path, [header, *({"undo": to_json(one), "made": []} for one in inverses)])
    return path


def _header(label: Label, folder: Path, project: Path | None, now: datetime) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "title": label.title,
        "at": timestamp(now),
        "folder": str(folder),
        "project": project and str(project),
        "undoes": label.undoes,
        "final": label.is_final,
    }


def _unwritable(journal: Path, error: OSError) -> str:
    return f"The journal in {journal} cannot be written: {cause_of(error)}."
