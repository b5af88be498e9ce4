"""From offsets, which YAML gives, to the lines and columns of findings and edits."""

from bisect import bisect_right
from functools import cached_property

from recall_ls.core.text.edits import Edit, Span
from recall_ls.core.text.lines import iter_lines, line_starts


class Offsets:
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
