"""Carries out a plan. Every write of every front end goes through `commit`."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.move_guard import MoveGuard
from recall_ls.app.write.steps import Editor, StepWriter, check_step, left_to_editor
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Tier
from recall_ls.core.files.records import RecordChange, patched
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import EditFile, Operation, Plan, RenameFile, writing
from recall_ls.core.text import exact_json
from recall_ls.core.text.lines import line_end_of
from recall_ls.disk.drafts import remove_drafts
from recall_ls.disk.journal.recording import Label, Recorder
from recall_ls.disk.lock import locked
from recall_ls.disk.paths import real
from recall_ls.disk.provenance import FOREIGN_LINK, Provenance
from recall_ls.disk.system import LocalSystem
from recall_ls.disk.writer import Conflict, check_writable

__all__ = ["Editor", "Label", "Outcome", "check_plan", "commit", "project_at", "record"]

ATTEMPTS = 8


@dataclass
class Outcome:
    landed: list[Operation] = field(default_factory=list)
    records: list[RecordChange] = field(default_factory=list)
    """Those that were written."""
    failures: dict[Path, str] = field(default_factory=dict)

    @property
    def edits(self) -> dict[Path, int]:
        return {change.path: len(change.edits) for change in self.landed if isinstance(change, EditFile)}

    def require_success(self) -> None:
        if self.failures:
            raise RecallError(" ".join(self.failures.values()))


def commit(
    workspace: Workspace, location: Location, label: Label, intent: Callable[[], Plan], editor: Editor | None = None
) -> Outcome:
    """Plans under the lock of a collection, writes, and plans again if a file changed in between.

    Text is written before records, and a destination before its source, so that the same intent finishes the
    job after any interruption. If a file is known to be unwritable, `RecallError` is raised before anything is written.
    """
    outcome, journal = Outcome(), _recorder(workspace, location, label)
    steps = StepWriter(workspace, editor, journal)
    records: list[RecordChange] = []
    with locked(location.path, on_wait=editor.check_cancelled if editor else None), closing(journal):
        try:
            for attempts_left in reversed(range(ATTEMPTS)):
                plan = intent()
                if editor:
                    editor.begin_writing()
                remove_drafts({real(path).parent for path in check_plan(workspace, location, plan)})
                if plan.releases:
                    journal.released(plan.releases)
                changed = _write_text(steps, plan, outcome, records)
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
            _write_records(workspace, location, steps, records, outcome)
    return outcome


def check_plan(workspace: Workspace, location: Location, plan: Plan) -> list[Path]:
    """Refuses a plan that is known to fail, and gives the files that it touches."""
    records = [location.records] if plan.touches_records and location.records else []
    targets = (change.to for change in plan.changes if isinstance(change, RenameFile))
    _check_allowed(location, [*(change.path for change in plan.changes), *targets, *records])
    for change in plan.changes:
        check_step(workspace, change)
    for path in records:
        check_writable(path)
    return [*(change.path for change in plan.changes), *records]


def record(workspace: Workspace, location: Location, label: Label, changes: Iterable[Operation]) -> None:
    """Puts in the journal what an editor is about to write for us."""
    with closing(_recorder(workspace, location, label)) as journal:
        for change in changes:
            journal.before(left_to_editor(change))


def project_at(path: Path) -> Path:
    """What the journal files a change under."""
    folder = real(path.parent if path.is_file() else path)
    return LocalSystem().git_top(folder) or folder


def _check_allowed(location: Location, paths: Iterable[Path]) -> None:
    system = LocalSystem()
    provenance, tuning = Provenance(system, location), location.host.tune(system, location)
    for path in paths:
        if provenance.has_foreign_link(path):
            raise RecallError(f"{path} {FOREIGN_LINK}.")
        part = location.part_of(path)
        if part and part.tier is not Tier.ARCHIVE and tuning.matches(tuning.read_only, location.path, path):
            raise RecallError(f"{path} is read-only by the settings of {location.host.label}. Nothing was written.")


def _recorder(workspace: Workspace, location: Location, label: Label) -> Recorder:
    return Recorder(label, location.path, project_at(location.project or location.path), workspace.now())


def _write_text(steps: StepWriter, plan: Plan, outcome: Outcome, records: list[RecordChange]) -> Path | None:
    """Returns the file that had changed since it was planned on, if one had."""
    copies = MoveGuard()
    for change in plan.changes:
        if change.path in outcome.failures:
            continue
        copies.secure()
        try:
            steps.make(change)
        except Conflict:
            return change.path
        except RecallError as error:
            outcome.failures[change.path] = str(error)
            if change.keeps or plan.in_order:
                break
        else:
            outcome.landed.append(change)
            records += change.records
            copies.watch(change)
    copies.secure()
    return None


def _write_records(
    workspace: Workspace, location: Location, steps: StepWriter, changes: list[RecordChange], outcome: Outcome
) -> None:
    path = location.records
    if not changes or path is None:
        return
    try:
        for _ in range(ATTEMPTS):
            before, records = workspace.writable_records(location)
            data = patched(records, changes, workspace.now())
            try:
                if data != records.data:
                    steps.make(writing(path, before, exact_json.dumps(data).replace("\n", line_end_of(before or ""))))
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
