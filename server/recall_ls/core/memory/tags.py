"""IDs where they stand, and which of them stand twice."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.findings import Place
from recall_ls.core.markdown.document import Document, Headings
from recall_ls.core.markdown.nodes import Entry, Heading, Mark, Prose
from recall_ls.core.text.edits import Span

_TAG_LENGTH = len("^tr0123456789")


class Tag(NamedTuple):
    """An ID where it stands. `line` is the first line of its entry or heading."""

    file: MemoryFile
    line: int
    node: Entry | Heading
    headings: Headings
    mark: Mark

    @property
    def place(self) -> Place:
        return Place(self.file.path, self.mark.span(self.line))


def tags_in(file: MemoryFile, ids: frozenset[str]) -> Iterator[Tag]:
    for section in file.document.sections:
        if not ids.isdisjoint(section.chunk.ids):
            for line, node, headings in section.chunk.place(section.line, section.headings):
                if not isinstance(node, Prose):
                    yield from (Tag(file, line, node, headings, mark) for mark in node.tags if mark.word in ids)


class Sighting(NamedTuple):
    """What a finding needs to know of a tag, in a third of the memory: a file can have a million."""

    path: Path
    line: int
    start: int
    entry_hash: int | None
    """Of its entry's lines. None on a heading."""

    @property
    def place(self) -> Place:
        return Place(self.path, Span(self.line, self.start, self.start + _TAG_LENGTH))


def sightings(files: Iterable[MemoryFile], ids: frozenset[str]) -> dict[str, list[Sighting]]:
    found: dict[str, list[Sighting]] = {id_: [] for id_ in ids}
    last, entry_hash = None, None
    for file, line, node, _, mark in (tag for one in files for tag in tags_in(one, ids)):
        if node is not last:  # An entry with many IDs is hashed once.
            last, entry_hash = node, hash(node.lines) if isinstance(node, Entry) else None
        found[mark.word].append(Sighting(file.path, line + mark.row, mark.start, entry_hash))
    return found


class IdCounter:
    """Keeps track of duplicate IDs as documents change, at the cost of the chunks that changed."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._duplicates: set[str] = set()

    @property
    def duplicates(self) -> frozenset[str]:
        return frozenset(self._duplicates)

    def replace(self, old: Document | None, new: Document | None) -> None:
        before, after = ({section.chunk for section in side.sections} if side else set() for side in (old, new))
        removed = [id_ for chunk in before - after for id_ in chunk.settled_ids]
        added = [id_ for chunk in after - before for id_ in chunk.settled_ids]
        self._counts.update(added)
        for id_ in removed:
            self._counts[id_] -= 1
            if self._counts[id_] < 2:
                self._duplicates.discard(id_)
            if not self._counts[id_]:
                del self._counts[id_]
        self._duplicates.update(id_ for id_ in added if self._counts[id_] > 1)
