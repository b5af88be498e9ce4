"""Finding entries that say the same, or nearly the same.

Texts are grouped by a cheap fingerprint, and most are alone in their group. Within a group, each text offers
some keys and seeks some, and its twins are the texts that offer what it seeks. No two texts are ever compared.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from recall_ls.core.twins.terms import Term, fingerprint, terms
from recall_ls.core.twins.words import CATEGORIES, HARMLESS, PHRASE_STARTS

_LONGER_TEXT = 5
"""The fewest words, fillers aside, to which one can be added harmlessly."""
_LONGEST_TEXT = 300
"""Past this many words, no extra word is looked for: that takes a key for each word."""


class _Keys(NamedTuple):
    offers: tuple[int, ...]
    seeks: tuple[int, ...]


class TwinFinder:
    """Finds twins again and again in a changing list. Only the groups that changed are looked at anew."""

    def __init__(self) -> None:
        self._fingerprints: dict[str, int] = {}
        self._groups: dict[int, list[str]] = {}
        self._keys: dict[str, _Keys] = {}
        """Only for the texts that have a twin other than an exact copy."""
        self._all_keys: dict[str, _Keys] = {}
        """Of the texts that share their group, which may be too large to read again when one of them changes."""

    def find(self, texts: Sequence[str]) -> dict[int, int]:
        """For the index of each text that has twins, the index of the first of them."""
        distinct = set(texts)
        self._update(distinct)
        copied = set() if len(distinct) == len(texts) else {text for text, n in Counter(texts).items() if n > 1}
        keys = self._keys | {text: _Keys((hash(text),), (hash(text),)) for text in copied - self._keys.keys()}
        places = [(index, keys[text]) for index, text in enumerate(texts) if text in keys and text.strip()]
        first: dict[int, int] = {}
        second: dict[int, int] = {}
        for index, (offers, _) in places:
            for key in offers:
                if first.setdefault(key, index) != index:
                    second.setdefault(key, index)
        return {
            index: min(first[key] if first[key] != index else second.get(key, len(texts)) for key in seeks)
            for index, (_, seeks) in places
        }

    def _update(self, texts: set[str]) -> None:
        changed: set[int] = set()
        new = texts.difference(self._fingerprints)
        if len(self._fingerprints) + len(new) > len(texts):
            for text in [text for text in self._fingerprints if text not in texts]:
                changed.add(self._fingerprints.pop(text))
                self._all_keys.pop(text, None)
                self._keys.pop(text, None)
        for text in new:
            shape = self._fingerprints[text] = fingerprint(text)
            self._groups.setdefault(shape, []).append(text)
            changed.add(shape)
        for shape in changed:
            group = [text for text in self._groups.pop(shape) if text in texts]
            for text in group:
                self._keys.pop(text, None)
            if group:
                self._groups[shape] = group
            if len(group) > 1:
                self._keys.update(self._match(group, shape))

    def _match(self, group: list[str], shape: int) -> dict[str, _Keys]:
        self._all_keys |= {text: _wording_keys(terms(text), shape) for text in group if text not in self._all_keys}
        return _met({text: self._all_keys[text] for text in group})


def _wording_keys(words: list[Term], shape: int) -> _Keys:
    """Keys for the same words, the same stems, and one word more or less.

    A text offers the complement of each key that it would have without a harmless word. So the shorter text finds the
    longer, and two that each add a different word do not find each other.
    """
    if not words:
        return _Keys((), ())
    stems = tuple(word.stem for word in words)
    written, stemmed = hash((shape, *(word.word for word in words))), hash((shape, *stems))
    places = range(len(words)) if _LONGER_TEXT < len(words) <= _LONGEST_TEXT else ()
    shorter = [hash((shape, *stems[:at], *stems[at + 1 :])) for at in places if _is_harmless(words, at)]
    return _Keys((written, stemmed, *(~key for key in shorter)), (written, stemmed, ~stemmed, *shorter))


def _met(keys: dict[str, _Keys]) -> dict[str, _Keys]:
    """Only the texts and keys that lead to another text. Each keeps its first key too, by which its copies find it."""
    offered = Counter(chain.from_iterable(set(offers) for offers, _ in keys.values()))
    met = {
        text: found
        for text, (offers, seeks) in keys.items()
        if (found := {key for key in seeks if offered.get(key, 0) > (key in offers)})
    }
    sought = set().union(*met.values())
    return {
        text: _Keys(tuple({offers[0], *sought.intersection(offers)}), tuple({offers[0], *met[text]}))
        for text, (offers, _) in keys.items()
        if text in met
    }


def _is_harmless(words: list[Term], at: int) -> bool:
    """Whether the text says much the same without this word."""
    word = words[at]
    if word.exact or (word.capital and at):
        return False
    ends_phrase = at + 1 == len(words) or words[at + 1].word in PHRASE_STARTS
    return word.word in HARMLESS or (word.word in CATEGORIES and ends_phrase)
