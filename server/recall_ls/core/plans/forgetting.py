"""Removes entries with their records."""

from collections.abc import Iterable

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.records import RecordChange
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import Action
from recall_ls.core.plans.moves import remove_entries
from recall_ls.core.plans.upkeep import locate


def plan_forgetting_entries(store: Collection, ids: Iterable[str], lost: Iterable[str] = ()) -> Plan:
    """An ID may be in no file: it is among the `lost`, or its record is what a run that was cut short left."""
    wanted, lost = list(ids), set(lost)
    found = store.tags(wanted)
    leaving: dict[MemoryFile, dict[int, Entry]] = {}
    for id_ in wanted:
        if id_ in found or not (id_ in store.records or id_ in lost) or any(file.problem for file in store.id_files):
            tag, entry = locate(store, id_, Action.KEEP, found.get(id_, []))
            if entry.id != id_:
                raise RecallError(f"{id_} is part of the entry {entry.id}, and goes only with it.")
            leaving.setdefault(tag.file, {})[tag.line] = entry
    gone = dict.fromkeys(
        [*wanted, *(tag.word for some in leaving.values() for one in some.values() for tag in one.tags)]
    )
    removals = (remove_entries(store, file.path, file.document, list(some.items())) for file, some in leaving.items())
    dropped = (RecordChange(id_, "", drop=True) for id_ in gone if id_ in store.records)
    return Plan(tuple(removals), releases=tuple(wanted)).recording(store.location.records, dropped)
