"""Keeps the indexes of the last few sets of passages, and answers queries from them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from recall_ls.search.arrays import best_first
from recall_ls.search.corpus import Corpus
from recall_ls.search.embedding.files import ModelError
from recall_ls.search.embedding.index import VectorIndex
from recall_ls.search.embedding.provider import Provider
from recall_ls.search.lexical.index import Vocabulary
from recall_ls.search.lexical.query import parse
from recall_ls.search.ranking import gate
from recall_ls.search.ranking.comparison import CANDIDATES, compare
from recall_ls.search.ranking.scores import best_matches, by_keywords, score
from recall_ls.search.values import Groups, Mode, Passage, Ranking, Relevance, Subject

_T = TypeVar("_T")

_MOST_CORPORA = 6
_MOST_PASSAGES = 45_000
"""In all corpora together, unless the newest alone has more."""
_MOST_CANDIDATES = 1000
_MOST_PIECES = 150
"""Of a body with more pieces, only those that the keywords favour are embedded."""


class Library:
    def __init__(self, provider: Provider | None) -> None:
        self._provider = provider
        self._vocabulary = Vocabulary()
        self._recent: list[Corpus] = []

    def search(self, groups: Groups, text: str, limit: int) -> Ranking:
        corpus, query = self._corpus(groups), parse(text)
        candidates = min(max(CANDIDATES, limit), _MOST_CANDIDATES)

        def answer(mode: Mode) -> Ranking:
            comparison = compare(corpus, _vectors(corpus, mode), query, np.ones(corpus.size, bool), candidates)
            return Ranking(best_matches(comparison, limit), mode)

        return self._in_best_mode([corpus], answer)

    def relevant(self, groups: Groups, subjects: Sequence[Subject], task: str) -> Relevance:
        headers = self._corpus([(_header(subject),) for subject in subjects])
        corpus, query = self._corpus(groups), parse(task)
        among = corpus.live & corpus.entry

        def answer(mode: Mode) -> Relevance:
            entries = gate.relevant_entries(compare(corpus, _vectors(corpus, mode), query, among), among)
            topics = gate.relevant_topics(compare(headers, _vectors(headers, mode), query, headers.live))
            return Relevance([corpus.match(row, score) for row, score in entries], topics, mode)

        return self._in_best_mode([headers, corpus], answer)

    def worth(self, pieces: tuple[Passage, ...], task: str) -> list[float]:
        """How much each piece of a body matters to a task."""
        corpus, query = Corpus([pieces], Vocabulary()), parse(task)
        scores = by_keywords(compare(corpus, None, query, corpus.live)).values.astype(np.float64)
        rows = np.sort(best_first(scores, corpus.live, _MOST_PIECES))
        favoured = Corpus([tuple(pieces[row] for row in rows)], Vocabulary())

        def answer(mode: Mode) -> list[float]:
            comparison = compare(favoured, _vectors(favoured, mode), query, favoured.live, _MOST_PIECES)
            if comparison.meaning:
                scores[rows] = scores.max() + score(comparison).values
            return list(map(float, scores))

        return self._in_best_mode([favoured], answer, blocking=True)

    def _in_best_mode(self, corpora: list[Corpus], answer: Callable[[Mode], _T], *, blocking: bool = False) -> _T:
        if provider := self._provider:
            try:
                ready = [
                    _attach_vectors(corpus, provider, blocking) for corpus in corpora
                ]  # A list, so that all start.
                if all(ready):
                    return answer("hybrid")
            except ModelError as error:
                provider.fail(error)
        return answer("keyword")

    def _corpus(self, groups: Groups) -> Corpus:
        corpus = next((corpus for corpus in self._recent if corpus.is_of(groups)), None)
        others = [other for other in self._recent if other is not corpus][: _MOST_CORPORA - 1]
        size = sum(map(len, groups))
        while others and size + sum(other.size for other in others) > _MOST_PASSAGES:
            others.remove(max(others, key=lambda other: other.size))
        self._recent = others
        if corpus is None:
            if len(self._vocabulary) > _MOST_PASSAGES + 2 * size:
                self._vocabulary = Vocabulary()
            corpus = Corpus(groups, self._vocabulary)
        self._recent = [corpus, *others]
        return corpus


def _attach_vectors(corpus: Corpus, provider: Provider, blocking: bool) -> bool:
    if corpus.vectors is None:
        embedder = provider.ready_for(corpus.texts, blocking=blocking)
        if embedder and (summaries := embedder.summaries(corpus.texts)) is not None:
            corpus.vectors = VectorIndex(corpus, embedder, summaries)
    return corpus.vectors is not None


def _vectors(corpus: Corpus, mode: Mode) -> VectorIndex | None:
    return corpus.vectors if mode == "hybrid" else None


def _header(subject: Subject) -> Passage:
    return Passage(": ".join(filter(None, (subject.topic, subject.description))), title=subject.topic)
