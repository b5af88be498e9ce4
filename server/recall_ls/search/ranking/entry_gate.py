"""Decides which entries are clearly relevant to a task, which may be none.

Evidence is absolute: it says how well an entry fits, not how it compares with the others. The best entry passes on
fair evidence. Any other must be nearly as good, or have strong evidence and answer a part of the task that is still
open.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from recall_ls.search.arrays import Flags, Floats, Rows, best_first
from recall_ls.search.lexical.query import clauses
from recall_ls.search.ranking.comparison import Comparison, Similarity
from recall_ls.search.ranking.overlap import sizes
from recall_ls.search.ranking.scores import by_keywords, by_meaning
from recall_ls.search.ranking.table import Table, Weights, weighted

_INFLUENTIAL_SHARE = 0.25
"""A word that is less of the task than this moves its vector little."""
_ALL_WORDS = 0.99
_FURTHER_SUBJECTS = 20


class _Assessment(NamedTuple):
    """What one way of comparing, by keywords or by meaning, has to say of each passage."""

    thresholds: Weights
    evidence: Floats
    ranks: Floats
    rows: Rows
    parts: Floats
    """How well each of `rows` (columns) matches each main word of the task."""


def relevant_entries(tables: Mapping[str, Table], comparison: Comparison, among: Flags) -> list[tuple[int, float]]:
    overlap, query = comparison.overlap, comparison.query
    if query.vague or (query.is_sentence and not query.subject):
        return []
    if not query.subject:  # A lone common word, such as "thanks" or "tests", is a subject only where it is a heading.
        among = among & (overlap.named > 0)
    complete = among & ((overlap.coverage >= _ALL_WORDS) | _is_under_named_headings(comparison))
    passed: dict[int, float] = {}
    for one in _assessments(tables, comparison):
        fair = among & (one.evidence >= one.thresholds["fair"])
        chosen = complete | (fair & (one.ranks >= one.ranks[fair | complete].max(initial=0) - one.thresholds["tie"]))
        if clauses(query.undated):
            chosen = _with_further_subjects(one, chosen, among & (one.evidence >= one.thresholds["strong"]))
        for row in best_first(one.ranks, chosen, len(chosen)).tolist():  # With scores that never rise.
            passed.setdefault(row, min(float(one.ranks[row]), next(reversed(passed.values()), np.inf)))
    return list(passed.items())


def _is_under_named_headings(comparison: Comparison) -> Flags:
    """Whether the task has every word of the headings above a passage, and those are two or more."""
    corpus = comparison.corpus
    words = np.minimum(comparison.overlap.counts.take(corpus.headings, 1), 1).T @ sizes(comparison.overlap.present)
    named: Flags = (words >= 2) & (comparison.overlap.heading_named >= _ALL_WORDS)
    return named


def _assessments(tables: Mapping[str, Table], comparison: Comparison) -> list[_Assessment]:
    """Keywords decide where the model cannot read the task, and have a say where it reads it badly."""
    query, meaning = comparison.query, comparison.meaning
    if meaning and meaning.whole and not meaning.out_of_vocabulary:
        return [_by_meaning(tables["hybrid"], comparison, meaning)]
    keywords = _by_keywords(tables["keyword"], comparison)
    if meaning is None or 2 * sum(meaning.vectors.model.knows_all_of(word.term) for word in query.words) <= len(
        query.words
    ):
        return [keywords]
    both = [_by_meaning(tables["hybrid"], comparison, meaning), keywords]
    return both if meaning.whole else both[::-1]


def _by_keywords(table: Table, comparison: Comparison) -> _Assessment:
    evidence = weighted(table["entry_evidence"], _lexical_signals(comparison)) / comparison.threshold_scale
    ranks = by_keywords(comparison).values
    return _Assessment(table["entry_thresholds"], evidence, ranks, np.arange(len(evidence)), comparison.overlap.held)


def _by_meaning(table: Table, comparison: Comparison, meaning: Similarity) -> _Assessment:
    """The cosine to the task or to its closest clause, borne out by tokens and words."""
    vectors, thresholds = meaning.vectors, table["entry_thresholds"]
    embeddings = vectors.model.embed_clauses(comparison.query.undated)
    cosines = np.max([meaning.cosines, *map(vectors.cosines, embeddings)], axis=0)
    signals = _lexical_signals(comparison) | {"cosine": cosines, "tokens": meaning.aligned}
    evidence = weighted(table["entry_evidence"], signals) / comparison.threshold_scale
    evidence -= thresholds["hubness_penalty"] * vectors.hubness
    main = meaning.weights >= meaning.weights.max() / 2
    return _Assessment(thresholds, evidence, by_meaning(comparison, meaning), meaning.rows, meaning.alignments[main])


def _lexical_signals(comparison: Comparison) -> dict[str, Floats]:
    overlap = comparison.overlap
    influence = np.minimum(overlap.coverage / _INFLUENTIAL_SHARE, 1)
    return {
        "coverage": overlap.coverage,
        # One shared word is often chance, and two seldom are.
        "second_word": np.clip(overlap.words - 1, 0, 1),
        # A single shared word lifts the cosine whatever its sense (a driving *test*), so it counts against a passage
        # to the degree that the rest of the task is missing.
        "single_word": np.where(overlap.words <= 1.01, overlap.words, 0) * influence * (1 - overlap.coverage),
        "named": overlap.named,
        "identifiers": overlap.exact,
        "date": overlap.date_match,
    }


def _with_further_subjects(one: _Assessment, chosen: Flags, strong: Flags) -> Flags:
    chosen = chosen.copy()
    answered = one.parts[:, chosen[one.rows]].max(1, initial=0)
    for column in best_first(one.evidence[one.rows], (strong & ~chosen)[one.rows], _FURTHER_SUBJECTS):
        if (one.parts[:, column] - answered).max(initial=0) >= one.thresholds["new_part"]:
            chosen[one.rows[column]] = True
            answered = np.maximum(answered, one.parts[:, column])
    return chosen
