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
VARIABLE = "$"
"""Before the name of an environment variable. No path of a look starts so."""
UNSURE = "?"
"""The look met a failure that may pass with no change on the disk."""

_T = TypeVar("_T")
_footprint: ContextVar[set[str] | None] = ContextVar("footprint", default=None)
_observer: ContextVar[Callable[[str], None] | None] = ContextVar("observer", default=None)


@contextmanager
def recording() -> Iterator[set[str]]:
    """Collects what this task notes, also in the threads that it starts with `asyncio.to_thread`."""
    token = _footprint.set(footprint := set[str]())
    try:
        yield footprint
    finally:
        _footprint.reset(token)


@contextmanager
def observing(observer: Callable[[str], None]) -> Iterator[None]:
    """It is told of each path before that is asked about, and of all else that the look depends on."""
    token = _observer.set(observer)
    try:
        yield
    finally:
        _observer.reset(token)


def depend_on(asked: str) -> None:
    """For what a watcher need not or cannot watch."""
    if observer := _observer.get():
        observer(asked)


def note(path: Path, name: str = "") -> None:
    """The path need not exist."""
    depend_on(asked := os.path.join(path, name) if name else str(path))  # noqa: PTH118
    if (footprint := _footprint.get()) is not None:
        footprint.add(asked)


def noting(ask: Callable[[Path], _T], name: str = "") -> Callable[[Path], _T]:
    def noted(path: Path) -> _T:
        note(path, name)
        return ask(path)

    return noted
