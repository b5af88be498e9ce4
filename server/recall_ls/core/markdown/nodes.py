"""What a memory file consists of.

A node does not know its place in the file, so that an edit above it leaves it as it is.
"""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from recall_ls.core.text.edits import Span


class Mark(NamedTuple):
    """A word that starts with a caret. `row` counts from the node's first line; `word` has no caret."""

    row: int
    start: int
    word: str

    @property
    def end(self) -> int:
        return self.start + 1 + len(self.word)

    def span(self, line: int) -> Span:
        """`line` is where its node starts."""
        return Span(line + self.row, self.start, self.end)


class State(StrEnum):
    TAGGED = "tagged"
    UNTAGGED = "untagged"
    MALFORMED = "malformed"
    MULTI_LINE = "multi-line"
    """Untagged, and skipped in bulk."""
    UNSETTLED = "unsettled"


class Entry(NamedTuple):
    """A `- ` bullet in column one, with its attributes and the lines that continue it."""

    lines: tuple[str, ...]
    text: str
    """What it says: no leading dash, no IDs of its own, no comments."""
    tags: tuple[Mark, ...] = ()
    """Each has a record. The first is the entry's ID; the others belong to attributes or children."""
    malformed: tuple[Mark, ...] = ()
    misplaced: tuple[Mark, ...] = ()
    wraps: bool = False
    """Whether it has lines besides the first and its attributes."""
    untagged_attributes: int = 0
    superseded: bool = False
    """By its own text. Records and headings can say so too."""
    unsettled: bool = False
    """Whether it is inside a merge conflict, where nothing is tagged or moved."""

    @property
    def id(self) -> str | None:
        return self.tags[0].word if self.tags else None

    @property
    def state(self) -> State:
        if self.unsettled:
            return State.UNSETTLED
        if self.tags:
            return State.TAGGED
        if self.malformed or self.misplaced:
            return State.MALFORMED
        return State.MULTI_LINE if self.wraps else State.UNTAGGED


class Heading(NamedTuple):
    lines: tuple[str, ...]
    text: str
    level: int
    tags: tuple[Mark, ...]
    superseded: bool
    unsettled: bool = False


class Form(Enum):
    PARAGRAPH = auto()
    OTHER_BULLET = auto()
    """Would be an entry if it opened with `- `."""
    CODE = auto()
    COMMENT = auto()
    FILLER = auto()
    """A placeholder, an empty bullet, a rule or a conflict's marker."""


class Prose(NamedTuple):
    """Anything that is neither entry nor heading. `text` is empty where there is nothing to find."""

    lines: tuple[str, ...]
    text: str
    form: Form
    unclosed: bool = False
    unsettled: bool = False


Node = Entry | Heading | Prose
