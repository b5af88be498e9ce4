"""What goes into the engine and what comes out of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

Mode = Literal["keyword", "hybrid"]
ModelState = Literal["off", "not-downloaded", "downloaded", "loading", "ready", "failed"]


@dataclass(frozen=True, slots=True)
class Passage:
    """An entry, bullet or paragraph, with IDs and comments removed and secrets masked."""

    text: str
    heading: str = ""
    """The nearest heading above."""
    title: str = ""
    """The file's title or topic."""
    live: bool = True
    """False when superseded or archived: it ranks below a live equal, and never passes the gate."""
    entry: bool = True
    """False for paragraphs, code and topic bodies, which search finds and the gate never passes."""


Groups = Sequence[tuple[Passage, ...]]
"""One tuple per file, in file order. Passing the same tuple object again says that the file is unchanged."""


@dataclass(frozen=True, slots=True)
class Subject:
    """A topic file's header."""

    topic: str
    description: str


class Match(NamedTuple):
    """The passage `groups[group][index]`. Scores compare within one answer only."""

    group: int
    index: int  # type: ignore[assignment]  # shadows tuple.index, which nobody needs here
    score: float


class Ranking(NamedTuple):
    matches: list[Match]
    mode: Mode


class Relevance(NamedTuple):
    """What passed the gate, best first. A topic is its position among the subjects, and its score."""

    entries: list[Match]
    topics: list[tuple[int, float]]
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
