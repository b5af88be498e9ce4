"""Builds the snapshots of one collection, reusing all that has not changed since the last."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Lock
from typing import Any, Generic, TypeVar

from recall_ls.app.buffers import Buffer
from recall_ls.core.hosts.host import Location, Tuning
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import Content, MemoryFile
from recall_ls.core.memory.records import Records, read_records, unusable_records
from recall_ls.core.memory.settings import Config, Settings, read_config, unusable_config
from recall_ls.core.memory.tags import IdCounter
from recall_ls.core.memory.topic_records import TopicRecords, read_topic_records, unusable_topic_records
from recall_ls.core.rules.registry import RULES
from recall_ls.disk.discovery import Discovery
from recall_ls.disk.exclusion import is_excluded
from recall_ls.disk.listing import Listing
from recall_ls.disk.paths import real
from recall_ls.disk.reader import CONFIG_LIMIT, MARKDOWN_LIMIT, METADATA_LIMIT, FileCache

_T = TypeVar("_T")
Scan = tuple[Listing, dict[Path, Path], dict[Path, Content | None], Tuning]
"""A listing, where each of its files really is, what each holds, and the host's settings."""


class SideFile(Generic[_T]):
    """Records or settings, parsed again only when they change."""

    def __init__(self, limit: int, parse: Callable[[str], _T], unusable: Callable[[str], _T], empty: _T) -> None:
        self.content: Content | None = None
        self.value = self._empty = empty
        self._limit, self._parse, self._unusable, self._cache = limit, parse, unusable, FileCache()

    def read(self, path: Path | None) -> None:
        content = self._cache.read(path, self._limit) if path else None
        if path and (target := real(path)).name != path.name:
            content = Content(problem=f"is a link to {target}, and only a link to a file of the same name is followed")
        if content != self.content:
            self.content, self.value = content, self._empty
            if content:
                self.value = self._unusable(content.problem) if content.problem else self._parse(content.text)


class Loader:
    """Only `scan` may run beside its other methods."""

    def __init__(self, location: Location, buffers: Mapping[Path, Buffer]) -> None:
        self.location = location
        self.paths: dict[Path, Path] = {}
        """From where each file really is to its name here."""
        self.metadata = SideFile(METADATA_LIMIT, read_records, unusable_records, Records())
        self.scanning = Lock()
        self.last: Collection | None = None
        self._config = SideFile(CONFIG_LIMIT, lambda text: read_config(text, RULES), unusable_config, Config())
        self._topic_records = SideFile(METADATA_LIMIT, read_topic_records, unusable_topic_records, TopicRecords())
        self._buffers = buffers
        self._listing, self._tuning = Listing(), Tuning()
        self._on_disk: dict[Path, Content | None] = {}
        self._all_files, self._open_files = FileCache(), FileCache()
        self._opened: dict[Path, Buffer] = {}
        self._rescanned = True
        self._ids = IdCounter()

    def scan(self) -> Scan:
        """Lists and reads every file, which is too slow to keep a keystroke waiting for."""
        discovery = Discovery()
        listing, tuning = (
            discovery.listing(self.location),
            self.location.host.tune(discovery.system, self.location.path),
        )
        files = listing.distinct()
        self._all_files.retain(files.keys())
        return listing, files, {path: self._all_files.read(path, MARKDOWN_LIMIT) for path in files}, tuning

    def take(self, location: Location, scan: Scan) -> None:
        self.location, self._rescanned = location, True
        self._listing, files, self._on_disk, self._tuning = scan
        self._on_disk |= {path: Content(problem=problem) for path, problem in self._listing.unreadable.items()}
        self.paths = {target: path for path, target in files.items()}
        self.glance()

    def glance(self) -> None:
        """Reads the records, the settings and the files that are open, also those that have yet to be saved."""
        self.metadata.read(self.location.records)
        self._topic_records.read(self.location.topic_records)
        self._config.read((self.location.settings_from or self.location).config)
        for target, buffer in self._buffers.items():
            is_new = target not in self.paths and buffer.path not in self._listing.skipped
            if is_new and Discovery().owns(self.location, buffer.path):
                self.paths[target] = buffer.path
            if path := self.paths.get(target):
                self._on_disk[path] = self._open_files.read(path, MARKDOWN_LIMIT)
                buffer.seen(self._on_disk[path])
        self._open_files.retain([self.paths[target] for target in self._buffers if target in self.paths])

    def snapshot(self, overrides: Mapping[str, Any]) -> Collection:
        """The disk as last seen, under the open documents as they are now. It is the same object if nothing changed."""
        last, config = self.last, self._config.value
        settings = Settings().overridden(config.values).overridden(overrides)
        were_open = self._opened
        self._opened = {self.paths[target]: one for target, one in self._buffers.items() if target in self.paths}
        parts: dict[str, Any] = {
            "settings": settings,
            "config": config,
            "records": self.metadata.value,
            "topic_records": self._topic_records.value,
            "skipped": self._listing.skipped,
            "tuning": self._tuning,
        }
        if last and last.location.project == self.location.project and parts.items() <= vars(last).items():
            paths = (
                self._on_disk.keys() | last.files.keys() | last.excluded.keys()
                if self._rescanned
                else were_open | self._opened
            )
            changed = {path: new for path in paths if (new := self._file(path, settings)) is not self._old(path)}
            revisions = [file for path, file in changed.items() if file and path in last.files]
            if len(revisions) == len(changed):
                self._rescanned = False
                self.last = last.revised(revisions, self._count_ids(changed)) if changed else last
                return self.last
        return self._rebuilt(settings, parts)

    def _rebuilt(self, settings: Settings, parts: dict[str, Any]) -> Collection:
        home = self.location.settings_from or self.location
        bases = home.path, self.location.path / self.location.host.base
        files: dict[Path, MemoryFile] = {}
        excluded: dict[Path, MemoryFile] = {}
        for path in self._on_disk:
            if file := self._file(path, settings):
                is_left_out = is_excluded(path, settings.exclude, bases) or self._is_ignored(path)
                (excluded if is_left_out else files)[path] = file
        duplicates = self._count_ids({**dict.fromkeys(self.last.files if self.last else ()), **files})
        self._rescanned = False
        self.last = Collection(self.location, files, excluded, duplicates=duplicates, **parts)
        return self.last

    def _is_ignored(self, path: Path) -> bool:
        name = path.relative_to(self.location.path).as_posix()[:-3] if self._tuning.ignored else ""
        return any(re.fullmatch(pattern, name) for pattern in self._tuning.ignored)

    def _old(self, path: Path) -> MemoryFile | None:
        return (self.last.files.get(path) or self.last.excluded.get(path)) if self.last else None

    def _file(self, path: Path, settings: Settings) -> MemoryFile | None:
        content, old = self._on_disk.get(path), self._old(path)
        if buffer := self._opened.get(path):
            content = buffer.over(content)
        if content and old and old.labels == settings.attribute_labels:
            return old if old.content == content else old.revised(content)
        # A folder that cannot be listed stands for the files in it.
        part = self.location.part_of(path) or self.location.part_of(path / "any.md") or self.location.host.layout[0]
        return content and MemoryFile(path, part.tier, part.role, content, settings.attribute_labels)

    def _count_ids(self, changed: Mapping[Path, MemoryFile | None]) -> frozenset[str]:
        for path, new in changed.items():
            if (old := self.last and self.last.files.get(path)) is not new:
                self._ids.replace(*(file.document if file and file.gets_ids else None for file in (old, new)))
        return self._ids.duplicates
