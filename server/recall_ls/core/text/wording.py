"""Small pieces of English that messages share."""

import re
import shlex
from collections.abc import Iterable
from pathlib import PurePath, PureWindowsPath
from unicodedata import bidirectional

_CONTROLS = "\0-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029"
_DIRECTION_CONTROLS = "\u202a-\u202e\u2066-\u206f"
_DIRECTION_MARKS = "\u061c\u200e\u200f"
_TAGS = "\U000e0000-\U000e007f"
"""Invisible copies of ASCII, which a model reads and a person does not."""
_FLAG = "\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,3}\U000e007f"
"""The emoji of a region, such as Scotland, spells its code in tags."""
_UNSEEN = re.compile(f"(?P<flag>{_FLAG})|[{_CONTROLS}{_DIRECTION_CONTROLS}{_DIRECTION_MARKS}{_TAGS}]")
_IRREGULAR = {"entry": "entries", "copy": "copies", "fix": "fixes"}


def counted(number: int, noun: str) -> str:
    """`1 entry`, `2 entries`. The last word of `noun` takes the plural."""
    *before, last = noun.split(" ")
    return " ".join([str(number), *before, last if number == 1 else _IRREGULAR.get(last, f"{last}s")])


def listed(names: Iterable[str], most: int = 8) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join([*distinct[:most], *([f"and {len(distinct) - most} more"] if len(distinct) > most else [])])


def days_ago(days: int | None) -> str:
    if days is None:
        return "at an unknown time"
    return {0: "today", 1: "yesterday"}.get(days, f"{counted(days, 'day')} ago")


def clipped(text: str, width: int) -> str:
    """`text` on one line of at most `width` characters."""
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width else f"{line[: width - 1]}…"


def is_unicode(text: str) -> bool:
    """A file name in another encoding is not: Python keeps its bytes as surrogates."""
    return text.isascii() or not re.search("[\ud800-\udfff]", text)


def one_line(text: object) -> str:
    """`text` with the characters that steer, reorder or hide text spelled out, line ends included.

    Direction marks stay in a line with right-to-left letters, whose punctuation and numbers need them.
    """
    line = str(text)
    if not _UNSEEN.search(line):
        return line
    is_right_to_left = any(one.isalpha() and bidirectional(one) in ("R", "AL") for one in set(line))
    kept = _DIRECTION_MARKS if is_right_to_left else ""
    return _UNSEEN.sub(lambda found: found[0] if found["flag"] or found[0] in kept else ascii(found[0])[1:-1], line)


def plain(text: str) -> str:
    """As `one_line`, but LF stays."""
    return "\n".join(map(one_line, text.split("\n")))


def in_shell(path: PurePath) -> str:
    """A path as one word of a command. On Windows, only double quotes suit cmd, PowerShell and Git Bash alike."""
    return f'"{path}"' if isinstance(path, PureWindowsPath) else shlex.quote(str(path))
