"""Moves and removes files, and never one that holds more than the change was planned on."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from recall_ls.core.errors import RecallError
from recall_ls.disk.drafts import draft_name, sync
from recall_ls.disk.other_writers import outlast_writers
from recall_ls.disk.reader import cause_of, open_regular
from recall_ls.disk.renaming import rename_if_free
from recall_ls.disk.writer import LATE_WRITE_SECONDS, WRITER_WAIT_SECONDS, Conflict

_T = TypeVar("_T")


def check_movable(path: Path) -> None:
    if path.is_symlink():
        raise RecallError(f"{path} is a link to another file, so it is neither moved nor removed.")


def move(path: Path, to: Path) -> None:
    """Raises `Conflict` if the file is gone or the name is taken."""
    try:
        made = [folder for folder in to.parents if not folder.exists()]
        to.parent.mkdir(parents=True, exist_ok=True)
        if not _once_closed(lambda: rename_if_free(path, to)):
            # Where letter case does not count, the name seems taken by the file itself.
            if not path.samefile(to) or to.name in os.listdir(to.parent):  # noqa: PTH208
                raise Conflict
            path.rename(to)
        for one in path, to, *made:
            sync(one.parent)
    except FileNotFoundError:
        raise Conflict from None
    except OSError as error:
        raise RecallError(f"{path} cannot be moved to {to}: {cause_of(error)}.") from error


def remove(path: Path, expected: bytes) -> None:
    """The file is first put aside, so that what reaches it in the last moment is seen, and brings it back."""
    aside = draft_name(path)
    try:
        if not _holds(path, expected):
            raise Conflict
        _once_closed(lambda: path.rename(aside))
        is_spent = False
        try:
            time.sleep(LATE_WRITE_SECONDS)
            is_spent = _holds(aside, expected)
        finally:
            if not is_spent and not rename_if_free(aside, path):
                aside.rename(kept := path.with_stem(f"{path.stem}{aside.stem}"))
                raise RecallError(
                    f"Two programs wrote to {path} as it was being removed. One of the two versions is kept as {kept}."
                )
        if not is_spent:
            raise Conflict
        _once_closed(aside.unlink)
        sync(path.parent)
    except FileNotFoundError:
        raise Conflict from None
    except OSError as error:
        raise RecallError(f"{path} cannot be removed: {cause_of(error)}.") from error


def remove_empty(folders: list[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _once_closed(job: Callable[[], _T]) -> _T:
    """Windows refuses to move or remove a file that anyone has open, as a scanner or our own server briefly does."""
    deadline = time.monotonic() + WRITER_WAIT_SECONDS
    while os.name == "nt" and time.monotonic() < deadline:
        with suppress(PermissionError):
            return job()
        time.sleep(0.05)
    return job()


def _holds(path: Path, expected: bytes) -> bool:
    with open_regular(path) as file:
        outlast_writers(file, WRITER_WAIT_SECONDS)
        return file.read() == expected
