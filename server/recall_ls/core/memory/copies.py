"""A topic that is both in a host's own folder and in another of that host's, such as the project's. The first wins."""

from collections.abc import Sequence
from pathlib import Path

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Status
from recall_ls.core.hosts.host import ARCHIVE
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.names import folded
from recall_ls.core.memory.review import topic_status


def topic_key(folder: Collection, path: Path) -> str:
    """What a topic has in common with its copies, also once it is archived."""
    return folded(folder.key(path).removeprefix(f"{ARCHIVE}/"))


def topics_by_key(folder: Collection) -> dict[str, MemoryFile]:
    """A live one wins over an archived one."""
    files = sorted((*folder.excluded.values(), *folder.files.values()), key=lambda file: file.is_topic)
    return {topic_key(folder, file.path): file for file in files if file.is_topic or file.is_archived_topic}


def overruled(folders: Sequence[Collection], withheld: Sequence[Collection] = ()) -> list[Path]:
    """The topics that the host's own folder has too, has archived, or has had until we removed them.

    Where that folder is among the `withheld`, only what it has retired counts.
    """
    by_root, found = {folder.root: folder for folder in (*withheld, *folders)}, []
    for folder in (folder for folder in folders if folder.files):
        own = folder.location.original and by_root.get(folder.location.original)
        if own and (own.files or own.excluded or own.topic_records.text):
            present = topics_by_key(own)
            for path in (path for path, file in folder.files.items() if file.is_topic):
                if original := present.get(key := topic_key(folder, path)):
                    found += [path] if own in folders or topic_status(own, original) is not Status.ACTIVE else []
                elif own.topic_records.has_removed(key):
                    found.append(path)
    return found
