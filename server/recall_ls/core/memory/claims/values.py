"""A claim, the text that makes it, and the evidence against it."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?][)\]*_\"']*\s|[。；]|\n[ \t>]*(?:[-*+|]|\d+[.)])\s")
_REACH = 200


class Kind(Enum):
    OPEN = auto()
    """A pull request is open. The subject is `#141`, or `!141` for a merge request."""
    VERSION = auto()
    """The project is at this version."""
    UNBUILT = auto()
    """A file is still to be made. The subject is its path, as it is written."""


class Claim(NamedTuple):
    kind: Kind
    subject: str
    owner: str = ""
    """The repository or package that it is said of, in lower case. Empty if the text names none."""
    setting: str = ""
    """For a version without an owner: the heading or title above it, which may name a dependency."""


class Evidence(NamedTuple):
    clause: str
    """Such as "#141 was merged"."""
    detail: str = ""
    """What follows the clause for a person."""
    file: str = ""
    """From the project's top. The evidence holds only while that exists."""


Refuted = Mapping[Claim, Evidence]


class Said(NamedTuple):
    """A claim at its offsets in a text."""

    claim: Claim
    start: int
    end: int
    is_denied: bool = False
    """Whether the text says that it no longer holds: the merge has happened, or the file was made."""


def around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence or list item on either side, without emphasis and line ends."""
    before = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
    after = _SENTENCE_END.split(text[end : end + _REACH], maxsplit=1)[0]
    return _bare(before), _bare(after)


def _bare(text: str) -> str:
    return re.sub(r"\s+", " ", re.sub(r"[*`]|(?<!\w)_+|_+(?!\w)|(?<=\n)[ >]+", "", text)).replace("’", "'")


def words(pattern: str, unspaced: str = "") -> re.Pattern[str]:
    """Whole words in any case, and not parts of a path or a name. `unspaced` is for languages without spaces."""
    whole = rf"(?<![\w/.-])(?:{pattern})(?![\w/-]|\.\w)"
    return re.compile(f"{whole}|{unspaced}" if unspaced else whole, re.IGNORECASE)
