"""Text that we moved lately. An undo in the editor, or a program that writes an earlier read back, can remove it."""

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection


class MovedEntry(NamedTuple):
    path: Path
    """Where it was put."""
    entry: Entry
    """Or the words that went from an index line to a topic."""

    @property
    def key(self) -> str:
        return self.entry.id or self.entry.lines[0]


def moved_entry(path: Path, lines: list[str]) -> MovedEntry:
    text = "\n".join(lines)
    return MovedEntry(path, next((placed.node for placed in parse(text).entries()), Entry(tuple(lines), text)))


def lost_entries(store: Collection, moved: Iterable[MovedEntry]) -> list[MovedEntry]:
    """Those that are in no file, by ID or by their words. An unreadable file may hold any of them."""
    files = [*store.files.values(), *store.excluded.values()]
    if any(file.problem for file in files):
        return []
    if store.host.has_topics:
        return [one for one in moved if one.path in store.files and not _has_words(store, one)]
    by_key = {one.key: one for one in moved}
    present = store.tags(by_key)
    missing = (one for key, one in by_key.items() if key not in present)
    return [one for one in missing if not any(_holds(file, one.entry) for file in files if file.gets_ids)]


def _holds(file: MemoryFile, entry: Entry) -> bool:
    first = entry.text.partition("\n")[0]
    return first in file.text and any(one.text.partition("\n")[0] == first for _, one, _ in file.document.entries())


def _has_words(folder: Collection, moved: MovedEntry) -> bool:
    """They may have been reworded. How they start is still in the index, and so shows nothing."""
    topic, index = folder.files[moved.path], folder.index.text if folder.index else ""
    texts = [topic.text, folder.kept_line(topic), *(file.text for file in folder.files.values())]
    if any(moved.entry.text in " ".join(text.split()) for text in texts):
        return True
    wanted = _runs(moved.entry.text) - _runs(index) - _runs(folder.kept_line(topic))
    return 2 * len(wanted & _runs(topic.text)) > len(wanted)


def _runs(text: str) -> set[tuple[str, ...]]:
    return set(pairwise(re.findall(r"\w+", text.casefold())))
