"""Where project stores are, and which of their files is what."""

import os
from collections.abc import Iterator
from pathlib import Path

from recall_ls.core.memory.collection import ARCHIVE, CONFIG, DAILY, MEMORY, METADATA, REGISTERS, WORKING, Tier
from recall_ls.disk.hosts import is_claude_codes
from recall_ls.disk.listing import Listing, is_markdown, real

_FLAT_TIERS = {REGISTERS.name: Tier.REGISTER, DAILY.name: Tier.DAILY}
_NEVER_SEARCHED = ("node_modules", "__pycache__", "site-packages")


def locate(file: Path) -> tuple[Path, Tier] | None:
    """The root and tier of a store's Markdown file, which need not exist."""
    if not is_markdown(file.name):
        return None
    if _is_working(file.name):
        return file.parent, Tier.WORKING
    for folder in file.parents:
        if folder.parent.name == MEMORY.name and not _holds_topics(folder.parent.parent):
            if folder.name == ARCHIVE.name:
                return folder.parent.parent, Tier.ARCHIVE
            if folder == file.parent and folder.name in _FLAT_TIERS:
                return folder.parent.parent, _FLAT_TIERS[folder.name]
    return None


def tier_in(root: Path, path: Path) -> Tier:
    """The tier of something that `list_store(root)` lists."""
    parts = path.relative_to(root).parts
    return Tier.WORKING if len(parts) < 2 else _FLAT_TIERS.get(parts[1], Tier.ARCHIVE)


def root_of(file: Path) -> Path | None:
    """The root of a store's own file, its metadata and settings included."""
    if file.parts[-3:] in (METADATA.parts, CONFIG.parts):
        return file.parents[2]
    located = locate(file)
    return located[0] if located else None


def list_store(root: Path) -> Listing:
    listing = Listing()
    listing.add(root, _is_working)
    listing.add(root / REGISTERS)
    listing.add(root / DAILY)
    listing.add(root / ARCHIVE, deep=True)
    return listing


def is_root(folder: Path) -> bool:
    if _is_surely_root(folder):
        return True
    if _holds_topics(folder):
        return False
    listing = list_store(folder)
    return bool(listing.files or (listing.unreadable and os.path.lexists(folder / WORKING)))


def find_root(start: Path) -> Path | None:
    """The nearest root at or above `start`, no higher than the git top level."""
    for folder in (start, *start.parents):
        if is_root(folder):
            return folder
        if os.path.lexists(folder / ".git"):
            break
    return find_root(target) if (target := real(start)) != start else None


def likely_homes(top: Path) -> Iterator[Path]:
    """`top` and the folders below it that may be a root or hold topics: a cheap sieve for a large tree."""
    for folder, folders, files in os.walk(top):
        if MEMORY.name in folders or folder == str(top) or any(map(_is_working, files)):
            yield Path(folder)
        folders[:] = sorted(
            name for name in folders if name not in _NEVER_SEARCHED and (name == ".claude" or not name.startswith("."))
        )


def _is_surely_root(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in (METADATA, CONFIG)) or os.path.isdir(folder / REGISTERS)  # noqa: PTH112


def _holds_topics(folder: Path) -> bool:
    """Claude Code's folder is called `memory` too, and may well have an `archive`."""
    return is_claude_codes(folder / MEMORY) and not _is_surely_root(folder)


def _is_working(name: str) -> bool:
    return name[:-3] == WORKING.stem and is_markdown(name)
