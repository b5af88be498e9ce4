"""From the passages that match to the hits that are shown. It needs neither the parser nor any host."""

from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.recall.results import Hit, Source
from recall_ls.core.errors import RecallError
from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.text.ids import is_id
from recall_ls.search.values import Match, Passage

SEARCH_LIMIT = 10
TOPIC_LIMIT = 5
LONGEST_QUERY = 10_000

_ID_SCORE = 10.0


class Origin(NamedTuple):
    """Where a passage is written, and what a hit shows of it."""

    path: Path
    line: int
    text: str
    """All of the entry or paragraph, of which the passage is the part from `start` on."""
    start: int = 0
    headings: tuple[str, ...] = ()
    id: str | None = None
    status: Status = Status.ACTIVE

    def hit(self, tier: Tier, age_days: int | None, source: Source) -> Hit:
        """As yet without a score."""
        path, line, text, start, headings, id_, status = self
        return Hit(path, line + 1, text, headings, id_, tier, status, 0, age_days, source, frozenset(), start)


class FilePassages(NamedTuple):
    passages: tuple[Passage, ...]
    origins: tuple[Origin, ...]
    description: str = ""


def check_request(query: str, limit: int) -> None:
    if len(query) > LONGEST_QUERY:
        raise RecallError(f"The query has {len(query)} characters, over the limit of {LONGEST_QUERY:,}.")
    if limit < 1:
        raise RecallError(f"The limit must be 1 or more, not {limit}.")


def with_id(files: Iterable[FilePassages], query: str) -> list[Match]:
    """An entry's text does not hold its ID, so a query for one is looked up. It outranks any mention."""
    word = query.strip().removeprefix("^")
    places = ((group, index, one) for group, file in enumerate(files) for index, one in enumerate(file.origins))
    return [Match(group, index, _ID_SCORE) for group, index, one in places if one.id == word] if is_id(word) else []


def hits_of(matches: Iterable[Match], hit_at: Callable[[int, int], Hit], terms: frozenset[str]) -> list[Hit]:
    """An index line that leads to several topics is one hit."""
    hits: dict[object, Hit] = {}
    for group, index, score in matches:
        hit = hit_at(group, index)._replace(score=round(score, 4), terms=terms)
        hits.setdefault((hit.path, hit.line, hit.text), hit)
    return list(hits.values())


def days_since(written: datetime | None, now: datetime) -> int | None:
    return max((now - written).days, 0) if written else None
