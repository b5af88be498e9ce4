"""Dates in records: one spelling is written, and every unambiguous one is read."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?!\d)")
_WITH_MONTH_NAME = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_EPOCH = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?")
_IN_PROSE = re.compile(
    r"(?<![\w/.-])(?:\d{4}-\d\d-\d\d|[A-Z][a-z]{2,8} \d\d?,? \d{4}|\d\d? [A-Z][a-z]{2,8},? \d{4})(?![\w/-])"
    r"|\d{4}年\d\d?月\d\d?日"
)


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@lru_cache(maxsize=4096)
def read_date(text: str) -> datetime | None:
    """The moment that `text` names, taken as UTC where it has no offset. `01/02/2026` names none."""
    text = re.sub(r" ?(?:UTC|GMT)$", "Z", text[:80].strip().upper())
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    if date := _YEAR_FIRST.match(text):
        text = f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}{text[date.end() :]}"
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return _read_with_month_name(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def dates_in(text: str) -> Iterator[tuple[int, datetime]]:
    """The days that a text names in full, each with its offset. One in a file's name does not count."""
    return ((found.start(), date) for found in _IN_PROSE.finditer(text) if (date := read_date(found[0])))


def _read_with_month_name(text: str) -> datetime | None:
    for spelling in _WITH_MONTH_NAME:
        try:
            return datetime.strptime(re.sub(r"[-,\s]+", " ", text), spelling).replace(tzinfo=UTC)
        except ValueError:
            continue
    return None
