"""When each assistant last called the hook. The mark is an empty file, and the time is that of its last change."""

from contextlib import suppress
from pathlib import Path

from recall_ls.disk.user_folders import state_folder


def note_call(assistant_id: str) -> None:
    """Where the mark cannot be written, the hook goes on without it."""
    if mark := _mark(assistant_id):
        with suppress(OSError):
            mark.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
            mark.parent.mkdir(0o700, exist_ok=True)
            mark.touch(0o600)


def last_call(assistant_id: str) -> float | None:
    """In seconds since the epoch. None if no call is known."""
    with suppress(OSError):
        return mark.stat().st_mtime if (mark := _mark(assistant_id)) else None
    return None


def _mark(assistant_id: str) -> Path | None:
    folder = state_folder()
    return folder and folder / "last-calls" / assistant_id
