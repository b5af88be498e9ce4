"""Carries out a plan. Every write of every front end goes through `commit`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.move_guard import MoveGuard
from recall_ls.app.write.steps import ATTEMPTS, Editor, StepWriter, check_step, kept_changing, left_to_editor
from recall_ls.app.write.versions import catch_up
from recall_ls.core.advice import joined
from recall_ls.core.errors import RecallError
from recall_ls.core.files.kinds import Tier
from recall_ls.core.files.records import RecordChange
from recall_ls.core.hosts.host import Location
from recall_ls.core.hosts.registry import HOSTS
from recall_ls.core.operations import EditFile, Operation, PatchRecords, Plan, RenameFile
from recall_ls.disk.drafts import remove_drafts
from recall_ls.disk.journal.recording import Label, Recorder
from recall_ls.disk.lock import locked
from recall_ls.disk.paths import real
from recall_ls.disk.provenance import FOREIGN_LINK, Provenance
from recall_ls.disk.recall_log.revising import follow
from recall_ls.disk.system import LocalSystem
from recall_ls.disk.writer import Conflict

Intent = Callable[[], Plan]
"""Plans on the files as they are when it is called."""

_UNRECORDED = "The text was changed, but its records were not updated. Run the command again to finish."


@dataclass
class Outcome:
    landed: list[Operation] = field(default_factory=list)
    failures: dict[Path, str] = field(default_factory=dict)

    @property
    def edits(self) -> dict[Path, int]:
        return {change.path: len(change.edits) for change in self.landed if isinstance(change, EditFile)}

    @property
    def records(self) -> list[RecordChange]:
        return [one for change in self.landed if isinstance(change, PatchRecords) for one in change.changes]


def commit(
    workspace: Workspace, location: Location, label: Label, intent: Intent, outcome: Outcome, editor: Editor | None
) -> None:
    """Plans under the lock of a collection, writes, and plans again if a file changed in between.

    Text is written before records, and a destination before its source, so that the same intent finishes the
    job after any interruption. If a file is known to be unwritable, nothing is written.
    """
    journal = _recorder(workspace, location, label)
    writer = StepWriter(workspace, location, editor, journal)
    earlier = len(outcome.landed)
    try:
        with _our_turn(workspace, location, label, editor), closing(journal):
            for attempts_left in reversed(range(ATTEMPTS)):
                plan = intent()
                if editor:
                    editor.begin_writing()
                check_plan(workspace, location, plan)
                remove_drafts({real(change.path).parent for change in plan.changes})
                if plan.releases:
                    journal.released(plan.releases)
                if _write(writer, plan, outcome, is_last_try=not attempts_left):
                    break
    except RecallError as error:
        outcome.failures[location.path] = str(error)
    finally:
        follow(outcome.landed[earlier:])


def check_plan(workspace: Workspace, location: Location, plan: Plan) -> None:
    """Refuses a plan that is known to fail."""
    targets = (change.to for change in plan.changes if isinstance(change, RenameFile))
    _check_allowed(location, [*(change.path for change in plan.changes), *targets])
    for change in plan.changes:
        check_step(workspace, change)


def require_writable(paths: Sequence[Path]) -> None:
    """A link, or a subfolder that the user names as memory, can lead into a read-only folder too."""
    system, hosts = LocalSystem(), [host for host in HOSTS if host.is_read_only]
    for folder in {up for path in paths for name in (path, real(path)) for up in name.parents}:
        if host := next((host for host in hosts if host.has(system, folder)), None):
            raise RecallError(
                f"{folder} is read-only, since {host.label} rewrites it. Nothing was written. "
                f"To change that memory, tell {host.label}."
            )


def record(workspace: Workspace, location: Location, label: Label, changes: Sequence[Operation]) -> None:
    """Puts in the journal, and follows in the record of recall, what an editor is about to write for us."""
    with _our_turn(workspace, location, label, None), closing(_recorder(workspace, location, label)) as journal:
        for change in changes:
            journal.before(left_to_editor(change))
    follow(changes)


def project_at(path: Path) -> Path:
    """What the journal files a change under."""
    folder = real(path.parent if path.is_file() else path)
    return LocalSystem().git_top(folder) or folder


@contextmanager
def _our_turn(workspace: Workspace, location: Location, label: Label, editor: Editor | None) -> Iterator[None]:
    """Holds the lock, and keeps what others did before apart from what we do."""
    with locked(location.path, on_wait=editor.check_cancelled if editor else None):
        if not label.is_final:  # A purge has just looked, and has marked the versions that it is about to change.
            catch_up(workspace, location, before=label.id)
        try:
            yield
        finally:
            catch_up(workspace, location)


def _check_allowed(location: Location, paths: Sequence[Path]) -> None:
    system = LocalSystem()
    require_writable(paths)
    provenance, tuning = Provenance(system, location), location.host.tune(system, location)
    for path in paths:
        if provenance.has_foreign_link(path):
            raise RecallError(f"{path} {FOREIGN_LINK}.")
        part = location.part_of(path)
        if part and part.tier is not Tier.ARCHIVE and tuning.matches(tuning.read_only, location.path, path):
            raise RecallError(f"{path} is read-only by the settings of {location.host.label}. Nothing was written.")


def _recorder(workspace: Workspace, location: Location, label: Label) -> Recorder:
    return Recorder(label, location.path, project_at(location.project or location.path), workspace.now())


def _write(writer: StepWriter, plan: Plan, outcome: Outcome, *, is_last_try: bool) -> bool:
    """Returns False if a file had changed since it was planned on."""
    guard, failures = MoveGuard(), outcome.failures
    for change in plan.changes:
        if isinstance(change, PatchRecords):
            due = tuple(one for one in change.changes if not failures or (one.needs and one.needs not in failures))
            if not (change := replace(change, changes=due)).changes:
                continue
        if change.path in failures:
            continue
        guard.secure()
        try:
            writer.make(change)
        except (Conflict, RecallError) as error:
            if isinstance(error, Conflict) and not is_last_try:
                return False
            failures[change.path] = kept_changing(change.path) if isinstance(error, Conflict) else str(error)
            if isinstance(change, PatchRecords) and outcome.landed:
                failures[change.path] = joined([failures[change.path], _UNRECORDED])
            if change.keeps or plan.in_order:
                break
        else:
            outcome.landed.append(change)
            guard.watch(change)
    guard.secure()
    return True
