"""Findings that ask for upkeep: too many words, entries due for review, and entries said twice."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from recall_ls.core.findings import Finding, Place, whole_line
from recall_ls.core.markdown.document import Chunk, Headings, per_chunk
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import MemoryFile, Store, Tier
from recall_ls.core.memory.records import Records
from recall_ls.core.memory.review import Status, budgeted_words, file_words, stale_lines, status_of
from recall_ls.core.text.wording import counted
from recall_ls.core.twins.finder import TwinFinder


class Twin(NamedTuple):
    place: Place
    id: str | None


Twins = Mapping[str, list[Twin]]
"""From an entry's text to its twins. It is found off the keystroke path, so its places may lag behind an edit."""


def budget_findings(store: Store, file: MemoryFile) -> list[Finding]:
    budget = store.settings.budget
    if file.tier is not Tier.WORKING or (used := budgeted_words(file.document)) <= budget:
        return []
    message = (
        f"Working memory has {used} words in entries ({file_words(file.document)} in the whole file), "
        f"{used - budget} over its budget of {budget}. Run `recall maintain` to demote or archive some."
    )
    return [Finding("over-budget", whole_line(0, file.document.line(0)), message)]


def stale_findings(store: Store, file: MemoryFile, now: datetime) -> list[Finding]:
    lines = stale_lines(store, file, now)
    if not lines:
        return []
    message = (
        f"{counted(len(lines), 'entry')} in this file went unreviewed for over "
        f"{counted(store.settings.stale_days, 'day')}, starting here. Run `recall maintain`."
    )
    return [Finding("stale-entry", whole_line(lines[0], file.document.line(lines[0])), message)]


def find_twins(store: Store, finder: TwinFinder) -> Twins:
    live = [
        (file.path, line, _live_entries(chunk, headings, store.records))
        for file in store.files.values()
        if file.tier.is_live
        for line, chunk, headings in file.document.sections
    ]
    pairs = finder.find([text for _, _, entries in live for text in entries.texts])
    if not pairs:
        return {}
    placed = [(path, line + row, entry) for path, line, entries in live for row, entry in entries.rows]
    twins: dict[str, list[Twin]] = {}
    for one, other in pairs.items():
        path, line, entry = placed[other]
        known = twins.setdefault(placed[one][2].text, [])
        twin = Twin(Place(path, whole_line(line, entry.lines[0])), entry.id)
        if twin not in known:
            known.append(twin)
    return twins


def twin_findings(store: Store, file: MemoryFile, twins: Twins) -> Iterator[Finding]:
    for line, chunk, headings in file.document.sections if twins else ():
        entries = _live_entries(chunk, headings, store.records)
        if twins.keys().isdisjoint(entries.texts):
            continue
        for row, entry in entries.rows:
            own = Place(file.path, whole_line(line + row, entry.lines[0]))
            # Copies that share an ID are a `duplicate-id`, which says more.
            others = (t.place for t in twins.get(entry.text, ()) if t.place != own and not (t.id and t.id == entry.id))
            if twin := next(others, None):
                message = f"This says the same as {store.where(twin)}. Archive one of them."
                yield Finding("duplicate-entry", own.span, message, (twin,))


class _LiveEntries(NamedTuple):
    rows: list[tuple[int, Entry]]
    texts: list[str]


@per_chunk
def _live_entries(chunk: Chunk, headings: Headings, records: Records) -> _LiveEntries:
    rows = [
        (row, node)
        for row, node, above in chunk.place(0, headings)
        if isinstance(node, Entry) and status_of(node, above, Tier.REGISTER, records) is Status.ACTIVE
    ]
    return _LiveEntries(rows, [entry.text for _, entry in rows])
