"""Finds texts on one subject by the rare terms that they share. It needs no model.

Two texts resemble each other by the geometric mean of two cosines of TF-IDF weights: that of the texts as wholes, and
that of their closest passages. The first alone pairs any two long notes on one module, and the second any two that
quote one command.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from math import fsum, log, sqrt
from typing import NamedTuple

from recall_ls.search.lexical.terms import TermKind, terms

_Weights = dict[str, float]

_UNSEEN_TEXTS = 10
"""Counted beside the real ones. In a folder of two files, what both have would otherwise weigh nothing."""
_TELLING_TERMS, _MOST_HOLDERS, _COMPARED = 40, 60, 6
"""Each text is compared with a few others, which are found by its heaviest terms."""
_MOST_PASSAGES = 200
_FEWEST_SHARED = 2
_ADDRESS = re.compile(r"\]\([^()]*\)|\[\[[^\[\]]*\]\]|(?<![^\s`(])(?:[^\s`(/\\]*[/\\]){2,}+")
"""The target of a link, and all but the end of a path or URL."""
_LABEL = re.compile(r"\bHow to apply(?=\W*:)", re.IGNORECASE)
"""Claude Code opens a paragraph so in most topics."""


class Text(NamedTuple):
    summary: str
    """What it is about, if it says so."""
    passages: Sequence[str]


class Resemblance(NamedTuple):
    score: float
    """From 0 to 1."""
    other: int
    passage: int
    other_passage: int


class Resemblances:
    def __init__(self, texts: Sequence[Text]) -> None:
        self._texts = texts
        counts = [_counted([text.summary, *text.passages]) for text in texts]
        holders = Counter(term for count in counts for term in count)
        self._rarity = {term: log((len(texts) + _UNSEEN_TEXTS) / count) for term, count in holders.items()}
        self._wholes = list(map(self._weighed, counts))
        self._passages = lru_cache(256)(self._weigh_passages)
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for number, whole in enumerate(self._wholes):
            for term in (term for term in whole if 1 < holders[term] <= _MOST_HOLDERS):
                self._holders[term].append(number)

    def of(self, number: int, least: float) -> list[Resemblance]:
        """The texts that are at least so close to one of them, the closest first."""
        whole, met = self._wholes[number], defaultdict[int, float](float)
        for term in nlargest(_TELLING_TERMS, filter(self._holders.__contains__, whole), key=whole.__getitem__):
            for other in self._holders[term]:
                met[other] += whole[term] * self._wholes[other][term]
        met.pop(number, None)
        likely = nlargest(_COMPARED, met, key=met.__getitem__)
        return sorted((found for other in likely for found in self._compared(number, other, least)), reverse=True)

    def _compared(self, one: int, other: int, least: float) -> Iterator[Resemblance]:
        """A summary can stand for its text, since a short rule has few of the words of a long account."""
        ours, theirs = ((self._wholes[at], self._weighed(_counted([self._texts[at].summary]))) for at in (one, other))
        alike = max(_cosine(a, b) for a in ours for b in theirs)
        if alike >= least * least:
            pairs = (
                (_cosine(a, b), -i, -j)
                for i, a in enumerate(self._passages(one))
                for j, b in enumerate(self._passages(other))
            )
            closest, i, j = max(pairs, default=(0, 0, 0))
            if (score := sqrt(alike * closest)) >= least:
                yield Resemblance(score, other, -i, -j)

    def _weigh_passages(self, number: int) -> list[_Weights]:
        return [self._weighed(_counted([passage])) for passage in self._texts[number].passages[:_MOST_PASSAGES]]

    def _weighed(self, counts: Counter[str]) -> _Weights:
        weights = {term: (1 + log(count)) * self._rarity[term] for term, count in counts.items()}
        length = sqrt(sum(weight * weight for weight in weights.values()))
        return {term: weight / length for term, weight in weights.items()}


def _cosine(one: _Weights, other: _Weights) -> float:
    shared = one.keys() & other.keys()
    return fsum(one[term] * other[term] for term in shared) if len(shared) >= _FEWEST_SHARED else 0


def _counted(passages: Iterable[str]) -> Counter[str]:
    return Counter(term for passage in passages for term in _terms(passage))


@lru_cache(maxsize=8192)
def _terms(passage: str) -> tuple[str, ...]:
    """Two texts that link to a third, or that name one folder or day, need not be on one subject."""
    found = terms(_ADDRESS.sub(" ", _LABEL.sub("", passage)))
    telling = (one.text for one in found if one.kind not in (TermKind.STOP, TermKind.CHARACTER))
    return tuple(term for term in telling if not term.replace(".", "").isdigit())
