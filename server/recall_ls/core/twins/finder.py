"""Finding entries that say the same, or nearly the same.

Texts are grouped by a cheap hash of their outline, and most are alone in their group. Within a group, each text offers
some keys and seeks some, and its twins are the texts that offer what it seeks. No two texts are ever compared.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, permutations
from typing import NamedTuple

from recall_ls.core.twins.terms import Term, outline, terms
from recall_ls.core.twins.words import CATEGORIES, HARMLESS, LOOK_ALIKES, PHRASE_STARTS

_LONGER_TEXT = 5
"""The fewest words, fillers aside, to which one can be added harmlessly."""
_LONGEST_TEXT = 300
"""Past this many words, no typo or extra word is looked for: that takes a key for each word."""
_LONG_WORD = 7
_SPELLED = "[a-z\u00df-\u052f]{1,24}"
"""A word in Latin, Greek or Cyrillic letters. In other scripts one letter is too much of a word to be a typo."""
_MOST_SPELLINGS = 3
"""More words than this in one place of one sentence are a list of names, however alike."""
_CROWD = 200
"""A larger group comes from a template, in which like words are names, so no typo is looked for."""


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
        self._crowds: dict[str, _Keys] = {}
        """All the keys of the texts in crowded groups, which are too many to read again when one changes."""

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
                self._crowds.pop(text, None)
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
                self._keys.update(self._match(group, shape))

    def _match(self, group: list[str], shape: int) -> dict[str, _Keys]:
        if len(group) > _CROWD:
            for text in group:
                if text not in self._crowds:
                    self._crowds[text] = _wording_keys(terms(text), shape)
            return _met({text: self._crowds[text] for text in group})
        words = {text: terms(text) for text in group}
        keys = {text: _wording_keys(words[text], shape) for text in group}
        for text, offer, seek in _typos(words, shape):
            keys[text] = _Keys((*keys[text].offers, offer), (*keys[text].seeks, seek))
        return _met(keys)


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


def _typos(texts: dict[str, list[Term]], shape: int) -> Iterator[tuple[str, int, int]]:
    """Each text that is one typo from another, with a key to offer and one to seek."""
    slots: defaultdict[int, dict[Term, list[str]]] = defaultdict(dict)
    for text, words in texts.items():
        stems = tuple(word.stem for word in words)
        for at, word in enumerate(words if len(words) <= _LONGEST_TEXT else ()):
            if len(word.word) >= _LONG_WORD - 1 and not word.exact:
                slots[hash((shape, stems[:at], stems[at + 1 :]))].setdefault(word, []).append(text)
    for slot, spellings in slots.items():
        for word, other in permutations(spellings, 2) if len(spellings) <= _MOST_SPELLINGS else ():
            if _is_typo(word, other):
                yield from ((text, hash((slot, word)), hash((slot, other))) for text in spellings[word])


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


def _is_typo(one: Term, other: Term) -> bool:
    """Whether two words differ by one slip. The likelier a slip is to make a real word, the longer they must be."""
    short, long = sorted((one.word, other.word), key=len)
    if short == long or len(long) < _LONG_WORD or len(long) - len(short) > 1:
        return False
    if not (re.fullmatch(_SPELLED, short) and re.fullmatch(_SPELLED, long)):
        return False
    if {one.word, one.stem} & LOOK_ALIKES and {other.word, other.stem} & LOOK_ALIKES:
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    names = one.capital and other.capital
    if len(short) == len(long) and short[at:] == long[at + 1 : at + 2] + long[at] + long[at + 2 :]:
        return not names or at < len(long) - 2
    # Endings tell words and names apart: provides and provider, Christina and Christine.
    if at == len(long) - 1 or (names and len(long) < 10):
        return False
    root = len(re.sub(r"(?:s|ed|ing|ers?)\Z", "", long))
    if len(short) == len(long):
        vowels = short[at] in "aeiou" and long[at] in "aeiou"
        return short[at + 1 :] == long[at + 1 :] and root >= (_LONG_WORD if vowels else 10)
    doubled = long[at] == long[at - 1]
    other_word = re.match(r"rs\Z|m[ıiuü]yor", long[at:])  # managers, and the Turkish negation
    return short[at:] == long[at + 1 :] and root >= (6 if doubled else _LONG_WORD) and not other_word
