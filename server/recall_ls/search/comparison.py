"""Compares one query with a corpus, by wording and by meaning. Ranking and the gate both read the result."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from recall_ls.search.arrays import Flags, Floats, Rows, best_first
from recall_ls.search.corpus import Corpus
from recall_ls.search.meaning import VectorIndex
from recall_ls.search.query import Query
from recall_ls.search.wording import Wording, match_wording

CANDIDATES = 100
"""How many passages are compared token by token. Four times as many rank no better."""
_SMALL_STORE = 30
_DOUBT = 1.5


@dataclass(frozen=True, slots=True)
class Meaning:
    vectors: VectorIndex
    whole: bool
    """Whether the model knows every script of the query."""
    spelled_out: bool
    """Whether it knows the words so little that it reads them in scraps, as it does jargon and gibberish."""
    cosines: Floats
    rows: Rows
    """The candidates, ascending."""
    weights: Floats
    """One for each token of the query; they add up to 1."""
    alignments: Floats
    """For each token of the query and each candidate, how close its closest token is."""
    aligned: Floats
    """The weighted mean of those for each passage, and 0 for one that is no candidate."""


@dataclass(frozen=True, slots=True)
class Comparison:
    corpus: Corpus
    query: Query
    wording: Wording
    meaning: Meaning | None

    @property
    def chance(self) -> float:
        """How much closer than usual the closest passage is by chance alone; every threshold is raised by it.

        The best of n grows as √(ln n). And scraps of words that no passage holds are close to anything.
        """
        by_size = math.sqrt(math.log(max(self.corpus.size, _SMALL_STORE), _SMALL_STORE))
        is_noise = self.meaning and self.meaning.spelled_out and not self.wording.whole.any()
        return by_size * (_DOUBT if is_noise else 1)


def compare(
    corpus: Corpus, vectors: VectorIndex | None, query: Query, among: Flags, candidates: int = CANDIDATES
) -> Comparison:
    wording = match_wording(corpus, query)
    readable = vectors and corpus.size and not query.vague and vectors.model.knows_language_of(query.text)
    embedding = vectors.model.embed(query.undated) if vectors and readable else None
    if vectors is None or embedding is None:
        return Comparison(corpus, query, wording, None)
    cosines = vectors.cosines(embedding)
    promise = cosines + wording.bm25 / 2 + wording.exact + wording.timely / 3 - vectors.typicality / 2
    rows = np.sort(best_first(promise, among, candidates))
    weights, alignments = vectors.weights(embedding), vectors.alignments(embedding, rows)
    aligned = np.zeros_like(cosines)
    aligned[rows] = weights @ alignments
    whole = vectors.model.knows_all_of(query.text)
    spelled_out = _is_spelled_out(query, len(weights))
    meaning = Meaning(vectors, whole, spelled_out, cosines, rows, weights, alignments, aligned)
    return Comparison(corpus, query, wording, meaning)


def _is_spelled_out(query: Query, tokens: int) -> bool:
    """A word that the model knows is one token or two."""
    words = query.undated.split()
    return all(word.isascii() and word.isalnum() for word in words) and tokens > 2 * len(words)
