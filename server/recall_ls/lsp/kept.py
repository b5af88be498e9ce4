"""What the server holds between two requests of one exchange."""

from itertools import count
from typing import Generic, TypeVar

from recall_ls.core.errors import RecallError

_T = TypeVar("_T")
_MOST = 4


class Kept(Generic[_T]):
    """The latest few, each under a name that only the command that kept it can use."""

    def __init__(self, noun: str) -> None:
        self._noun, self._values, self._numbers = noun, dict[str, _T](), count(1)

    def add(self, command: str, value: _T) -> str:
        name = f"{command}#{next(self._numbers)}"
        self._values = dict([*self._values.items(), (name, value)][-_MOST:])
        return name

    def get(self, command: str, name: str) -> _T:
        if not name.startswith(command) or name not in self._values:
            raise RecallError(f"That {self._noun} has expired. Ask for a new one.")
        return self._values[name]
