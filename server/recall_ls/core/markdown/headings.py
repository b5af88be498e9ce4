"""The headings of a text: their levels, and what links call them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from unicodedata import category, normalize

from recall_ls.core.markdown.document import Document, parse
from recall_ls.core.markdown.nodes import Heading
from recall_ls.core.text.lines import split_lines

_LINK_MARKS = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])|\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_NOT_IN_ANCHOR = re.compile(r"[\W_]+")
_DEEPEST = 6


def headings(document: Document) -> dict[int, Heading]:
    """By their first lines."""
    return {line: node for line, node, _ in document.nodes() if isinstance(node, Heading)}


def unlinked(text: str) -> str:
    """With each link's label in its place."""
    return _LINK_MARKS.sub(lambda found: found[1] or found[2] or "", text)


def anchors(some: Iterable[Heading]) -> list[str]:
    """As GitHub spells them. Where two headings read alike, the second is `water-1`."""
    seen, found = Counter[str](), []
    for heading in some:
        kept = (char for char in unlinked(heading.text).lower() if category(char)[0] in "LMN" or char in "-_ ")
        anchor = "".join(kept).replace(" ", "-")
        found.append(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
        seen[anchor] += 1
    return found


def anchor_key(fragment: str) -> str:
    """Equal for the ways in which links spell a heading: `Roll back`, `roll-back`."""
    return _NOT_IN_ANCHOR.sub("", normalize("NFC", fragment).casefold())


def anchor_lines(document: Document) -> dict[str, int]:
    """The line of each heading, by its `anchor_key`."""
    found = headings(document)
    return dict(reversed(list(zip(map(anchor_key, anchors(found.values())), found, strict=True))))


def with_top_level(lines: Sequence[str], level: int) -> list[str]:
    """The lines with all their headings raised or lowered alike, so that the highest has this level."""
    result = list(lines)
    found = headings(parse("\n".join(["", *lines])))  # Below a first line, no rule opens a header.
    shift = level - min((heading.level for heading in found.values()), default=level)
    for line, heading in reversed(found.items()) if shift else ():
        result[line - 1 : line - 1 + len(heading.lines)] = [at_level(heading, min(heading.level + shift, _DEEPEST))]
    return result


def at_level(heading: Heading, level: int) -> str:
    """An underlined heading becomes one line."""
    first, *rest = heading.lines
    title = " ".join(line.strip() for line in heading.lines[:-1]) if rest else first.lstrip().lstrip("#").lstrip()
    return f"{'#' * level} {title}"


def trimmed(text: str) -> list[str]:
    """Its lines, without the blank ones at either end."""
    lines = split_lines(text)
    filled = [row for row, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
