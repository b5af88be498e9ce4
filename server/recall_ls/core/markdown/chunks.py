"""The unit of parsing and of caching: some lines of a document, with all that has been derived from them."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, wraps
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, TypeVarTuple, cast
from weakref import ref

from recall_ls.core.markdown.grouping import group_lines
from recall_ls.core.markdown.nodes import Entry, Heading, Node, Prose
from recall_ls.core.markdown.reading import read_node
from recall_ls.core.text.lines import count_line_ends, split_lines

DENSE_NODES, DENSE_WIDTH = 16, 48
"""A chunk is dense if it has so many nodes, with fewer characters each. They take 10 to 200 times its text's memory."""
MOST_DENSE = 4096
"""Only so many dense chunks keep their nodes and findings at a time. The others are parsed again when needed."""

Headings = tuple[Heading, ...]
"""The headings that something stands under, outermost first."""
Nodes = tuple[tuple[int, Node], ...]
"""Each with its row in the chunk."""

_N_co = TypeVar("_N_co", bound=Node, covariant=True)
_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")

_dense: "deque[ref[Chunk]]" = deque()


class _HasMemo(Protocol):
    @property
    def memo(self) -> dict[object, Any]: ...


_Holder = TypeVar("_Holder", bound=_HasMemo)


def memoized(compute: Callable[[_Holder, *_Args], _T]) -> Callable[[_Holder, *_Args], _T]:
    """Remembers a pure function's last result on each chunk or file, for as long as its other arguments stay equal."""

    @wraps(compute)
    def remembered(holder: _Holder, *args: *_Args) -> _T:
        known: tuple[object, _T] | None = holder.memo.get(compute)
        if known is None or known[0] != args:
            known = holder.memo[compute] = args, compute(holder, *args)
        return known[1]

    return remembered


class Placed(NamedTuple, Generic[_N_co]):
    line: int
    node: _N_co
    headings: Headings


class Chunk:
    """A run of whole nodes, which reads the same with no text around it."""

    def __init__(self, text: str, nodes: Nodes, attribute: re.Pattern[str]) -> None:
        self.text, self.attribute, self.height = text, attribute, count_line_ends(text)
        self.outline = below((), [node for _, node in nodes if isinstance(node, Heading)])
        """Its headings that are still in force at its end."""
        self.ids = [tag.word for _, node in nodes if not isinstance(node, Prose) for tag in node.tags]
        self.settled_ids = self.ids
        """The two sides of a merge conflict are not duplicates of each other."""
        if self.ids and any(node.unsettled for _, node in nodes):
            settled = (node for _, node in nodes if not isinstance(node, Prose) and not node.unsettled)
            self.settled_ids = [tag.word for node in settled for tag in node.tags]
        self._is_dense = len(nodes) >= DENSE_NODES and len(text) < len(nodes) * DENSE_WIDTH
        self.memo[_parse_again] = (), nodes

    @cached_property
    def memo(self) -> dict[object, tuple[object, Any]]:
        if self._is_dense:
            _dense.append(ref(self))
            if len(_dense) > MOST_DENSE and (oldest := _dense.popleft()()):
                vars(oldest).pop("memo", None)
        return {}

    @property
    def nodes(self) -> Nodes:
        return _nodes(self)

    @property
    @memoized
    def entries(self) -> list[tuple[int, Entry]]:
        return cast(list[tuple[int, Entry]], [pair for pair in self.nodes if isinstance(pair[1], Entry)])

    @property
    def headings(self) -> list[Heading]:
        return [node for _, node in self.nodes if isinstance(node, Heading)] if self.outline else []

    @property
    @memoized
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def place(self, line: int, headings: Headings) -> Iterator[Placed[Node]]:
        """The nodes, given the line that the chunk starts on and the headings in force there."""
        for row, node in self.nodes:
            if isinstance(node, Heading):
                headings = below(headings, [node])
            yield Placed(line + row, node, headings)


def below(headings: Headings, more: Iterable[Heading]) -> Headings:
    """The headings that are in force after some more."""
    for heading in more:
        while headings and headings[-1].level >= heading.level:
            headings = headings[:-1]
        headings += (heading,)
    return headings


def _parse_again(chunk: Chunk) -> Nodes:
    return tuple(
        (group.row, read_node(group, chunk.attribute)) for group in group_lines(chunk.text, 0, chunk.attribute)
    )


_nodes = memoized(_parse_again)
