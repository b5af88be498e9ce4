"""JSON that is read and written without losing anything: no repeated key is dropped, and no number is rounded."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from json.encoder import encode_basestring
from typing import Any, NamedTuple

from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import one_line

MAX_DEPTH = 32

_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<key>\s*+:)?|[\[\]{}]|-?Infinity|NaN')
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONSTANTS = {None: "null", True: "true", False: "false"}


@dataclass(frozen=True, slots=True)
class Number:
    """A number as it was spelled."""

    text: str


class Flaw(NamedTuple):
    offset: int
    cause: str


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
    return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", _dump(value, "\n")) + "\n"


def _dump(value: Any, newline: str) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, Number):
        return value.text
    if not isinstance(value, dict | list):
        return _CONSTANTS[value]
    inner = newline + "  "
    if isinstance(value, dict):
        brackets, items = "{}", [f"{encode_basestring(key)}: {_dump(value[key], inner)}" for key in sorted(value)]
    else:
        brackets, items = "[]", [_dump(item, inner) for item in value]
    return f"{brackets[0]}{inner}{f',{inner}'.join(items)}{newline}{brackets[1]}" if items else brackets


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
