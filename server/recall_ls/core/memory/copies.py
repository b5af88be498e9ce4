"""A topic that is both in a host's own folder and in another of that host's, such as the project's. The first wins."""

from collections.abc import Sequence
from pathlib import Path

from recall_ls.core.hosts.host import ARCHIVE
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import MemoryFile
from recall_ls.core.memory.names import folded


def topic_key(folder: Collection, path: Path) -> str:
    """What a topic has in common with its copies, also once it is archived."""
    return folded(folder.key(path).removeprefix(f"{ARCHIVE}/"))


def topics_by_key(folder: Collection) -> dict[str, MemoryFile]:
    files = (*folder.excluded.values(), *folder.files.values())
    return {topic_key(folder, file.path): file for file in files if file.is_topic or file.is_archived_topic}


def overruled(folders: Sequence[Collection]) -> list[Path]:
    """The topics that the host's own folder has too, has archived, or has had until we removed them."""
    by_root, found = {folder.root: folder for folder in folders}, []
    for folder in (folder for folder in folders if folder.files):
        if own := folder.location.original and by_root.get(folder.location.original):
            present = topics_by_key(own)
            topics = ((topic_key(folder, path), path) for path, file in folder.files.items() if file.is_topic)
            found += [path for key, path in topics if key in present or own.topic_records.has_removed(key)]
    return found
