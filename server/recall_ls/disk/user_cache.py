"""Our folder in the user's cache."""

import os
from pathlib import Path

from recall_ls.disk.paths import absolute

_NOWHERE = Path(os.devnull)


def cache_folder() -> Path:
    """For a user without a home it is a place where nothing can be made, so that caches stay in memory."""
    if chosen := os.environ.get("RECALL_CACHE_DIR"):
        return absolute(chosen)
    from platformdirs import user_cache_path

    try:
        folder = user_cache_path("recall-ls", appauthor=False)
    except RuntimeError:
        return _NOWHERE
    return folder if folder.is_absolute() else _NOWHERE  # Older versions leave the `~` in place.
