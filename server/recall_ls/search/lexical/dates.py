"""Finds calendar dates in queries, headings and entries: `2026-03-01`, `1 March 2026`, `March 1st`, `2026年3月`."""

import re
from typing import NamedTuple


class Date(NamedTuple):
    """A day or a month. What the text leaves out is 0."""

    year: int
    month: int
    day: int


_DAYS_BEFORE = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365)
_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:3]: number for number, name in enumerate(_NAMES.split(), 1)}
_NAME = rf"(?P<month>{_NAMES.replace(' ', '|')}|(?:sept|{'|'.join(_MONTHS)})\.?)(?![a-z])"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)[0-9]{2})(?![0-9])"
_FORMS = {
    r"[-/][01][0-9]": [rf"(?<![0-9]){_YEAR}[-/](?P<month>[01][0-9])(?:[-/](?P<day>[0-3][0-9]))?(?![0-9])"],
    r"[月월]": [rf"(?<![0-9])(?:{_YEAR} ?[年년] ?)?(?P<month>[01]?[0-9]) ?[月월](?: ?(?P<day>[0-3]?[0-9]) ?[日号일])?"],
    _NAME: [
        rf"\b{_DAY} (?:of )?{_NAME}(?:,? ?{_YEAR})?",
        rf"\b{_NAME} {_DAY}(?:,? ?{_YEAR})?",
        rf"\b{_NAME}(?: of|,)? {_YEAR}",
        # Alone, a month's name may be a verb or a person.
        rf"\b(?:in|during|of|last|this|early|mid|late)[ -]{_NAME}",
    ],
}
"""By what a text in lower case must hold, which is ten times as quick to find."""


def days_apart(one: Date, other: Date) -> int:
    """0 when they overlap. A date without a year is taken in the year that brings it nearest."""
    (start, end), (other_start, other_end) = _days(one), _days(other)
    years = (one.year - other.year,) if one.year and other.year else (-1, 0, 1)
    return min(max(start + 365 * n - other_end, other_start - end - 365 * n, 0) for n in years)


def _days(date: Date) -> tuple[int, int]:
    """The first and last day, counted from the start of the year."""
    before, through = _DAYS_BEFORE[date.month - 1 : date.month + 1]
    return (before + date.day, before + date.day) if date.day else (before + 1, through)


def split_dates(text: str) -> tuple[list[Date], str]:
    """The dates that a text names, and the text without them."""
    dates: list[Date] = []
    lower = text.lower()

    def take(match: re.Match[str]) -> str:
        fields = match.groupdict()
        month = int(fields["month"]) if fields["month"].isdigit() else _MONTHS[fields["month"][:3].lower()]
        date = Date(int(fields.get("year") or 0), month, int(fields.get("day") or 0))
        if not 1 <= date.month <= 12 or date.day > 31:
            return match.group()
        dates.append(date)
        return ""

    for form in (form for sign, forms in _FORMS.items() if re.search(sign, lower) for form in forms):
        text = re.sub(rf"(?: (?:on|in|of)\b ?)?{form}", take, text, flags=re.IGNORECASE | re.ASCII)
    return dates, text
