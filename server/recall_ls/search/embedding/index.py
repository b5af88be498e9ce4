"""How close in meaning each passage is to a query."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from recall_ls.search.arrays import Floats, Rows, idf, unit
from recall_ls.search.corpus import Corpus
from recall_ls.search.embedding.packing import Embedding, unpack_ids, unpack_tokens
from recall_ls.search.embedding.pooled import Pooled

if TYPE_CHECKING:
    from recall_ls.search.embedding.embedder import Embedder

_LABEL = 0.8
"""What a match in the heading or title is worth, against one in the text."""
_PRIOR_PASSAGES = 100
"""Shrinks hubness towards 0 in a small store, where the centroid says little."""


def wanted_for(corpus: Corpus) -> dict[str, bool]:
    """The texts to embed, and whether each needs its token vectors.

    Those take ten times the room. They pay for entries, which are short, and not for topics, which have more to go by.
    """
    detailed = [corpus.texts[row] for row in _detailed(corpus).tolist()]
    return dict.fromkeys(corpus.texts[: corpus.size], False) | dict.fromkeys(detailed, True)


def _outside_topics(corpus: Corpus) -> int:
    return int(corpus.starts[-1 - len(corpus.topics)])


def _detailed(corpus: Corpus) -> Rows:
    """The passages that are of no topic, and their labels."""
    end, rows = _outside_topics(corpus), np.zeros(corpus.count, bool)
    rows[:end] = rows[corpus.headings[:end]] = rows[corpus.titles[:end]] = True
    return np.flatnonzero(rows)


class VectorIndex:
    """Similarities are rescaled so that unrelated texts are near 0 and equal ones near 1, whatever the model."""

    def __init__(self, corpus: Corpus, embedder: Embedder, summaries: Sequence[bytes | None]) -> None:
        """`summaries` has one for each of the corpus's texts."""
        self.model = embedder.model
        self.with_tokens = _outside_topics(corpus)
        """How many passages have token vectors. They are the first."""
        self._embedder, self._text = embedder, corpus.text
        self._labels = np.stack([corpus.headings, corpus.titles])
        self.is_partial = None in summaries[: corpus.size]
        self._pooled = Pooled(summaries[: corpus.size], self.model.width)
        detailed = [summaries[row] for row in _detailed(corpus).tolist()]
        self._holders = np.bincount(unpack_ids(list(filter(None, detailed)), self.model.width), minlength=1)

        self._headers = Pooled([summaries[row] for row in np.flatnonzero(corpus.header).tolist()], self.model.width)
        self._first_headers = np.cumsum(np.append(0, corpus.header))[corpus.starts[corpus.topics]]
        sums = self._pooled.sums(corpus.starts[:-1])
        self._size, self._centroid = corpus.size, sums.sum(0) / max(corpus.size, 1)
        self._topics = unit(unit(sums[corpus.topics]) + unit(self._headers.sums(self._first_headers)))
        self._last: tuple[Embedding, Floats] | None = None

    @cached_property
    def hubness(self) -> Floats:
        """How close each passage is to the centroid. A hub is close to every query, whatever that asks."""
        cosines = self._rescaled(self._pooled.closest([self._centroid]), self.model.baseline.pooled)
        return cosines * (self._size / (self._size + _PRIOR_PASSAGES))

    def topic_cosines(self, queries: Sequence[Embedding]) -> Floats:
        """Of the closest query, to the mean of each topic's header and of all its passages."""
        cosines = np.max([self._topics @ one.pooled for one in queries], axis=0)
        return self._rescaled(cosines, self.model.baseline.pooled)

    def header_cosines(self, queries: Sequence[Embedding]) -> Floats:
        """Of the closest query, to each topic's header or its closest alias."""
        return np.maximum.reduceat(self._closest(self._headers, queries), self._first_headers)

    def cosines(self, query: Embedding) -> Floats:
        """To each passage. A search asks twice, for its hits and for their topics."""
        last = self._last
        if last is None or last[0] is not query:
            last = self._last = query, self._closest(self._pooled, [query])
        return last[1]

    def weights(self, query: Embedding) -> Floats:
        """How much each token of the query matters: by its weight in the model, and its IDF in this corpus."""
        size = self.with_tokens
        holders = np.where(query.ids < len(self._holders), self._holders.take(query.ids, mode="clip"), 0)
        weights: Floats = np.linalg.norm(query.tokens, axis=1) * idf(np.minimum(holders, size), size)
        return weights / max(float(weights.sum()), 1e-9)

    def alignments(self, query: Embedding, rows: Rows) -> Floats:
        """Late interaction: for each token of the query (rows), its closest token in each passage (columns)."""
        texts, places = np.unique(np.vstack([rows, self._labels[:, rows]]), return_inverse=True)
        own, heading, title = places.reshape(3, -1)
        packed = self._embedder.tokens(list(map(self._text, texts.tolist())))
        lengths = np.array([2 * len(tokens) // self.model.width for tokens in packed], np.intp)
        best = np.zeros((len(query.tokens), len(texts)), np.float32)
        if lengths.any():
            tokens = unpack_tokens(b"".join(packed), self.model.width)
            cosines = unit(query.tokens) @ tokens.T / np.sqrt(np.einsum("ij,ij->i", tokens, tokens).clip(1))
            closest = np.maximum.reduceat(cosines, (np.cumsum(lengths) - lengths)[lengths > 0], axis=1)
            best[:, lengths > 0] = self._rescaled(closest, self.model.baseline.tokens)
        return np.maximum(best[:, own], _LABEL * np.maximum(best[:, heading], best[:, title]))

    def alignment_now(self, query: Embedding, row: int) -> Floats:
        """The same for one passage that keeps no token vectors, at the cost of a run of the model."""
        if (passage := self.model.embed(self._text(row))) is None:
            return np.zeros(len(query.tokens), np.float32)
        return self._rescaled((unit(query.tokens) @ unit(passage.tokens).T).max(1), self.model.baseline.tokens)

    def _closest(self, vectors: Pooled, queries: Sequence[Embedding]) -> Floats:
        return self._rescaled(vectors.closest([one.pooled for one in queries]), self.model.baseline.pooled)

    @staticmethod
    def _rescaled(cosines: Floats, baseline: float) -> Floats:
        return np.maximum((cosines - baseline) / max(1 - baseline, 1e-3), 0)
