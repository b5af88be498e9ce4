"""All that one process knows: the user's settings, the open documents, and the stores that it has read."""

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from recall_ls.app.buffers import Buffer, Sync
from recall_ls.app.folder_reader import FolderReader
from recall_ls.app.store_loader import StoreLoader
from recall_ls.app.topic_loader import TopicLoader, holds
from recall_ls.core.errors import RecallError
from recall_ls.core.findings import Finding
from recall_ls.core.memory.collection import CONFIG, METADATA, Store
from recall_ls.core.memory.records import Records
from recall_ls.core.memory.settings import Settings, read_settings
from recall_ls.core.topics.folder import TopicFolder
from recall_ls.disk import reader
from recall_ls.disk.hosts import TopicLocation, default_folders, folder_of, given_folder, project_of
from recall_ls.disk.layout import find_root, locate
from recall_ls.disk.listing import absolute, real

Home = Path | TopicLocation
"""What a memory file belongs to: a store's root, or a topic folder."""


class Scope(NamedTuple):
    """What a request made from some place is about."""

    root: Path | None
    topics: list[TopicLocation]


class Workspace:
    """Hands out snapshots, which never change and can be read on any thread."""

    def __init__(self, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.now = clock
        self._overrides: dict[str, Any] = {}
        self._buffers: dict[Path, Buffer] = {}
        """By real path, since an editor and a store can reach one file through different links."""
        self._stores: dict[tuple[Path, bool], StoreLoader] = {}
        self._topics: dict[TopicLocation, TopicLoader] = {}
        self._lock = RLock()

    @property
    def user_settings(self) -> Settings:
        return Settings().overridden(self._overrides)

    def configure(self, raw: Mapping[str, object]) -> list[str]:
        """Takes the user's settings, and says what is wrong with those that it cannot use."""
        self._overrides, complaints = read_settings(raw, from_user=True)
        return [complaint.message for complaint in complaints]

    # Open documents

    def put_buffer(self, location: Path, path: Path, text: str) -> None:
        with self._lock:
            if buffer := self._buffers.get(location):
                buffer.path = path
                buffer.typed(text)
            else:
                self._buffers[location] = Buffer(path, text, reader.read(location, reader.MARKDOWN_LIMIT))

    def tell_buffer(self, location: Path, event: Callable[[Buffer], None]) -> None:
        with self._lock:
            event(self._buffers[location])

    def drop_buffer(self, location: Path) -> None:
        with self._lock:
            self._buffers.pop(location, None)

    def sync(self, location: Path) -> Sync | None:
        """None for a file that is not open."""
        with self._lock:
            return self._buffers[location].sync if location in self._buffers else None

    def editor_text(self, path: Path) -> str | None:
        """What a write would have to go through, or None if it goes to the disk. Raises if neither is safe."""
        location = real(path)
        with self._lock:
            sync = self.sync(location)
            if sync is Sync.DIVERGED:
                raise RecallError(f"{path} has unsaved edits, and has changed on disk too. Merge or reload it first.")
            return self._buffers[location].text if sync is Sync.CURRENT else None

    # Finding

    def scope(self, start: Path, memories: Sequence[str | Path] = ()) -> Scope:
        """`memories`, or else the user's setting, replaces the default topic folders."""
        root = find_root(start)
        if given := self.given_folders(memories):
            return Scope(root, given)
        project = start.parent if start.is_file() else start
        around = folder_of(project)
        if around and not project_of(around):  # The assistant's own folder is no project.
            folders = [around, *(default_folders(root) if root else ())]
        else:
            folders = [*default_folders(project), *(default_folders(root) if root and root != project else ())]
        return Scope(root, list({real(folder.path): folder for folder in folders}.values()))

    def given_folders(self, memories: Sequence[str | Path] = ()) -> list[TopicLocation]:
        paths = [absolute(path) for path in memories or self.user_settings.memories]
        return [given_folder(path) for path in {real(path): path for path in paths}.values()]

    def home_of(self, path: Path, memories: Sequence[str | Path] = ()) -> Home | None:
        """What the Markdown file at `path` belongs to, if it is memory."""
        if located := locate(path):
            return located[0]
        folders = (*self.given_folders(memories), folder_of(path))
        return next((folder for folder in folders if folder and holds(folder, path)), None)

    def names_of(self, location: Path) -> dict[Home, Path]:
        """What the stores and topic folders that have been read call the file that really is at `location`."""
        with self._lock:
            readers: list[tuple[Home, FolderReader]] = [(one.root, one.reader) for one in self._stores.values()]
            readers += [(one.location, one.reader) for one in self._topics.values()]
            return {home: files.paths[location] for home, files in readers if location in files.paths}

    # Reading

    def store(self, root: Path, *, fresh: bool = True, every_bullet: bool = False) -> Store:
        """Without `fresh`, the disk is taken to be as it was last seen, which is what a keystroke can afford."""
        overrides = {**self._overrides, "attribute_labels": ()} if every_bullet else self._overrides
        with self._lock:
            return self._store_loader(root, every_bullet=every_bullet).load(overrides, fresh=fresh)

    def writable_store(self, root: Path, *, every_bullet: bool = False) -> Store:
        store = self.store(root, every_bullet=every_bullet)
        if store.records.finding:
            raise _blocked(root / METADATA, store.records.finding)
        if store.config.blocker:
            raise _blocked(root / CONFIG, store.config.blocker)
        return store

    def writable_metadata(self, root: Path) -> tuple[str | None, Records]:
        """The text of `metadata.json` as it is now, or None if there is none, and its records."""
        with self._lock:
            content, records = self._store_loader(root).read_metadata()
        if records.finding:
            raise _blocked(root / METADATA, records.finding)
        return (content.text if content else None), records

    def topic_settings(self, location: TopicLocation, root: Path | None) -> Settings:
        """Those of the project that the folder lies in, if it has any, and else those of the store at `root`."""
        root = _configured_owner(location) or root
        with self._lock:
            values = self._store_loader(root).read_config().values if root else {}
        return Settings().overridden(values).overridden(self._overrides)

    def topics(self, location: TopicLocation, root: Path | None, *, fresh: bool = True) -> TopicFolder:
        exclude, owner = self.topic_settings(location, root).exclude, _configured_owner(location) or root
        with self._lock:
            if location not in self._topics:
                self._topics[location] = TopicLoader(location, self._buffers)
            return self._topics[location].load(exclude, owner, fresh=fresh)

    def snapshot(self, home: Home, root: Path | None, *, fresh: bool = True) -> Store | TopicFolder:
        return (
            self.topics(home, root, fresh=fresh) if isinstance(home, TopicLocation) else self.store(home, fresh=fresh)
        )

    def _store_loader(self, root: Path, *, every_bullet: bool = False) -> StoreLoader:
        key = root, every_bullet
        if key not in self._stores:
            self._stores[key] = StoreLoader(root, self._buffers)
        return self._stores[key]


def _configured_owner(location: TopicLocation) -> Path | None:
    project = project_of(location)
    return project if project and os.path.lexists(project / CONFIG) else None


def require_root(start: Path) -> Path:
    root = find_root(require_existing(start))
    if root is None:
        raise RecallError(
            f"No memory store found in {start} or above it. A store is a folder with a CLAUDE.local.md, "
            "or with Markdown files in memory/registers, memory/archive or memory/daily."
        )
    return root


def require_existing(path: Path) -> Path:
    try:
        path.lstat()
    except (OSError, ValueError) as error:
        cause = reader.cause_of(error) if isinstance(error, OSError) else str(error)
        raise RecallError(f"{path}: {cause}.") from None
    return path


def _blocked(path: Path, finding: Finding) -> RecallError:
    return RecallError(f"{path}:{finding.span.line + 1}: {finding.message}")
