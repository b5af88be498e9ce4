"""Columns: code points for us, and UTF-8, UTF-16 or UTF-32 units for the client."""

from functools import cached_property

from lsprotocol import types

from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import split_lines

BOM = "\ufeff"

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """For one text. `bom` is true where the client counts a BOM before it."""

    def __init__(self, text: str, encoding: str, *, bom: bool = False) -> None:
        self._text = text
        self._codec, self._unit = _CODECS[encoding]
        self._bom_units = self._units(BOM) if bom else 0

    def character(self, line: int, column: int) -> int:
        text = self._line(line)
        units = column if text.isascii() else self._units(text[:column])
        return units if line else units + self._bom_units

    def column(self, position: types.Position) -> int:
        units = position.character if position.line else max(0, position.character - self._bom_units)
        text = self._line(position.line)
        if text.isascii():
            return units
        return len(text.encode(self._codec, "replace")[: units * self._unit].decode(self._codec, "ignore"))

    def position(self, line: int, column: int) -> types.Position:
        return types.Position(line, self.character(line, column))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.line, span.start), self.position(span.line, span.end))

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def _line(self, number: int) -> str:
        """Empty where columns and units are the same."""
        return "" if self._text.isascii() or number >= len(self._lines) else self._lines[number]

    @cached_property
    def _lines(self) -> list[str]:
        return split_lines(self._text)


def lines_of(selection: types.Range) -> tuple[int, int]:
    """The first and last line of a selection. One that ends at the start of a line does not take that line in."""
    first, last = selection.start.line, selection.end.line
    return first, last - (last > first and selection.end.character == 0)
