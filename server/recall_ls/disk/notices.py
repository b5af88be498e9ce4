"""Remembers which notices have been shown, so that none comes back at each start."""

from pathlib import Path

from recall_ls.disk.conversations import digest
from recall_ls.disk.user_folders import cache_folder


def is_first_time(*about: object) -> bool:
    """Where the cache cannot be written, it never is."""
    return is_first_mark(cache_folder(), f"notices/{digest(*about)}")


def is_first_mark(folder: Path, name: str) -> bool:
    """Makes an empty folder in one of ours. Of all the calls that do so, one succeeds."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        (folder / name).mkdir(parents=True)
    except OSError:
        return False
    return True
