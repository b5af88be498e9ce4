"""Divides a long passage for ranking, and picks the part of a hit that shows why it matched."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from recall_ls.search.lexical.terms import WRITTEN_CHUNK, is_unspaced
from recall_ls.search.lexical.terms import terms as terms_in

Span = tuple[int, int]

GAP = "[…]"

_WINDOW = 600
# The longest start of a text that ends a line, else a sentence, else a word, else anywhere.
_WINDOWS = re.compile(
    "|".join(
        [rf".{{1,{_WINDOW}}}\Z"]
        + [rf".{{{_WINDOW // 3},{_WINDOW}}}(?:{end})" for end in (r"\n", r"[.!?;]\s|[。！？；]", r"\s")]
        + [rf".{{1,{_WINDOW}}}"]
    ),
    re.DOTALL,
)
_MOST_WORDS, _MOST_REPEATS = 30, 12
_LEAD = 120
"""How many characters before a match are shown, if its line starts earlier."""


class Snippet(NamedTuple):
    text: str
    marks: list[Span]


def windows(text: str) -> list[Span]:
    """Parts that the model reads whole, in order and without gaps."""
    return [found.span() for found in _WINDOWS.finditer(text)]


def snippet(text: str, terms: frozenset[str], start: int, width: int, lines: int) -> Snippet:
    """The part of at most `width` characters and `lines` lines with the most distinct words that match `terms`.

    Without any it is the part from `start`. `[…]` stands for what is left out.
    """
    marks = _matches(text, terms, start)

    def part(begin: int) -> Span:
        return begin, begin + len("\n".join(text[begin : begin + width].split("\n")[:lines]))

    def worth(span: Span) -> int:
        return sum(
            map(len, {text[first:last].lower() for first, last in marks if span[0] <= first and last <= span[1]})
        )

    starts = [_start_before(text, first, min(_LEAD, width // 4)) for first, _ in marks]
    first, last = max(map(part, [0, *starts] if marks else [start]), key=worth)
    before, after = f"{GAP} " if first else "", f" {GAP}" if last < len(text) else ""
    shift = len(before) - first
    inside = [(one + shift, other + shift) for one, other in marks if first <= one and other <= last]
    return Snippet(before + text[first:last] + after, inside)


def _matches(text: str, terms: frozenset[str], start: int) -> list[Span]:
    """Where the terms are written. Of very many, those from `start` on are kept."""
    found = (span for begin, end in ((start, len(text)), (0, start)) for span in _matches_in(text, terms, begin, end))
    by_word: dict[str, list[Span]] = {}
    for first, last in found:
        if len(spans := by_word.setdefault(text[first:last], [])) < _MOST_REPEATS:
            spans.append((first, last))
    return sorted(span for spans in list(by_word.values())[:_MOST_WORDS] for span in spans)


def _matches_in(text: str, terms: frozenset[str], begin: int, end: int) -> Iterator[Span]:
    for word in WRITTEN_CHUNK.finditer(text, begin, end):
        first, last = word.span()
        if is_unspaced(word[0]):
            pairs = {at for at in range(first, last - 1) if text[at : at + 2] in terms}
            alone = not any(len(term) == 2 and is_unspaced(term) for term in terms)
            places = (
                at for at in range(first, last) if at in pairs or at - 1 in pairs or (alone and text[at] in terms)
            )
            for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
                ats = [at for _, at in run]
                yield ats[0], ats[-1] + 1
        elif not terms.isdisjoint(_terms_of(word[0])):
            yield first, last


@lru_cache(maxsize=4096)
def _terms_of(word: str) -> list[str]:
    return [term.text for term in terms_in(word)]


def _start_before(text: str, place: int, lead: int) -> int:
    """The start of the line, or else of a word, at most `lead` characters back."""
    earliest = max(place - lead, 0)
    line = text.rfind("\n", earliest, place) + 1
    return line if line or not earliest else text.find(" ", earliest, place) + 1 or earliest
