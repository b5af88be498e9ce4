"""The keyword index: which texts hold which terms, and how often.

It is an inverted index in flat arrays, which one sort makes from the numbers of the texts' terms. Pairs of characters
are not stored, since Chinese has millions of them: each occurrence knows the term that follows it.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from recall_ls.search.arrays import Floats, Rows
from recall_ls.search.lexical.dates import Date
from recall_ls.search.lexical.languages import languages_of, stem_in
from recall_ls.search.lexical.terms import is_unspaced
from recall_ls.search.lexical.vocabulary import DATE, SPELLING, Vocabulary, start_of

_SHORTEST_ABBREVIATION = 4
_MOST_COMPLETIONS = 60
_LAST_CHARACTER = "\U0010ffff"


class KeywordIndex:
    """It depends on its texts alone, and not on what else the vocabulary has seen."""

    def __init__(self, vocabulary: Vocabulary, texts: Sequence[str]) -> None:
        encoded = vocabulary.encode(texts)
        self.lengths: Floats = np.array([length for _, length in encoded], np.float32)
        self.words = int(self.lengths.sum())
        self.languages = languages_of(texts)
        terms = np.frombuffer(b"".join(numbers for numbers, _ in encoded), np.int32)
        in_order, numbers = vocabulary.in_order()
        counts = np.bincount(terms, minlength=len(numbers))[numbers]
        self._sorted = list(compress(in_order, counts.tolist()))
        """The terms. A term's number is its place here."""
        self._bounds = np.append(0, np.cumsum(counts[counts > 0]))
        places = np.zeros(len(numbers), np.min_scalar_type(len(self._sorted)))
        places[numbers[counts > 0]] = np.arange(len(self._sorted))
        terms = places.take(terms)
        order = np.sort(terms.astype(np.int64) << 32 | np.arange(len(terms))) & 0xFFFF_FFFF
        rows = np.arange(len(texts), dtype=np.min_scalar_type(len(texts)))
        self._rows: Rows = np.repeat(rows, [len(numbers) // 4 for numbers, _ in encoded]).take(order)
        """The text of each occurrence, term by term."""
        self._next = terms.take(order + 1, mode="clip")
        self._stemmed: dict[tuple[str, str], dict[str, list[str]]] = {}

    def holds(self, term: str) -> bool:
        return self._number(term) >= 0

    def inflections(self, word: str, language: str, shortest_stem: int = 0) -> list[str]:
        """The terms of the words that have the same stem in that language.

        They are looked up for each query, so that the index need not know which text is in which language.
        """
        start, stem = start_of(word), stem_in(language, word)
        if len(stem) < shortest_stem or len(start) < 2:
            return []
        if (by_stem := self._stemmed.get((language, start))) is None:
            by_stem = self._stemmed[language, start] = {}
            for other in self._starting(SPELLING + start):
                _, _, written, term = other.split(SPELLING)
                by_stem.setdefault(stem_in(language, written), []).append(term)
            for term in filter(str.isalpha, self._starting(start)):
                by_stem.setdefault(stem_in(language, term), []).append(term)
        return by_stem.get(stem, [])

    def abbreviations(self, term: str) -> list[str]:
        """The terms that `term` may be short for (`auth`), or that may be short for it (`postgres`)."""
        if len(term) < _SHORTEST_ABBREVIATION or not (term.isalpha() and term.isascii()):
            return []
        shorter = [term[:end] for end in range(max(_SHORTEST_ABBREVIATION + 1, len(term) - 4), len(term))]
        return self.completions(term) + [other for other in shorter if self.holds(other)]

    def completions(self, start: str) -> list[str]:
        return self._starting(start)[:_MOST_COMPLETIONS]

    def postings(self, terms: Iterable[str]) -> dict[str, Rows]:
        """For each of the terms that occurs, the text of each occurrence."""
        found = {}
        for term in terms:
            first, *second = map(self._number, term if is_unspaced(term) else [term])
            if min([first, *second]) >= 0:
                own = slice(self._bounds[first], self._bounds[first + 1])
                if len(rows := self._rows[own][self._next[own] == second[0]] if second else self._rows[own]):
                    found[term] = rows
        return found

    def postings_from(self, start: str) -> Rows:
        """Those of all its `completions`."""
        first = bisect_left(self._sorted, start)
        return self._rows[self._bounds[first] : self._bounds[first + len(self.completions(start))]]

    def dates(self) -> dict[Date, Rows]:
        """The texts that name each."""
        found = self.postings(self._starting(DATE))
        return {Date(*map(int, term.split(DATE)[1:])): rows for term, rows in found.items()}

    def _number(self, term: str) -> int:
        at = bisect_left(self._sorted, term)
        return at if self._sorted[at : at + 1] == [term] else -1

    def _starting(self, start: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, start) : bisect_left(self._sorted, start + _LAST_CHARACTER)]
