"""Takes a query apart. Nothing in it is syntax: punctuation only separates words."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from recall_ls.search.lexical.dates import Date, split_dates
from recall_ls.search.lexical.terms import IndexTerm, TermKind, chunk_terms, chunks, is_identifier, stem, terms

_CLAUSE_END = re.compile(
    r"[,;:.!?]\s+|\n|\s(?:and|then|but|before|after|because|while|so|also|plus|&)\s|[，。；！？、]", re.IGNORECASE
)
_MOST_CLAUSES = 8


class Word(NamedTuple):
    """A word, a part of an identifier or a CJK character: the unit in which a query counts as found."""

    term: str
    within: tuple[str, ...]
    """Longer terms that hold it: joined parts, or pairs of characters."""
    fragment: bool
    """A character of a longer run, which means little without a neighbour."""


class Identifier(NamedTuple):
    """Found where the whole is, or, inside a longer one, where all its joints are."""

    whole: str
    joints: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    undated: str
    """The text without its dates, which are compared as dates."""
    dates: tuple[Date, ...]
    words: tuple[Word, ...]
    identifiers: tuple[Identifier, ...]
    vague: bool
    """It has no words but stop words, so those are its words."""


def parse(text: str) -> Query:
    dates, undated = split_dates(text)
    if not _has_subject(undated):
        undated = text
    vague = not _has_subject(undated)
    found = chunks(undated)
    compounds = _compounds(found)
    words: dict[str, Word] = {}
    for chunk in found:
        for word in _words(chunk_terms(chunk), compounds.get(chunk, ()), vague):
            known = words.get(word.term, word)
            within = tuple(dict.fromkeys(known.within + word.within))
            words[word.term] = Word(word.term, within, known.fragment and word.fragment)
    identifiers = dict.fromkeys(_identifier(chunk_terms(chunk)) for chunk in found if is_identifier(chunk))
    return Query(text, undated, tuple(dates), tuple(words.values()), tuple(identifiers), vague)


def clauses(text: str) -> list[str]:
    """The parts of a task that may each have a subject of their own; none if it is all one."""
    parts = [part.strip() for part in _CLAUSE_END.split(text) if _has_subject(part)]
    if len(parts) < 2:
        return []
    size = -(-len(parts) // _MOST_CLAUSES)
    return [", ".join(parts[at : at + size]) for at in range(0, len(parts), size)]


def _has_subject(text: str) -> bool:
    return any(term.kind is not TermKind.STOP for term in terms(text))


def _compounds(found: list[str]) -> dict[str, tuple[str, ...]]:
    """What each word makes with its neighbours, so that `roll back` finds `rollback` and `on call` finds `on-call`."""
    compounds: dict[str, tuple[str, ...]] = {}
    for pair in pairwise(found):
        both = "".join(pair)
        if both.isascii() and both.isalnum() and min(map(len, pair)) > 1:
            for chunk in pair:
                compounds[chunk] = (*compounds.get(chunk, ()), stem(both))
    return compounds


def _words(found: tuple[IndexTerm, ...], compounds: tuple[str, ...], vague: bool) -> list[Word]:
    single = [term for term in found if term.first == term.last]
    within: list[list[str]] = [[*compounds] for _ in single]
    for term in found:
        if term.first < term.last and (vague or term.kind is not TermKind.STOP):
            for at in range(term.first, term.last + 1):
                within[at].append(term.text)
    kept = [term for term in single if vague or term.kind is not TermKind.STOP] or [
        term for term in single if within[term.first] and len(single) > 1
    ]
    return [
        Word(term.text, tuple(within[term.first]), term.kind is TermKind.CHARACTER and len(single) > 1) for term in kept
    ]


def _identifier(found: tuple[IndexTerm, ...]) -> Identifier:
    whole = max(found, key=lambda term: term.last - term.first)
    return Identifier(whole.text, tuple(term.text for term in found if term.last - term.first == 1))
