"""All that one process knows: the user's settings, the open documents, and the stores that it has read."""

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from recall_ls.app.buffers import Buffers
from recall_ls.app.folder_reader import FolderReader
from recall_ls.app.store_loader import StoreLoader
from recall_ls.app.topic_loader import TopicLoader, holds, topic_file
from recall_ls.core.errors import RecallError
from recall_ls.core.findings import Finding
from recall_ls.core.records import Records
from recall_ls.core.settings import Settings, read_settings
from recall_ls.core.snapshot import CONFIG, METADATA, Store
from recall_ls.core.topics.folder import TopicFile, TopicFolder
from recall_ls.store import reader
from recall_ls.store.hosts import TopicLocation, default_folders, folder_of, given_folder, project_of
from recall_ls.store.layout import find_root, locate
from recall_ls.store.listing import absolute, real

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
        self._buffers = Buffers()
        self._up_to_date = Buffers()
        self._stores: dict[tuple[Path, Buffers, bool], StoreLoader] = {}
        self._topics: dict[tuple[TopicLocation, Buffers, bool], TopicLoader] = {}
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
            self._buffers.put(location, path, text)

    def drop_buffer(self, location: Path) -> None:
        with self._lock:
            self._buffers.drop(location)

    def buffer(self, path: Path) -> str | None:
        return self._buffers.text(real(path))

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
            return self._store_loader(root, self._buffers, every_bullet=every_bullet).load(overrides, fresh=fresh)

    def writable_store(self, root: Path, *, every_bullet: bool = False) -> Store:
        store = self.store(root, every_bullet=every_bullet)
        if store.records.finding:
            raise _blocked(root / METADATA, store.records.finding)
        if store.config.blocks_writes:
            raise _blocked(root / CONFIG, store.config.findings[0])
        return store

    def writable_metadata(self, root: Path) -> tuple[str | None, Records]:
        """The text of `metadata.json` as it is now, or None if there is none, and its records."""
        with self._lock:
            content, records = self._store_loader(root, self._buffers).read_metadata()
        if records.finding:
            raise _blocked(root / METADATA, records.finding)
        return (content.text if content else None), records

    def topic_settings(self, location: TopicLocation, root: Path | None) -> Settings:
        """Those of the project that the folder lies in, if it has any, and else those of the store at `root`."""
        root = _configured_owner(location) or root
        with self._lock:
            values = self._store_loader(root, self._buffers).read_config().values if root else {}
        return Settings().overridden(values).overridden(self._overrides)

    def topics(
        self, location: TopicLocation, root: Path | None, *, fresh: bool = True, heads_only: bool = False
    ) -> TopicFolder:
        """With `heads_only`, a long file's text is cut after its header."""
        with self._lock:
            return self._load_topics(location, root, self._buffers, fresh=fresh, heads_only=heads_only)

    def to_recall(self, scope: Scope, *, heads_only: bool) -> tuple[Store | None, list[TopicFolder]]:
        """The disk and the unsaved text. A document that is merely open does not hide what was written since."""

        def load(buffers: Buffers) -> tuple[Store | None, list[TopicFolder]]:
            folders = [self._load_topics(one, scope.root, buffers, heads_only=heads_only) for one in scope.topics]
            loader = self._store_loader(scope.root, buffers) if scope.root else None
            return (loader.load(self._overrides, fresh=True) if loader else None), folders

        with self._lock:
            snapshots = load(self._buffers)
            return load(self._up_to_date) if self._up_to_date.mirror(self._buffers) else snapshots

    def snapshot(self, home: Home, root: Path | None, *, fresh: bool = True) -> Store | TopicFolder:
        return (
            self.topics(home, root, fresh=fresh) if isinstance(home, TopicLocation) else self.store(home, fresh=fresh)
        )

    def whole_topic(self, path: Path) -> TopicFile:
        """A topic that `to_recall` gave, with all of its text."""
        content = self._up_to_date.over(real(path), reader.read(path, reader.MARKDOWN_LIMIT))
        return topic_file(path, content or reader.Content(problem="is gone"))

    def _store_loader(self, root: Path, buffers: Buffers, *, every_bullet: bool = False) -> StoreLoader:
        key = root, buffers, every_bullet
        if key not in self._stores:
            self._stores[key] = StoreLoader(root, buffers)
        return self._stores[key]

    def _load_topics(
        self, location: TopicLocation, root: Path | None, buffers: Buffers, *, fresh: bool = True, heads_only: bool
    ) -> TopicFolder:
        key = location, buffers, heads_only
        if key not in self._topics:
            self._topics[key] = TopicLoader(location, buffers, heads_only=heads_only)
        exclude = self.topic_settings(location, root).exclude
        return self._topics[key].load(exclude, _configured_owner(location) or root, fresh=fresh)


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
