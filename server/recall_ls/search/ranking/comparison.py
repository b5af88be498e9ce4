"""Compares one query with a corpus, by words and by meaning. Ranking and the gate both read the result."""

import math
from dataclasses import dataclass

import numpy as np

from recall_ls.search.arrays import Flags, Floats, Rows, best_first
from recall_ls.search.corpus import Corpus
from recall_ls.search.embedding.index import VectorIndex
from recall_ls.search.lexical.query import Query
from recall_ls.search.ranking.overlap import Overlap
from recall_ls.search.ranking.table import Table, read_tables, weighted

CANDIDATES = 100
"""How many passages are compared token by token. Four times as many rank no better."""
_SCALES = 0.5, 1.5
_SMALL_STORE = 30
_UNKNOWN_WORDS_FACTOR = 1.5


@dataclass(frozen=True, slots=True)
class Similarity:
    vectors: VectorIndex
    table: Table
    """The model's own numbers."""
    whole: bool
    """Whether the model knows every script of the query."""
    out_of_vocabulary: bool
    """Whether the tokenizer splits the words into many subwords, as it does jargon and gibberish."""
    cosines: Floats
    rows: Rows
    """The candidates, ascending."""
    weights: Floats
    """One for each token of the query; they add up to 1."""
    alignments: Floats
    """For each token of the query and each candidate, how close its closest token is."""
    aligned: Floats
    """The weighted mean of those for each passage: 0 for one that is no candidate, and an estimate for a topic's."""


@dataclass(frozen=True, slots=True)
class Comparison:
    corpus: Corpus
    query: Query
    overlap: Overlap
    meaning: Similarity | None

    @property
    def threshold_scale(self) -> float:
        """The factor for every threshold, which allows for how close the closest passage is by chance.

        The maximum of n random scores grows as √(ln n), and the subwords of unknown words are close to anything.
        """
        by_size = math.sqrt(math.log(max(self.corpus.size, _SMALL_STORE), _SMALL_STORE))
        is_noise = self.meaning and self.meaning.out_of_vocabulary and not self.overlap.whole.any()
        return by_size * (_UNKNOWN_WORDS_FACTOR if is_noise else 1)


def compare(
    corpus: Corpus, vectors: VectorIndex | None, query: Query, among: Flags, candidates: int = CANDIDATES
) -> Comparison:
    overlap = Overlap(corpus, query)
    readable = vectors and corpus.size and not query.vague and vectors.model.knows_language(query.language)
    embedding = vectors.model.embed_query(query.undated) if vectors and readable else None
    if vectors is None or embedding is None:
        return Comparison(corpus, query, overlap, None)
    cosines = vectors.cosines(embedding)
    first_pass = cosines + overlap.bm25 / 2 + overlap.exact + overlap.date_match / 3 - vectors.hubness / 2
    rows = np.sort(best_first(first_pass, among[: vectors.with_tokens], candidates))
    weights, alignments = vectors.weights(embedding), vectors.alignments(embedding, rows)
    table = read_tables(vectors.model.profile.thresholds)["hybrid"]
    # A topic has no token vectors, so these two stand in for late interaction, as closely as least squares can.
    aligned = weighted(table["tokens_estimate"], {"cosine": cosines, "bm25": overlap.bm25})
    aligned[: vectors.with_tokens] = 0
    if len(rows) and aligned[best := int(aligned.argmax())] > 0:
        # The estimate errs by as much as sets good hits apart. To compete with entries, it is scaled to one true value.
        aligned *= np.clip(weights @ vectors.alignment_now(embedding, best) / aligned[best], *_SCALES)
    aligned[rows] = weights @ alignments
    whole = vectors.model.knows_all_of(query.text)
    out_of_vocabulary = _is_out_of_vocabulary(query, len(weights))
    meaning = Similarity(vectors, table, whole, out_of_vocabulary, cosines, rows, weights, alignments, aligned)
    return Comparison(corpus, query, overlap, meaning)


def _is_out_of_vocabulary(query: Query, tokens: int) -> bool:
    """A word that the model knows is one token or two."""
    words = query.undated.split()
    return all(word.isascii() and word.isalnum() for word in words) and tokens > 2 * len(words)
