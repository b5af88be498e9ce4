"""The keyword index: which texts hold which terms, and how often.

It is a forward index, one flat array of term numbers. A query reads all of it in a single vectorised pass, and in
return a change costs only the changed texts and a concatenation. Pairs of characters are not stored, since Chinese has
millions of them: they are found as neighbours in that array.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from recall_ls.search.arrays import Floats, Rows
from recall_ls.search.lexical.languages import languages_of, stem_in
from recall_ls.search.lexical.lexicon import STOP_CHARACTERS
from recall_ls.search.lexical.terms import TermKind, chunk_terms, chunks, is_unspaced, unaccented

_SHORTEST_ABBREVIATION = 4
_MOST_COMPLETIONS = 60
_END_OF_RUN = " "


class Vocabulary:
    """Numbers terms, and remembers the texts that it has seen."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._texts: dict[str, tuple[bytes, int]] = {}
        self._chunks: dict[str, tuple[bytes, int]] = {}
        self._words: dict[str, dict[str, str]] = defaultdict(dict)
        """The term of each word, by the word's first letters."""
        self._stemmed: dict[tuple[str, str], tuple[int, dict[str, list[str]]]] = {}

    def __len__(self) -> int:
        return len(self._texts)

    def encode(self, text: str) -> tuple[bytes, int]:
        """The numbers of a text's terms, and how many words it has besides stop words."""
        if (known := self._texts.get(text)) is None:
            parts = [self._chunks.get(chunk) or self._encode_chunk(chunk) for chunk in chunks(text)]
            numbers, lengths = zip(*parts, strict=True) if parts else ((), ())
            known = self._texts[text] = b"".join(numbers), sum(lengths)
        return known

    def inflections(self, word: str, language: str, shortest_stem: int = 0) -> list[str]:
        """The terms of the words that have the same stem in that language.

        They are looked up for each query, so that the index need not know which text is in which language.
        """
        start = _start(word)
        words = self._words.get(start, {})
        count, by_stem = self._stemmed.get((language, start), (0, {}))
        if count != len(words):
            by_stem = {}
            for other, term in words.items():
                by_stem.setdefault(stem_in(language, other), []).append(term)
            self._stemmed[language, start] = len(words), by_stem
        stem = stem_in(language, word)
        return by_stem.get(stem, []) if len(stem) >= shortest_stem else []

    def _encode_chunk(self, chunk: str) -> tuple[bytes, int]:
        if is_unspaced(chunk):
            return self._numbered(chunk + _END_OF_RUN), sum(char not in STOP_CHARACTERS for char in chunk)
        found = chunk_terms(chunk)
        if len(found) == 1:
            self._words[_start(chunk)][chunk.lower()] = found[0].text
        length = sum(term.kind is TermKind.WORD for term in found)
        known = self._chunks[chunk] = self._numbered(term.text for term in found), length
        return known

    def _numbered(self, terms: Iterable[str]) -> bytes:
        numbers = self.numbers
        return array("i", [numbers.setdefault(term, len(numbers)) for term in terms]).tobytes()


def _start(word: str) -> str:
    return unaccented(word[:2]).lower()


class KeywordIndex:
    def __init__(self, vocabulary: Vocabulary, texts: Sequence[str]) -> None:
        encoded = [vocabulary.encode(text) for text in texts]
        self.lengths: Floats = np.array([length for _, length in encoded], np.float32)
        self.vocabulary = vocabulary
        self._texts = texts
        self._numbers = vocabulary.numbers
        self._terms = np.frombuffer(b"".join(numbers for numbers, _ in encoded), np.int32)
        self._ends = np.cumsum([len(numbers) // 4 for numbers, _ in encoded], dtype=np.int64)
        self._held = np.zeros(len(self._numbers), bool)
        self._held[self._terms] = True

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return languages_of(self._texts)

    def holds(self, term: str) -> bool:
        number = self._numbers.get(term, -1)
        return 0 <= number < len(self._held) and bool(self._held[number])

    def abbreviations(self, term: str) -> list[str]:
        """The terms that `term` may be short for (`auth`), or that may be short for it (`postgres`)."""
        if len(term) < _SHORTEST_ABBREVIATION or not (term.isalpha() and term.isascii()):
            return []
        shorter = [term[:end] for end in range(max(_SHORTEST_ABBREVIATION + 1, len(term) - 4), len(term))]
        return self.completions(term) + [other for other in shorter if self.holds(other)]

    def completions(self, start: str) -> list[str]:
        at = bisect_left(self._sorted, start)
        return [term for term in self._sorted[at : at + _MOST_COMPLETIONS] if term.startswith(start)]

    def postings(self, terms: Iterable[str]) -> dict[str, Rows]:
        """For each of the terms that occurs, the text of each occurrence."""
        parts = {term: tuple(term) if is_unspaced(term) else (term,) for term in terms}
        numbers = {
            term: [self._numbers[one] for one in some] for term, some in parts.items() if all(map(self.holds, some))
        }
        wanted = np.zeros(len(self._held), bool)
        wanted[[first for first, *_ in numbers.values()]] = True
        places = np.flatnonzero(wanted[self._terms])
        places = places[np.argsort(self._terms[places], kind="stable")]
        in_order = self._terms[places]
        found = {}
        for term, (first, *second) in numbers.items():
            start, end = in_order.searchsorted(np.array([first, first + 1], np.int32))
            own = places[start:end]
            own = own[self._terms[own + 1] == second[0]] if second else own
            if len(own):
                found[term] = self._ends.searchsorted(own, "right")
        return found

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(term for term, held in zip(self._numbers, self._held.tolist(), strict=False) if held)
