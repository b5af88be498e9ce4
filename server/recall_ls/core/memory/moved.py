"""Entries that we moved lately. An undo in the editor can remove the only copy of one."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import MemoryFile


class MovedEntry(NamedTuple):
    path: Path
    """Where it was put."""
    entry: Entry

    @property
    def key(self) -> str:
        return self.entry.id or self.entry.lines[0]


def moved_entries(path: Path, lines: Iterable[str]) -> list[MovedEntry]:
    return [MovedEntry(path, placed.node) for placed in parse("\n".join(lines)).entries()][:1]


def lost_entries(store: Collection, moved: Iterable[MovedEntry]) -> list[MovedEntry]:
    """Those that are in no file, by ID or by their words. An unreadable file may hold any of them."""
    files = [*store.files.values(), *store.excluded.values()]
    if any(file.problem for file in files):
        return []
    by_key = {one.key: one for one in moved}
    present = store.tags(by_key)
    missing = (one for key, one in by_key.items() if key not in present)
    return [one for one in missing if not any(_holds(file, one.entry) for file in files if file.gets_ids)]


def _holds(file: MemoryFile, entry: Entry) -> bool:
    first = entry.text.partition("\n")[0]
    return first in file.text and any(one.text.partition("\n")[0] == first for _, one, _ in file.document.entries())
