"""Finding and masking secrets: tokens of a well-known shape, private keys and passwords.

Every search starts from a cheap literal test, and patterns are compiled when first needed (`re` keeps them).
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from recall_ls.core.secrets.commands import command_passwords
from recall_ls.core.secrets.labels import labelled_values, labels_in
from recall_ls.core.secrets.layout import open_end, values_apart
from recall_ls.core.secrets.pairs import paired_passwords
from recall_ls.core.secrets.private_keys import key_spans
from recall_ls.core.secrets.tokens import tokens
from recall_ls.core.secrets.urls import url_passwords

__all__ = ["MASK", "Secret", "find_secrets", "mask_quote", "mask_repeats", "mask_secrets", "open_end"]

MASK = "‹secret›"
"""What stands in for a secret. Square or angle brackets could turn into a link, a placeholder or HTML."""

_MOST_VALUES = 1000
_NO_WORD = r"(?!\^?tr[0-9a-f]{10}$)(?=.*\d)(?=.*[^\W\d])\S{8,}"
"""Letters and digits, and no entry's ID."""
_ESCAPE = r"\\(?<!//[A-Za-z]:\\)(?=\\?[!-/:-@\[\]-`{-~])"
"""A backslash that Markdown or JSON puts before punctuation, once or twice. After a drive letter it is a path's."""


class Secret(NamedTuple):
    """A secret's offsets in a text, and its kind as it reads in a sentence: "a GitHub token"."""

    start: int
    end: int
    kind: str


def find_secrets(text: str) -> list[Secret]:
    """The secrets in a file or a part of one, in order. Those that overlap are one, of the first's kind."""
    keys = [Secret(start, end, "a private key") for start, end in key_spans(text)]
    found: list[Secret] = []
    for secret in sorted([*keys, *_through_escapes(text)], key=lambda secret: secret.start):
        if not found or found[-1].end <= secret.start:
            found.append(secret)
        elif found[-1].end < secret.end:
            found[-1] = found[-1]._replace(end=secret.end)
    return found


def mask_secrets(text: str) -> str:
    """The text with `MASK` for each line of each secret. Line ends, indentation, bullets and IDs stay."""
    if (masked := _mask(text)) is text:
        return text
    if find_secrets(masked := mask_repeats(masked, text)):
        # What was left has closed up into a new secret. Keys could do so over and over, so their marks go too.
        return _mask(masked).replace("PRIVATE KEY", MASK)
    return masked


def mask_repeats(text: str, source: str) -> str:
    """Masks the values that `source` shows to be secret, wherever they stand. One such as `postgres` is also a word."""
    for value in (one for one in _values_in(source) if re.fullmatch(_NO_WORD, one)):
        text = text.replace(value, MASK)
    return text


def mask_quote(quote: str, *sources: str) -> str:
    """For a part of those texts, which may lack the heading or the table's header that shows a value to be secret."""
    for value in (value for source in sources for value in _values_in(source)):
        quote = quote.replace(value, MASK)
    return mask_secrets(quote)


@lru_cache(maxsize=4)
def _values_in(text: str) -> list[str]:
    """Any other secret is known by itself."""
    values = {text[start:end] for start, end, _ in find_secrets(text)}
    return sorted((one for one in values if len(one) > 3 and not find_secrets(one)), key=len, reverse=True)[
        :_MOST_VALUES
    ]


def _through_escapes(text: str) -> Iterator[Secret]:
    """Searches the text as it reads without its escapes, and gives offsets in the text as it is."""
    escapes = [match.start() - count for count, match in enumerate(re.finditer(_ESCAPE, text))] if "\\" in text else []
    plain = _plain(text) if escapes or "\r" in text else text
    grid = _plain(text.replace("\\|", "\\!")) if escapes and "\\|" in text else plain
    lower = plain.replace("İ", "i").lower()  # The one letter whose lower case is longer.
    labels = labels_in(lower)
    for start, end, kind in chain(
        tokens(plain),
        url_passwords(plain),
        labelled_values(plain, lower, labels),
        values_apart(plain, lower, labels, grid),
        command_passwords(plain, lower),
        paired_passwords(plain),
    ):
        yield Secret(start + bisect_left(escapes, start), end + bisect_left(escapes, end), kind)


def _plain(text: str) -> str:
    """Without escapes, and with LF for each line end. A space makes up for the CR of a CRLF."""
    return re.sub(_ESCAPE, "", text).replace("\r\n", " \n").replace("\r", "\n")


def _mask(text: str) -> str:
    parts: list[str] = []
    done = 0
    for start, end, _ in find_secrets(text):
        secret = text[start:end]
        many_lines = "\n" in secret or "\r" in secret
        parts += text[done:start], re.sub(r"(?!- )[^\s>][^\r\n]*", _mask_line, secret) if many_lines else MASK
        done = end
    return "".join([*parts, text[done:]]) if parts else text


def _mask_line(line: re.Match[str]) -> str:
    if re.fullmatch(r"(?:```+|~~~+)[a-z]{0,12}", line[0]):
        return line[0]
    tag = re.search(r" \^tr[0-9a-f]{10}\Z", line[0].rstrip())
    return MASK + tag[0] if tag else MASK
