"""The keyword index: which texts hold which terms, and how often.

It is a forward index, one flat array of term numbers. A query reads all of it in a single vectorised pass, and in
return a change costs only the changed texts and a concatenation.
"""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recall_ls.search.arrays import Floats
from recall_ls.search.lexical.terms import TermKind, chunk_terms, chunks

_SHORTEST_ABBREVIATION = 4
_MOST_COMPLETIONS = 20
_SUBJECT_KINDS = (TermKind.WORD, TermKind.CHARACTER)


class Vocabulary:
    """Numbers terms, and remembers the texts that it has seen."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._texts: dict[str, tuple[bytes, int]] = {}
        self._chunks: dict[str, tuple[bytes, int]] = {}

    def __len__(self) -> int:
        return len(self._texts)

    def encode(self, text: str) -> tuple[bytes, int]:
        """The numbers of a text's terms, and how many words it has besides stop words."""
        if (known := self._texts.get(text)) is None:
            parts = [self._chunks.get(chunk) or self._encode_chunk(chunk) for chunk in chunks(text)]
            numbers, lengths = zip(*parts, strict=True) if parts else ((), ())
            known = self._texts[text] = b"".join(numbers), sum(lengths)
        return known

    def _encode_chunk(self, chunk: str) -> tuple[bytes, int]:
        numbers, found = self.numbers, chunk_terms(chunk)
        encoded = array("i", [numbers.setdefault(term.text, len(numbers)) for term in found])
        known = self._chunks[chunk] = encoded.tobytes(), sum(term.kind in _SUBJECT_KINDS for term in found)
        return known


class KeywordIndex:
    def __init__(self, vocabulary: Vocabulary, texts: Sequence[str]) -> None:
        encoded = [vocabulary.encode(text) for text in texts]
        self.lengths: Floats = np.array([length for _, length in encoded], np.float32)
        self._numbers = vocabulary.numbers
        self._terms = np.frombuffer(b"".join(numbers for numbers, _ in encoded), np.int32)
        self._ends = np.cumsum([len(numbers) // 4 for numbers, _ in encoded], dtype=np.int64)
        self._occurrences = np.bincount(self._terms, minlength=len(self._numbers))

    def occurrences(self, term: str) -> int:
        number = self._numbers.get(term, -1)
        return int(self._occurrences[number]) if 0 <= number < len(self._occurrences) else 0

    def relatives(self, term: str) -> list[str]:
        """The terms that `term` may be short for (`auth`), or that may be short for it (`postgres`)."""
        if len(term) < _SHORTEST_ABBREVIATION or not (term.isalpha() and term.isascii()):
            return []
        at = bisect_left(self._sorted, term)
        longer = [other for other in self._sorted[at : at + _MOST_COMPLETIONS] if other.startswith(term)]
        shorter = [term[:end] for end in range(max(_SHORTEST_ABBREVIATION + 1, len(term) - 4), len(term))]
        return longer + [other for other in shorter if self.occurrences(other)]

    def counts(self, wanted: Sequence[str]) -> Floats:
        """How often each of the distinct terms (rows), which must all occur, is in each text (columns)."""
        slots: NDArray[np.intp] = np.full(len(self._occurrences), -1)
        slots[[self._numbers[term] for term in wanted]] = np.arange(len(wanted))
        places = np.flatnonzero((slots >= 0).take(self._terms))
        counts = np.zeros((len(wanted), len(self._ends)), np.float32)
        np.add.at(counts, (slots[self._terms[places]], np.searchsorted(self._ends, places, "right")), np.float32(1))
        return counts

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(term for term, count in zip(self._numbers, self._occurrences.tolist(), strict=False) if count)
