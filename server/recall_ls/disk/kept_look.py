"""Keeps what a look at the disk found, for as long as nothing has changed that it asked about."""

from collections.abc import Callable
from typing import Generic, TypeVar

from recall_ls.disk.status import Statuses, is_unchanged, taking_status

_T = TypeVar("_T")


class KeptLook(Generic[_T]):
    """A server would watch those paths. This asks for their status, which costs a tenth of the look."""

    def __init__(self, look: Callable[[], _T]) -> None:
        self._look = look
        self._kept: tuple[_T, Statuses] | None = None

    def get(self) -> _T:
        if not (self._kept and is_unchanged(self._kept[1])):
            with taking_status() as statuses:
                self._kept = self._look(), statuses
        return self._kept[0]
