"""The actions of upkeep on entries, and forgetting them."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.files.records import Record, RecordChange, Records
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import status_of
from recall_ls.core.memory.tags import Tag
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import SNOOZE_DAYS, Action, reviewed
from recall_ls.core.plans.moves import Move, can_move, destination, plan_moves, remove_entries
from recall_ls.core.text.ids import is_id, respelled
from recall_ls.core.text.wording import clipped

MOVES_TO = {Action.DEMOTE: Tier.REGISTER, Action.ARCHIVE: Tier.ARCHIVE, Action.PROMOTE: Tier.WORKING}
_FIELDS: dict[Action, Mapping[str, str | bool]] = {
    Action.DEMOTE: {"tier": Tier.REGISTER},
    Action.PROMOTE: {"tier": Tier.WORKING},
    Action.ARCHIVE: {"tier": Tier.ARCHIVE, "status": Status.ARCHIVED},
}


def plan_upkeep(store: Collection, actions: Mapping[str, Action], now: datetime, days: int = SNOOZE_DAYS) -> Plan:
    """Plans all of the actions, or refuses all of them."""
    found = store.tags(actions)

    moves: list[Move] = []
    records: list[RecordChange] = []
    for id_, action in actions.items():
        if action is Action.TRIM:
            raise RecallError(f"{clipped(id_, 40)} is an entry, and only a topic's index line can be trimmed.")
        tag, entry = locate(store, id_, action, found.get(id_, []))
        fields = {**reviewed(action, now, days), **_FIELDS.get(action, {})}
        if action is Action.PROMOTE and is_revivable(store, tag):  # It stays where it is.
            records.append(RecordChange(id_, tag.file.tier, {**reviewed(action, now, days), "status": Status.ACTIVE}))
            continue
        if action not in MOVES_TO:
            records.append(RecordChange(id_, tag.file.tier, fields))
            continue
        if action is not Action.ARCHIVE:
            fields |= _status_after_move(store, tag)
        to = MOVES_TO[action]
        # Records wait for all of the moves: it is by its old record that a second run knows an entry as its own.
        records += (RecordChange(mark.word, to, fields) for mark in entry.tags)
        if _needs_moving(store, tag, action):
            moves.append(Move(tag.file, tag.line, entry, to))
    for change in records:
        if not store.records.is_editable(change.id):
            raise RecallError(f"The record of {change.id} in metadata.json is not an object. Mend it first.")
    return Plan(plan_moves(store, moves)).recording(store.location.records, records)


def plan_forgetting_entries(store: Collection, ids: Iterable[str], lost: Iterable[str] = ()) -> Plan:
    """An ID may be in no file: it is among the `lost`, or its record is what a run that was cut short left."""
    wanted, lost = list(ids), set(lost)
    found = store.tags(wanted)
    leaving: dict[MemoryFile, dict[int, Entry]] = {}
    for id_ in wanted:
        if id_ in found or not (id_ in store.records or id_ in lost) or any(file.problem for file in store.id_files):
            tag, entry = locate(store, id_, Action.KEEP, found.get(id_, []))
            if entry.id != id_:
                raise RecallError(f"{id_} is part of the entry {entry.id}, and can only be removed with it.")
            leaving.setdefault(tag.file, {})[tag.line] = entry
    gone = dict.fromkeys(
        [*wanted, *(tag.word for some in leaving.values() for one in some.values() for tag in one.tags)]
    )
    removals = (remove_entries(store, file.path, file.document, list(some.items())) for file, some in leaving.items())
    dropped = (RecordChange(id_, "", drop=True) for id_ in gone if id_ in store.records)
    return Plan(tuple(removals), releases=tuple(wanted)).recording(store.location.records, dropped)


def locate(store: Collection, id_: str, action: Action, tags: list[Tag]) -> tuple[Tag, Entry]:
    if not tags:
        if respelled(id_) and not is_id(id_):
            raise RecallError(Advice(f"{id_} is a drifted ID. Run ", Remedy("migrate"), " first."))
        unread = next((f" But {file.path} {file.problem}." for file in store.id_files if file.problem), "")
        raise RecallError(f"No entry in {store.root} has the ID {clipped(id_, 40)}.{unread}")
    if unsettled := next((tag for tag in tags if tag.node.unsettled), None):
        raise RecallError(
            f"{id_} is inside a merge conflict, at {store.where(unsettled.place)}. Resolve the conflict first."
        )
    if action in MOVES_TO and store.moved_copy(tags[0]):  # Finish a move that was cut short.
        tags = [tag for tag in tags if tag.file.path != destination(store, MOVES_TO[action])[0]]
    if len(tags) > 1:
        places = " and ".join(store.where(tag.place) for tag in tags[:2])
        raise RecallError(f"{id_} is a duplicate ID, at {places}. Give one copy a new ID first.")
    tag = tags[0]
    if not isinstance(tag.node, Entry):
        raise RecallError(f"{id_} is the ID of a heading, at {store.where(tag.place)}, and not of an entry.")
    if action in (Action.SNOOZE, Action.SUPERSEDE) and tag.file.tier is Tier.ARCHIVE:
        raise RecallError(f"Cannot {action} {id_}: it is in the archive, at {store.where(tag.place)}.")
    if action in MOVES_TO and tag.node.id != id_:
        raise RecallError(f"{id_} is part of the entry {tag.node.id}, and moves only with it.")
    return tag, tag.node


def is_revivable(store: Collection, tag: Tag) -> bool:
    """Whether it is outside the archive, and its record alone makes it superseded."""
    is_said = status_of(tag.node, tag.headings, tag.file.tier, Records()) is Status.SUPERSEDED
    record = store.records.get(tag.mark.word) or Record()
    return tag.file.is_live and not is_said and record.status == Status.SUPERSEDED


def _needs_moving(store: Collection, tag: Tag, action: Action) -> bool:
    """False where the entry has moved and only its record has not."""
    tier, to = tag.file.tier, MOVES_TO[action]
    if can_move(tier, to):
        return True
    record = store.records.get(tag.mark.word)
    if tag.file.path == destination(store, to)[0] and (record is None or record.tier != to):
        return False
    why = "is in the archive already" if tier is Tier.ARCHIVE else "is not in working memory"
    why = "is in working memory already" if tier is Tier.WORKING else why
    raise RecallError(f"Cannot {action} {tag.mark.word}: it {why}, at {store.where(tag.place)}.")


def _status_after_move(store: Collection, tag: Tag) -> Mapping[str, str]:
    """The entry leaves its heading and its old tier behind, and its status must not change with them."""
    status = status_of(tag.node, tag.headings, Tier.REGISTER, store.records)
    record = store.records.get(tag.mark.word) or Record()
    if tag.file.tier is Tier.ARCHIVE and status is Status.ARCHIVED:
        status = Status.ACTIVE
    return {"status": status} if status is Status.SUPERSEDED or record.status == Status.ARCHIVED else {}
