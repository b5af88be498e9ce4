"""Gathers lines into the groups that become nodes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from recall_ls.core.markdown.blocks import BlockScanner, Kind
from recall_ls.core.text.lines import iter_lines

_NOT_A_WRAPPED_LINE = re.compile(r"</?[A-Za-z][A-Za-z0-9]*[\s/>]|\|")
"""HTML and table rows, which end the bullet above them even with no blank line between."""
_EMPTY_BULLET = re.compile(r"-\s*(?:\\?\[[^\[\]]*\]\s*(?:\^\S+\s*)?)?")


@dataclass(slots=True)
class Group:
    offset: int
    row: int
    lines: list[str]
    kinds: list[Kind]
    is_item: bool
    independent: bool
    """Whether a scan that starts here reads the rest of the text as a scan from the top does."""
    attribute_rows: set[int] = field(default_factory=set)
    unclosed: bool = False
    unsettled: bool = False
    """Whether it is part of a merge conflict."""

    @property
    def is_dashed(self) -> bool:
        """Whether it opens as an entry does."""
        return self.is_item and self.lines[0].startswith("- ") and self.kinds[0] is not Kind.FENCE


def group_lines(text: str, start: int, attribute: re.Pattern[str]) -> Iterator[Group]:
    """The groups of `text` from offset `start` on, with rows counted from there."""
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
            independent = scanner.fresh and not in_conflict and not line[:1].isspace()
            group = Group(offset, row, [line], [kind], is_item, independent)
            group.unsettled = in_conflict or kind is Kind.CONFLICT_MARKER
        else:
            if scanner.fresh and line.startswith("- "):
                group.attribute_rows.add(len(group.lines) + len(blanks))
            group.lines += *blanks, line
            group.kinds += *(Kind.BLANK for _ in blanks), kind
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
    if not line.startswith("- ") or not attribute.match(line):
        return False
    return len(group.lines) > 1 or not _EMPTY_BULLET.fullmatch(group.lines[0])
