"""The one line that tells a user, at the start of a session, that memory is being lost."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from recall_ls.app.check.checker import Checker
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.workspace.workspace import Look, Workspace
from recall_ls.app.write.versions import keep_versions, take_vanished, vanished_folders
from recall_ls.core.advice import Remedy
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.hosts.host import Choice, Location
from recall_ls.core.markdown.conflicts import may_hold_conflict
from recall_ls.core.memory.collection import Collection
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import clipped, counted, listed, one_line
from recall_ls.disk.journal.files import journal_files, key_of
from recall_ls.disk.journal.reading import read_steps_in

_MOST_NAMED = 2
_MOST_VANISHED, _LONGEST_NAME = 5, 80
_OVERFLOW = "index-overflow"
_LOSSES = {
    _OVERFLOW: "is not loaded from line {line} {end}",
    "merge-conflict": "has a git merge conflict at line {line}",
    "lost-entry": "has lost text that was moved there",
    "sync-conflict": "is a sync program's conflict copy, and is not recalled",
}


def warning(workspace: Workspace, policy: AssistantPolicy) -> str:
    checker = Checker(workspace)
    losses = [
        *dict.fromkeys(loss for one in policy.scope.locations for loss in _losses(checker, workspace.collection(one)))
    ]
    if len(losses) > _MOST_NAMED:
        losses[_MOST_NAMED:] = [f"and {len(losses) - _MOST_NAMED} more"]
    sentences = [f"{'; '.join(losses)}. Run `recall check`."] if losses else []
    sentences += _vanished(workspace, policy)
    sentences += [note for note in policy.scope.notes if not isinstance(note, Choice)]
    return one_line(mask_secrets(" ".join(["recall:", *sentences]))) if sentences else ""


def _vanished(workspace: Workspace, policy: AssistantPolicy) -> list[str]:
    """Keeps the versions that the session starts with, and names the topics that others have deleted since the last."""
    names: list[str] = []
    changes: set[str] = set()
    for location in [*policy.scope.locations, *filter(policy.admits, vanished_folders(policy.discovery, policy.scope))]:
        folder = workspace.collection(location, Look.NOTHING if location in policy.scope.locations else Look.EVERYTHING)
        keep_versions(workspace, location, Look.NOTHING, begin=True)
        for file, change in () if folder.blocker else _deleted(location, take_vanished(location)):
            if file.is_topic and not policy.obstacle(folder, file):
                names.append(clipped(mask_secrets(folder.name(file.path)), _LONGEST_NAME))
                changes.add(change)
    if not names:
        return []
    command = Remedy("restore --since" if len(changes) > 1 else "restore", (min(changes),))
    subject = f"{counted(len(names), 'topic')} {'has' if len(names) == 1 else 'have'} vanished since the last session"
    return [f"{subject}: {listed(names, _MOST_VANISHED)}. {command} brings {'it' if len(names) == 1 else 'them'} back."]


def _deleted(location: Location, vanished: Mapping[Path, str]) -> Iterator[tuple[MemoryFile, str]]:
    """Each as it last was, if the journal still has it."""
    with suppress(RecallError):
        key, ids = key_of(location.path), set(vanished.values())
        for file in (one for one in (journal_files() if ids else ()) if one.id in ids and one.key == key):
            for step in read_steps_in(file, location.path):
                if vanished.get(step.path) == file.id and (part := location.part_of(step.path)):
                    yield MemoryFile(step.path, part.tier, part.role, Content(step.texts[1] or "")), file.id


def _losses(checker: Checker, collection: Collection) -> Iterator[str]:
    if collection.files and (blocker := collection.blocker):
        cause = blocker[1].message.partition(". ")[0].removeprefix(blocker[0].name).strip()
        yield f"{blocker[0]} cannot be used ({cause}), so nothing in {collection.root} is recalled"
    if collection.host.is_read_only:  # The user could do nothing about the rest.
        return
    checker.find_moved(collection)
    moved = {one.path for one in checker.context(collection).moved}
    for file in collection.files.values():
        if file.problem and checker.file(collection, file):
            yield f"{file.path} cannot be read: it {file.problem.partition('. ')[0]}"
        elif file.role in (Role.INDEX, Role.NOTES, Role.CONFLICT) or file.path in moved or may_hold_conflict(file.text):
            lines = {one.code: one.span.line + 1 for one in reversed(checker.file(collection, file))}
            codes = (code for code in _LOSSES if code in lines and (code != _OVERFLOW or collection.tuning.is_loaded))
            overflow = (load := collection.load(file)) and load.overflow
            end = f"to line {overflow.last + 1}" if overflow and overflow.last is not None else "on"
            yield from (f"{file.path} {_LOSSES[code].format(line=lines[code], end=end)}" for code in codes)
