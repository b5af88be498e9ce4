"""All that one process knows: the user's settings, the open documents, and the collections that it has read."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from enum import Enum, auto
from pathlib import Path
from threading import RLock
from typing import Any

from recall_ls.app.workspace.buffers import Buffer, Sync
from recall_ls.app.workspace.loader import Loader, Scan
from recall_ls.core.advice import Advice, EditorRemedy
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content
from recall_ls.core.files.records import Records
from recall_ls.core.findings import Problem
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.settings import read_settings
from recall_ls.disk import reader
from recall_ls.disk.discovery import Discovery, Scope
from recall_ls.disk.listing import require_existing
from recall_ls.disk.paths import real
from recall_ls.disk.settings_files import user_configs, user_folders

_IDLE_SECONDS = 3600
"""A collection that no one has asked for in so long is forgotten."""


class Look(Enum):
    """How much of the disk is read for a snapshot."""

    NOTHING = auto()
    """What a keystroke or a hover can afford."""
    OPEN_FILES = auto()
    """With the records and the settings."""
    EVERYTHING = auto()


class Workspace:
    """Hands out snapshots, which never change and can be read on any thread."""

    def __init__(self, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.now = clock
        self._overrides: dict[str, Any] = {}
        self._buffers: dict[Path, Buffer] = {}
        """By real path, since an editor and a collection can reach one file through different links."""
        self._loaders: dict[tuple[Location, bool], tuple[Loader, float]] = {}
        self._lock = RLock()

    @property
    def model(self) -> str | None:
        """By the editor's setting, or else the environment, or else the user's file."""
        in_file = (config.values.get("model") for config in user_configs().values())
        return self._overrides.get("model") or os.environ.get("RECALL_MODEL") or next(in_file, None) or None

    def fresh(self) -> "Workspace":
        """With the same settings, and nothing read or open."""
        other = Workspace(self.now)
        other._overrides = self._overrides
        return other

    def configure(self, raw: Mapping[str, object]) -> list[str]:
        """Takes the user's settings, and says what is wrong with those that it cannot use."""
        from recall_ls.core.rules.registry import RULES

        self._overrides, complaints = read_settings(raw, RULES, "editor")
        return [complaint.message for complaint in complaints]

    # Open documents

    def put_buffer(self, target: Path, path: Path, text: str) -> None:
        with self._lock:
            if buffer := self._buffers.get(target):
                buffer.path = path
                buffer.typed(text)
            else:
                self._buffers[target] = Buffer(path, text, reader.read(target, reader.MARKDOWN_LIMIT))

    def tell_buffer(self, target: Path, event: Callable[[Buffer], None]) -> None:
        with self._lock:
            event(self._buffers[target])

    def drop_buffer(self, target: Path) -> None:
        with self._lock:
            self._buffers.pop(target, None)

    def sync(self, target: Path) -> Sync | None:
        """None for a file that is not open."""
        with self._lock:
            return self._buffers[target].sync if target in self._buffers else None

    def editor_text(self, path: Path) -> str | None:
        """What a write would have to go through, or None if it goes to the disk. Raises if neither is safe."""
        target = real(path)
        with self._lock:
            sync = self.sync(target)
            if sync is Sync.DIVERGED:
                message = f"{path} has unsaved edits, and has changed on disk too. Merge or reload it first."
                raise RecallError(Advice(message, EditorRemedy("compare", (path,))))
            return self._buffers[target].text if sync is Sync.CURRENT else None

    def content(self, path: Path) -> Content | None:
        """Any one file as it counts now."""
        on_disk = reader.read(path, reader.METADATA_LIMIT)
        with self._lock:
            if buffer := self._buffers.get(real(path)):
                buffer.seen(on_disk)
            return buffer.over(on_disk) if buffer else on_disk

    # Finding

    def discovery(self, memories: Sequence[str | Path] = ()) -> Discovery:
        """`memories`, or else the user's setting, replaces the default topic folders."""
        return Discovery(memories or self._overrides.get("memories") or user_folders("memories"))

    def scope(self, start: Path, memories: Sequence[str | Path] = ()) -> Scope:
        return self.discovery(memories).scope(start)

    def names_of(self, target: Path) -> dict[Location, Path]:
        """What the collections that have been read call the file that really is at `target`."""
        with self._lock:
            return {one.location: one.paths[target] for one, _ in self._loaders.values() if target in one.paths}

    # Reading

    def collection(self, location: Location, look: Look = Look.EVERYTHING, *, every_bullet: bool = False) -> Collection:
        overrides = {**self._overrides, "attribute_labels": ()} if every_bullet else self._overrides
        loader = self._loader(location, every_bullet)
        if look is Look.EVERYTHING or loader.last is None:
            with loader.scanning:
                self._take(loader, location, loader.scan(location))
        elif look is Look.OPEN_FILES:
            self._take(loader, loader.location, None)
        with self._lock:
            return loader.snapshot(overrides)

    def on_disk(self, location: Location, look: Look) -> tuple[Collection, dict[Path, Content]]:
        """With its files and records as they are saved, whatever an editor holds."""
        collection = self.collection(location, look)
        with self._lock:
            return collection, self._loader(location, False).saved()

    def writable(self, location: Location, seen: Collection | None = None, *, every_bullet: bool = False) -> Collection:
        """`seen` is what a preview showed. A file that has become unreadable since would seem to need no change."""
        collection = self.collection(location, every_bullet=every_bullet)
        if collection.is_closed:
            raise RecallError(f"{location.path} {collection.files[location.path].problem}.")
        for path, file in collection.files.items():
            if file.problem and seen and not (path in seen.files and seen.files[path].problem):
                raise RecallError(f"{path} {file.problem}.")
        if collection.blocker:
            _require_none(*collection.blocker)
        return collection

    def writable_records(self, location: Location) -> tuple[str | None, Records]:
        """The text of the records' file as it is now, or None if there is none, and the records."""
        content, records = self._loader(location, False).metadata.read(location, location.records)
        _require_none(location.records, records.problem)
        return (content.text if content else None), records

    def _take(self, loader: Loader, location: Location, scan: Scan | None) -> None:
        with self._lock:
            buffers = dict(self._buffers)
        opened = loader.read_open(location, buffers, scan)
        with self._lock:
            loader.take(location, scan, opened)

    def _loader(self, location: Location, every_bullet: bool) -> Loader:
        key, now = (location, every_bullet), time.monotonic()
        with self._lock:
            if key not in self._loaders:
                self._loaders = {key: known for key, known in self._loaders.items() if now - known[1] < _IDLE_SECONDS}
            loader = self._loaders[key][0] if key in self._loaders else Loader(location, self._buffers)
            self._loaders[key] = loader, now
            return loader


def require_store(start: Path) -> Location:
    store = Discovery().store(require_existing(start))
    if store is None:
        raise RecallError(
            f"No memory store found in {start} or above it. A store is a folder with a CLAUDE.local.md, "
            "or with Markdown files in memory/registers, memory/archive or memory/daily."
        )
    return store


def _require_none(path: Path | None, problem: Problem | None) -> None:
    if problem:
        raise RecallError(f"{path}:{problem.span.line + 1}: {problem.message}")
