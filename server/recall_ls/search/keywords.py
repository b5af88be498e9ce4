"""The keyword index: BM25, and the share of a query that a passage holds.

It is a forward index, one flat array of term numbers. A query reads all of it in a single vectorised pass, about a
millisecond at 20,000 entries, and in return a changed file costs only a concatenation.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recall_ls.search.terms import Kind, chunk_terms, chunks, terms
from recall_ls.search.values import Passage

Floats = NDArray[np.float32]

_K1 = 1.2
_B = 0.5


class Vocabulary:
    """Numbers the terms of passages."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def encode(self, passage: Passage) -> NDArray[np.int32]:
        numbers = self.numbers
        text = f"{passage.text}\n{passage.heading}\n{passage.title}"
        found = [numbers.setdefault(term.text, len(numbers)) for chunk in chunks(text) for term in chunk_terms(chunk)]
        return np.array(found, np.int32)


class KeywordScores(NamedTuple):
    bm25: Floats
    coverage: Floats


class KeywordIndex:
    def __init__(self, vocabulary: Vocabulary, passages: Sequence[NDArray[np.int32]]) -> None:
        self._numbers = vocabulary.numbers
        lengths = np.array([len(passage) for passage in passages], np.int64)
        self._terms = np.concatenate([np.empty(0, np.int32), *passages])
        self._owners = np.repeat(np.arange(len(passages)), lengths)
        self._norms = _K1 * (1 - _B + _B * lengths / max(lengths.sum() / max(len(lengths), 1), 1))

    def score(self, query: str) -> KeywordScores:
        found = terms(query)
        wanted = dict.fromkeys(term.text for term in [t for t in found if t.kind is not Kind.STOP] or found)
        size = len(self._norms)
        slots = np.full(len(self._numbers), -1, np.int64)
        for slot, text in enumerate(wanted):
            if text in self._numbers:
                slots[self._numbers[text]] = slot
        places = np.flatnonzero((slots >= 0)[self._terms])
        pairs, counts = np.unique(slots[self._terms[places]] * size + self._owners[places], return_counts=True)
        slot_of, owner = np.divmod(pairs, max(size, 1))
        frequency = np.bincount(slot_of, minlength=len(wanted))
        idf = np.log1p((size - frequency + 0.5) / (frequency + 0.5))
        bm25 = np.bincount(owner, idf[slot_of] * counts * (_K1 + 1) / (counts + self._norms[owner]), size)
        rarity = np.log1p((size + 30) / (frequency + 1))
        coverage = np.bincount(owner, rarity[slot_of], size) / max(rarity.sum(), 1e-9)
        return KeywordScores(bm25.astype(np.float32), coverage.astype(np.float32))
