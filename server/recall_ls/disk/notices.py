"""Remembers which notices have been shown, so that none comes back at each start."""

import os
from contextlib import suppress

from recall_ls.disk.conversations import digest
from recall_ls.disk.user_folders import cache_folder

_shown: set[str] = set()


def is_first_time(*about: object) -> bool:
    """Where the cache cannot be written, it is once for each process."""
    marker = cache_folder() / "notices" / digest(*about)
    is_new = marker.name not in _shown and not os.path.lexists(marker)
    _shown.add(marker.name)
    with suppress(OSError):
        if is_new:
            cache_folder().mkdir(0o700, parents=True, exist_ok=True)
            marker.parent.mkdir(exist_ok=True)
            marker.touch()
    return is_new
