"""Git merge conflicts that were left in a file."""

from typing import NamedTuple

from recall_ls.core.markdown.blocks import BlockScanner, LineKind
from recall_ls.core.markdown.document import Chunk, Document, memoized
from recall_ls.core.text.lines import iter_lines


class MergeConflict(NamedTuple):
    """The lines of its outer markers. Half of one, which a hasty merge leaves, is its one marker or runs to the end."""

    first: int
    last: int


def may_hold_conflict(text: str) -> bool:
    return "<" * 7 in text or ">" * 7 in text or "=" * 7 in text


def conflicts(document: Document) -> list[MergeConflict]:
    sections = document.sections
    return [MergeConflict(line + a, line + b) for line, chunk, _ in sections for a, b in _conflicts(chunk)]


@memoized
def _conflicts(chunk: Chunk) -> list[tuple[int, int]]:
    """The rows of each. No chunk ends inside a conflict."""
    if not may_hold_conflict(chunk.text):
        return []
    scanner, found = BlockScanner(), list[tuple[int, int]]()
    for row, (_, line) in enumerate(iter_lines(chunk.text)):
        was_open = scanner.in_conflict
        is_marker = scanner.feed(line) is LineKind.CONFLICT_MARKER
        if was_open:
            found[-1] = found[-1][0], row
        elif is_marker:
            found.append((row, row))
    return found
