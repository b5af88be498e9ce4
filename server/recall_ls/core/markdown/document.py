"""A parsed memory file, kept in chunks so that an edit costs work in proportion to its size.

`parse` takes the previous version of a document and reuses every chunk whose text is unchanged. What is
derived from a chunk is remembered on it (`per_chunk`), and so survives edits elsewhere too.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Generic, NamedTuple, TypeVar, TypeVarTuple, cast

from recall_ls.core.markdown.attributes import DEFAULT_LABELS, label_pattern
from recall_ls.core.markdown.blocks import frontmatter_end
from recall_ls.core.markdown.grouping import Group, group_lines
from recall_ls.core.markdown.nodes import Entry, Heading, Node, Prose
from recall_ls.core.markdown.reading import read_node
from recall_ls.core.text.lines import count_line_ends, split_lines

CHUNK_LINES = 32

Headings = tuple[Heading, ...]
"""The headings that something stands under, outermost first."""

_N_co = TypeVar("_N_co", bound=Node, covariant=True)
_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")


class Placed(NamedTuple, Generic[_N_co]):
    line: int
    node: _N_co
    headings: Headings


@dataclass(eq=False)
class Chunk:
    """A run of whole nodes, each with its row in the chunk."""

    text: str
    nodes: tuple[tuple[int, Node], ...]
    memo: dict[object, tuple[object, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.height = count_line_ends(self.text)
        self.headings = [node for _, node in self.nodes if isinstance(node, Heading)]
        self.entries = cast(list[tuple[int, Entry]], [pair for pair in self.nodes if isinstance(pair[1], Entry)])
        self.ids = [tag.word for _, node in self.nodes if not isinstance(node, Prose) for tag in node.tags]
        self.settled_ids = self.ids
        """The two sides of a merge conflict are not duplicates of each other."""
        if self.ids and any(node.unsettled for _, node in self.nodes):
            settled = (node for _, node in self.nodes if not isinstance(node, Prose) and not node.unsettled)
            self.settled_ids = [tag.word for node in settled for tag in node.tags]

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def place(self, line: int, headings: Headings) -> Iterator[Placed[Node]]:
        """The nodes, given the line that the chunk starts on and the headings in force there."""
        for row, node in self.nodes:
            if isinstance(node, Heading):
                headings = _below(headings, node)
            yield Placed(line + row, node, headings)


def per_chunk(compute: Callable[[Chunk, *_Args], _T]) -> Callable[[Chunk, *_Args], _T]:
    """Remembers a pure function's last result on each chunk, for as long as its other arguments stay equal."""

    @wraps(compute)
    def remembered(chunk: Chunk, *args: *_Args) -> _T:
        known: tuple[object, _T] | None = chunk.memo.get(compute)
        if known is None or known[0] != args:
            known = chunk.memo[compute] = args, compute(chunk, *args)
        return known[1]

    return remembered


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
    front = text[: frontmatter_end(text)]
    chunks = [old[0] if old and old[0].text == front else Chunk(front, ())]
    chunks += _parse_body(text, len(front), labels, old[1:])

    sections, line = [], 0
    headings: Headings = ()
    for chunk in chunks:
        sections.append(Section(line, chunk, headings))
        line += chunk.height
        for heading in chunk.headings:
            headings = _below(headings, heading)
    return Document(text, labels, tuple(sections))


def _parse_body(text: str, start: int, labels: tuple[str, ...], old: list[Chunk]) -> list[Chunk]:
    # A chunk at the top is kept only if the next one is unchanged too, since that one's first line is what ended it.
    kept = 0
    while kept + 2 < len(old) and text.startswith(old[kept].text, start):
        following = start + len(old[kept].text)
        if not text.startswith(old[kept + 1].text, following):
            break
        kept, start = kept + 1, following

    # A chunk at the bottom is kept once the scan finds that a group starts afresh where it does.
    resumes, end = {}, len(text)
    for index in range(len(old) - 1, kept, -1):
        if not text.endswith(old[index].text, start, end):
            break
        end -= len(old[index].text)
        resumes[end] = index

    attribute = label_pattern(labels)
    fresh: list[Chunk] = []
    groups: list[Group] = []
    first_row, end, rest = 0, len(text), []

    def close(taken: list[Group], until: int) -> None:
        fresh.append(Chunk(text[start:until], tuple((g.row - first_row, read_node(g, attribute)) for g in taken)))

    cut = 0  # Where `groups` may be cut. The cut waits until enough follows, or edits would leave ever smaller chunks.
    for group in group_lines(text, start, attribute):
        if group.independent and group.offset in resumes:
            end, rest = group.offset, old[resumes[group.offset] :]
            break
        if cut and group.row - groups[cut].row >= CHUNK_LINES // 2:
            close(groups[:cut], groups[cut].offset)
            groups, cut = groups[cut:], 0
            start, first_row = groups[0].offset, groups[0].row
        if not cut and group.independent and group.row - first_row >= CHUNK_LINES:
            cut = len(groups)
        groups.append(group)
    if end > start:
        close(groups, end)
    return [*old[:kept], *fresh, *rest]


def _below(headings: Headings, heading: Heading) -> Headings:
    return (*(outer for outer in headings if outer.level < heading.level), heading)
