"""The section, list item or paragraph that a line belongs to."""

import re

from recall_ls.core.markdown.blocks import BlockScanner, LineKind
from recall_ls.core.markdown.document import Document
from recall_ls.core.markdown.headings import headings
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.text.lines import split_lines

ITEM_MARK = re.compile(r"[ \t]*+(?:[-+*]|[0-9]{1,9}[.)])(?:[ \t]+|$)")
_LEADS_IN = re.compile(r".*[:：][*_\s]*|\*\*[^*]+\*\*\s*")
_HIDING = LineKind.FENCE, LineKind.COMMENT
_CODE = LineKind.FENCE, LineKind.INDENTED_CODE


class Outline:
    """The blocks of a document from line `top` on. Above that is its header."""

    def __init__(self, document: Document, top: int) -> None:
        self._document, self.top = document, top
        self.lines, scanner = split_lines(document.text), BlockScanner()
        self.kinds = [LineKind.BLANK] * top
        self._fresh = set[int]()
        for row, line in enumerate(self.lines[top:], top):
            self.kinds.append(scanner.feed(line))
            self._fresh.update([row] * scanner.fresh)
        self.headings = {line: heading for line, heading in headings(document).items() if line >= top}
        self._heading_rows = {line + row for line, one in self.headings.items() for row in range(len(one.lines))}

    def passage(self, row: int) -> range:
        """A heading takes its subsections, an item its children, and a paragraph the list or code that it leads to."""
        first, node, _ = next(self._document.nodes_between(row, row))
        if first in self.headings:
            return self.section(first)
        if (item := self.item_at(row)) is not None:
            rows = self.item(item)
            is_entry = item == first and isinstance(node, Entry)  # Its attributes are items beside it.
            return range(item, max(rows.stop, first + len(node.lines))) if is_entry else rows
        end = first + len(node.lines)
        while (below := self.next_text(end)) is not None and below not in self.headings:
            is_led_to = below == end or _LEADS_IN.fullmatch(self.lines[end - 1])
            if self.is_item(below) and (is_led_to or self.item_at(end - 1) is not None):
                end = self.item(below).stop
            elif is_led_to and (self.kinds[below] in _CODE or self.lines[below].lstrip()[0] in "|>"):
                end = self.block(below).stop
            else:
                break
        return self.filled(max(first, self.top), end)

    def section(self, first: int) -> range:
        level = self.headings[first].level
        ends = (line for line, heading in self.headings.items() if line > first and heading.level <= level)
        return self.filled(first, next(ends, len(self.lines)))

    def is_item(self, row: int) -> bool:
        is_text = self.kinds[row] is LineKind.TEXT or (row in self._fresh and self.kinds[row] is not LineKind.RULE)
        return is_text and bool(ITEM_MARK.match(self.lines[row]))

    def item_at(self, row: int) -> int | None:
        """The first line of the innermost list item that holds a line."""
        for above in range(row, self.top - 1, -1):
            if self.is_item(above) and row in self.item(above):
                return above
            if above in self._fresh and not indent(self.lines[above]):
                break
        return None

    def item(self, first: int) -> range:
        depth, end = indent(self.lines[first]), first + 1
        while (below := self.next_text(end)) is not None:
            line, is_plain = self.lines[below], self.kinds[below] is LineKind.TEXT and not self.is_item(below)
            is_lazy = below == end and is_plain and below not in self._fresh and line.lstrip()[0] not in "|<"
            is_open = self.kinds[below] in _HIDING and self.kinds[end - 1] in _HIDING and below not in self._fresh
            if not (indent(line) > depth or is_lazy or (is_open and self._opens_outside(first, end))):
                break
            end = below + 1
        return range(first, end)

    def own_lines(self, first: int) -> range:
        """Those of an item that stand above its children."""
        item = self.item(first)
        return self.filled(first, next((row for row in item[1:] if self.is_item(row)), item.stop))

    def is_heading(self, row: int) -> bool:
        return row in self._heading_rows

    def _opens_outside(self, first: int, end: int) -> bool:
        """Whether a fence in an item is indented too little to end with it."""
        return not self._fresh.isdisjoint(range(first + 1, end))

    def block(self, row: int) -> range:
        first, node, _ = next(self._document.nodes_between(row, row))
        return range(first, first + len(node.lines))

    def next_text(self, row: int) -> int | None:
        return next((below for below in range(row, len(self.lines)) if self.lines[below].strip()), None)

    def filled(self, first: int, end: int) -> range:
        while end > first + 1 and not self.lines[end - 1].strip():
            end -= 1
        return range(first, end)


def indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def dedented(line: str, width: int) -> str:
    return " " * max(0, indent(line) - width) + line.lstrip(" \t") if width and line.strip() else line
