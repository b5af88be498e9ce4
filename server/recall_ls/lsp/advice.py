"""Advice names commands of the command line, which the user of an editor may not have."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

_COMMAND = re.compile(r"`recall ([a-z-]+(?: --[a-z-]+)*)(?: ([^`]+))?`|`(--[a-z-]+) ([^`]+)`")


class Advice:
    """Rewords a message with the client's names for them. In a name, `{}` stands for the command's arguments."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names
        self.reworded = lru_cache(maxsize=4096)(self._reworded)

    def in_result(self, result: dict[str, Any]) -> dict[str, Any]:
        """A preview is left as it is, since it shows the user's own text."""
        texts = {key: self._reworded(result[key]) for key in ("message", "summary") if result.get(key)}
        return result | texts | ({"notes": list(map(self._reworded, result["notes"]))} if "notes" in result else {})

    def _reworded(self, message: str) -> str:
        return _COMMAND.sub(self._name, message) if self.names else message

    def _name(self, found: re.Match[str]) -> str:
        name = self.names.get(found[1] or found[3])
        return found[0] if name is None else name.replace("{}", found[2] or found[4] or "").rstrip()
