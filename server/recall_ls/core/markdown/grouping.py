"""Gathers lines into the groups that become nodes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from recall_ls.core.markdown.blocks import BlockScanner, LineKind
from recall_ls.core.text.lines import iter_lines

_NOT_A_WRAPPED_LINE = re.compile(r"</?[A-Za-z][A-Za-z0-9]*[\s/>]|\|")
"""HTML and table rows, which end the bullet above them even with no blank line between."""
_TAGGED_STAR = re.compile(r"\* .* \^tr[0-9a-f]{10}\s*")
_EMPTY_BULLET = re.compile(r"-\s*(?:\\?\[[^\[\]]*\]\s*(?:\^\S+\s*)?)?")


@dataclass(slots=True)
class Group:
    offset: int
    row: int
    lines: list[str]
    kinds: list[LineKind]
    is_item: bool
    independent: bool
    """Whether a scan that starts here reads the rest of the text as a scan from the top does."""
    attribute_rows: set[int] = field(default_factory=set)
    unclosed: bool = False
    unsettled: bool = False
    """Whether it is part of a merge conflict."""

    @property
    def is_dashed(self) -> bool:
        """Whether it opens as an entry does. Formatters turn the dashes of a list that follows another into stars."""
        first = self.lines[0]
        is_bullet = first.startswith("- ") or _TAGGED_STAR.fullmatch(first) is not None
        return self.is_item and is_bullet and self.kinds[0] is not LineKind.FENCE


def group_lines(text: str, start: int, attribute: re.Pattern[str]) -> Iterator[Group]:
    """The groups of `text` from offset `start` on, with rows counted from there."""
    held: list[Group] = []  # The last group, or a conflict and the group above it.
    for group in _groups(text, start, attribute):
        if len(held) == 1 and not (group.unsettled or held[0].unsettled):  # Away from any conflict.
            yield held[0]
            held[0] = group
            continue
        if held and held[-1].unsettled and (group.unsettled or _continues_entry(group, attribute)):
            group.unsettled, group.independent = True, False
        if held and not group.unsettled:
            yield from _settled_or_not(held, attribute)
            held = []
        held.append(group)
    yield from _settled_or_not(held, attribute)


def _settled_or_not(groups: list[Group], attribute: re.Pattern[str]) -> list[Group]:
    """An entry above a conflict is part of it if either side opens with more of that entry."""
    if len(groups) > 1 and groups[0].is_dashed and groups[1].lines[0][0] == "<":
        groups[1].independent = False
        sides = (
            below
            for above, below in pairwise(groups)
            if above.kinds[0] is LineKind.CONFLICT_MARKER and above.lines[0][0] != ">"
        )
        groups[0].unsettled |= any(_continues_entry(group, attribute) for group in sides)
    return groups


def _continues_entry(group: Group, attribute: re.Pattern[str]) -> bool:
    return group.lines[0].startswith(" ") or attribute.match(group.lines[0]) is not None


def _groups(text: str, start: int, attribute: re.Pattern[str]) -> Iterator[Group]:
    scanner = BlockScanner()
    group: Group | None = None
    blanks: list[str] = []
    for row, (offset, line) in enumerate(iter_lines(text, start)):
        in_conflict = scanner.in_conflict
        kind = scanner.feed(line)
        if not line.strip() and not scanner.hiding:
            blanks.append(line)
            continue
        if group is None or not _joins(group, line, scanner.fresh, bool(blanks), attribute):
            if group:
                yield group
            is_item = scanner.in_item and scanner.fresh
            # A lone `=======` is a conflict's marker only below an item.
            independent = scanner.fresh and not in_conflict and not line[:1].isspace() and line[:1] != "="
            group = Group(offset, row, [line], [kind], is_item, independent)
            group.unsettled = in_conflict or kind is LineKind.CONFLICT_MARKER
        else:
            if scanner.fresh and line[0] in "-*":
                group.attribute_rows.add(len(group.lines) + len(blanks))
            group.lines += *blanks, line
            group.kinds += *(LineKind.BLANK for _ in blanks), kind
        blanks.clear()
    if group:
        group.unclosed = scanner.hiding
        yield group


def _joins(group: Group, line: str, fresh: bool, after_blank: bool, attribute: re.Pattern[str]) -> bool:
    if not fresh:
        return not (group.is_item and _NOT_A_WRAPPED_LINE.match(line))
    if not group.is_dashed:
        return False
    if line.startswith(" "):  # Indented too little for CommonMark, but meant as a child.
        return not after_blank
    # Blank lines do not part an attribute from its entry: formatters put them between all the items of a list.
    if line[:2] != group.lines[0][:2] or not attribute.match(line):
        return False
    return len(group.lines) > 1 or not _EMPTY_BULLET.fullmatch(group.lines[0])
