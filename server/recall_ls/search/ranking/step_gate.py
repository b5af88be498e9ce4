"""Decides which memories a step of a conversation calls for. Topics and entries are judged alike, so scores compare.

One linear model gives the log-odds that a memory bears on the work. Its threshold is folded into the bias.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from recall_ls.core.text.paths import paths_in
from recall_ls.search.arrays import Floats, best_first, idf, probability
from recall_ls.search.corpus import Corpus
from recall_ls.search.embedding.index import VectorIndex
from recall_ls.search.lexical.prompts import ends
from recall_ls.search.lexical.query import parse
from recall_ls.search.lexical.terms import TermKind, terms
from recall_ls.search.ranking.overlap import Overlap
from recall_ls.search.ranking.signals import centred
from recall_ls.search.ranking.table import Weights, weighted
from recall_ls.search.ranking.words import PRIOR_TOPICS, Signals, by_words
from recall_ls.search.values import Moment, Situation, Subject

_LONGEST_READ = 600
_LONGEST_EMBEDDED = 200
"""The model's time grows with the text, and a conversation has hundreds of steps."""
MOST_MEANING = 0.45
"""That signal is seldom higher. The model is not run for a tool's call if nothing would pass with so much."""
_FEWEST_MEMORIES = 12
"""In a smaller folder, a memory is no likelier to matter for that."""
_MOST_TEXTS = 64
_LONGEST_ERROR, _RUN, _MOST_COMPARED = 4000, 3, 30
_JUST_PASSING = 0.51


class _Overlap(NamedTuple):
    words: Floats
    named: Floats
    passages: Floats


class AsRequest(NamedTuple):
    """What the ranking for prompts makes of a text."""

    chances: Floats
    """For each memory."""
    embedded: str
    """The part that the model has read, and so need not read again."""


class StepEvidence:
    """For one corpus. Each text of a conversation is worked out once, and not again at every later step."""

    def __init__(self, corpus: Corpus, vectors: VectorIndex | None, as_request: Callable[[str], AsRequest]) -> None:
        self._corpus, self.vectors = corpus, vectors
        self._overlap, self._as_request = lru_cache(_MOST_TEXTS)(self._by_words), lru_cache(_MOST_TEXTS)(as_request)

    def signals(self, subjects: Sequence[Subject], situation: Situation, weights: Weights) -> Signals:
        count, new = len(subjects), [one for one in situation.moments if one.is_new]
        zeros = np.zeros(count)
        is_entry, is_rule, has_triggers = np.array([one[:3] for one in subjects], float).T
        said = [self._overlap(one.text).words for one in situation.moments if one.is_said]
        signals = {
            "words": np.max([self._overlap(one.text).words for one in new], axis=0),
            # An entry's only name is that of its heading, which all its neighbours have.
            "named": np.max([self._overlap(one.text).named for one in new], axis=0) * (1 - is_entry),
            "request": np.max([zeros, *(self._as_request(one.text).chances for one in new if one.is_request)], axis=0),
            "conversation": np.mean(said or [zeros], axis=0),
            "rule": is_rule,
            "memories": zeros + np.log(max(count, _FEWEST_MEMORIES)),
            "trigger": np.array([number in situation.fired for number in range(count)], float),
            "near_trigger": _near_triggers(subjects, new),
            "quoted": np.max([self._quoting(one) for one in new], axis=0) * (1 - has_triggers),
            "others_triggers": zeros + has_triggers.sum() / (count + PRIOR_TOPICS),
        }
        is_in_reach = weighted(weights, signals).max() + weights.get("meaning", 0) * MOST_MEANING > 0
        if (vectors := self.vectors) and (is_in_reach or any(one.is_request for one in new)):
            embeddings = filter(None, (vectors.model.embed_query(self._embedded(one)) for one in new))
            cosines = [centred(vectors.topic_cosines([one])) for one in embeddings]
            signals["meaning"] = np.max(cosines or [zeros], axis=0)
        return signals

    def passages(self, moments: Sequence[Moment], number: int) -> list[float]:
        own = slice(*self._corpus.starts[number : number + 2])
        return list(np.max([self._overlap(one.text).passages[own] for one in moments if one.is_new], axis=0))

    def _embedded(self, moment: Moment) -> str:
        return self._as_request(moment.text).embedded if moment.is_request else ends(moment.text, _LONGEST_EMBEDDED)

    def _quoting(self, moment: Moment) -> Floats:
        """1 for the only memory that names the file at hand, or that has three words in a row of the error."""
        corpus, name = self._corpus, moment.file.rpartition("/")[2]
        texts = enumerate(corpus.texts[: corpus.size] if name else ())
        rows = [at for at, text in texts if name in text and _names(text, moment.file)]
        if error := ends(moment.error, _LONGEST_ERROR):
            held = Overlap(corpus, parse(error)).held.sum(0)
            likely, runs = best_first(held, held >= _RUN, _MOST_COMPARED), _runs(error)
            rows += [at for at in likely.tolist() if not runs.isdisjoint(_runs(corpus.texts[at]))]
        found = np.bincount(corpus.group_of[rows], minlength=len(corpus.topics)) > 0
        return np.where(found.sum() == 1, found, 0.0)

    def _by_words(self, text: str) -> _Overlap:
        query = parse(ends(text, _LONGEST_READ), self._corpus.keywords.languages)
        overlap = Overlap(self._corpus, query)
        signals, passages = by_words(self._corpus, query, overlap)
        weight = float(bool(query.subject))
        # One shared word is often chance, and so is one word of a long name.
        words = centred(signals["file_bm25"] ** 2 * np.minimum(signals["shared_words"] / 2, 1))
        return _Overlap(words * weight, signals["named"] ** 2 * weight, passages + overlap.exact)


def probabilities(weights: Weights, signals: Mapping[str, Floats]) -> Floats:
    """Until most topics have triggers, a quotation stands in for one. It is too rare to fit a weight to."""
    is_sure = (signals["quoted"] > 0) & (signals["others_triggers"] < 0.5)
    chances: Floats = np.maximum(probability(weighted(weights, signals)), _JUST_PASSING * is_sure)
    return chances


def _names(text: str, file: str) -> bool:
    return any(f"/{file}".endswith(f"/{path.removeprefix('./')}") for _, path in paths_in(text))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = [term.text for term in terms(text) if term.kind is TermKind.WORD and term.text.isalpha()]
    return {tuple(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)}


def _near_triggers(subjects: Sequence[Subject], moments: Sequence[Moment]) -> Floats:
    """People say `get it reviewed` where a trigger has `code review`. In a call of a tool, all its words must be."""
    count, best = len(subjects), np.zeros(len(subjects))
    for moment in moments:
        found = _terms(ends(moment.text, _LONGEST_READ))
        shared = [
            (number, len(both) / len(phrase), both)
            for number, subject in enumerate(subjects)
            for phrase in map(_phrase_terms, subject.phrases)
            if (both := phrase & found)
        ]
        holders = Counter(term for _, term in {(number, term) for number, _, both in shared for term in both})
        for number, share, both in (one for one in shared if moment.is_said or one[1] == 1):
            rarity = idf(min(map(holders.__getitem__, both)), count, PRIOR_TOPICS) / idf(1, count, PRIOR_TOPICS)
            best[number] = max(best[number], share**2 * float(rarity))
    return best


def _terms(text: str) -> frozenset[str]:
    return frozenset(term.text for term in terms(text) if term.kind in (TermKind.WORD, TermKind.PAIR))


_phrase_terms = lru_cache(maxsize=16_384)(_terms)
