"""Turns texts into the numbers of their terms, each text once."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import count

import numpy as np

from recall_ls.search.arrays import Rows
from recall_ls.search.lexical.dates import split_dates
from recall_ls.search.lexical.lexicon import STOP_CHARACTERS
from recall_ls.search.lexical.terms import TermKind, chunk_terms, chunks, is_unspaced, unaccented
from recall_ls.search.values import Analysed, FileGroup

SPELLING = "\0"
"""Marks a word as it is written. That is indexed beside its term, for the stemmers of other languages."""
DATE = "\1"
"""Marks each part of a date that a text names."""
_END_OF_RUN = "."


class Vocabulary:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._sorted: tuple[list[str], Rows] = [], np.zeros(0, np.intp)
        self._texts: dict[str, tuple[bytes, int]] = {}
        self._chunks: dict[str, Analysed] = {}

    def __len__(self) -> int:
        return len(self._texts)

    def learn(self, group: FileGroup) -> None:
        """Takes the terms of a file's passages from its cache, or leaves them there. An alias may be another's."""
        own = [passage for passage in group if passage.purpose != "alias"]
        if any(passage.text not in self._texts for passage in own):
            texts = list(dict.fromkeys(text for one in own for text in (one.text, one.heading, one.title)))
            self._add(texts, group.worked_out("terms", partial(self._analysed, texts)))

    def encode(self, texts: Sequence[str]) -> list[tuple[bytes, int]]:
        """The numbers of each text's terms, and how many words it has besides stop words."""
        for text in (text for text in texts if text not in self._texts):
            self._add([text], self._analysed([text]))
        return list(map(self._texts.__getitem__, texts))

    def in_order(self) -> tuple[list[str], Rows]:
        """All terms, and their numbers."""
        if len(known := self._sorted[0]) < len(self._numbers):
            terms = sorted([*known, *list(self._numbers)[len(known) :]])
            self._sorted = terms, np.fromiter(map(self._numbers.__getitem__, terms), np.intp, len(terms))
        return self._sorted

    def _add(self, texts: Sequence[str], analysed: Sequence[Analysed]) -> None:
        number = self._numbers.__getitem__
        for text, (terms, length) in zip(texts, analysed, strict=True):
            self._texts[text] = array("i", list(map(number, terms.split()))).tobytes(), length

    def _analysed(self, texts: Sequence[str]) -> list[Analysed]:
        found = []
        for text in texts:
            parts = [self._chunks.get(chunk) or self._of_chunk(chunk) for chunk in chunks(text)]
            terms, lengths = zip(*parts, strict=True) if parts else ((), ())
            dates = (DATE.join(["", *map(str, date)]) for date in split_dates(text)[0])
            found.append((" ".join([*terms, *dates]), sum(lengths)))
        return found

    def _of_chunk(self, chunk: str) -> Analysed:
        if is_unspaced(chunk):
            return " ".join(chunk + _END_OF_RUN), sum(char not in STOP_CHARACTERS for char in chunk)
        found, written = chunk_terms(chunk), chunk.lower()
        terms = [term.text for term in found]
        if len(found) == 1 and written != terms[0]:
            terms.append(SPELLING.join(["", start_of(chunk), written, terms[0]]))
        known = self._chunks[chunk] = " ".join(terms), sum(term.kind is TermKind.WORD for term in found)
        return known


def start_of(word: str) -> str:
    """What all forms of a word are taken to share."""
    return unaccented(word[:2]).lower()
