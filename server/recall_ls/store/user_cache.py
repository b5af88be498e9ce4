"""Our folder in the user's cache."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("RECALL_CACHE_DIR"):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("recall-ls", appauthor=False)
