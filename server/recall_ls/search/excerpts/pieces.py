"""Divides a Markdown body into the pieces that shortening keeps or drops."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from recall_ls.core.markdown.blocks import BlockScanner, LineKind
from recall_ls.core.markdown.inline import strip_comments
from recall_ls.core.text.lines import iter_lines
from recall_ls.core.text.measure import tokens

_PROSE_TOKENS = 100
_CODE_TOKENS = 250
"""Code is of little use in part, so a fence stays whole for longer than a paragraph."""
_HEADING_TOKENS = 50

# Where a long line may be cut, the best places first: after a sentence, after a word, anywhere.
_CUTS = [re.compile(cut) for cut in (r"[.!?;]\s+|[。！？；]", r"\s+|[，、]", rf"(?s:.){{{_PROSE_TOKENS}}}")]
_LINE_ENDS = re.compile(r"\n*")


class Piece(NamedTuple):
    """The text `body[start:end]`."""

    start: int
    end: int
    kind: LineKind
    opener: str
    """The opening line of the fence that the piece starts inside of, if any."""


@lru_cache(maxsize=64)
def pieces(body: str) -> Sequence[Piece]:
    """Headings, list items, paragraphs and fences, in order; long ones in several pieces."""
    found: list[Piece] = []
    for block in _blocks(body):
        code = block[0].kind is LineKind.FENCE
        whole = block[0]._replace(end=block[-1].end)
        size = tokens(body[whole.start : whole.end])
        if whole.kind is LineKind.HEADING and size > _HEADING_TOKENS:
            whole = whole._replace(kind=LineKind.TEXT)
            block = [line._replace(kind=LineKind.TEXT) for line in block]
        if size <= (_CODE_TOKENS if code else _PROSE_TOKENS):
            found.append(whole)
        else:
            found.extend(_packed(body, [part for line in block for part in _cut(body, line)]))
    return found


def without_comments(body: str, *, inline: bool) -> str:
    """The body, whose lines end in LF, without its HTML comments. Those within a line go only with `inline`."""
    if "<!--" not in body:
        return body
    kept: list[str] = []
    position = 0
    for block in _blocks(body):
        start, end, kind = block[0].start, block[-1].end, block[0].kind
        if kind is LineKind.COMMENT or (inline and kind in (LineKind.TEXT, LineKind.HEADING)):
            text = strip_comments(body[start:end])
            text = text.partition("<!--")[0] if kind is LineKind.COMMENT else text
            kept += body[position:start], text if text.strip() else ""
            position = end if text.strip() else _LINE_ENDS.match(body, end).end()  # type: ignore[union-attr]
    return "".join([*kept, body[position:]])


def _blocks(body: str) -> Iterator[list[Piece]]:
    """The lines of each block. Blank lines between blocks belong to none."""
    scanner = BlockScanner()
    block: list[Piece] = []
    opener = ""
    for start, line in iter_lines(body):
        was_open = bool(scanner.fence)
        kind = scanner.feed(line)
        inside = was_open and kind is LineKind.FENCE and not scanner.fresh
        if block and (scanner.fresh or kind is LineKind.BLANK):
            yield block
            block = []
        if kind is LineKind.UNDERLINE and block:
            block[0] = block[0]._replace(kind=LineKind.HEADING)
        if kind is not LineKind.BLANK:
            block.append(Piece(start, start + len(line), kind, opener if inside else ""))
        if not inside and scanner.fence:
            opener = line if tokens(line) <= _HEADING_TOKENS else scanner.fence
    if block:
        yield block


def _cut(body: str, line: Piece, level: int = 0) -> Iterator[Piece]:
    if level == len(_CUTS) or tokens(body[line.start : line.end]) <= _PROSE_TOKENS:
        yield line
        return
    start = line.start
    for end in [*(cut.end() for cut in _CUTS[level].finditer(body, line.start, line.end)), line.end]:
        if end > start:
            yield from _cut(body, line._replace(start=start, end=end), level + 1)
        start = end


def _packed(body: str, parts: list[Piece]) -> Iterator[Piece]:
    """Joins neighbours while they fit one piece."""
    piece = parts[0]
    for part in parts[1:]:
        if tokens(body[piece.start : part.end]) <= _PROSE_TOKENS:
            piece = piece._replace(end=part.end)
        else:
            yield piece
            piece = part
    yield piece
