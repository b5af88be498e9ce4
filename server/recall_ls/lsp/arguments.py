"""The one JSON object that a command takes, checked. pygls would turn `"false"` into `True`."""

import json
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from pygls.exceptions import JsonRpcException

from recall_ls.core.errors import RecallError
from recall_ls.core.text.wording import clipped

_T = TypeVar("_T")
_KINDS = {str: "a string", bool: "true or false", int: "a whole number", list: "a list", dict: "an object"}


class WrongArgument(RecallError):
    pass


class Refusal(JsonRpcException):
    """An answer for the user, and no fault to log."""


class Arguments:
    def __init__(self, command: str, given: Sequence[Any], known: Collection[str]) -> None:
        self.command = command
        value = given[0] if given else None
        if len(given) > 1 or not (isinstance(value, dict) or value in (None, [])):  # Lua cannot tell `{}` from `[]`.
            raise self.wrong(f"takes one JSON object, not {_spelled(given)}")
        self._values: dict[str, Any] = value or {}
        if unknown := [name for name in self._values if name not in known and name != "root"]:
            raise self.wrong(f"has no argument {_spelled(unknown[0])}. It takes {', '.join([*known, 'root'])}")

    def optional(self, name: str, kind: type[_T]) -> _T | None:
        value = self._values.get(name)
        return None if value is None else self._checked(f"`{name}`", value, kind)

    def required(self, name: str, kind: type[_T]) -> _T:
        return self._checked(f"`{name}`", self._values.get(name), kind)

    def flag(self, name: str) -> bool:
        return bool(self.optional(name, bool))

    def number(self, name: str, default: int) -> int:
        value = self.optional(name, int)
        return default if value is None else value

    def items(self, name: str, kind: type[_T]) -> list[_T]:
        return [self._checked(f"each of `{name}`", item, kind) for item in self.optional(name, list) or ()]

    def lists(self, name: str) -> dict[str, Any]:
        """An object of lists, which Lua sends as `[]` when it is empty."""
        return {} if self._values.get(name) == [] else self.optional(name, dict) or {}

    def some(self, name: str, kind: type[_T]) -> list[_T]:
        if not (items := self.items(name, kind)):
            raise self.wrong(f"needs at least one of `{name}`")
        return items

    def wrong(self, complaint: str) -> WrongArgument:
        return WrongArgument(f"{self.command} {complaint}.")

    def _checked(self, label: str, value: Any, kind: type[_T]) -> _T:
        if type(value) is not kind:
            raise self.wrong(f"needs {_KINDS[kind]} for {label}, not {_spelled(value)}")
        return value


def _spelled(value: object) -> str:
    return clipped(json.dumps(value), 60)
