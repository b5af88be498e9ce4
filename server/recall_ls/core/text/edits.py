"""Places in a text, and edits to it. Lines count from 0, and columns are code points."""

from collections.abc import Iterable
from typing import NamedTuple

from recall_ls.core.text.lines import line_starts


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


def insert(line: int, column: int, text: str) -> Edit:
    return Edit(line, column, line, column, text)


def replace(span: Span, text: str) -> Edit:
    return Edit(span.line, span.start, span.line, span.end, text)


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
