"""The way into this package: search, the relevance gate and shortening."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from recall_ls.search.values import Groups, Match, ModelStatus, Passage, Ranking, Relevance, Reporter, Subject

if TYPE_CHECKING:
    from recall_ls.search.keywords import KeywordScores

__all__ = ["Engine", "Groups", "Match", "ModelStatus", "Passage", "Ranking", "Relevance", "Reporter", "Subject"]


class Engine:
    """Calls are serialised by the caller, except `status` and `close`."""

    def __init__(self, model: str | None, cache: Path, reporter: Reporter, *, wait: bool) -> None:
        self._model = model

    def search(self, groups: Groups, query: str, limit: int) -> Ranking:
        places = [(g, i) for g, group in enumerate(groups) for i in range(len(group))]
        passages = [passage for group in groups for passage in group]
        scores = _score(passages, query).bm25
        matches = [
            Match(*place, float(score) * (1 if passage.live else 0.8))
            for place, passage, score in zip(places, passages, scores, strict=True)
            if score > 0
        ]
        return Ranking(sorted(matches, key=lambda match: -match.score)[:limit], "keyword")

    def relevant(self, groups: Groups, subjects: Sequence[Subject], task: str) -> Relevance:
        places = [(g, i) for g, group in enumerate(groups) for i, p in enumerate(group) if p.live and p.entry]
        entries = [Match(*places[n], score) for n, score in _gate([groups[g][i] for g, i in places], task)]
        return Relevance(entries, _gate([Passage(s.description, s.topic) for s in subjects], task), "keyword")

    def shorten(self, body: str, task: str) -> str:
        from recall_ls.search.shorten import shorten

        return shorten(body, lambda parts: _score(parts, task).bm25.tolist())

    def status(self) -> ModelStatus:
        return ModelStatus("off", "off", "recall is by keywords only")

    def close(self) -> None:
        """Stops background work."""


def _score(passages: Sequence[Passage], query: str) -> KeywordScores:
    from recall_ls.search.keywords import KeywordIndex, Vocabulary

    vocabulary = Vocabulary()
    return KeywordIndex(vocabulary, [vocabulary.encode(passage) for passage in passages]).score(query)


def _gate(passages: Sequence[Passage], task: str) -> list[tuple[int, float]]:
    shares: list[float] = _score(passages, task).coverage.tolist()
    floor = max(0.25, 0.8 * max(shares, default=0))
    return sorted(((n, share) for n, share in enumerate(shares) if share >= floor), key=lambda pair: -pair[1])
