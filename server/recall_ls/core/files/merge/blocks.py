"""Cuts a Markdown file into what is merged as one thing: headings, list items and paragraphs."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from posixpath import normpath
from unicodedata import normalize

from recall_ls.core.files.merge.markers import bare
from recall_ls.core.markdown.blocks import BlockScanner, LineKind, frontmatter_end
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.links import read_links
from recall_ls.core.text.ids import MENTION
from recall_ls.core.text.lines import lines_with_ends

_ITEM = re.compile(r"\s*+(?:(?:[-+*]|\d{1,9}[.)])\s|\||\[\[|\[[^\]]*+\]\()")
"""A bullet, a row of a table, or a line that starts with a link."""
_FILE_NAME = re.compile(r"\W*+([\w./-]+\.md)\b")
BODY = 7
"""The depth of an unindented block that is no heading."""


class Kind(Enum):
    HEADING = auto()
    ITEM = auto()
    PROSE = auto()
    EDGE = auto()
    """The start or the end of the file."""


@dataclass(eq=False)
class Block:
    kind: Kind
    lines: list[str] = field(default_factory=list)
    gap: list[str] = field(default_factory=list)
    """The blank lines above it."""
    depth: int = BODY
    """It holds the blocks below it that are deeper. Frontmatter has 0, and a heading its level."""
    names: tuple[str, ...] = ()
    """An entry's ID, or the topics that an index line links to, of which the first is its own."""
    heading: "Block | None" = None
    """The nearest one above it."""

    @cached_property
    def text(self) -> str:
        return "\n".join(bare(self.lines))

    @cached_property
    def words(self) -> str:
        """What stays when an entry is tagged."""
        return " ".join(MENTION.sub("", self.text).split())

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""


def read_blocks(text: str, old_lines: Container[str], *, is_index: bool) -> list[Block]:
    """The first and the last are edges.

    Unindented text directly below an item may be its rest, or a label for the next items. It joins the item only if
    both are new, so that a line does not pass from one block to another when an item is added above it.
    """
    header = lines_with_ends(text[: frontmatter_end(text)])
    entries = {placed.line: placed.node for placed in parse(text).entries()}
    continuing = {row + step for row, entry in entries.items() for step in range(1, len(entry.lines))}
    blocks = [Block(Kind.EDGE), *([Block(Kind.PROSE, header, depth=0)] if header else [])]
    scanner, gap, heading = BlockScanner(), list[str](), None
    for row, line in enumerate(lines_with_ends(text)[len(header) :], len(header)):
        found, last = scanner.feed(line.rstrip("\r\n")), blocks[-1]
        if found is LineKind.BLANK and not line.strip():
            gap.append(line)
            continue
        indent = len(line) - len(line.lstrip())
        is_item = found is LineKind.TEXT and _ITEM.match(line) is not None
        topics = _topics(line) if is_item and is_index else ()
        goes_on = row in continuing and (is_item or not any(one in old_lines for one in bare([*last.lines[:1], line])))
        if last.kind is Kind.ITEM and not topics and (goes_on or indent > last.depth - BODY):
            last.lines += *gap, line
        elif is_item:
            names = (id_,) if row in entries and (id_ := entries[row].id) else topics
            blocks.append(Block(Kind.ITEM, [line], gap, BODY + indent, names, heading))
        elif found is LineKind.HEADING:
            level = len(line) - indent - len(line.lstrip().lstrip("#"))
            blocks.append(heading := Block(Kind.HEADING, [line], gap, level or BODY, (), heading))
        elif last.kind is Kind.PROSE and last.depth and not gap:
            last.lines.append(line)
        else:
            blocks.append(Block(Kind.PROSE, [line], gap, heading=heading))
        gap = []
    return [*blocks, Block(Kind.EDGE, gap=gap)]


def _topics(line: str) -> tuple[str, ...]:
    targets = [(link.target, link.fragment) for link in read_links(line.strip())]
    if not targets and (found := _FILE_NAME.match(line)):
        targets = [(found[1], "")]
    return tuple(
        normalize("NFC", f"{normpath(target).removesuffix('.md')}.md#{fragment}".removesuffix("#"))
        for target, fragment in targets
    )
