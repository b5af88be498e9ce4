"""Which block of Markdown a line belongs to.

Whether a line is inside a fence or a comment depends on the lists and quotes around it, so this follows
CommonMark's container rules. HTML other than a comment counts as text: a bullet below `<details>` is a bullet.
"""

import re
from enum import Enum, auto

from recall_ls.core.text.lines import split_lines


class LineKind(Enum):
    BLANK = auto()
    TEXT = auto()
    HEADING = auto()
    UNDERLINE = auto()
    """The `===` or `---` that makes a heading of the text above it."""
    RULE = auto()
    FENCE = auto()
    """A fence's opening line, its content or its closing line."""
    COMMENT = auto()
    INDENTED_CODE = auto()
    CONFLICT_MARKER = auto()


_FRONTMATTER_OPEN = re.compile(r"---[^\S\r\n]*(?:\r\n|\r|\n)")
FRONTMATTER_CLOSE = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[^\S\r\n]*+(?:\r\n|\r|\n|\Z)")
_TOP_LINE = re.compile(r"(?<![^\r\n])[^\s#\]}][^\r\n]*+")
_KEY = re.compile(r"(?![-*+>] |\d+[.)] )[^:]++:(?:(?P<empty>\s*+(?:#.*)?$)|\s)|\{")
_HEADER_KEY = re.compile(r"(?:name|topic|description)\s*+[:：]", re.IGNORECASE)
_CONFLICT_MARKER = re.compile(r"(?:<{7,}+|>{7,}+|\|{7,}+)(?: |$)|={7,}+$")

_NOT_SPACE = re.compile(r"[^ ]")
_QUOTE_MARK = re.compile(r" {0,3}> ?")
_ITEM_MARK = re.compile(r"(?:[-+*]|(?P<number>[0-9]{1,9})[.)])(?P<gap> +|$)")
_HEADING = re.compile(r"#{1,6}(?: |$)")
_UNDERLINE = re.compile(r"(?:=+|-+) *$")
_RULE = re.compile(r"(?:- *+){3,}+$|(?:\* *+){3,}+$|(?:_ *+){3,}+$")
_FENCE_OPEN = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}")
_FENCE_CLOSE = re.compile(r" {0,3}(`{3,}+|~{3,}+)\s*$")
_NOT_MARGIN = re.compile(r"[^>\s]")

_QUOTE = 0
"""Stands for a block quote among the containers, where a list item is the width of its indent."""
_MAX_DEPTH = 32
"""Marks nested deeper than this are text, which keeps the work on one line linear."""


def frontmatter_end(text: str) -> int:
    """The offset after the YAML mapping between `---` lines that opens `text`, or 0 if there is none."""
    opening = _FRONTMATTER_OPEN.match(text)
    closing = opening and FRONTMATTER_CLOSE.search(text, opening.end())
    return closing.end() if opening and closing and _is_mapping(text[opening.end() : closing.start()]) else 0


def _is_mapping(block: str) -> bool:
    """Goes by the unindented lines, so that a topic's header still is one with a slip in it."""
    lines = _TOP_LINE.findall(block)
    if not lines:
        return not block.strip() or block.lstrip()[0] not in "#-"
    takes_items = False
    for line in lines:
        if key := _KEY.match(line):
            takes_items = key["empty"] is not None
        elif not (takes_items and line.startswith("-")):
            return any(map(_HEADER_KEY.match, lines))
    return True


