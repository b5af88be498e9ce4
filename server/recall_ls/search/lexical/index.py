"""The keyword index: which texts hold which terms, and how often.

It is a forward index, one flat array of term numbers. A query reads all of it in a single vectorised pass, and in
return a change costs only the changed texts and a concatenation. Pairs of characters are not stored, since Chinese has
millions of them: they are found as neighbours in that array.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from recall_ls.search.arrays import Floats, Rows
from recall_ls.search.lexical.languages import languages_of, stem_in
from recall_ls.search.lexical.terms import is_unspaced
from recall_ls.search.lexical.vocabulary import SPELLING, Vocabulary, start_of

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
        self._ends = np.cumsum([len(numbers) // 4 for numbers, _ in encoded], dtype=np.int64)
        terms = np.frombuffer(b"".join(numbers for numbers, _ in encoded), np.int32)
        in_order, numbers = vocabulary.in_order()
        is_held = np.zeros(len(numbers), bool)
        is_held[terms] = True
        self._sorted = list(compress(in_order, is_held[numbers].tolist()))
        """The terms. A term's number is its place here."""
        places = np.zeros(len(numbers), np.min_scalar_type(len(self._sorted)))
        places[numbers[is_held[numbers]]] = np.arange(len(self._sorted))
        self._terms = places.take(terms)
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
        parts = {term: list(map(self._number, term if is_unspaced(term) else [term])) for term in terms}
        numbers = {term: some for term, some in parts.items() if min(some) >= 0}
        if not numbers:
            return {}
        wanted = np.zeros(len(self._sorted), bool)
        wanted[[first for first, *_ in numbers.values()]] = True
        places = np.flatnonzero(wanted.take(self._terms))
        places = places[np.argsort(self._terms[places], kind="stable")]
        in_order, texts = self._terms[places].astype(np.intp), self._ends.searchsorted(places, "right")
        bounds = in_order.searchsorted([(first, first + 1) for first, *_ in numbers.values()]).tolist()
        found = {}
        for (term, (_, *second)), (start, end) in zip(numbers.items(), bounds, strict=True):
            own = texts[start:end][self._terms[places[start:end] + 1] == second[0]] if second else texts[start:end]
            if len(own):
                found[term] = own
        return found

    def _number(self, term: str) -> int:
        at = bisect_left(self._sorted, term)
        return at if self._sorted[at : at + 1] == [term] else -1

    def _starting(self, start: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, start) : bisect_left(self._sorted, start + _LAST_CHARACTER)]
