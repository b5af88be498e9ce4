"""Carries out one operation of a plan, on disk or through the editor, once the journal has its inverse."""

import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.advice import Advice, EditorRemedy
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content
from recall_ls.core.files.records import patched
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import (
    CreateFile,
    DeleteFile,
    EditFile,
    Operation,
    PatchRecords,
    RenameFile,
    ResaveFile,
    rewriting,
    writing,
)
from recall_ls.core.text import exact_json
from recall_ls.core.text.edits import Edit, apply_edits, insert
from recall_ls.core.text.lines import line_end_of, same_lines
from recall_ls.disk import reader
from recall_ls.disk.ages import aged, kept_time, note_age, noted_ages
from recall_ls.disk.encoding import encode
from recall_ls.disk.journal.recording import Recorder
from recall_ls.disk.removal import check_movable, move, remove
from recall_ls.disk.writer import Conflict, check_writable, make_durable, write

ATTEMPTS = 8
"""How often a write is planned while other programs keep changing its files."""
_SAME_AGE_SECONDS = 60
"""Undo sets a file's time back only by more than this, since other programs may take an older file for unchanged."""


class Editor(Protocol):
    def check_cancelled(self) -> None:
        """Raises if the user has cancelled the command."""

    def begin_writing(self) -> None:
        """As `check_cancelled`, for the last time: from here on the command is finished, and answered as such."""

    def apply(self, path: Path, before: str, edits: Sequence[Edit]) -> None:
        """Changes an open document, and returns once its text shows the change.

        Raises `Conflict` if its text is no longer `before`, and `RecallError` if the editor does not make the change.
        """

    def wrote(self, step: Operation) -> None:
        """Tells it of a step that was made on disk."""


def check_step(workspace: Workspace, step: Operation) -> None:
    """Refuses a step that is known to fail."""
    if not isinstance(step, EditFile) or step.edits:
        check_writable(step.path)
    if isinstance(step, RenameFile):
        check_writable(step.to)
    if isinstance(step, RenameFile | DeleteFile):
        check_movable(step.path)
    workspace.editor_text(step.path)
    if not (isinstance(step, PatchRecords) or _editor_may_make(step)):
        _saved(workspace, step.path)


