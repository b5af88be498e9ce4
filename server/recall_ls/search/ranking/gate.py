"""Decides what is clearly relevant to a task, which may be nothing.

Evidence is absolute: it says how well a passage fits, not how it compares with the others. The best passage passes on
fair evidence. Any other must be nearly as good, or have strong evidence and answer a part of the task that is still
open.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recall_ls.search.arrays import Flags, Floats, Rows, best_first
from recall_ls.search.lexical.query import clauses
from recall_ls.search.ranking.comparison import Comparison, Similarity
from recall_ls.search.ranking.scores import by_keywords, by_meaning


class _Thresholds(NamedTuple):
    fair: float
    strong: float
    topic_tie: float
    """The share of the best topic's evidence that is nearly as good."""
    entry_tie: float
    """How far below the best entry's rank score is nearly as good."""


_HYBRID = _Thresholds(fair=0.29, strong=0.42, topic_tie=0.85, entry_tie=0.11)
_KEYWORD = _Thresholds(fair=0.4, strong=0.6, topic_tie=0.85, entry_tie=0.35)
_HUBNESS_PENALTY = 0.4
"""An entry that is much like all the others is close to many tasks, so it needs more evidence."""
_NEW_PART = 0.3
"""How much better a passage must match some word of the task than all those before it."""
_INFLUENTIAL_SHARE = 0.25
"""A word that is less of the task than this moves its vector little."""
_ALL_WORDS = 0.99
_FURTHER_SUBJECTS = 20


@dataclass(frozen=True, slots=True)
class _Signals:
    """What one way of comparing, by keywords or by meaning, has to say of each passage."""

    thresholds: _Thresholds
    evidence: Floats
    ranks: Floats
    rows: Rows
    parts: Floats
    """How well each of `rows` (columns) matches each main word of the task."""
    hubness: Floats | float = 0


def relevant_topics(comparison: Comparison) -> list[tuple[int, float]]:
    passed: dict[int, float] = {}
    for signals in _signals(comparison):
        evidence, thresholds = signals.evidence, signals.thresholds
        best = float(evidence.max(initial=0))
        tied = (evidence >= best) | (evidence >= max(thresholds.strong, thresholds.topic_tie * best))
        chosen = (tied & (evidence >= thresholds.fair)) | (comparison.overlap.coverage >= _ALL_WORDS)
        if (
            thresholds is _KEYWORD
        ):  # With no meaning to go by, a task that says a topic's whole name is about that topic.
            chosen |= comparison.overlap.named >= _ALL_WORDS
        chosen = _with_further_subjects(signals, chosen, evidence >= thresholds.strong)
        _add(passed, evidence, chosen)
    return list(passed.items())


def relevant_entries(comparison: Comparison, among: Flags) -> list[tuple[int, float]]:
    passed: dict[int, float] = {}
    for signals in _signals(comparison):
        evidence, thresholds = signals.evidence - _HUBNESS_PENALTY * signals.hubness, signals.thresholds
        complete = among & (comparison.overlap.coverage >= _ALL_WORDS)
        fair = among & (evidence >= thresholds.fair)
        chosen = complete | (
            fair & (signals.ranks >= signals.ranks[fair | complete].max(initial=0) - thresholds.entry_tie)
        )
        if clauses(comparison.query.undated):
            chosen = _with_further_subjects(signals, chosen, among & (evidence >= thresholds.strong))
        _add(passed, signals.ranks, chosen)
    return list(passed.items())


def _add(passed: dict[int, float], scores: Floats, chosen: Flags) -> None:
    """Appends the chosen rows, best first, with scores that never rise."""
    for row in best_first(scores, chosen, len(scores)).tolist():
        passed.setdefault(row, min(float(scores[row]), next(reversed(passed.values()), np.inf)))


def _signals(comparison: Comparison) -> list[_Signals]:
    """Keywords decide where the model cannot read the task, and have a say where it reads it badly."""
    query, meaning = comparison.query, comparison.meaning
    if query.vague:
        return []
    if meaning is None:
        return [_by_keywords(comparison)]
    if meaning.whole:
        return [_by_meaning(comparison, meaning), *([_by_keywords(comparison)] if meaning.out_of_vocabulary else [])]
    read = sum(meaning.vectors.model.knows_all_of(word.term) for word in query.words)
    return [_by_keywords(comparison), *([_by_meaning(comparison, meaning)] if 2 * read > len(query.words) else [])]


def _by_keywords(comparison: Comparison) -> _Signals:
    overlap = comparison.overlap
    evidence = (
        overlap.coverage
        + 0.8 * _second_word(comparison)
        + 0.1 * overlap.named
        + 0.15 * overlap.exact
        + 0.3 * overlap.date_match
    )
    ranks = by_keywords(comparison).values
    return _Signals(_KEYWORD, evidence / comparison.threshold_scale, ranks, np.arange(len(evidence)), overlap.held)


def _by_meaning(comparison: Comparison, meaning: Similarity) -> _Signals:
    """The cosine to the task or to its closest clause, borne out by tokens and words.

    A single shared word lifts the cosine whatever its sense (a driving *test*), so it counts against a passage to the
    degree that the rest of the task is missing.
    """
    overlap, vectors = comparison.overlap, meaning.vectors
    embeddings = filter(None, map(vectors.model.embed, clauses(comparison.query.undated)))
    cosines = np.max([meaning.cosines, *map(vectors.cosines, embeddings)], axis=0)
    influence = np.minimum(overlap.coverage / _INFLUENTIAL_SHARE, 1)
    single_word_penalty = np.where(overlap.words <= 1.01, overlap.words, 0) * influence * (1 - overlap.coverage)
    evidence = (
        cosines
        + 0.3 * meaning.aligned
        + 0.2 * _second_word(comparison)
        + 0.1 * (overlap.coverage - single_word_penalty + overlap.exact + overlap.date_match)
    ) / comparison.threshold_scale
    main = meaning.weights >= meaning.weights.max() / 2
    ranks = by_meaning(comparison, meaning)
    return _Signals(_HYBRID, evidence, ranks, meaning.rows, meaning.alignments[main], vectors.hubness)


def _second_word(comparison: Comparison) -> Floats:
    """From 0 to 1. One shared word is often chance and two seldom are."""
    return np.clip(comparison.overlap.words - 1, 0, 1)


def _with_further_subjects(signals: _Signals, chosen: Flags, strong: Flags) -> Flags:
    chosen = chosen.copy()
    answered = signals.parts[:, chosen[signals.rows]].max(1, initial=0)
    for column in best_first(signals.evidence[signals.rows], (strong & ~chosen)[signals.rows], _FURTHER_SUBJECTS):
        if (signals.parts[:, column] - answered).max(initial=0) >= _NEW_PART:
            chosen[signals.rows[column]] = True
            answered = np.maximum(answered, signals.parts[:, column])
    return chosen
