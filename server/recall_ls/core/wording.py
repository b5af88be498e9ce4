"""Small pieces of English that messages share."""

import re

_CONTROL = re.compile("[\0-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_IRREGULAR = {"entry": "entries", "copy": "copies", "fix": "fixes"}


def counted(number: int, noun: str) -> str:
    """`1 entry`, `2 entries`. The last word of `noun` takes the plural."""
    *before, last = noun.split(" ")
    return " ".join([str(number), *before, last if number == 1 else _IRREGULAR.get(last, f"{last}s")])


def clipped(text: str, width: int) -> str:
    """`text` on one line of at most `width` characters."""
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width else f"{line[: width - 1]}…"


def is_unicode(text: str) -> bool:
    """A file name in another encoding is not: Python keeps its bytes as surrogates."""
    return text.isascii() or not re.search("[\ud800-\udfff]", text)


def one_line(text: object) -> str:
    """`text` with its control characters, line ends included, spelled out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))
