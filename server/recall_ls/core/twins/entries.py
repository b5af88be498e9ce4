"""The twins among a collection's live entries."""

from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.files.records import Records
from recall_ls.core.findings import Place, whole_line
from recall_ls.core.markdown.document import Chunk, Headings, Section, memoized
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import status_of
from recall_ls.core.twins.finder import TwinFinder

MOST_COMPARED = 250_000
"""Entries after about so many are not compared: each takes up to 1 kB of memory here."""


class Twin(NamedTuple):
    place: Place
    id: str | None


def find_twins(store: Collection, finder: TwinFinder) -> Mapping[str, list[Twin]]:
    """By an entry's text."""
    sections = (
        (file.path, section) for file in store.files.values() if file.is_live for section in file.document.sections
    )
    texts: list[str] = []
    starts: list[int] = []
    parts: list[tuple[Path, Section]] = []
    for path, section in sections:
        if len(texts) >= MOST_COMPARED:
            break
        starts.append(len(texts))
        parts.append((path, section))
        texts += _live_texts(section.chunk, section.headings, store.records)

    def twin_at(index: int) -> Twin:
        part = bisect_right(starts, index) - 1
        path, (line, chunk, above) = parts[part]
        row, entry = live_entries(chunk, above, store.records)[index - starts[part]]
        return Twin(Place(path, whole_line(line + row, entry.lines[0])), entry.id)

    found = finder.find(texts)
    others = {index: twin_at(index) for index in sorted(set(found.values()))}
    twins: dict[str, dict[Twin, None]] = {}
    for one, other in found.items():
        twins.setdefault(texts[one], {})[others[other]] = None
    return {text: list(some) for text, some in twins.items()}


@memoized
def _live_texts(chunk: Chunk, headings: Headings, records: Records) -> list[str]:
    return [entry.text for _, entry in live_entries(chunk, headings, records)]


@memoized
def live_entries(chunk: Chunk, headings: Headings, records: Records) -> list[tuple[int, Entry]]:
    entries = ((row, node, above) for row, node, above in chunk.place(0, headings) if isinstance(node, Entry))
    return [(row, one) for row, one, above in entries if status_of(one, above, Tier.REGISTER, records) is Status.ACTIVE]
