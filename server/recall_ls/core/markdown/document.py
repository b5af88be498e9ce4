"""A parsed memory file, kept in chunks so that an edit costs work in proportion to its size.

`parse` takes the previous version of a document and reuses every chunk whose text is unchanged. What is
derived from a chunk is remembered on it (`memoized`), and so survives edits elsewhere too.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from recall_ls.core.markdown.attributes import DEFAULT_LABELS, label_pattern
from recall_ls.core.markdown.blocks import frontmatter_end
from recall_ls.core.markdown.chunks import Chunk, Headings, Placed, below, memoized
from recall_ls.core.markdown.grouping import Group, group_lines
from recall_ls.core.markdown.nodes import Entry, Node
from recall_ls.core.markdown.reading import read_node

__all__ = ["Chunk", "Document", "Headings", "Placed", "Section", "memoized", "parse"]

CHUNK_LINES, CHUNK_CHARACTERS = 32, 2000
"""A chunk may end when it has reached either."""

_FIRST_LINE = re.compile(r"[^\r\n]*+[\r\n]")


class Section(NamedTuple):
    """A chunk at its place in one version of a document."""

    line: int
    chunk: Chunk
    headings: Headings


@dataclass(frozen=True, eq=False)
class Document:
    text: str
    labels: tuple[str, ...]
    sections: tuple[Section, ...]
    """The first is the frontmatter, which has no nodes and may be empty."""

    def nodes(self) -> Iterator[Placed[Node]]:
        for line, chunk, headings in self.sections:
            yield from chunk.place(line, headings)

    def entries(self) -> Iterator[Placed[Entry]]:
        return (Placed(line, node, headings) for line, node, headings in self.nodes() if isinstance(node, Entry))

    def nodes_between(self, first: int, last: int) -> Iterator[Placed[Node]]:
        """The nodes that have a line from `first` to `last`, both included."""
        for line, chunk, headings in self.sections[self._section_at(first) : self._section_at(last) + 1]:
            for placed in chunk.place(line, headings):
                if placed.line <= last and first < placed.line + len(placed.node.lines):
                    yield placed

    def line(self, number: int) -> str:
        """A line without its end; empty if there is no such line."""
        first, chunk, _ = self.sections[self._section_at(number)]
        return chunk.lines[number - first] if 0 <= number - first < len(chunk.lines) else ""

    @cached_property
    def _first_lines(self) -> list[int]:
        return [section.line for section in self.sections]

    def _section_at(self, line: int) -> int:
        return max(0, bisect_right(self._first_lines, line) - 1)


def parse(text: str, labels: tuple[str, ...] = DEFAULT_LABELS, previous: Document | None = None) -> Document:
    """Parses `text`, which has no BOM. `previous` only saves time: the result is the same without it."""
    old = [section.chunk for section in previous.sections] if previous and previous.labels == labels else []
    if previous and old and previous.text == text:
        return previous
    front, attribute = text[: frontmatter_end(text)], label_pattern(labels)
    chunks = [old[0] if old and old[0].text == front else Chunk(front, (), attribute)]
    chunks += _parse_body(text, len(front), attribute, old[1:])

    sections, line = [], 0
    headings: Headings = ()
    for chunk in chunks:
        sections.append(Section(line, chunk, headings))
        line += chunk.height
        if chunk.outline:
            headings = below(headings, chunk.outline)
    return Document(text, labels, tuple(sections))


def _parse_body(text: str, start: int, attribute: re.Pattern[str], old: list[Chunk]) -> list[Chunk]:
    kept = 0
    while kept + 1 < len(old) and text.startswith(old[kept].text, start):
        kept, start = kept + 1, start + len(old[kept].text)
    # The last chunk at the top is kept only if the line below it is unchanged too, since that is what ended it.
    if kept and not ((ending := _FIRST_LINE.match(old[kept].text)) and text.startswith(ending[0], start)):
        kept, start = kept - 1, start - len(old[kept - 1].text)

    # A chunk at the bottom is kept once the scan finds that a group starts afresh where it does.
    resumes, end = {}, len(text)
    for index in range(len(old) - 1, kept, -1):
        if not text.endswith(old[index].text, start, end):
            break
        end -= len(old[index].text)
        resumes[end] = index

    fresh: list[Chunk] = []
    groups: list[Group] = []
    first_row, end, rest = 0, len(text), []

    def close(taken: list[Group], until: int) -> None:
        nodes = tuple([(group.row - first_row, read_node(group, attribute)) for group in taken])
        fresh.append(Chunk(text[start:until], nodes, attribute))

    # Chunks are half the size where there was an edit, since the next one is likely to be there too.
    lines, characters = (CHUNK_LINES // 2, CHUNK_CHARACTERS // 2) if old else (CHUNK_LINES, CHUNK_CHARACTERS)
    cut = 0  # Where `groups` may be cut. The cut waits until enough follows, or edits would leave ever smaller chunks.
    for group in group_lines(text, start, attribute):
        if group.independent and group.offset in resumes:
            end, rest = group.offset, old[resumes[group.offset] :]
            break
        if cut and (group.row - groups[cut].row >= lines // 2 or group.offset - groups[cut].offset >= characters // 2):
            close(groups[:cut], groups[cut].offset)
            groups, cut = groups[cut:], 0
            start, first_row = groups[0].offset, groups[0].row
        if not cut and group.independent and (group.row - first_row >= lines or group.offset - start >= characters):
            cut = len(groups)
        groups.append(group)
    if end > start:
        close(groups, end)
    return [*old[:kept], *fresh, *rest]
