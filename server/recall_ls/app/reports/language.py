"""Whether memory is mostly not in English, by a sample of its prose. What gives no language away counts as English."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.memory.collection import Collection
from recall_ls.search.lexical.languages import ENGLISH, is_common, language_of
from recall_ls.search.lexical.lexicon import ENGLISH_STOP_WORDS

_MOST_FILES, _MOST_CHARACTERS = 40, 20_000
_PIECES_OF_A_TOPIC, _PIECES_OF_A_LIST, _PIECE_WORDS = 4, 12, 50
_WORDS_OF_A_VOTE = 200
_LEAST_WORDS = 40
"""Fewer foreign words than these may be a name or a quotation."""
_LEAST_COMMON_WORDS = 3
"""So many tell the language of a piece in Latin letters. A list of names has `de` and `la` too."""
_ONLY_ENGLISH = frozenset(word for word in ENGLISH_STOP_WORDS if len(word) > 2)
"""Many languages have `a`, `in` or `do`."""

_CODE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`|<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)
_UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
"""Where a script has no spaces, two characters stand for a word."""
_IDENTIFIER = re.compile(r"[\d_/\\=@^{}<>]|[A-Za-z][.:(]+[A-Za-z]|[a-z][A-Z]")
_LETTER = re.compile(r"[^\W\d_]")
_OTHER_SCRIPT = re.compile(r"[^\W\0-\u03ff\u1e00-\u1eff]|[\u0370-\u03ff]{2}")
"""A Greek letter alone is a symbol."""

_T = TypeVar("_T")


class _Piece(NamedTuple):
    words: list[str]
    votes: float


def is_mostly_foreign(collections: Iterable[Collection]) -> bool:
    files = [file for one in collections for file in one.files.values() if not (file.is_inert or file.role is Role.LOG)]
    pieces = [piece for file in _spread(files, _MOST_FILES) for piece in _pieces(file)]
    half = sum(piece.votes for piece in pieces) / 2 + 1e-9  # A tie stays one, however its sums are rounded.
    # Most English memory ends here, before the words of all languages are loaded.
    doubtful = [one for one in pieces if len(_ONLY_ENGLISH.intersection(one.words)) < _LEAST_COMMON_WORDS]
    if sum(piece.votes for piece in doubtful) <= half:
        return False
    foreign = [piece for piece in doubtful if _is_foreign(piece.words)]
    return sum(piece.votes for piece in foreign) > half and sum(len(piece.words) for piece in foreign) >= _LEAST_WORDS


def _pieces(file: MemoryFile) -> list[_Piece]:
    """A topic has one vote however long it is. A file of entries or notes has votes by its length."""
    words, is_list = _words(file), file.role in (Role.ENTRIES, Role.NOTES)
    starts = _spread(range(0, len(words), _PIECE_WORDS), _PIECES_OF_A_LIST if is_list else _PIECES_OF_A_TOPIC)
    sample = [words[start : start + _PIECE_WORDS] for start in starts]
    votes = len(words) / _WORDS_OF_A_VOTE if is_list else 1
    return [_Piece(piece, votes * len(piece) / sum(map(len, sample))) for piece in sample]


def _spread(items: Sequence[_T], most: int) -> Sequence[_T]:
    return items if len(items) <= most else [items[(2 * n + 1) * len(items) // (2 * most)] for n in range(most)]


def _words(file: MemoryFile) -> list[str]:
    text = f"{file.header.description or ''}\n{file.body[:_MOST_CHARACTERS]}"
    return [
        word for word in _TOKEN.findall(_CODE.sub(" ", text)) if _LETTER.search(word) and not _IDENTIFIER.search(word)
    ]


def _is_foreign(words: Sequence[str]) -> bool:
    """English terms can outnumber the other words of a sentence, but its grammar is then not English."""
    other = sum(bool(_OTHER_SCRIPT.search(word)) for word in words)
    grammar = sum(word.lower() in ENGLISH_STOP_WORDS for word in words)
    if other > max(len(words) / 4, 2 * grammar):
        return True
    if (language := language_of(" ".join(words)) or ENGLISH) == ENGLISH:
        return False
    return sum(is_common(word, [language]) for word in {*words} - ENGLISH_STOP_WORDS) >= _LEAST_COMMON_WORDS
