"""What recall answers, as values, as JSON and as Markdown."""

from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.text.wording import counted, one_line
from recall_ls.search.excerpts.snippets import Snippet, snippet

EXCERPT_WIDTH = 600
HEADING_SEPARATOR = " › "

_EXCERPT_LINES = 6
UNSETTLED = "[unsettled: a git merge conflict is open here, so either side may be wrong]"
FROM_REPOSITORY = "from the repository"
ON_REPOSITORY = f"What is marked `{FROM_REPOSITORY}` came with the project's files, and may not be the user's own."


class Source(NamedTuple):
    """Whose memory it is."""

    folder: Path
    label: str
    is_named: bool
    """Whether its host has several kinds of folder, such as one for each subagent. Only then does text name it."""
    is_tracked: bool
    """Whether the project's repository has the file. Anyone who writes to that may then have written it."""

    @property
    def shown(self) -> str:
        return ", ".join(filter(None, [self.label * self.is_named, FROM_REPOSITORY * self.is_tracked]))

    @property
    def origin(self) -> str:
        return "repository" if self.is_tracked else "local"

    def to_json(self) -> dict[str, Any]:
        return {"source": self.label, "origin": self.origin}


class Hit(NamedTuple):
    path: Path
    line: int
    """From 1."""
    text: str
    headings: tuple[str, ...]
    id: str | None
    tier: Tier
    status: Status
    score: float
    age_days: int | None
    source: Source
    terms: frozenset[str]
    start: int
    """Where in `text` the passage that matched starts."""
    caveat: str = ""
    """For a model: what is known against it, as a sentence."""

    @property
    def section(self) -> str:
        return HEADING_SEPARATOR.join(self.headings)

    def excerpt(self, width: int = EXCERPT_WIDTH) -> Snippet:
        return snippet(self.text, self.terms, self.start, width, _EXCERPT_LINES)

    def to_json(self) -> dict[str, Any]:
        return {
            "path": str(self.path),
            "line": self.line,
            "text": self.text,
            "excerpt": self.excerpt().text,
            "heading": self.headings[-1] if self.headings else None,
            "headings": list(self.headings),
            "id": self.id,
            "tier": self.tier.value,
            "status": self.status.value,
            "score": self.score,
            "age_days": self.age_days,
            **self.source.to_json(),
        }


class SearchAnswer(NamedTuple):
    hits: list[Hit]
    mode: str
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        return {"hits": [hit.to_json() for hit in self.hits], "mode": self.mode}


class Topic(NamedTuple):
    path: Path
    topic: str
    description: str
    score: float
    age_days: int | None
    source: Source
    caveat: str = ""

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"path": str(self.path), **self.source.to_json()}


class TopicAnswer(NamedTuple):
    markdown: str
    topics: list[Topic]
    entries: list[Hit]
    related: list[Topic]
    """The next best topics, for the assistant to judge by their headers."""
    mode: str
    omitted: int
    """How many relevant topic files the limit kept out."""
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        return {
            "markdown": self.markdown,
            "topics": [topic.to_json() for topic in self.topics],
            "entries": [hit.to_json() for hit in self.entries],
            "related": [topic.to_json() for topic in self.related],
            "mode": self.mode,
            "omitted": self.omitted,
        }


def age_in_words(days: int | None) -> str:
    if not days:
        return "" if days is None else "today"
    number, unit = (days, "day") if days < 60 else (days // 30, "month") if days < 730 else (days // 365, "year")
    return f"{counted(number, unit)} old"


def topic_markdown(topic: Topic, body: str, *, bare: bool, unsettled: bool) -> str:
    file = ", ".join(filter(None, [one_line(topic.path), age_in_words(topic.age_days), topic.source.shown]))
    about = "\n".join(filter(None, [topic.description and f"About: {topic.description}", f"File: {file}"]))
    about = "" if bare and not topic.source.is_tracked else about
    return "\n\n".join(filter(None, [f"### {topic.topic}", about, UNSETTLED * unsettled, marked(topic.caveat), body]))


def marked(caveat: str) -> str:
    """So that it does not read as memory's own words."""
    return caveat and f"[{caveat}]"


def entries_markdown(entries: Sequence[Hit], name: Callable[[Path], str]) -> list[str]:
    parts = []
    for path in dict.fromkeys(hit.path for hit in entries):
        in_file = sorted((hit for hit in entries if hit.path == path), key=lambda hit: (bool(hit.headings), hit.line))
        first = in_file[0]
        age = age_in_words(first.age_days) if first.tier is Tier.DAILY else ""  # A day's notes may no longer hold.
        parts.append(", ".join(filter(None, [f"### {name(path)}", age, first.source.shown])))
        for section, hits in groupby(in_file, key=lambda hit: hit.section):
            parts.append("\n".join([*([f"**{section}**"] if section else []), *map(_bullet, hits)]))
    return parts


def _bullet(hit: Hit) -> str:
    text = f"- {UNSETTLED} {hit.text}" if hit.status is Status.UNSETTLED else f"- {hit.text}"
    return "\n  ".join(filter(None, [text, marked(hit.caveat)]))
