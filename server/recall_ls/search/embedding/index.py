"""How close in meaning each passage is to a query."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from recall_ls.search.arrays import Floats, Rows, idf, unit
from recall_ls.search.corpus import Corpus
from recall_ls.search.embedding.packing import Embedding, unpack_summaries, unpack_tokens

if TYPE_CHECKING:
    from recall_ls.search.embedding.embedder import Embedder

_LABEL = 0.8
"""What a match in the heading or title is worth, against one in the text."""
_PRIOR_PASSAGES = 100
"""Shrinks hubness towards 0 in a small store, where the centroid says little."""


class VectorIndex:
    """Similarities are rescaled so that unrelated texts are near 0 and equal ones near 1, whatever the model."""

    def __init__(self, corpus: Corpus, embedder: Embedder) -> None:
        self.model = embedder.model
        self._embedder = embedder
        self._texts, self._size = corpus.texts, corpus.size
        self._labels = np.stack([corpus.headings, corpus.titles])
        summaries = embedder.summaries(corpus.texts)
        self.is_partial = None in summaries
        self._pooled, ids = unpack_summaries([summary or b"" for summary in summaries], self.model.width)
        self._holders = np.bincount(ids, minlength=1)
        passages = self._pooled[: corpus.size]
        self.hubness: Floats = self._rescaled(
            passages @ (passages.sum(0) / max(corpus.size, 1)), self.model.baseline.pooled
        ) * (corpus.size / (corpus.size + _PRIOR_PASSAGES))
        """How close each passage is to the centroid. A hub is close to every query, whatever that asks."""
        whole = unit(corpus.sum_by_topic(passages.T).T)
        headers = np.zeros_like(whole)
        np.add.at(headers, corpus.group_of[corpus.header] - (len(corpus.groups) - len(whole)), passages[corpus.header])
        self._topics = unit(whole + unit(headers))

    def topic_cosines(self, query: Embedding) -> Floats:
        """To the mean of each topic's header and of all its passages."""
        return self._rescaled(self._topics @ query.pooled, self.model.baseline.pooled)

    def cosines(self, query: Embedding) -> Floats:
        return self._rescaled(self._pooled[: self._size] @ query.pooled, self.model.baseline.pooled)

    def weights(self, query: Embedding) -> Floats:
        """How much each token of the query matters: by its weight in the model, and its IDF in this corpus."""
        holders = np.where(query.ids < len(self._holders), self._holders.take(query.ids, mode="clip"), 0)
        weights: Floats = np.linalg.norm(query.tokens, axis=1) * idf(np.minimum(holders, self._size), self._size)
        return weights / max(float(weights.sum()), 1e-9)

    def alignments(self, query: Embedding, rows: Rows) -> Floats:
        """Late interaction: for each token of the query (rows), its closest token in each passage (columns)."""
        texts, places = np.unique(np.vstack([rows, self._labels[:, rows]]), return_inverse=True)
        own, heading, title = places.reshape(3, -1)
        packed = self._embedder.tokens([self._texts[row] for row in texts.tolist()])
        lengths = np.array([2 * len(tokens) // self.model.width for tokens in packed], np.intp)
        best = np.zeros((len(query.tokens), len(texts)), np.float32)
        if lengths.any():
            tokens = unpack_tokens(b"".join(packed), self.model.width)
            cosines = unit(query.tokens) @ tokens.T / np.sqrt(np.einsum("ij,ij->i", tokens, tokens).clip(1))
            closest = np.maximum.reduceat(cosines, (np.cumsum(lengths) - lengths)[lengths > 0], axis=1)
            best[:, lengths > 0] = self._rescaled(closest, self.model.baseline.tokens)
        return np.maximum(best[:, own], _LABEL * np.maximum(best[:, heading], best[:, title]))

    @staticmethod
    def _rescaled(cosines: Floats, baseline: float) -> Floats:
        return np.maximum((cosines - baseline) / max(1 - baseline, 1e-3), 0)
