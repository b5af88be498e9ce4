"""What goes into the engine and what comes out of it."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol, Self

Mode = Literal["keyword", "hybrid"]
Purpose = Literal["entry", "prose", "header", "alias", "body"]
"""An entry can pass the gate, and prose is only searched. The others make a topic, whose first passage is a header
with its name and description. An alias sums it up in other words, as its tags or its line in an index do."""
ModelState = Literal["off", "not-downloaded", "downloaded", "loading", "ready", "failed"]


class Passage(NamedTuple):
    """An entry, bullet or paragraph, with IDs and comments removed and secrets masked."""

    text: str
    heading: str = ""
    """The headings above, outermost first."""
    title: str = ""
    """The file's title or topic."""
    live: bool = True
    """False when superseded or archived: it ranks below a live equal, and never passes the gate."""
    purpose: Purpose = "entry"
    continues: bool = False
    """It is a further part of the paragraph before it, with which it makes one hit."""


Analysed = tuple[str, int]
"""A text's terms, with spaces between them, and how many words it has besides stop words."""
Keeper = Callable[[str, Callable[[], list[Analysed]]], list[Analysed]]
"""Does some work, unless it still has the result for that name."""


class FileGroup(tuple[Passage, ...]):
    """The passages of a file that keeps their terms between runs."""

    worked_out: Keeper

    def kept_by(self, keeper: Keeper) -> Self:
        self.worked_out = keeper
        return self


Groups = Sequence[tuple[Passage, ...]]
"""One tuple per file, in file order. Passing the same tuple object again says that the file is unchanged."""


class Match(NamedTuple):
    """The passage `groups[group][index]`. Scores compare within one answer only."""

    group: int
    index: int  # type: ignore[assignment]  # shadows tuple.index, which nobody needs here
    score: float


class Ranking(NamedTuple):
    matches: list[Match]
    mode: Mode
    terms: frozenset[str]
    """The terms that matched, by which `snippet` marks a hit."""


class TopicMatch(NamedTuple):
    number: int
    """Its position among the topics."""
    score: float
    """From 0 to 1."""
    passages: list[float]
    """How well each of its passages fits."""


class Relevance(NamedTuple):
    """What passed the gate, best first, and the next best topics."""

    entries: list[Match]
    topics: list[TopicMatch]
    related: list[TopicMatch]
    mode: Mode


class Moment(NamedTuple):
    """A step of a conversation, as text."""

    text: str
    is_new: bool
    """Whether it is being judged. The others are only the conversation so far."""
    is_said: bool
    """Whether it is the user's or the assistant's own words, and no call of a tool."""
    is_request: bool = False
    """Whether it states a need, as a prompt or a task does."""
    file: str = ""
    """The one that is read or edited, from the project's top."""
    error: str = ""


class Subject(NamedTuple):
    """What is known of a memory besides its passages."""

    is_entry: bool = False
    is_rule: bool = False
    has_triggers: bool = False
    phrases: tuple[str, ...] = ()
    """Its triggers, but for paths."""


class Situation(NamedTuple):
    """The query of the gate on steps."""

    moments: Sequence[Moment]
    fired: Container[int] = ()
    """The memories of which a trigger has fired."""


class Judgement(NamedTuple):
    scores: Sequence[float]
    """For each memory, from 0 to 1. It passes above a half."""
    passages: Callable[[int], list[float]]
    """How well each passage of a memory fits."""
    signals: Mapping[str, Any]
    mode: Mode


class ModelStatus(NamedTuple):
    name: str
    state: ModelState
    detail: str


class Reporter(Protocol):
    """Where the engine tells the user what it is doing. May be called from any thread."""

    def progress(self, title: str, done: int, total: int) -> None:
        """`done == total` ends the job, also one that failed."""

    def notice(self, message: str) -> None:
        """One line, such as why recall is by keywords only."""
