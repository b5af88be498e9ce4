"""Lines as editors count them: ended by LF, CRLF or CR, and by nothing else.

`str.splitlines` also breaks at U+2028, form feed and more, so it is never used on memory text.
"""

import re
from collections import Counter
from collections.abc import Iterator

_LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n|\r|\n|\Z)")


def split_lines(text: str) -> list[str]:
    """The lines without their ends. As in an editor, a final line end is followed by an empty line."""
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


def iter_lines(text: str, start: int = 0) -> Iterator[tuple[int, str]]:
    """Each line from offset `start` on, with its offset. A final line end is followed by nothing."""
    for match in _LINE.finditer(text, start):
        yield match.start(), match[1]


def lines_with_ends(text: str) -> list[str]:
    return [match[0] for match in _LINE.finditer(text)]


def line_counts(text: str | None) -> Counter[str]:
    """How often the text has each line that is not blank, in the order in which they first appear."""
    return Counter(filter(str.strip, split_lines(text or "")))


def line_starts(text: str) -> list[int]:
    """The offset of each line of `split_lines(text)`."""
    return [0, *(match.end() for match in _LINE_END.finditer(text))]


def count_line_ends(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def line_end_of(text: str, default: str = "\n") -> str:
    """The line end that new lines in `text` should get: the first one that it uses."""
    match = _LINE_END.search(text)
    return match[0] if match else default


def normalized(text: str) -> str:
    """`text` without what editors change as they load and save: the kind of line ends, and the last one."""
    return (_LINE_END.sub("\n", text) if "\r" in text else text).removesuffix("\n")


def same_lines(one: str, other: str) -> bool:
    return normalized(one) == normalized(other)
