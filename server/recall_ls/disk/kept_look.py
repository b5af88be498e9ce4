"""Keeps what a look at the disk found, for as long as nothing has changed that it asked about."""

from collections.abc import Callable
from typing import Generic, TypeVar

from recall_ls.disk.footprint import VARIABLE
from recall_ls.disk.status import Statuses, is_unchanged, taking_status
from recall_ls.disk.variables import variable

_T = TypeVar("_T")


class KeptLook(Generic[_T]):
    """A server would watch those paths. This asks for their status, which costs a tenth of the look."""

    def __init__(self, look: Callable[[], _T]) -> None:
        self._look = look
        self._kept: tuple[_T, Statuses, list[str]] | None = None

    def get(self) -> _T:
        if self._kept:
            found, statuses, values = self._kept
            if _values(statuses) == values and is_unchanged(statuses):
                return found
        with taking_status() as statuses:
            found = self._look()
        self._kept = found, statuses, _values(statuses)
        return found


def _values(statuses: Statuses) -> list[str]:
    """The caller's, which need not be this process's."""
    return [variable(asked.removeprefix(VARIABLE)) for asked in statuses if asked.startswith(VARIABLE)]
