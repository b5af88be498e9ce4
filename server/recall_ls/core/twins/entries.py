"""The twins among a collection's live entries."""

from collections.abc import Mapping
from typing import NamedTuple

from recall_ls.core.findings import Place, whole_line
from recall_ls.core.markdown.document import Chunk, Headings, per_chunk
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import Tier
from recall_ls.core.memory.records import Records
from recall_ls.core.memory.review import Status, status_of
from recall_ls.core.twins.finder import TwinFinder


class Twin(NamedTuple):
    place: Place
    id: str | None


def find_twins(store: Collection, finder: TwinFinder) -> Mapping[str, list[Twin]]:
    """By an entry's text."""
    sections = (
        (file.path, section) for file in store.files.values() if file.is_live for section in file.document.sections
    )
    live = [
        (path, line + row, entry)
        for path, (line, chunk, above) in sections
        for row, entry in live_entries(chunk, above, store.records)
    ]
    twins: dict[str, dict[Twin, None]] = {}
    for one, other in finder.find([entry.text for _, _, entry in live]).items():
        path, line, entry = live[other]
        twins.setdefault(live[one][2].text, {})[Twin(Place(path, whole_line(line, entry.lines[0])), entry.id)] = None
    return {text: list(found) for text, found in twins.items()}


@per_chunk
def live_entries(chunk: Chunk, headings: Headings, records: Records) -> list[tuple[int, Entry]]:
    entries = ((row, node, above) for row, node, above in chunk.place(0, headings) if isinstance(node, Entry))
    return [(row, one) for row, one, above in entries if status_of(one, above, Tier.REGISTER, records) is Status.ACTIVE]
