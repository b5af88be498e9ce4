"""Finding entries that say the same, or nearly the same.

Texts are grouped by a cheap hash of their outline, and most are alone in their group. Within a group, each text offers
some keys and seeks some, and its twins are the texts that offer what it seeks. No two texts are compared directly.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from recall_ls.core.twin_terms import Term, outline, terms
from recall_ls.core.twin_words import HARMLESS

_LONGER_TEXT = 5
"""The fewest words, fillers aside, to which one can be added harmlessly."""
_LONGEST_TEXT = 300
"""Past this many words, no typo or extra word is looked for: that takes a key for each word."""
_LONG_WORD = 7
_MOST_SPELLINGS = 3
"""More words than this in one place of one sentence are a list of names, however alike."""


class _Keys(NamedTuple):
    offers: tuple[int, ...]
    seeks: tuple[int, ...]


class TwinFinder:
    """Finds twins again and again in a changing list. Only the groups that changed are looked at anew."""

    def __init__(self) -> None:
        self._outlines: dict[str, int] = {}
        self._groups: dict[int, list[str]] = {}
        self._keys: dict[str, _Keys] = {}
        """Only for the texts that have a twin other than an exact copy."""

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
        new = texts.difference(self._outlines)
        if len(self._outlines) + len(new) > len(texts):
            for text in [text for text in self._outlines if text not in texts]:
                changed.add(self._outlines.pop(text))
                self._keys.pop(text, None)
        for text in new:
            shape = self._outlines[text] = outline(text)
            self._groups.setdefault(shape, []).append(text)
            changed.add(shape)
        for shape in changed:
            group = [text for text in self._groups.pop(shape) if text in texts]
            for text in group:
                self._keys.pop(text, None)
            if group:
                self._groups[shape] = group
            if len(group) > 1:
                self._keys.update(_match(group, shape))


def _match(group: list[str], shape: int) -> dict[str, _Keys]:
    """The keys that tie the texts of one group to each other, for the texts that have any."""
    offers: dict[str, list[int]] = {}
    seeks: dict[str, list[int]] = {}
    spellings: defaultdict[int, set[Term]] = defaultdict(set)
    slots: dict[str, list[tuple[int, Term]]] = {}
    for text in group:
        words = terms(text)
        if not words:
            continue
        stems = tuple(word.stem for word in words)
        same = [hash((shape, *(word.word for word in words))), hash((shape, *stems))]
        offers[text], seeks[text], slots[text] = same, [*same, ~same[1]], []
        for at, word in enumerate(words if len(words) <= _LONGEST_TEXT else ()):
            if word.exact:
                continue
            if word.word in HARMLESS and len(words) > _LONGER_TEXT and not (word.capital and at):
                shorter = hash((shape, *stems[:at], *stems[at + 1 :]))
                offers[text].append(~shorter)
                seeks[text].append(shorter)
            if len(word.word) >= _LONG_WORD - 1 and word.word.isalpha():
                slot = hash((shape, stems[:at], stems[at + 1 :]))
                slots[text].append((slot, word))
                spellings[slot].add(word)
    for text, places in slots.items():
        for slot, word in places:
            if 1 < len(spellings[slot]) <= _MOST_SPELLINGS:
                offers[text].append(hash((slot, word)))
                seeks[text] += [hash((slot, other)) for other in spellings[slot] if _is_typo(word, other)]
    offered = Counter(key for keys in offers.values() for key in set(keys))
    met = {text: {key for key in keys if offered[key] > (key in offers[text])} for text, keys in seeks.items()}
    sought = set().union(*met.values())
    return {
        text: _Keys(tuple({offers[text][0], *sought.intersection(offers[text])}), tuple({offers[text][0], *keys}))
        for text, keys in met.items()
        if keys
    }


def _is_typo(one: Term, other: Term) -> bool:
    """Whether two long words differ by one slip inside them. Ends tell words apart: Christina, Christine."""
    short, long = sorted((one.word, other.word), key=len)
    if short == long or len(long) < _LONG_WORD or len(long) - len(short) > 1:
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if len(short) == len(long) and short[at:] == long[at + 1 : at + 2] + long[at] + long[at + 2 :]:
        return True
    if (one.capital and other.capital) or at == len(long) - 1:
        return False
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    vowels = short[at] in "aeiou" and long[at] in "aeiou"
    return short[at + 1 :] == long[at + 1 :] and len(long) >= (8 if vowels else 10)
