"""Carries out a plan. Every write of every front end goes through `commit`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from recall_ls.app.safekeeping import Safekeeping
from recall_ls.app.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.records import RecordChange, patched
from recall_ls.core.plans import FileChange, Plan, Resave
from recall_ls.core.text import exact_json
from recall_ls.core.text.edits import Edit, apply_edits
from recall_ls.core.text.lines import line_end_of, same_lines
from recall_ls.disk import reader
from recall_ls.disk.drafts import remove_drafts
from recall_ls.disk.encoding import UTF_8
from recall_ls.disk.lock import locked
from recall_ls.disk.paths import real
from recall_ls.disk.writer import Conflict, check_writable, make_durable, write

ATTEMPTS = 8


class Editor(Protocol):
    def check_cancelled(self) -> None:
        """Raises if the user has cancelled the command."""

    def begin_writing(self) -> None:
        """As `check_cancelled`, for the last time: from here on the command is finished, and answered as such."""

    def apply(self, path: Path, before: str, edits: Sequence[Edit]) -> None:
        """Changes an open document, and returns once its text shows the change.

        Raises `Conflict` if its text is no longer `before`, and `RecallError` if the editor does not make the change.
        """


@dataclass
class Outcome:
    landed: list[FileChange] = field(default_factory=list)
    records: list[RecordChange] = field(default_factory=list)
    """Those that were written."""
    failures: dict[Path, str] = field(default_factory=dict)

    def require_success(self) -> None:
        if self.failures:
            raise RecallError(" ".join(self.failures.values()))


def commit(
    workspace: Workspace, location: Location, intent: Callable[[], Plan], editor: Editor | None = None
) -> Outcome:
    """Plans under the lock of a collection, writes, and plans again if a file changed in between.

    Text is written before records, and a destination before its source, so that the same intent finishes the
    job after any interruption. If a file is known to be unwritable, `RecallError` is raised before anything is written.
    """
    outcome = Outcome()
    records: list[RecordChange] = []
    with locked(location.path, on_wait=editor.check_cancelled if editor else None):
        try:
            for attempts_left in reversed(range(ATTEMPTS)):
                plan = intent()
                if editor:
                    editor.begin_writing()
                _prepare(workspace, location, plan)
                changed = _write_text(workspace, plan, editor, outcome, records)
                if changed is None:
                    records += () if outcome.failures else plan.records
                    break
                if not attempts_left:
                    outcome.failures[changed] = _kept_changing(changed)
        except RecallError as error:
            if not outcome.landed:
                raise
            outcome.failures[location.path] = str(error)
        finally:
            _write_records(workspace, location, records, outcome)
    return outcome


def _prepare(workspace: Workspace, location: Location, plan: Plan) -> None:
    paths = [change.path for change in plan.changes if change.edits or change.resave]
    paths += [location.records] if plan.touches_records and location.records else []
    remove_drafts({real(path).parent for path in paths})
    for path in paths:
        check_writable(path)
    for change in plan.changes:
        workspace.editor_text(change.path)
        if change.keeps or change.resave:
            _saved_text(workspace, change)


def _write_text(
    workspace: Workspace, plan: Plan, editor: Editor | None, outcome: Outcome, records: list[RecordChange]
) -> Path | None:
    """Returns the file that had changed since it was planned on, if one had."""
    copies = Safekeeping()
    for change in plan.changes:
        if change.path in outcome.failures:
            continue
        copies.secure()
        try:
            _write_file(workspace, change, editor)
        except Conflict:
            return change.path
        except RecallError as error:
            outcome.failures[change.path] = str(error)
            if change.keeps:
                break
        else:
            outcome.landed.append(change)
            records += change.records
            copies.watch(change)
    copies.secure()
    return None


def _write_file(workspace: Workspace, change: FileChange, editor: Editor | None) -> None:
    is_open = workspace.editor_text(change.path) is not None
    if is_open and editor and not (change.keeps or change.resave):
        editor.apply(change.path, change.before or "", change.edits)
        return
    before = _saved_text(workspace, change) if is_open or not change.edits else change.before
    if change.before is not None and not same_lines(before or "", change.before):
        raise Conflict
    if not change.edits and not change.resave:
        make_durable(change.path)
        return
    text = before or ""
    if is_open and (change.before or "").endswith(("\n", "\r")) and not text.endswith(("\n", "\r")):
        text += line_end_of(text)  # The edits count on a final line end that only the editor's copy has.
    after = re.sub(r"\r\n?", "\n", before or "") if change.resave is Resave.LF else apply_edits(text, change.edits)
    write(change.path, before, after, UTF_8 if change.resave is Resave.UTF_8 else None)


def _saved_text(workspace: Workspace, change: FileChange) -> str | None:
    """The file's text on disk, provided that an editor holds no other."""
    content, buffer = reader.read(change.path, reader.MARKDOWN_LIMIT), workspace.editor_text(change.path)
    if content and content.problem:
        raise RecallError(f"{change.path} {content.problem}.")
    if buffer is not None and not same_lines(buffer, content.text if content else ""):
        raise RecallError(
            f"{change.path} has unsaved changes, or has changed on disk since it was opened. Save or reload it first."
        )
    return content.text if content else None


def _write_records(workspace: Workspace, location: Location, changes: list[RecordChange], outcome: Outcome) -> None:
    path = location.records
    if not changes or path is None:
        return
    try:
        for _ in range(ATTEMPTS):
            before, records = workspace.writable_records(location)
            data = patched(records, changes, workspace.now())
            try:
                if data != records.data:
                    after = exact_json.dumps(data).replace("\n", line_end_of(before or ""))
                    write(path, before, after, limit=reader.METADATA_LIMIT)
            except Conflict:
                continue
            outcome.records = changes
            return
        raise RecallError(_kept_changing(path))
    except RecallError as error:
        unfinished = " The text has changed, but not its records: run the command again." if outcome.landed else ""
        outcome.failures[path] = f"{error}{unfinished}"


def _kept_changing(path: Path) -> str:
    return f"{path} keeps changing, so it was left alone. Try again."
