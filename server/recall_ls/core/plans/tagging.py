"""Gives entries IDs, and IDs records."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.records import RecordChange
from recall_ls.core.markdown.document import Chunk, memoized
from recall_ls.core.markdown.nodes import Entry, State
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import EditFile, Plan
from recall_ls.core.text.edits import insert
from recall_ls.core.text.ids import ID_BYTES, mentioned_ids

NewId = Callable[[], str]


class Tagging(NamedTuple):
    """The ID that an entry is to get. The entry is known by its first line, since line numbers shift."""

    path: Path
    line: str
    id: str


@dataclass
class TaggingSurvey:
    """What tagging some files would do."""

    paths: list[Path]
    states: Counter[State] = field(default_factory=Counter)
    taggings: list[Tagging] = field(default_factory=list)
    untagged_attributes: int = 0
    unrecorded: int = 0


def id_source(store: Collection, random_hex: Callable[[int], str]) -> NewId:
    """Hands out IDs that differ from each other, from every record's, and from any that the store's text mentions."""
    taken = set(store.records.keys)
    for file in (*store.files.values(), *store.excluded.values()):
        taken |= mentioned_ids(file.text)

    def new_id() -> str:
        while (id_ := f"tr{random_hex(ID_BYTES)}") in taken:
            pass
        taken.add(id_)
        return id_

    return new_id


def count_untagged(store: Collection) -> int:
    """How many entries bulk tagging would tag."""
    return sum(map(untagged_in, store.id_files))


def untagged_in(file: MemoryFile) -> int:
    return sum(_untagged(section.chunk) for section in file.document.sections)


@memoized
def _untagged(chunk: Chunk) -> int:
    return sum(isinstance(node, Entry) and node.state is State.UNTAGGED for _, node in chunk.nodes)


def survey(store: Collection, files: Sequence[MemoryFile], new_id: NewId) -> TaggingSurvey:
    result = TaggingSurvey([file.path for file in files])
    for file in files:
        for _, entry, _ in file.document.entries():
            state = entry.state
            result.states[state] += 1
            result.untagged_attributes += entry.untagged_attributes
            if state is State.UNTAGGED:
                result.taggings.append(Tagging(file.path, entry.lines[0], new_id()))
    result.unrecorded = len(missing_records(store, files))
    return result


def plan_tagging(store: Collection, paths: Iterable[Path], taggings: Iterable[Tagging]) -> Plan:
    """Tags those of the surveyed entries that are still there and still untagged, and no others."""
    files = [store.files[path] for path in paths if path in store.files]
    written = store.inline_ids()
    waiting: defaultdict[Path, defaultdict[str, deque[str]]] = defaultdict(lambda: defaultdict(deque))
    for path, text, id_ in taggings:
        if id_ not in written:
            waiting[path][text].append(id_)

    chosen = {
        file: [
            (line, entry, ids.popleft())
            for line, entry, _ in file.document.entries()
            if (ids := waiting[file.path].get(entry.lines[0])) and entry.state is State.UNTAGGED
        ]
        for file in files
    }
    return tag_entries(store, chosen, missing_records(store, files))


def tag_entries(
    store: Collection, chosen: Mapping[MemoryFile, Sequence[tuple[int, Entry, str]]], more: Iterable[RecordChange] = ()
) -> Plan:
    """Each entry comes with its line and its new ID. `more` are other records to add."""
    changes = (
        EditFile(file.path, file.text, tuple(insert(line, len(one.lines[0]), f" ^{id_}") for line, one, id_ in some))
        for file, some in chosen.items()
        if some
    )
    records = (RecordChange(id_, file.tier, needs=file.path) for file, some in chosen.items() for _, _, id_ in some)
    return Plan(tuple(changes)).recording(store.location.records, [*records, *more])


def missing_records(store: Collection, files: Iterable[MemoryFile]) -> tuple[RecordChange, ...]:
    missing: dict[str, RecordChange] = {}
    for file in files:
        for _, entry, _ in file.document.entries():
            for tag in entry.tags:
                if tag.word not in store.records and not entry.unsettled:
                    missing.setdefault(tag.word, RecordChange(tag.word, file.tier, needs=file.path))
    return tuple(missing.values())
