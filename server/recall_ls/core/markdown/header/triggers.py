"""The key `triggers` of a header, which says when a topic should come back."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from recall_ls.core.markdown.header.fields import Field
from recall_ls.core.markdown.header.reading import Header
from recall_ls.core.markdown.header.strict import read_strictly

KEY = "triggers"
_PLACES = (KEY,), ("metadata", KEY)
"""Claude Code moves the key to the second."""


class Kind(StrEnum):
    PATHS = "paths"
    COMMANDS = "commands"
    ERRORS = "errors"
    WORDS = "words"
    GUARDS = "guards"


class Trigger(NamedTuple):
    kind: Kind
    text: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}"


def trigger_keys(header: Header) -> list[Field]:
    return [field for field in header.fields if tuple(map(str.lower, field.path)) in _PLACES]


def trigger_fields(text: str, header: Header) -> Iterator[Field]:
    """Each key `triggers` and all that is below it, with paths that start below it. So the key's own is empty.

    A header that YAML rejects is read line by line, which loses lists. Its triggers are then read by themselves.
    """
    for key in trigger_keys(header):
        fields, depth = [one for one in header.fields if one.path[: len(key.path)] == key.path], len(key.path)
        if header.faults and header.frame:
            start = key.key_start - indent_of(text, key)
            read = read_strictly(text[start : block_end(text, key, header.frame.end)], start)
            fields, depth = (read, 1) if isinstance(read, list) else ([], 0)
        yield from (one._replace(path=one.path[depth:]) for one in fields)


def as_trigger(field: Field) -> Trigger | None:
    """Of one of `trigger_fields`. A flat list means words, and a lone value is a list of one."""
    path = field.path[:-1] if field.path[-1:] == ("-",) else field.path
    name, text = "/".join(path).lower() or Kind.WORDS, " ".join(field.text.split())
    is_value = field.end > field.start and text and not (field.plain and text.lower() in ("~", "null"))
    return Trigger(Kind(name), text) if is_value and name in tuple(Kind) else None


def written_triggers(text: str, header: Header) -> list[Trigger]:
    """Also those that do not count."""
    return list(dict.fromkeys(filter(None, map(as_trigger, trigger_fields(text, header)))))


def stray_fields(fields: Iterable[Field]) -> Iterator[Field]:
    """Those of `trigger_fields` that are no trigger and no list of them, without what is below each."""
    for field in fields:
        is_kind = bool(field.path) and field.path[0].lower() in tuple(Kind)
        if len(field.path) == is_kind:
            is_stray = field.end > field.start and not (field.plain and field.text.lower() in ("~", "null"))
        else:
            is_stray = len(field.path) == is_kind + 1
        if is_stray and not as_trigger(field):
            yield field


def unread_keys(text: str, header: Header) -> list[Field]:
    """The keys `triggers` whose value YAML rejects."""
    read = {field.key_start for field in trigger_fields(text, header)}
    return [key for key in trigger_keys(header) if key.key_start not in read]


def block_end(text: str, key: Field, limit: int) -> int:
    """Where the lines end that belong to a key, going by their indentation."""
    block = re.compile(rf"[^\r\n]*+(?:[\r\n]++ {{{indent_of(text, key)}}}[ #\]}}-][^\r\n]*+)*+")
    return found.end() if (found := block.match(text, key.key_start, limit)) else key.end


def indent_of(text: str, field: Field) -> int:
    return field.key_start - max(text.rfind(end, 0, field.key_start) for end in "\r\n") - 1
