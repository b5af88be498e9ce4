"""Remembers which notices have been shown, so that none comes back at each start."""

from recall_ls.disk.conversations import digest
from recall_ls.disk.user_folders import cache_folder


def is_first_time(*about: object) -> bool:
    """Where the cache cannot be written, it never is."""
    try:
        cache_folder().mkdir(0o700, parents=True, exist_ok=True)
        (cache_folder() / "notices" / digest(*about)).mkdir(parents=True)
    except OSError:
        return False
    return True
