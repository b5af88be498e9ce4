"""The actions of upkeep on topics, and forgetting them."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import ARCHIVE
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import MemoryFile, Role
from recall_ls.core.memory.index import as_destination, index_line, trimmed_line
from recall_ls.core.memory.listings import Listing, listings
from recall_ls.core.memory.review import Status, topic_status
from recall_ls.core.plans import Plan
from recall_ls.core.plans.relinking import relink
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.plans.upkeep import SNOOZE_DAYS, Action, reviewed
from recall_ls.core.text.edits import Edit, insert
from recall_ls.core.text.lines import line_end_of, split_lines

_NOT_DEMOTED = {"demoted": None, "index_line": None, "index_line_below": None}


def useful_topic_actions(folder: Collection, file: MemoryFile) -> list[Action]:
    if file.is_archived_topic:
        return [Action.PROMOTE]
    record, active = folder.record_of(file), topic_status(folder, file) is Status.ACTIVE
    has_index = folder.host.index is not None and file.role is Role.TOPIC
    useful = {
        Action.KEEP: active,
        Action.PIN: active and not record.pinned,
        Action.UNPIN: record.pinned,
        Action.SNOOZE: active and not record.pinned,
        Action.DEMOTE: has_index and file.path in folder.indexed and not folder.is_demoted(file),
        Action.PROMOTE: has_index and folder.is_demoted(file),
        Action.ARCHIVE: True,
        Action.SUPERSEDE: active,
    }
    return [action for action, applies in useful.items() if applies and file.is_topic]


def plan_topic_upkeep(
    folder: Collection, actions: Mapping[Path, Action], now: datetime, days: int = SNOOZE_DAYS
) -> Plan:
    """Plans all of the actions, or refuses all of them."""
    draft, listed = TopicDraft(folder), listings(folder)
    for path, action in actions.items():
        file, to = readable(folder, path), path
        if file.is_archived_topic and action not in (Action.PROMOTE, Action.KEEP, Action.PIN, Action.UNPIN):
            raise RecallError(f"Cannot {action} {folder.name(path)}: it is in the archive already.")
        if action in (Action.DEMOTE, Action.TRIM) or (action is Action.PROMOTE and not file.is_archived_topic):
            _require_index(folder, action, file)
        if action is Action.ARCHIVE:
            draft.rename(file, to := _in_archive(folder, file))
        elif action is Action.PROMOTE and file.is_archived_topic:
            draft.rename(file, to := (folder.root / path.relative_to(folder.root / ARCHIVE)).with_suffix(".md"))
        draft.record(to, **reviewed(action, now, days))
        if action in (Action.DEMOTE, Action.ARCHIVE):
            _take_out(draft, to, listed.get(path, []))
            draft.record(to, **({"demoted": True} if action is Action.DEMOTE else {}))
        elif action is Action.PROMOTE:
            _put_back(draft, file, to, is_listed=path in listed or _links_to(folder, to))
        elif action is Action.TRIM:
            _trim(draft, file, listed.get(path, []))
    relink(draft, {})
    return draft.plan()


def plan_forgetting_topics(folder: Collection, paths: Iterable[Path]) -> Plan:
    draft, listed = TopicDraft(folder), listings(folder)
    for path in paths:
        draft.delete(readable(folder, path))
        for listing in listed.get(path, ()):
            draft.edit(_index(folder), listing.removal)
    return draft.plan()


def readable(folder: Collection, path: Path) -> MemoryFile:
    file = folder.files.get(path)
    if file is None or file.problem:
        raise RecallError(f"{path} {file.problem if file else 'is gone'}.")
    return file


def _index(folder: Collection) -> MemoryFile:
    assert folder.index
    return folder.index


def _links_to(folder: Collection, path: Path) -> bool:
    """Whether the index does, though the file may not be there: a run was cut short before it came back."""
    index = folder.index
    return index is not None and any(path in folder.names.targets(index, link) for link in folder.links(index))


def _require_index(folder: Collection, action: Action, file: MemoryFile) -> None:
    if folder.host.index is None:
        why = "writes its index itself" if any(p.role is Role.GENERATED for p in folder.host.layout) else "has no index"
        raise RecallError(f"Cannot {action} {folder.name(file.path)}: {folder.host.label} {why}.")
    if folder.index:
        readable(folder, folder.index.path)


def _in_archive(folder: Collection, file: MemoryFile) -> Path:
    """A topic of that name may have been archived before."""
    path, suffix = folder.root / ARCHIVE / folder.key(file.path), ".MD" if folder.host.reads_hidden_folders else ".md"
    names = (path.with_name(f"{path.stem}{f'-{n}' if n > 1 else ''}{suffix}") for n in range(1, len(folder.files) + 2))
    return next(name for name in names if not folder.names.path_like(name))


def _take_out(draft: TopicDraft, path: Path, listed: list[Listing]) -> None:
    """The line is kept in the record, since it may say what the topic does not."""
    for listing in listed:
        draft.edit(_index(draft.folder), listing.removal)
    if whole := [listing for listing in listed if listing.text]:
        lines = split_lines(_index(draft.folder).text)[: whole[0].line]
        below = "\n".join(lines[max((at for at, line in enumerate(lines) if line.strip()), default=0) :])
        draft.record(path, index_line="\n".join(listing.text for listing in whole), index_line_below=below)


def _put_back(draft: TopicDraft, file: MemoryFile, to: Path, *, is_listed: bool) -> None:
    folder = draft.folder
    fields = folder.topic_records.fields(folder.key(file.path))
    draft.record(to, **_NOT_DEMOTED)
    if folder.host.index and not is_listed:
        line, below = fields.get("index_line"), fields.get("index_line_below")
        # The line is out of date if the topic has been renamed since.
        if not (isinstance(line, str) and any(name in line for name in (as_destination(to.name), f"[[{to.stem}"))):
            line = index_line(folder.root, file, to)
        draft.add_to_index(line, below if isinstance(below, str) else None)


def _trim(draft: TopicDraft, file: MemoryFile, listed: list[Listing]) -> None:
    """What the line says beyond its topic moves to the end of that topic."""
    index, line_end = draft.folder.index, line_end_of(file.text)
    for listing in listed:
        if index and (trimmed := trimmed_line(listing.text)):
            short, cue = trimmed
            if " ".join(cue.split()) not in " ".join(file.text.split()):
                lines = split_lines(file.text)
                draft.on_disk.add(file.path)
                draft.edit(
                    file, insert(len(lines) - 1, len(lines[-1]), f"{line_end * (1 + bool(lines[-1]))}{cue}{line_end}")
                )
            ends_line = listing.removal.end_column == 0
            draft.edit(index, Edit(*listing.removal[:4], short + (line_end_of(index.text) if ends_line else "")))