class BlockScanner:
    """Classifies the lines of a body, fed in order and without their line ends."""

    def __init__(self) -> None:
        self.fresh = True
        """Whether the last line began a top-level block or list item."""
        self.fence = ""
        """The run of backticks or tildes of the fence that is open after the last line."""
        self.in_conflict = False
        """Whether a git merge conflict is open after the last line."""
        self._containers: list[int] = []
        self._leaf = LineKind.BLANK
        self._item_is_empty = False

    @property
    def in_item(self) -> bool:
        """Whether the last line is part of a top-level list item."""
        return bool(self._containers) and self._containers[0] != _QUOTE

    @property
    def hiding(self) -> bool:
        """Whether a top-level fence or comment is open, and so takes in whatever comes next."""
        return not self._containers and self._leaf in (LineKind.FENCE, LineKind.COMMENT)

    def feed(self, line: str) -> LineKind:
        if line[:2] == "- " and (line[2:3].isalpha() or line[2:3] == "[") and not self.hiding:  # Most lines of memory.
            self._containers = [2]
            self.fresh, self.fence, self._leaf, self._item_is_empty = True, "", LineKind.TEXT, False
            return LineKind.TEXT
        if line[:1].isalpha() and not self.hiding:  # Most of the others.
            self.fresh = self._leaf is not LineKind.TEXT
            if self.fresh:
                self._containers = []
            self.fence, self._leaf, self._item_is_empty = "", LineKind.TEXT, False
            return LineKind.TEXT
        line = line.expandtabs(4).rstrip()
        if line[:1] in "<=>|" and self._takes_marker(line):
            return LineKind.CONFLICT_MARKER
        position, depth = self._match_containers(line)
        self._item_is_empty = False
        self.fresh = False
        if depth == len(self._containers):
            if self._leaf is LineKind.FENCE:
                closing = _FENCE_CLOSE.match(line, position)
                if closing and closing[1].startswith(self.fence):
                    self.fence, self._leaf = "", LineKind.BLANK
                return LineKind.FENCE
            if self._leaf is LineKind.COMMENT:
                if "-->" in line:
                    self._leaf = LineKind.BLANK
                return LineKind.COMMENT
        self.fence = ""
        return self._open_blocks(line, position, depth)

    def _takes_marker(self, line: str) -> bool:
        """A marker of a merge conflict ends every block. In a fence or comment, it is an example."""
        if not _CONFLICT_MARKER.match(line):
            return False
        if not self.in_conflict and self.hiding:
            return False
        if not self.in_conflict and line[0] in "=|":  # Alone, it counts only where it underlines nothing.
            if line != "=======" or not (self.in_item and self._leaf is LineKind.TEXT):
                return False
        elif self.in_conflict or line.strip("<>"):
            self.in_conflict = line[0] != ">"
        else:
            return False
        if self.hiding and not self.in_conflict:  # Both sides opened it, and it closes below.
            return False
        self._containers = []
        self.fresh, self.fence, self._leaf, self._item_is_empty = True, "", LineKind.BLANK, False
        return True

    def _match_containers(self, line: str) -> tuple[int, int]:
        """Where the line goes on after the marks of the open containers, and how many of those it continues."""
        position = 0
        for depth, width in enumerate(self._containers):
            if width == _QUOTE:
                mark = _QUOTE_MARK.match(line, position)
                if not mark:
                    return position, depth
                position = mark.end()
            elif position >= len(line):
                if self._item_is_empty and depth == len(self._containers) - 1:
                    return position, depth
            elif line.startswith(" " * width, position):
                position += width
            else:
                return position, depth
        return position, len(self._containers)

    def _open_blocks(self, line: str, position: int, depth: int) -> LineKind:
        containers = self._containers[:depth]
        in_paragraph = self._leaf is LineKind.TEXT
        interrupts = in_paragraph and depth == len(self._containers)
        kind = LineKind.BLANK
        while first := _NOT_SPACE.search(line, position):
            start = first.start()
            if start - position >= 4:
                kind = LineKind.TEXT if in_paragraph else LineKind.INDENTED_CODE
                break
            kind = self._leaf_at(line, start, interrupts)
            if kind is not LineKind.TEXT or len(containers) >= _MAX_DEPTH:
                break
            if quote := _QUOTE_MARK.match(line, start):
                containers.append(_QUOTE)
                position, self._item_is_empty = quote.end(), False
            elif (item := _ITEM_MARK.match(line, start)) and not (interrupts and _is_weak(item)):
                gap = len(item["gap"])
                content = item.start("gap") + (gap if 1 <= gap <= 4 else 1)
                containers.append(content - position)
                position, self._item_is_empty = content, not gap
            else:
                break
            kind, in_paragraph, interrupts = LineKind.BLANK, False, False

        if in_paragraph and kind is LineKind.TEXT:  # It goes on, even where the marks of its containers are missing.
            return kind
        self.fresh = depth == 0 and kind is not LineKind.UNDERLINE
        self._containers = containers
        self._leaf = LineKind.BLANK if kind is LineKind.COMMENT and "-->" in line else kind
        return kind

    def _leaf_at(self, line: str, start: int, below_text: bool) -> LineKind:
        if below_text and _UNDERLINE.match(line, start):
            return LineKind.UNDERLINE
        if _RULE.match(line, start):
            return LineKind.RULE
        if _HEADING.match(line, start):
            return LineKind.HEADING
        if fence := _FENCE_OPEN.match(line, start):
            self.fence = fence[0]
            return LineKind.FENCE
        return LineKind.COMMENT if line.startswith("<!--", start) else LineKind.TEXT


def closing_line(text: str) -> str:
    """The line that closes the fence or comment which `text` leaves open, if it does."""
    scanner = BlockScanner()
    margin = ""
    for line in split_lines(text):
        before = scanner.fence
        scanner.feed(line)
        if scanner.fence and (scanner.fresh or scanner.fence != before):
            margin = _NOT_MARGIN.sub(" ", line[: line.index(scanner.fence)])
    if scanner.fence:
        return margin + scanner.fence
    return "-->" if scanner.hiding else ""


def _is_weak(item: re.Match[str]) -> bool:
    """An empty item, or a number other than 1, cannot interrupt a paragraph."""
    return not item["gap"] or int(item["number"] or 1) != 1
