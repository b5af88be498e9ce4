"""The words round a reference, in a plain form that short patterns can read.

The readers keep their patterns as strings. Compiling them all would slow each start, and most are never needed.
"""

import re
from typing import NamedTuple

REACH = 240
"""No pattern sees more characters on either side of a reference, so none is slow on a long line."""

_MARKUP = re.compile(r"\]\([^()\s]*\)|\[(?![ x]\])|(?<!\[[ x])\]|[*`\"]|(?<!\w)_+|_+(?!\w)")
_BULLET = re.compile(r"^[\s>]*(?:[-+*]|\d+[.)]|#+)\s")
_STOP = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?](?:\s|$)|。")


class Clause(NamedTuple):
    before: str
    """From the start of its sentence."""
    after: str
    """To the end of its sentence."""
    earlier: str
    later: str
    """The other sentences of its paragraph or list item."""
    leads: tuple[str, ...]
    """The headings, table header and lines such as "Next:" that it stands under, outermost first."""

    @property
    def sentence(self) -> str:
        return f"{self.before} {self.after}"

    @property
    def lead(self) -> str:
        return self.leads[-1] if self.leads else ""


def clause_at(item: str, start: int, end: int, leads: tuple[str, ...]) -> Clause:
    *earlier, before = _STOP.split(plain(item[max(0, start - REACH) : start]))
    after, *later = _STOP.split(plain(item[end : end + REACH]))
    return Clause(before.strip(), after.strip(), ". ".join(earlier), ". ".join(later), leads)


def plain(text: str) -> str:
    """In lower case, on one line, and without its bullet, emphasis and the targets of links."""
    return " ".join(_MARKUP.sub("", _BULLET.sub("", text.lower())).replace("’", "'").split())


def words(pattern: str, then: str = "") -> str:
    """Finds them only as whole words, also beside Chinese or Japanese, and not in a path."""
    return rf"(?<![a-zà-ÿа-я0-9_/-])(?:{pattern})(?![a-zà-ÿа-я0-9_/]|[.-][a-z]){then}"


ENDS = r"[\s:：=|(—–-]*$"
"""After words that stand just before the reference."""
