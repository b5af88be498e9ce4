"""Turns text into the terms that keyword matching compares.

A word gives its stem. An identifier or path gives its parts, each pair of neighbouring parts and the whole, all
without separators, so `retry_count`, `retryCount` and `retry-count` meet. Scripts that are written without spaces, and
Korean, whose words carry their particles, give characters and character pairs.
"""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from recall_ls.search.lexical.languages import ENGLISH, stem_in
from recall_ls.search.lexical.lexicon import IRREGULAR, KOREAN_ENDING, STOP_CHARACTERS, STOP_WORDS


class TermKind(Enum):
    WORD = auto()
    """A word, or a part of an identifier."""
    STOP = auto()
    """A word or character of grammar, which says nothing of the subject."""
    JOINED = auto()
    """Several parts of an identifier as one."""
    CHARACTER = auto()
    PAIR = auto()


class IndexTerm(NamedTuple):
    """Stands for the parts or characters `first` to `last` of its chunk."""

    text: str
    kind: TermKind
    first: int
    last: int


_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3"  # Thai, Lao, Myanmar, Khmer
    "\u1100-\u11ff\uac00-\ud7af"  # Hangul
    "\u3005\u3007\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff"  # kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
)
# `\w` leaves out combining accents and the vowel signs of Indic scripts, which would cut their words to pieces.
_LETTERS = rf"(?:[^\W_{_UNSPACED}]+|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff]+)++"
WRITTEN_CHUNK = re.compile(rf"[{_UNSPACED}]+|{_LETTERS}(?:(?:[-./@:\\']|_+|::){_LETTERS})*(?:(?:\+\+|#)(?!\w))?")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_SEPARATOR = re.compile(r"[-./@:\\'_+#]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")
_BETWEEN_LETTERS = re.compile(r"(?<![0-9])\.|\.(?![0-9])")
_CODE_LIKE = re.compile(r"[0-9_./@:\\+#]|[a-z][A-Z]")
_CLITIC = re.compile(r"'(?:s|d|m|ll|re|ve)$", re.IGNORECASE)
_ACRONYM_PLURAL = re.compile(r"[A-Z]{2,}s")
# Accents of Latin, Greek and Cyrillic, the optional vowels of Hebrew and Arabic, and invisible hints.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u00ad\u200c\u200d\ufe00-\ufe0f]")
_UNACCENTED = str.maketrans(
    {"ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "Đ": "D", "ı": "i"}
    | {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe"}
)
_LONGEST_STEMMED = 40
_RUN_OF_MARKS = re.compile(r"(?:[^\w\s\0-\x7f]|[\uff9e\uff9f]){30}")


def normalized(text: str, form: Literal["NFC", "NFKC", "NFKD"] = "NFKC") -> str:
    """Normalising sorts each run of combining marks in quadratic time, so long runs are broken up, as in UAX #15."""
    return text if text.isascii() else unicodedata.normalize(form, _RUN_OF_MARKS.sub("\\g<0>\u034f", text))


def unaccented(text: str) -> str:
    """The text without accents, with full-width and other variant forms made plain. Letter case stays."""
    if text.isascii():
        return text
    bare = _MARKS.sub("", normalized(text, "NFKD"))
    return normalized(bare, "NFC").translate(_UNACCENTED)


def chunks(text: str) -> list[str]:
    """The words, identifiers and unspaced runs of a text, in order. They keep their accents, which stemmers need."""
    return WRITTEN_CHUNK.findall(text if text.isascii() else _MARKS.sub("", normalized(text)).replace("’", "'"))


def is_unspaced(chunk: str) -> bool:
    return _IS_UNSPACED.match(chunk) is not None


def terms(text: str) -> list[IndexTerm]:
    return [term for chunk in chunks(text) for term in chunk_terms(chunk)]


@lru_cache(maxsize=4096)
def chunk_terms(chunk: str) -> tuple[IndexTerm, ...]:
    """The terms of one of `chunks()`."""
    return _run_terms(chunk) if is_unspaced(chunk) else _word_terms(unaccented(chunk))


def is_identifier(chunk: str) -> bool:
    """Whether a chunk is a path, a name from code, a version or the like, for which a similar one will not do."""
    return len(chunk) > 2 and bool(_CODE_LIKE.search(chunk))


def _run_terms(run: str) -> tuple[IndexTerm, ...]:
    grammar = [char in STOP_CHARACTERS for char in run]
    if ending := KOREAN_ENDING.search(run, max(len(run) - 5, 0)):
        grammar[ending.start() :] = [True] * len(ending[0])
    pairs = [first + second for first, second in pairwise(run)]
    for at, pair in enumerate(pairs):
        if pair in STOP_WORDS:
            grammar[at] = grammar[at + 1] = True
    return (
        *(IndexTerm(char, TermKind.STOP if grammar[at] else TermKind.CHARACTER, at, at) for at, char in enumerate(run)),
        *(
            IndexTerm(pair, TermKind.STOP if grammar[at] and grammar[at + 1] else TermKind.PAIR, at, at + 1)
            for at, pair in enumerate(pairs)
        ),
    )


def _word_terms(chunk: str) -> tuple[IndexTerm, ...]:
    if (chunk.islower() or chunk.istitle()) and chunk.isalpha():  # Most words.
        return (IndexTerm(stem(chunk), TermKind.STOP if _is_stop(chunk) else TermKind.WORD, 0, 0),)
    chunk = _CLITIC.sub("", chunk)
    if chunk.casefold().endswith("n't"):
        return (IndexTerm(chunk.casefold(), TermKind.STOP, 0, 0),)
    parts: list[str] = []
    spans = []
    for segment in filter(None, _SEPARATOR.split(chunk)):
        humps = _HUMP.split(segment)
        spans.append((len(parts), len(parts) + len(humps) - 1))
        parts += humps
    spans += [*pairwise(range(len(parts))), (0, len(parts) - 1)]
    found = [
        IndexTerm(stem(part), TermKind.STOP if _is_stop(part) else TermKind.WORD, at, at)
        for at, part in enumerate(parts)
    ]
    found += [
        IndexTerm(stem(_joined(parts[first : last + 1])), TermKind.JOINED, first, last)
        for first, last in dict.fromkeys(spans)
        if first < last
    ]
    if chunk.endswith(("+", "#")):  # C, C++ and C# are three things.
        found[len(parts) - 1] = IndexTerm(
            parts[-1].casefold() + chunk[-1], TermKind.WORD, len(parts) - 1, len(parts) - 1
        )
    return tuple(found)


def _joined(parts: list[str]) -> str:
    """Numbers stay apart, or 1.21.3 would be 12.1.3."""
    return _BETWEEN_LETTERS.sub("", ".".join(parts))


def _is_stop(word: str) -> bool:
    """`US` and `IT` are not `us` and `it`."""
    return word.casefold() in STOP_WORDS and not (len(word) == 2 and word.isupper())


def stem(word: str) -> str:
    if _ACRONYM_PLURAL.fullmatch(word):
        word = word[:-1]
    word = word.casefold()
    if len(word) > _LONGEST_STEMMED or not word.isascii():
        return word
    return stem_in(ENGLISH, IRREGULAR.get(word, word))
