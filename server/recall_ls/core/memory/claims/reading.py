"""Finds the claims of a file, in its description and its body."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile, Tier
from recall_ls.core.markdown.document import Chunk, Headings, memoized
from recall_ls.core.markdown.nodes import Form, Heading, Node, Prose
from recall_ls.core.memory.claims import pulls, tasks, versions
from recall_ls.core.memory.claims.values import Claim, Kind
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import count_line_ends, split_lines

_READERS = (pulls.SIGN, pulls.read), (versions.SIGN, versions.read), (tasks.SIGN, tasks.read)
_UNSAID = re.compile(r"<!--.*?-->|(?<=~~)[^~]+(?=~~)|^[ \t>]*(```|~~~).*?(?:^[ \t>]*\1|\Z)", re.DOTALL | re.MULTILINE)
"""Comments, what is struck out, and a fence within a list item."""
_LONGEST = 20_000
"""No longer paragraph is prose."""
_LASTING = ("user", "feedback")


class ClaimMention(NamedTuple):
    claim: Claim
    span: Span
    line: int
    """Where its entry, paragraph or description starts."""
    node: Node | None
    """None in the header."""
    headings: Headings
    is_denied: bool


@memoized
def claim_mentions(file: MemoryFile) -> list[ClaimMention]:
    """Without those that the file takes back in another place. A log or an archive tells of the past, and has none."""
    if file.tier in (Tier.DAILY, Tier.ARCHIVE) or file.is_inert:
        return []
    title, found = file.header.title or "", list(_in_header(file))
    for first, chunk, above in file.document.sections:
        moved = ((one, one.span._replace(line=first + one.span.line)) for one in _in_chunk(chunk, above, title))
        found += [one._replace(span=span, line=first + one.line) for one, span in moved]
    denied = {one.claim[:2] for one in found if one.is_denied}
    is_rule = file.header.type.lower() in _LASTING
    return [one for one in found if one.claim[:2] not in denied and not (is_rule and one.claim.kind is Kind.UNBUILT)]


def claims_of(file: MemoryFile) -> set[Claim]:
    return {one.claim for one in claim_mentions(file)}


def _in_header(file: MemoryFile) -> Iterator[ClaimMention]:
    if field := file.header.field("description"):
        first = count_line_ends(file.text[: field.key_start])
        lines = split_lines(" " * (field.start - field.key_start) + file.text[field.start : field.end])
        for claim, span, is_denied in _in_lines(lines, [file.header.title or ""]):
            yield ClaimMention(claim, span._replace(line=first + span.line), first, None, (), is_denied)


@memoized
def _in_chunk(chunk: Chunk, above: Headings, title: str) -> list[ClaimMention]:
    found = []
    for row, node, headings in chunk.place(0, above) if any(sign.search(chunk.text) for sign, _ in _READERS) else ():
        if not (isinstance(node, Prose) and node.form in (Form.CODE, Form.COMMENT)):
            outer = headings[:-1] if isinstance(node, Heading) else headings
            for claim, span, is_denied in _in_lines(node.lines, [title, *(one.text for one in outer)]):
                found.append(ClaimMention(claim, span._replace(line=row + span.line), row, node, headings, is_denied))
    return found


def _in_lines(lines: Sequence[str], headings: Sequence[str]) -> Iterator[tuple[Claim, Span, bool]]:
    text = "\n".join(lines)[:_LONGEST]
    if readers := [read for sign, read in _READERS if sign.search(text)]:
        text = _UNSAID.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    for read in readers:
        for claim, start, end, is_denied in read(text, [one[:200] for one in headings]):
            start = max(start, text.rfind("\n", 0, end) + 1)
            column = start - text.rfind("\n", 0, start) - 1
            yield claim, Span(text.count("\n", 0, start), column, column + end - start), is_denied
