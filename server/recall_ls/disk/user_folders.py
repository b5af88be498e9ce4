"""Our folders among the user's: the cache, the state and the settings."""

import os
import sys
from pathlib import Path

from recall_ls.disk.paths import absolute

STATE_VARIABLE = "RECALL_STATE_DIR"


def cache_folder() -> Path:
    """For a user without a home it is a place where nothing can be made, so that caches stay in memory."""
    return _folder("RECALL_CACHE_DIR", "user_cache_path") or Path(os.devnull)


def state_folder() -> Path | None:
    return _folder(STATE_VARIABLE, "user_state_path")


def settings_file() -> Path | None:
    folder = _folder("RECALL_CONFIG_DIR", "user_config_path")
    return folder and folder / "config.toml"


def is_private(folder: Path) -> bool:
    """A folder that others can reach is neither believed nor told anything."""
    status = folder.stat()
    return sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o077)


def _folder(variable: str, kind: str) -> Path | None:
    """None for a user without a home."""
    if chosen := os.environ.get(variable):
        return absolute(chosen)
    from platformdirs import PlatformDirs

    try:
        folder: Path = getattr(PlatformDirs("recall-ls", appauthor=False), kind)
    except RuntimeError:
        return None
    return folder if folder.is_absolute() else None  # Older versions leave the `~` in place.
