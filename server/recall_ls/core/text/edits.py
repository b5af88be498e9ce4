"""Places in a text, and edits to it. Lines count from 0, and columns are code points."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from recall_ls.core.text.lines import iter_lines, line_end_of, line_starts


class Span(NamedTuple):
    """A stretch of one line."""

    line: int
    start: int
    end: int


class Edit(NamedTuple):
    """Replaces what lies between two positions."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Offsets:
    """From offsets, which YAML gives, to lines and columns."""

    def __init__(self, text: str) -> None:
        self._text = text

    def span(self, start: int, end: int | None = None) -> Span:
        """From `start` to `end`, or to the end of its line if that comes first."""
        line, column = self._at(start) if start else (0, 0)
        rest = next(iter_lines(self._text, start), (0, ""))[1].rstrip()
        return Span(line, column, column + (len(rest) if end is None else min(len(rest), end - start)))

    def line(self, offset: int) -> Span:
        return self.span(offset and offset - self._at(offset)[1])

    def edit(self, start: int, end: int, text: str) -> Edit:
        return Edit(*self._at(start), *self._at(end), text)

    def _at(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        return line, offset - self._starts[line]

    @cached_property
    def _starts(self) -> list[int]:
        return line_starts(self._text)


def insert(line: int, column: int, text: str) -> Edit:
    return Edit(line, column, line, column, text)


def replace(span: Span, text: str) -> Edit:
    return Edit(span.line, span.start, span.line, span.end, text)


def replace_all(before: str, after: str) -> Edit:
    """One edit that turns a text into another. It leaves out the lines that both start with."""
    old, new = line_starts(before), line_starts(after)
    first = 0
    while (
        first + 1 < min(len(old), len(new))
        and before[old[first] : old[first + 1]] == after[new[first] : new[first + 1]]
    ):
        first += 1
    return Edit(first, 0, len(old) - 1, len(before) - old[-1], after[new[first] :])


def last_paragraph(text: str, paragraph: str) -> Edit:
    (line, column), line_end = _shape(text), line_end_of(text)
    return insert(line, column, f"{line_end * (1 + bool(column))}{paragraph}{line_end}")


def remove_lines(text: str, first: int, last: int) -> Edit:
    height, unfinished = _shape(text)
    return Edit(first, 0, last + 1, 0, "") if last < height else Edit(first, 0, last, unfinished, "")


@lru_cache(maxsize=1)
def _shape(text: str) -> tuple[int, int]:
    """How many line ends it has, and how long its last line is. Many lines may go from one text."""
    starts = line_starts(text)
    return len(starts) - 1, len(text) - starts[-1]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Applies edits that all refer to `text` as it is. Insertions at one position keep their order."""
    starts = line_starts(text)
    parts: list[str] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: edit[:4]):
        start = starts[edit.line] + edit.column
        if start < position:
            raise ValueError(f"edits overlap on line {edit.line + 1}")
        parts += text[position:start], edit.text
        position = starts[edit.end_line] + edit.end_column
    return "".join([*parts, text[position:]])
