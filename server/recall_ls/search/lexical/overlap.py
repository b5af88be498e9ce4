"""How well the words of each passage match those of a query."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recall_ls.search.arrays import Flags, Floats, idf
from recall_ls.search.corpus import Corpus
from recall_ls.search.lexical.query import Query, Word

_K1, _B = 1.2, 0.5
"""BM25's saturation and length normalisation. Entries are short, so their length says less than usual."""
_LABEL = 0.5
"""What a word in the heading or title is worth, against one in the text."""
_PARTIAL = 0.5
"""What an abbreviation is worth, or a character without its neighbour."""
_MOST_TERMS = 96
"""Of a very long query only the rarest terms are looked up."""


@dataclass(frozen=True, slots=True)
class Overlap:
    """One value for each passage. All but `words` are shares, from 0 to about 1, whatever the store's size."""

    bm25: Floats
    """BM25 with matches borrowed from neighbours, over what a passage with every word would get."""
    coverage: Floats
    """The share of the query's words that the passage holds, weighted by IDF."""
    words: Floats
    """How many of them it holds. A word that no other passage holds is 1; commoner ones, and characters, are less."""
    whole: Flags
    """Whether it holds more than scattered characters."""
    exact: Floats
    """The share of the query's identifiers that it holds."""
    named: Floats
    """The share of its heading, or of its title, that is in the query."""
    date_match: Floats
    held: Floats
    """A row for each word of the query that the corpus has: 1 where a passage holds it, less where in part."""


def lexical_overlap(corpus: Corpus, query: Query) -> Overlap:
    size, index = corpus.size, corpus.keywords
    table = _Counts(corpus, query)
    words = [word for word in query.words if table.has_any(word)]
    counts = np.zeros((len(words), len(corpus.texts)), np.float32)
    for row, word in enumerate(words):
        counts[row] = table.of_word(word)
    held = counts[:, :size] + _LABEL * np.maximum(counts.take(corpus.headings, 1), counts.take(corpus.titles, 1))

    weights = idf(np.count_nonzero(held, axis=1), size) * _sizes(words)
    unique = idf(1, size)
    total = max(float(weights.sum() + unique * (_sizes(query.words).sum() - _sizes(words).sum())), 1e-6)
    lengths = index.lengths[:size]
    norms = _K1 * (1 - _B + _B * lengths / max(float(lengths.sum()) / max(size, 1), 1))
    saturated = held * (_K1 + 1) / (held + norms)
    found = weights @ np.minimum(held, 1)
    named = np.minimum(np.minimum(counts[:, size:], 1).sum(0) / np.maximum(index.lengths[size:], 1), 1)
    fragments = np.array([word.fragment for word in words], bool)
    return Overlap(
        bm25=weights @ corpus.with_neighbours(saturated, np.arange(size)) / total,
        coverage=found / total,
        words=found / unique,
        whole=(held[~fragments] > 0).any(0) | (held[fragments] >= 1).any(0),
        exact=_exact(table, query)[:size],
        named=np.maximum(named[corpus.headings - size], named[corpus.titles - size]),
        date_match=corpus.date_match(query.dates),
        held=np.minimum(held, 1),
    )


def _sizes(words: Sequence[Word]) -> Floats:
    """Most Chinese words are two characters."""
    return np.array([0.5 if word.fragment else 1 for word in words], np.float32)


def _exact(table: _Counts, query: Query) -> Floats:
    found = np.zeros(len(table.nowhere), np.float32)
    for whole, joints in query.identifiers:
        inside = np.min([table.of(joint) for joint in joints], axis=0) if joints else table.nowhere
        found += np.maximum(table.of(whole) > 0, 0.9 * (inside > 0)) / len(query.identifiers)
    return found


class _Counts:
    """How often each text holds the terms of one query."""

    def __init__(self, corpus: Corpus, query: Query) -> None:
        index = corpus.keywords
        self._relatives = {
            word.term: index.relatives(word.term) for word in query.words if not index.occurrences(word.term)
        }
        wanted = dict.fromkeys(term for word in query.words for term in self._terms(word))
        wanted.update(dict.fromkeys(term for whole, joints in query.identifiers for term in (whole, *joints)))
        present = sorted(filter(index.occurrences, wanted), key=index.occurrences)[:_MOST_TERMS]
        self._counts = dict(zip(present, index.counts(present), strict=True))
        self.nowhere = np.zeros(len(corpus.texts), np.float32)

    def has_any(self, word: Word) -> bool:
        return any(term in self._counts for term in self._terms(word))

    def of(self, term: str) -> Floats:
        counts: Floats = self._counts.get(term, self.nowhere)
        return counts

    def of_word(self, word: Word) -> Floats:
        counts = _PARTIAL * np.minimum(self.of(word.term), 1) if word.fragment else self.of(word.term)
        for term in filter(self._counts.__contains__, word.within):
            counts = np.maximum(counts, self.of(term))
        for term in self._relatives.get(word.term, ()):
            counts = np.maximum(counts, _PARTIAL * np.minimum(self.of(term), 1))
        return counts

    def _terms(self, word: Word) -> tuple[str, ...]:
        return (word.term, *word.within, *self._relatives.get(word.term, ()))
