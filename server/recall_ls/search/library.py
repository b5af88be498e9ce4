"""Keeps the indexes of the last few sets of passages, and answers queries from them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from recall_ls.search.arrays import Floats, best_first, probability
from recall_ls.search.corpus import Corpus
from recall_ls.search.embedding.files import ModelError
from recall_ls.search.embedding.index import VectorIndex, wanted_for
from recall_ls.search.embedding.provider import Provider
from recall_ls.search.lexical.prompts import split_prompt
from recall_ls.search.lexical.query import Query, parse
from recall_ls.search.lexical.vocabulary import Vocabulary
from recall_ls.search.ranking.comparison import CANDIDATES, Comparison, compare
from recall_ls.search.ranking.entry_gate import relevant_entries
from recall_ls.search.ranking.overlap import Overlap
from recall_ls.search.ranking.scores import best_matches, by_keywords
from recall_ls.search.ranking.signals import Evidence, topic_evidence
from recall_ls.search.ranking.step_gate import AsRequest, StepEvidence, probabilities
from recall_ls.search.ranking.table import Table, read_tables, weighted
from recall_ls.search.ranking.topic_gate import judge
from recall_ls.search.values import (
    Groups,
    Judgement,
    Match,
    Mode,
    Passage,
    Ranking,
    Relevance,
    Situation,
    Subject,
    TopicMatch,
)

_T = TypeVar("_T")

_MOST_CORPORA = 6
_MOST_PASSAGES = 45_000
"""In all corpora together, unless the newest alone has more."""
_MOST_CANDIDATES = 1000
_RUNNERS_UP = 5


class Indexed(Corpus):
    """A corpus, with its vectors once the model has made them."""

    _vectors: VectorIndex | None = None
    _steps: StepEvidence | None = None
    _job: object = None
    _last: tuple[object, tuple[Evidence, Query]] | None = None

    embedded_by = ""
    """The fingerprint of the model, once it has embedded every text."""
    _summaries: Sequence[bytes | None] = ()

    def __getstate__(self) -> dict[str, object]:
        return {
            name: one
            for name, one in super().__getstate__().items()
            if name not in ("_vectors", "_steps", "_last", "_job")
        }

    def embed(self, provider: Provider, text: str) -> bool:
        """Entries and headers are always embedded. The bodies of topics may come later, the likeliest first."""

        def deferrable() -> list[str]:
            bm25 = Overlap(self, parse(split_prompt(text).request, self.keywords.languages)).bm25
            return [self.texts[row] for row in best_first(bm25, self.body, self.size)]

        if self._vectors and not self._vectors.is_partial:
            return True
        if (job := provider.job) and job is self._job:  # It has our texts, and to ask again would look them all up.
            return self._vectors is not None
        self._job = job
        embedder = provider.ready_for({}, list) if self.embedded_by else None
        if embedder and embedder.model.fingerprint == self.embedded_by:
            self._vectors = VectorIndex(self, embedder, self._summaries)
        elif embedder := provider.ready_for(wanted_for(self), deferrable if self.body.any() else list):
            self._vectors = VectorIndex(self, embedder, summaries := embedder.summaries(self.texts))
            if not self._vectors.is_partial:
                self.embedded_by, self._summaries = embedder.model.fingerprint, summaries
        return self._vectors is not None

    def vectors_in(self, mode: Mode) -> VectorIndex | None:
        return self._vectors if mode == "hybrid" else None

    def tables_in(self, mode: Mode) -> dict[str, Table]:
        vectors = self.vectors_in(mode)
        return read_tables(vectors.model.profile.thresholds if vectors else None)

    def comparison(self, prompt: str, mode: Mode) -> Comparison:
        """What the gate on entries goes by."""
        request = parse(split_prompt(prompt).request, self.keywords.languages)
        return compare(self, self.vectors_in(mode), request, self.live & self.entry)

    def evidence(self, prompt: str, mode: Mode) -> tuple[Evidence, Query]:
        """What the gate on topics goes by. The gate on steps asks for the same next."""
        vectors = self.vectors_in(mode)
        if not (self._last and self._last[0] == (prompt, vectors)):
            request, pasted = (parse(part, self.keywords.languages) for part in split_prompt(prompt))
            found = topic_evidence(self, vectors, request, pasted if pasted.words else None)
            self._last = (prompt, vectors), (found, request)
        return self._last[1]

    def steps(self, mode: Mode) -> StepEvidence:
        """What the gate on steps goes by."""

        def as_request(text: str) -> AsRequest:
            (signals, _), request = self.evidence(text, mode)
            chances = probability(weighted(self.tables_in(mode)[mode]["rank"], signals))
            return AsRequest(chances * bool(request.subject), request.undated)

        if self._steps is None or self._steps.vectors is not self.vectors_in(mode):
            self._steps = StepEvidence(self, self.vectors_in(mode), as_request)
        return self._steps


class Library:
    def __init__(self, provider: Provider | None) -> None:
        self._provider = provider
        self._vocabulary = Vocabulary()
        self._recent: list[Indexed] = []

    def search(self, corpus: Indexed, text: str, limit: int) -> Ranking:
        query = parse(text, corpus.keywords.languages)
        candidates = min(max(CANDIDATES, limit), _MOST_CANDIDATES)

        def answer(mode: Mode) -> Ranking:
            comparison = compare(corpus, corpus.vectors_in(mode), query, np.ones(corpus.size, bool), candidates)
            topic_scores: Floats = np.zeros(len(corpus.topics))
            if len(corpus.topics) > 1 and not query.vague:
                topic_scores = weighted(corpus.tables_in(mode)[mode]["rank"], corpus.evidence(text, mode)[0].signals)
            return Ranking(best_matches(comparison, topic_scores, limit), mode, comparison.overlap.terms)

        return self._in_best_mode([corpus], text, answer)

    def relevant(self, groups: Groups, topics: Groups, prompt: str) -> Relevance:
        of_entries, of_topics = self.indexed(groups, ()), self.indexed((), topics)

        def answer(mode: Mode) -> Relevance:
            return Relevance(_entries(of_entries, prompt, mode), *_topics(of_topics, prompt, mode), mode)

        return self._in_best_mode([of_topics, of_entries], prompt, answer)

    def judge(self, memories: Groups, subjects: Sequence[Subject], situation: Situation) -> Judgement:
        corpus = self.indexed((), memories)

        def answer(mode: Mode) -> Judgement:
            evidence, weights = corpus.steps(mode), corpus.tables_in(mode)[mode]["step"]
            signals = evidence.signals(subjects, situation, weights)
            scores = probabilities(weights, signals)
            return Judgement(scores.tolist(), partial(evidence.passages, situation.moments), signals, mode)

        return self._in_best_mode([corpus], situation.moments[-1].text, answer)

    def worth(self, pieces: tuple[Passage, ...], task: str) -> list[float]:
        """How much each piece of a text matters to a task, by keywords."""
        corpus = Corpus([pieces], (), Vocabulary())
        query = parse(split_prompt(task).request, corpus.keywords.languages)
        return list(map(float, by_keywords(compare(corpus, None, query, corpus.live)).values))

    def _in_best_mode(self, corpora: list[Indexed], text: str, answer: Callable[[Mode], _T]) -> _T:
        if provider := self._provider:
            try:
                ready = [corpus.embed(provider, text) for corpus in corpora]  # A list, so that all start.
                if all(ready):
                    return answer("hybrid")
            except ModelError as error:
                provider.fail(error)
        return answer("keyword")

    def indexed(self, groups: Groups, topics: Groups) -> Indexed:
        corpus = next((corpus for corpus in self._recent if corpus.is_of(groups, topics)), None)
        others = [other for other in self._recent if other is not corpus][: _MOST_CORPORA - 1]
        size = sum(map(len, (*groups, *topics)))
        while others and size + sum(other.size for other in others) > _MOST_PASSAGES:
            others.remove(max(others, key=lambda other: other.size))
        self._recent = others
        if corpus is None:
            if len(self._vocabulary) > _MOST_PASSAGES + 2 * size:
                self._vocabulary = Vocabulary()
            corpus = Indexed(groups, topics, self._vocabulary)
        self._recent = [corpus, *others]
        return corpus


def _entries(corpus: Indexed, prompt: str, mode: Mode) -> list[Match]:
    among = corpus.live & corpus.entry
    if not among.any():
        return []
    comparison = corpus.comparison(prompt, mode)
    return [corpus.match(row, score) for row, score in relevant_entries(corpus.tables_in(mode), comparison, among)]


def _topics(corpus: Indexed, prompt: str, mode: Mode) -> tuple[list[TopicMatch], list[TopicMatch]]:
    """Those that pass the gate, and the next best."""
    if not corpus.size:
        return [], []
    (signals, passages), request = corpus.evidence(prompt, mode)
    order, scores, passed = judge(corpus.tables_in(mode)[mode], signals, request)
    chances = probability(scores).tolist()
    fits = (corpus.max_by_topic(passages) > 0) & bool(request.subject)

    def match(number: int) -> TopicMatch:
        own = passages[corpus.starts[number] : corpus.starts[number + 1]]
        return TopicMatch(number, chances[number], own.tolist())

    best, next_best = order[passed[order]], order[(fits & ~passed)[order]][:_RUNNERS_UP]
    return list(map(match, best.tolist())), list(map(match, next_best.tolist()))
