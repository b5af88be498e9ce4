"""Notes the paths that a look at the disk asks about. Only a change to one of them can change what the look finds."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

ANY_NAME = "*"
"""As a path's last part: the folder's names were listed."""
ANY_MARKDOWN = "*.md"
"""As a path's last part: the folder's Markdown files were listed and read."""

_T = TypeVar("_T")
_footprint: ContextVar[set[str] | None] = ContextVar("footprint", default=None)


@contextmanager
def recording() -> Iterator[set[str]]:
    """Collects what this task notes, also in the threads that it starts with `asyncio.to_thread`."""
    token = _footprint.set(footprint := set[str]())
    try:
        yield footprint
    finally:
        _footprint.reset(token)


def note(path: Path, name: str = "") -> None:
    """The path need not exist."""
    if (footprint := _footprint.get()) is not None:
        footprint.add(os.path.join(path, name) if name else str(path))  # noqa: PTH118


def noting(ask: Callable[[Path], _T], name: str = "") -> Callable[[Path], _T]:
    def noted(path: Path) -> _T:
        note(path, name)
        return ask(path)

    return noted
