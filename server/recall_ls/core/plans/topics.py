"""The actions of upkeep on topics, and forgetting them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role, Status
from recall_ls.core.hosts.host import ARCHIVE
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import trimmed_line
from recall_ls.core.memory.listings import Listing, listings
from recall_ls.core.memory.review import is_marked_superseded, topic_status
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import SNOOZE_DAYS, Action, reviewed
from recall_ls.core.plans.index_lines import put_back, require_unlisted, take_out
from recall_ls.core.plans.relinking import relink
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.text.edits import Edit, last_paragraph
from recall_ls.core.text.lines import line_end_of

_IN_ARCHIVE = (Action.PROMOTE, Action.KEEP, Action.PIN, Action.UNPIN, Action.MUTE, Action.UNMUTE)
_LETS_STAY = (Action.KEEP, Action.DEMOTE, Action.PROMOTE)
"""After these, a review does not propose the topic again for the same text."""


def plan_topic_upkeep(
    folder: Collection,
    actions: Mapping[Path, Action],
    now: datetime,
    days: int = SNOOZE_DAYS,
    settled: Mapping[Path, Sequence[str]] | None = None,
) -> Plan:
    """Plans all of the actions, or refuses all of them."""
    draft, listed = TopicDraft(folder), listings(folder)
    for path, action in actions.items():
        file, to = readable(folder, path), path
        if file.is_archived_topic and action not in _IN_ARCHIVE:
            raise RecallError(f"Cannot {action} {folder.name(path)}: it is in the archive already.")
        is_retired = file.is_archived_topic or is_marked_superseded(folder, file)
        if action is Action.PROMOTE and not (is_retired or folder.is_demoted(file)):
            _require_unsaid(folder, file)
        if action in (Action.DEMOTE, Action.TRIM) or (action is Action.PROMOTE and not is_retired):
            _require_index(folder, action, file)
        if action is Action.ARCHIVE:
            draft.rename(file, to := _in_archive(folder, file))
        elif action is Action.PROMOTE and file.is_archived_topic:
            draft.rename(file, to := (folder.root / path.relative_to(folder.root / ARCHIVE)).with_suffix(".md"))
        lapsed = folder.topic_records.fields(folder.key(path)).keys() - folder.fields_of(file).keys()
        draft.record(to, **dict.fromkeys(lapsed) | reviewed(action, now, days))
        if action in _LETS_STAY:
            draft.keep(file, [folder.fingerprint(file), *(settled or {}).get(path, ())], to)
        if action is Action.SUPERSEDE:
            draft.record(to, superseded_text=folder.fingerprint(file))
        if action is Action.DEMOTE:
            if path not in listed:
                require_unlisted(draft, file)
            take_out(draft, to, listed.get(path, []))
            draft.record(to, demoted=True)
        elif action in (Action.ARCHIVE, Action.SUPERSEDE):
            take_out(draft, to, [listing for listing in listed.get(path, ()) if not listing.is_note])
        elif action is Action.PROMOTE:
            draft.record(to, status=None, superseded_text=None)
            put_back(
                draft, file, to, is_listed=any(one.text or not folder.kept_line(file) for one in listed.get(path, ()))
            )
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


def _require_unsaid(folder: Collection, file: MemoryFile) -> None:
    """We clear our own mark, and change nobody's words."""
    if topic_status(folder, file) is Status.SUPERSEDED:
        where = "the index" if file.path in folder.called_superseded else "its own text"
        raise RecallError(f"Cannot promote {folder.name(file.path)}: {where} says that it is superseded. Edit that.")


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


def _trim(draft: TopicDraft, file: MemoryFile, listed: list[Listing]) -> None:
    """What the line says beyond its topic moves to the end of that topic."""
    index = draft.folder.index
    for listing in listed:
        if index and (trimmed := trimmed_line(listing.text)):
            short, cue = trimmed
            if " ".join(cue.split()) not in " ".join(file.text.split()):
                draft.taken_in.setdefault(file.path, []).append((cue,))
                draft.edit(file, last_paragraph(file.text, cue))
            ends_line = listing.removal.end_column == 0
            draft.edit(index, Edit(*listing.removal[:4], short + (line_end_of(index.text) if ends_line else "")))