class StepWriter:
    def __init__(self, workspace: Workspace, location: Location, editor: Editor | None, journal: Recorder) -> None:
        self._workspace, self._location, self._editor, self._journal = workspace, location, editor, journal

    def make(self, step: Operation) -> None:
        """Raises `Conflict` if the file is no longer what the step was planned on."""
        if isinstance(step, PatchRecords):
            self._patch(step)
            return
        if step.keeps:
            self._journal.moved(step.path, step.keeps)
        buffer = self._workspace.editor_text(step.path)
        if buffer is not None and self._editor and _editor_may_make(step):
            edit = EditFile(step.path, "", (insert(0, 0, step.text),)) if isinstance(step, CreateFile) else step
            assert isinstance(edit, EditFile)
            with self._recorded(left_to_editor(edit)):
                self._editor.apply(edit.path, edit.before, edit.edits)
            return
        self._make_on_disk(step, is_open=buffer is not None)
        if self._editor:
            self._editor.wrote(step)

    def _make_on_disk(self, step: Operation, *, is_open: bool) -> None:
        if isinstance(step, EditFile):
            self._edit(step, is_open=is_open)
        elif isinstance(step, CreateFile):
            _saved(self._workspace, step.path)
            with self._recorded(step.inverse()):
                write(
                    step.path, None, step.text, step.encoding, _limit(step.path), mode=step.mode, modified=step.modified
                )
        elif isinstance(step, RenameFile):
            with self._recorded(step.inverse()):
                move(step.path, step.to)
        elif isinstance(step, ResaveFile):
            old = self._planned_on(step.path, step.before)
            with self._recorded(ResaveFile(step.path, old.text, step.after, old.encoding, step.encoding).inverse()):
                write(step.path, old.text, step.after, step.encoding, modified=kept_time(old.modified))
        elif isinstance(step, DeleteFile):
            old, mode = self._planned_on(step.path, step.text), _mode(step.path)
            with self._recorded(DeleteFile(step.path, old.text, old.encoding, mode, old.modified).inverse()):
                remove(step.path, encode(old.text, old.encoding))

    def _patch(self, step: PatchRecords) -> None:
        for _ in range(ATTEMPTS):
            before, records = self._workspace.writable_records(self._location)
            data = patched(records, step.changes, self._workspace.now())
            with suppress(Conflict):
                if data != records.data:
                    self.make(writing(step.path, before, exact_json.rewritten(before or "", data)))
                return
        raise RecallError(kept_changing(step.path))

    def _edit(self, step: EditFile, *, is_open: bool) -> None:
        text = before = self._planned_on(step.path, step.before).text if is_open or not step.edits else step.before
        if not step.edits:
            make_durable(step.path)
            return
        if is_open and step.before.endswith(("\n", "\r")) and not text.endswith(("\n", "\r")):
            text += line_end_of(text)  # The edits count on a final line end that only the editor's copy has.
        after = apply_edits(text, step.edits)
        was = old.modified if step.path.suffix != ".json" and (old := _on_disk(step.path)) else None
        modified = None if was is None or step.is_news else kept_time(was)
        if was and step.modified and was - step.modified > _SAME_AGE_SECONDS:
            modified = step.modified
        with self._recorded(replace(rewriting(step.path, after, before), modified=was)):
            write(step.path, before, after, limit=_limit(step.path), modified=modified)

    def _planned_on(self, path: Path, text: str) -> Content:
        content = _saved(self._workspace, path)
        if content is None or not same_lines(content.text, text):
            raise Conflict
        return content

    @contextmanager
    def _recorded(self, inverse: Operation) -> Iterator[None]:
        """After any other failure the step may have been made, and undo finds out."""
        self._journal.before(inverse)
        try:
            yield
        except Conflict:
            self._journal.void()
            raise


def kept_changing(path: Path) -> str:
    return f"{path} keeps changing, so it was left alone. Try again."


def left_to_editor(step: Operation) -> Operation:
    """Notes what an editor's write of a step will not keep, and gives the inverse for the journal."""
    if not isinstance(step, EditFile) or (old := _on_disk(step.path)) is None or step.path.suffix == ".json":
        return step.inverse()
    is_saved = same_lines(old.text, step.before)
    if is_saved and not step.is_news:
        note_age(step.after, old.modified)
    return replace(step.inverse(), modified=old.modified if is_saved else None, saved=None if is_saved else old.text)


def _on_disk(path: Path) -> Content | None:
    return aged(reader.read(path, _limit(path)), noted_ages())


def _editor_may_make(step: Operation) -> bool:
    """What must be on disk may be there already, as when an unsaved change is taken back."""
    if isinstance(step, EditFile) and step.on_disk:
        content = reader.read(step.path, _limit(step.path))
        return bool(step.edits) and content is not None and same_lines(content.text, step.after)
    return isinstance(step, EditFile | CreateFile) and not step.keeps


def _saved(workspace: Workspace, path: Path) -> Content | None:
    """The file on disk, provided that an editor holds no other text."""
    content, buffer = _on_disk(path), workspace.editor_text(path)
    if content and content.problem:
        raise RecallError(f"{path} {content.problem}.")
    if buffer is not None and not same_lines(buffer, content.text if content else ""):
        message = f"{path} has unsaved changes, or has changed on disk since it was opened. Save or reload it first."
        raise RecallError(Advice(message, EditorRemedy("save", (path,))))
    return content


def _limit(path: Path) -> int:
    return reader.METADATA_LIMIT if path.suffix == ".json" else reader.MARKDOWN_LIMIT


def _mode(path: Path) -> int:
    try:
        return stat.S_IMODE(path.stat().st_mode)
    except OSError:
        raise Conflict from None
