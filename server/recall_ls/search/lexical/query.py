"""Takes a query apart. Nothing in it is syntax: punctuation only separates words."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from recall_ls.search.lexical.dates import Date, split_dates
from recall_ls.search.lexical.languages import ENGLISH, is_common, language_of
from recall_ls.search.lexical.lexicon import INTERJECTIONS
from recall_ls.search.lexical.terms import (
    IndexTerm,
    TermKind,
    chunk_terms,
    chunks,
    is_identifier,
    is_unspaced,
    stem,
    terms,
)

_CLAUSE_END = re.compile(
    r"[,;:.!?]\s+|\n|\s(?:and|then|but|before|after|because|while|so|also|plus|&)\s|[，。；！？、]", re.IGNORECASE
)
_SMALL_NUMBER = re.compile(r"[0-9]{1,2}")
_MOST_CLAUSES = 8
_LONGEST_STOP_WORD = 3


class Word(NamedTuple):
    """A word, a part of an identifier or a CJK character: the unit in which a query counts as found."""

    term: str
    within: tuple[str, ...]
    """Longer terms that hold it: joined parts, or pairs of characters."""
    fragment: bool
    """A character of a longer run, which means little without a neighbour."""
    written: str
    """In lower case, with its accents. Empty for a part of an identifier."""
    common: bool
    """Among the commonest words of its language, so that it seldom names a subject."""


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
    language: str | None
    """That of its words in Latin letters, if they give it away."""
    languages: tuple[str, ...]
    """Those that its words may be in."""
    subject: tuple[Word, ...]
    """The words that may say what it is about: all but the common ones and small numbers."""
    is_sentence: bool
    """It has other words besides, unlike a list of keywords."""


def parse(text: str, expected: tuple[str, ...] = ()) -> Query:
    """`expected` are the languages of the texts that it is put to."""
    dates, undated = split_dates(text)
    if not _has_subject(undated):
        undated = text
    vague = not _has_subject(undated)
    found = chunks(undated)
    compounds = _compounds(found)
    language = language_of(undated)
    languages = (ENGLISH,) if language == ENGLISH else tuple(dict.fromkeys(filter(None, (language, *expected))))
    foreign = [one for one in languages if one != ENGLISH]
    words: dict[str, Word] = {}
    for chunk in [chunk for chunk in found if not _is_foreign_stop_word(chunk, foreign)] or found:
        for word in _words(chunk, compounds.get(chunk, ()), vague, (*languages, ENGLISH)):
            known = words.get(word.term, word)
            within = tuple(dict.fromkeys(known.within + word.within))
            words[word.term] = known._replace(within=within, fragment=known.fragment and word.fragment)
    identifiers = tuple(dict.fromkeys(_identifier(chunk_terms(chunk)) for chunk in found if is_identifier(chunk)))
    all_words = tuple(words.values())
    subject = tuple(word for word in all_words if not (vague or word.common or _SMALL_NUMBER.fullmatch(word.term)))
    is_sentence = _has_filler(found, {word.term for word in subject})
    return Query(text, undated, tuple(dates), all_words, identifiers, vague, language, languages, subject, is_sentence)


def clauses(text: str) -> list[str]:
    """The parts of a task that may each have a subject of their own; none if it is all one."""
    parts = [part.strip() for part in _CLAUSE_END.split(text) if _has_subject(part)]
    if len(parts) < 2:
        return []
    size = -(-len(parts) // _MOST_CLAUSES)
    return [", ".join(parts[at : at + size]) for at in range(0, len(parts), size)]


def _is_foreign_stop_word(chunk: str, languages: list[str]) -> bool:
    """The lists of common words hold nouns too, but hardly any short ones."""
    return (
        len(chunk) <= _LONGEST_STOP_WORD
        and not (is_unspaced(chunk) or chunk[1:].isupper())
        and is_common(chunk.lower(), languages)
    )


def _has_filler(found: list[str], subject: set[str]) -> bool:
    """The endings of a Korean word are no words of their own, and a lone word is a keyword however common it is."""
    filler = [[term.text not in subject for term in chunk_terms(chunk) if term.first == term.last] for chunk in found]
    joined = (all(some) if "가" <= chunk[0] <= "힣" else any(some) for chunk, some in zip(found, filler, strict=True))
    return sum(map(len, filler)) > 1 and any(joined)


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


def _words(chunk: str, compounds: tuple[str, ...], vague: bool, languages: tuple[str, ...]) -> list[Word]:
    found = chunk_terms(chunk)
    single = [term for term in found if term.first == term.last]
    within: list[list[str]] = [[*compounds] for _ in single]
    for term in found:
        if term.first < term.last and (vague or term.kind is not TermKind.STOP):
            for at in range(term.first, term.last + 1):
                within[at].append(term.text)
    kept = [term for term in single if vague or term.kind is not TermKind.STOP] or [
        term for term in single if within[term.first] and len(single) > 1
    ]
    if is_unspaced(chunk):
        common = {
            at for start, end in _short_spans(chunk) if is_common(chunk[start:end], ()) for at in range(start, end)
        }
        return [Word(term.text, tuple(within[term.first]), len(single) > 1, "", term.first in common) for term in kept]
    written = chunk.lower() if len(single) == 1 else ""
    is_listed = written in INTERJECTIONS or (not chunk[1:].isupper() and is_common(chunk.lower(), languages))
    return [Word(term.text, tuple(within[term.first]), False, written, is_listed) for term in kept]


def _short_spans(run: str) -> list[tuple[int, int]]:
    """Where a word may be in a run without spaces. A single character is one only if it is the whole run."""
    lengths = (2, 3, 4) if len(run) > 1 else (1,)
    return [(start, start + length) for length in lengths for start in range(len(run) - length + 1)]


def _identifier(found: tuple[IndexTerm, ...]) -> Identifier:
    whole = max(found, key=lambda term: term.last - term.first)
    return Identifier(whole.text, tuple(term.text for term in found if term.last - term.first == 1))
