"""The `key: value` lines of a header, read without YAML. This is what is left of a broken one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recall_ls.core.text.lines import iter_lines

TEXT_KEYS = ("topic", "name", "description")
KNOWN_KEYS = (*TEXT_KEYS, "type", "metadata", "updated_at")

UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
"""What YAML refuses, or takes for a line end where no editor does."""

_KNOWN = f"(?i:{'|'.join(KNOWN_KEYS)})"
KNOWN_KEY = re.compile(rf"(?P<indent>)(?P<key>{_KNOWN})(?P<colon>[ \t]*+[:：][^\S\r\n]*+)")
"""Also where the colon is not one that YAML would take."""
KEY = re.compile(r"(?P<indent>[ \t]*+)(?P<key>\w[\w.-]{0,127}+)(?P<colon>[ \t]*+:(?:[ \t]++|$))")

_PLAIN = re.compile(r"[^\s\-?:,\[\]{}#&*!|>'\"%@`](?:[^:#\t\r\n]|:(?=\S)|(?<=\S)#)*+")
_ITEM = re.compile(r"[ \t]*-(?:[ \t]|$)")


class Field(NamedTuple):
    """A value and its key. Positions are offsets in the file."""

    path: tuple[str, ...]
    """The keys that lead to it, as written; `-` for an item of a list."""
    key_start: int
    start: int
    end: int
    text: str
    """What YAML makes of it. Empty for no value, and for a list or mapping on the lines below."""
    plain: bool = False
    """Whether it is a scalar without quotes, which YAML may take for a date or end at a `#`."""
    last: int = 0
    """Where a list or a mapping ends, if YAML has read it."""

    @property
    def stop(self) -> int:
        """The end of its value, with all that is below it."""
        return max(self.end, self.last)


def scan_fields(text: str, start: int, end: int) -> list[Field]:
    """The fields between two offsets, going by indentation alone. Each `text` is the value as written."""
    fields: list[Field] = []
    outer: list[tuple[int, str]] = []
    takes_more = False
    for offset, line in _content_lines(text, start, end):
        key = KEY.match(line) or KNOWN_KEY.match(line)
        indent = len(line) - len(line.lstrip(" \t"))
        line_end = offset + len(line.rstrip(" \t"))
        if takes_more and indent > outer[-1][0]:
            last = fields[-1]
            has_value = last.start < last.end
            if has_value and key and key["key"][0].islower() and not _is_open(text, last):
                outer.pop()  # A field that is indented by mistake, which quotes must not make part of the one above.
            elif has_value or not (key or _ITEM.match(line)):
                fields[-1] = last._replace(start=last.start if has_value else offset + indent, end=line_end)
                continue
        takes_more = key is not None
        if key:
            outer = [*(level for level in outer[:8] if level[0] < indent), (indent, key["key"])]
            value = min(offset + key.end(), line_end)
            if line[key.end() :].startswith("# "):
                value = line_end = offset + len(key[0].rstrip())
            fields.append(Field(tuple(name for _, name in outer), offset + indent, value, line_end, ""))
    return [field._replace(text=text[field.start : field.end]) for field in fields]


def is_plain(value: str) -> bool:
    """Whether `value` can stand after a key without quotes, as far as its punctuation goes."""
    return bool(_PLAIN.fullmatch(value)) and not UNPRINTABLE.search(value)


def _is_open(text: str, field: Field) -> bool:
    """Whether a value takes the lines below for text, whatever they look like."""
    first = text[field.start]
    return first in "|>" or (first in "\"'" and text[field.end - 1] != first)


def _content_lines(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    for offset, line in iter_lines(text[start:end]):
        if line.strip(" \t") and not line.lstrip(" \t").startswith("# "):
            yield start + offset, line
