"""Renames a topic: by ourselves, or as steps for an editor to make."""

from collections.abc import Mapping
from pathlib import Path

from recall_ls.app.workspace.buffers import Sync
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.backlinks import still_naming, with_backlinks
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Outcome, record
from recall_ls.app.write.leftovers import leftovers
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import EditFile, Plan, RenameFile
from recall_ls.core.plans.naming import plan_rename, plan_renames
from recall_ls.core.text.lines import line_end_of, split_lines
from recall_ls.core.text.wording import counted, listed
from recall_ls.core.upkeep.topic import TopicMemory
from recall_ls.disk.journal.recording import Label
from recall_ls.disk.paths import real

Step = EditFile | RenameFile


def plan(request: Request, ref: str, name: str) -> Change:
    workspace, topic = request.workspace, request.resolve(ref)
    if not isinstance(topic, TopicMemory):
        raise RecallError(f"{topic.id} is the ID of an entry, and only a topic can be renamed.")
    location, path = topic.collection.location, topic.path

    def intent() -> Plan:
        return plan_rename(request.writable(location), path, name)

    first = intent()
    to = next((change.to for change in first.changes if isinstance(change, RenameFile)), path)
    old, new = (one.relative_to(location.path).as_posix() for one in (path, to))

    def report(outcome: Outcome) -> Report:
        count = len({step.path for step in outcome.landed} - {path, location.topic_records})
        links = f", and changed the links in {counted(count, 'file')}" if count else ""
        left = listed(still_naming(workspace.collection(location), path)) if to != path else ""
        note = f" Text that is not a link was not changed, and may still use the old name, at {left}." if left else ""
        return Report(f"Renamed {old} to {new}{links}.{note}" if first.changes else f"{old} has that name already.")

    intents = with_backlinks(request, {location: intent}, location)
    notes = leftovers(request, [topic]) if to != path else []
    return Change(workspace, Label(f"Rename {old} to {new}"), intents, report, notes=notes, results={"path": to})


def hand_over(change: Change) -> list[Step] | None:
    """The steps of a rename, which are put in the journal. None if an editor could not be trusted with them."""
    plans = change.plans()
    planned = [step for one in plans.values() for step in one.changes]
    steps = [step for step in planned if isinstance(step, Step) and _is_safe(change.workspace, step)]
    if len(steps) < len(planned):
        return None
    for location, one in plans.items():
        record(change.workspace, location, change.label, one.changes)
    return steps


def follow_renames(workspace: Workspace, location: Location, moves: Mapping[Path, Path]) -> tuple[list[Step], Change]:
    """For files or folders that an editor is about to move: the edits that it should make first, and the rest."""
    request = Request(workspace, location.project or location.path)
    folder = request.writable(location)
    files: dict[MemoryFile, Path] = {}
    for old, new in moves.items():
        inside = (file for file in folder.files.values() if file.is_topic and file.path.is_relative_to(old))
        targets = {file: new / file.path.relative_to(old) for file in inside}
        files |= {file: to for file, to in targets.items() if (part := location.part_of(to)) and part.role is file.role}
    renaming = plan_renames(folder, files)
    intents = with_backlinks(request, {location: lambda: renaming}, location)
    changes = [step for intent in intents.values() for step in intent().changes]
    edits: list[Step] = [step for step in changes if isinstance(step, EditFile) and _is_safe(workspace, step)]
    rest = Plan(tuple(step for step in changes if step not in edits and not isinstance(step, RenameFile)))
    names = [f"{folder.name(file.path)} to {folder.name(to)}" for file, to in files.items()]
    label = Label(f"Rename {names[0] if len(names) == 1 else counted(len(names), 'topic')}")
    record(workspace, location, label, [step for step in changes if step not in rest.changes])
    label = Label("Change the links to what was renamed")
    return edits, Change(workspace, label, {location: lambda: rest}, lambda _: Report(""))


def _is_safe(workspace: Workspace, step: Step) -> bool:
    """An editor that opens a file to change it may even out its line ends, or not know its encoding."""
    if (sync := workspace.sync(real(step.path))) or isinstance(step, RenameFile):
        return sync in (None, Sync.CURRENT)
    content, is_even = (
        workspace.content(step.path),
        line_end_of(step.before).join(split_lines(step.before)) == step.before,
    )
    return is_even and content is not None and content.encoding == "utf-8"
