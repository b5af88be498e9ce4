"""Orders passages for a person who searches.

Every signal is a share or a cosine with a fixed meaning, not a rank or a z-score. So a store of three entries is ranked
like one of thousands, and a query can have no hits.
"""

from typing import NamedTuple

import numpy as np

from recall_ls.search.arrays import Flags, Floats, Rows, best_first
from recall_ls.search.corpus import Corpus
from recall_ls.search.ranking.comparison import Comparison, Similarity
from recall_ls.search.ranking.table import weighted
from recall_ls.search.values import Match


class _Weights(NamedTuple):
    """What each signal adds to the main one, which is BM25 or what the model's table makes of meaning."""

    coverage: float
    date_match: float
    named: float
    exact: float


_KEYWORD = _Weights(coverage=0.3, date_match=0.6, named=0.2, exact=0.6)
_HYBRID = _Weights(coverage=0.1, date_match=0.3, named=0.05, exact=0.3)
_CHARACTER_THRESHOLD = 0.15
"""From this coverage on, single characters make a hit."""
_NOT_LIVE_FACTOR = 0.8


class Scores(NamedTuple):
    values: Floats
    hits: Flags


def best_matches(comparison: Comparison, topic_scores: Floats, limit: int) -> list[Match]:
    """A passage in a topic counts for less, the further its topic as a whole is behind the best."""
    corpus, coverage = comparison.corpus, comparison.overlap.coverage
    values, hits = score(comparison)
    factors = np.ones(len(corpus.groups))
    factors[corpus.topics] = 1 / (1 + topic_scores.max(initial=-np.inf) - topic_scores)
    values = values * factors[corpus.group_of] * np.where(corpus.live, 1, _NOT_LIVE_FACTOR)
    dead, copies = corpus.live_copies
    values[dead] = np.where(hits[copies], np.minimum(values[dead], values[copies] * _NOT_LIVE_FACTOR), values[dead])
    # An index line or a tag is a hit only for words that the description lacks.
    hits = hits & ~(corpus.alias & (coverage <= coverage[corpus.starts[corpus.group_of]]))
    return [corpus.match(row, values[row]) for row in _from_several_files(corpus, values, hits, limit)]


def _from_several_files(corpus: Corpus, values: Floats, hits: Flags, limit: int) -> Rows:
    """The best hits, of which over half are the best of their file if so many files have one."""
    rows = best_first(values, hits, corpus.size)
    rows = rows[_first_of_each(corpus.paragraph_of[rows])]
    reserved = np.zeros(len(rows), bool)
    reserved[_first_of_each(corpus.group_of[rows])[: limit // 2 + 1]] = True
    return rows[np.sort(np.argsort(~reserved, kind="stable")[:limit])]


def _first_of_each(values: Rows) -> Rows:
    return np.sort(np.unique(values, return_index=True)[1])


def score(comparison: Comparison) -> Scores:
    if not comparison.query.words:
        return _by_symbols(comparison.corpus, comparison.query.text.strip())
    keywords = by_keywords(comparison)
    if (meaning := comparison.meaning) is None:
        return keywords
    values = by_meaning(comparison, meaning)
    closeness = meaning.cosines + 0.3 * meaning.aligned
    hits = keywords.hits | (closeness >= meaning.table["search_thresholds"]["hit"] * comparison.threshold_scale)
    if meaning.whole:
        return Scores(values, hits)
    # The model has read only a part of the query, so what it finds follows what the keywords find.
    lowest = keywords.values[keywords.hits].min(initial=1)
    return Scores(np.where(keywords.hits, keywords.values, lowest * values / (1 + values)), hits)


def by_keywords(comparison: Comparison) -> Scores:
    overlap = comparison.overlap
    hits = overlap.whole | (overlap.coverage >= _CHARACTER_THRESHOLD) | (overlap.date_match == 1)
    return Scores(overlap.bm25 + _extras(comparison, _KEYWORD), hits)


def by_meaning(comparison: Comparison, meaning: Similarity) -> Floats:
    tokens = meaning.aligned.copy()
    tokens[meaning.rows] = meaning.weights @ comparison.corpus.with_neighbours(meaning.alignments, meaning.rows)
    signals = {"tokens": tokens, "cosine": meaning.cosines, "bm25": comparison.overlap.bm25}
    values: Floats = weighted(meaning.table["search"], signals | {"distinctness": 1 - meaning.vectors.hubness})
    return values + _extras(comparison, _HYBRID)


def _extras(comparison: Comparison, weights: _Weights) -> Floats:
    overlap = comparison.overlap
    extras: Floats = (
        weights.coverage * overlap.coverage
        + weights.date_match * overlap.date_match
        + weights.named * overlap.named
        + weights.exact * overlap.exact
    )
    return extras


def _by_symbols(corpus: Corpus, symbols: str) -> Scores:
    """A query without letters or digits, such as `=>` or an emoji, is looked for as it is."""
    hits = np.array([bool(symbols) and symbols in text for text in corpus.texts[: corpus.size]], bool)
    return Scores(hits.astype(np.float32), hits)
