"""Paths as users and systems spell them."""

import os
from pathlib import Path


def absolute(path: str | Path) -> Path:
    """The path from the root, with `~` and `..` worked out and its links left in place.

    A drive letter is in upper case, as Windows has it. Editors send it in either.
    """
    drive, rest = os.path.splitdrive(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111
    return Path((drive.upper() if drive.endswith(":") else drive) + rest)


def home_folder() -> Path | None:
    """None for a user who has none, as in many containers."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises)
    return home if home.is_absolute() else None


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_markdown(name: str) -> bool:
    """Hidden files are not: editors and macOS keep locks and attributes in `.#notes.md` and `._notes.md`."""
    return name[-3:].lower() == ".md" and not name.startswith(".")


def from_home(path: Path) -> str:
    """As a user would write it: with `~`, if it lies in the home."""
    home = home_folder()
    return str("~" / path.relative_to(home) if home and home in path.parents else path)
