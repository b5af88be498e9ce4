"""Paths as users and systems spell them."""

import os
from pathlib import Path


def absolute(path: str | Path) -> Path:
    """The path from the root, with `~` and `..` worked out and its links left in place."""
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def home_folder() -> Path | None:
    """None for a user who has none, as in many containers."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises)
    return home if home.is_absolute() else None


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))
