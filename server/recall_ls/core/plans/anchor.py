"""Finds a line again after the text around it has changed."""

from hashlib import blake2b
from typing import NamedTuple

from recall_ls.core.text.lines import split_lines


class Anchor(NamedTuple):
    """A line by its content: the `nth` `among` the lines with that digest."""

    digest: str
    nth: int
    among: int


def anchor(text: str, number: int) -> Anchor:
    lines = split_lines(text)
    line = lines[number]
    return Anchor(_digest(line), lines[:number].count(line), lines.count(line))


def find(text: str, wanted: Anchor) -> int | None:
    """The anchored line, unless it was edited or it is no longer clear which of several equal lines it is."""
    numbers = [number for number, line in enumerate(split_lines(text)) if _digest(line) == wanted.digest]
    return numbers[wanted.nth] if 0 <= wanted.nth < len(numbers) == wanted.among else None


def _digest(line: str) -> str:
    return blake2b(line.encode(errors="surrogatepass"), digest_size=12).hexdigest()
