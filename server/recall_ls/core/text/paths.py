"""Paths as they are written in text."""

from functools import lru_cache
from pathlib import Path


@lru_cache(maxsize=8192)
def joined(folder: Path, relative: str) -> Path:
    """Building a path costs more than all else in following a link, and an index holds the same ones at each edit."""
    parts = list(folder.parts)
    for part in relative.replace("\\", "/").split("/"):
        if part == ".." and len(parts) > 1:
            parts.pop()
        elif part not in ("", ".", ".."):
            parts.append(part)
    return Path(*parts)
