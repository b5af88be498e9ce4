"""Decides which topics are clearly relevant to a prompt, which may be none.

One linear model ranks the topics. A second gives the log-odds that the best is relevant, and a third that each of the
next is relevant too. The thresholds are folded into their biases, so a topic passes above 0.
"""

from typing import NamedTuple

import numpy as np

from recall_ls.search.arrays import Flags, Floats, Rows
from recall_ls.search.lexical.query import Query
from recall_ls.search.ranking.table import Table, weighted
from recall_ls.search.ranking.words import Signals

_ALL_WORDS = 0.99
_MUCH_OF_THE_PROMPT, _SOME_OF_THE_PROMPT = 0.3, 0.2
_UNRELATED_SCORE = -6
"""The score of a topic that has nothing to do with the prompt, which stands in where there is no runner-up."""


class Verdict(NamedTuple):
    order: Rows
    """The topics, best first."""
    scores: Floats
    passed: Flags


def judge(table: Table, signals: Signals, request: Query) -> Verdict:
    scores = weighted(table["rank"], signals)
    order = np.argsort(-scores, kind="stable")
    ranked = with_standing(signals, scores)
    passed = weighted(table["further"], ranked) > 0
    passed[order[0]] = True
    passed &= weighted(table["best"], ranked)[order[0]] > 0
    return Verdict(order, scores, overruled(passed, signals, request))


def with_standing(signals: Signals, scores: Floats) -> Signals:
    """Adds how each topic stands among the others. An outstanding best one must not shut out a second subject."""
    second, best = np.sort(np.append(np.maximum(scores, _UNRELATED_SCORE), _UNRELATED_SCORE))[-2:]
    return signals | {"score": scores, "lead": np.maximum(scores - second, 0), "gap": np.log1p(best - scores)}


def _without_a_model(passed: Flags, signals: Signals) -> Flags:
    """With no meaning to go by, one word among many is chance, and a topic's name or two of its words are not."""
    share = signals["header_share"]
    is_chance = (signals["shared_words"] < 2) & (share < _MUCH_OF_THE_PROMPT) & (signals["identifiers"] == 0)
    has_two_words = (signals["second_header_word"] >= _ALL_WORDS) & (share >= _SOME_OF_THE_PROMPT)
    chosen: Flags = (passed & ~is_chance) | has_two_words | (signals["named"] >= _ALL_WORDS)
    return chosen


def overruled(passed: Flags, signals: Signals, request: Query) -> Flags:
    """Keywords find every topic whose header has them all. Words with no subject find only a topic of that name."""
    complete = (signals["header_share"] >= _ALL_WORDS) & (not request.is_sentence)
    if request.subject:
        return complete | (passed if "foreign" in signals else _without_a_model(passed, signals))
    return complete & (signals["named"] > 0) & (not request.vague)
