"""JSON that is read and written without losing anything: no repeated key is dropped, and no number is rounded."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from json.encoder import encode_basestring
from typing import Any, NamedTuple

from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.lines import count_line_ends, line_end_of, split_lines
from recall_ls.core.text.wording import one_line

MAX_DEPTH = 32

_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<key>\s*+:)?|[\[\]{}]|-?Infinity|NaN')
_MEMBER = re.compile(r'(\s*+)("(?:[^"\\]++|\\.)*+")(\s*+:\s*+)')
_AFTER_MEMBER = re.compile(r"(\s*+)[,}]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONSTANTS = {None: "null", True: "true", False: "false"}


@dataclass(frozen=True, slots=True)
class Number:
    """A number as it was spelled."""

    text: str


class Flaw(NamedTuple):
    offset: int
    cause: str


class _Layout(NamedTuple):
    newline: str = "\n"
    """The line end and margin before a closing bracket. Empty for a value on one line."""
    indent: str = "  "
    colon: str = ": "

    @property
    def space(self) -> str:
        """What follows a comma within a line."""
        return " " * self.colon.endswith(" ")


class _Member(NamedTuple):
    """The text of an object between two commas."""

    lead: str
    key: str
    colon: str
    value: str
    trail: str


_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number)


class _Suspect(Exception):
    """The fast parser met something wrong, and does not know where."""


def loads(text: str) -> tuple[Any, Flaw | None]:
    number = lru_cache(maxsize=1024)(Number)
    try:
        value = json.loads(
            text, object_pairs_hook=_object, parse_int=number, parse_float=number, parse_constant=_reject
        )
        _check_depth(value)
    except json.JSONDecodeError as error:
        return None, Flaw(error.pos, f"is not valid JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}")
    except (_Suspect, RecursionError):
        return None, next(_flaws(text))
    return value, None


def dumps(value: Any) -> str:
    """With sorted keys, an indent of two spaces and a final newline."""
    return _dump(value, _Layout()) + "\n"


def rewritten(text: str, value: Any) -> str:
    """`text`, which is valid or blank, with only those members changed in which `value` differs from it.

    A new member is laid out like its neighbours. It goes to the end, or to its place if their keys are sorted.
    """
    layout = _Layout(line_end_of(text))
    if not (source := text.strip()):
        return _dump(value, layout) + layout.newline
    before, _, after = text.partition(source)
    return before + _spliced(source, _DECODER.decode(source), value, layout) + after


def _spliced(source: str, old: Any, new: Any, layout: _Layout) -> str:
    if old == new:
        return source
    if not (isinstance(old, dict) and isinstance(new, dict) and old and new):
        return _dump(new, layout)
    members = dict(zip(old, _members(source), strict=True))
    first, last = members[next(iter(old))], members[next(reversed(old))]
    inner = _layout_in(last, layout)
    nested = [one.value for one in members.values() if one.value[0] in "[{" and len(one.value) > len("{}")]
    of_values = inner._replace(newline="") if nested and not count_line_ends(nested[-1]) else inner
    keys = [*(key for key in old if key in new), *(key for key in new if key not in old)]
    parts: list[str] = []
    for key in sorted(keys) if list(old) == sorted(old) else keys:
        if one := members.get(key):
            own = inner if count_line_ends(one.value) else of_values
            part = one.key + one.colon + _spliced(one.value, old[key], new[key], own) + one.trail * (one is not last)
        else:
            part = _dump(key, inner) + inner.colon + _dump(new[key], of_values)
        usual = inner.newline or inner.space
        parts.append((first.lead if not parts else one.lead if one and one is not first else usual) + part)
    return f"{{{','.join(parts)}{last.trail}}}"


def _members(source: str) -> Iterator[_Member]:
    """Of an object that is not empty."""
    at = 1
    while head := _MEMBER.match(source, at):
        end = _DECODER.raw_decode(source, head.end())[1]
        tail = _AFTER_MEMBER.match(source, end)
        assert tail
        yield _Member(head[1], head[2], head[3], source[head.end() : end], tail[1])
        at = tail.end()


def _layout_in(member: _Member, outer: _Layout) -> _Layout:
    """The layout inside the object that has this member."""
    *above, margin = split_lines(member.lead)
    if not above:
        return outer._replace(newline="", colon=member.colon)
    indent = margin.removeprefix(outer.newline.lstrip("\r\n"))
    return _Layout(line_end_of(member.lead) + margin, indent, member.colon)


def _dump(value: Any, layout: _Layout) -> str:
    if isinstance(value, str):
        return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", encode_basestring(value))
    if isinstance(value, Number):
        return value.text
    if not isinstance(value, dict | list):
        return _CONSTANTS[value]
    inner = _Layout(layout.newline and layout.newline + layout.indent, layout.indent, layout.colon)
    if isinstance(value, dict):
        brackets, items = "{}", [_dump(key, inner) + layout.colon + _dump(value[key], inner) for key in sorted(value)]
    else:
        brackets, items = "[]", [_dump(item, inner) for item in value]
    body = f",{inner.newline or layout.space}".join(items)
    return f"{brackets[0]}{inner.newline}{body}{layout.newline}{brackets[1]}" if items else brackets


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise _Suspect
    return result


def _reject(_: str) -> None:
    raise _Suspect


def _check_depth(value: Any) -> None:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(MAX_DEPTH):
        children = (outer.values() if type(outer) is dict else outer for outer in level)
        level = [child for values in children for child in values if type(child) is dict or type(child) is list]
    if level:
        raise _Suspect


def _flaws(text: str) -> Iterator[Flaw]:
    keys_by_level: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        if token["key"]:
            key = json.loads(token["string"])
            if key in keys_by_level[-1]:
                yield Flaw(token.start(), f"repeats the key {one_line(dumps(mask_secrets(key)[:60]).rstrip())}")
            keys_by_level[-1].add(key)
        elif token[0] in "[{":
            keys_by_level.append(set())
            if len(keys_by_level) > MAX_DEPTH:
                yield Flaw(token.start(), f"is nested past the limit of {MAX_DEPTH} levels")
        elif token[0] in "]}":
            keys_by_level.pop()
        elif not token["string"]:
            yield Flaw(token.start(), f"is not valid JSON: {token[0]} is no number")
