"""Builds the snapshots of one collection, reusing all that has not changed since the last."""

from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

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
from recall_ls.disk.footprint import note
from recall_ls.disk.listing import Listing
from recall_ls.disk.paths import real
from recall_ls.disk.reader import CONFIG_LIMIT, MARKDOWN_LIMIT, METADATA_LIMIT, FileCache

_T = TypeVar("_T")


class Scan(NamedTuple):
    listing: Listing
    paths: dict[Path, Path]
    """From where each file really is to its name here."""
    contents: dict[Path, Content | None]
    tuning: Tuning


class _OnDisk(NamedTuple):
    """The file behind an open document."""

    looks: int
    """The buffer's, before the file was read."""
    path: Path | None
    """None if it is not of this collection."""
    content: Content | None


Glance = Mapping[Buffer, _OnDisk]


class SideFile(Generic[_T]):
    """Records or settings, parsed again only when they change. `value` is there for any thread at any time."""

    def __init__(self, limit: int, parse: Callable[[str], _T], unusable: Callable[[str], _T], empty: _T) -> None:
        self.value = self._empty = empty
        self._content: Content | None = None
        self._limit, self._parse, self._unusable, self._cache = limit, parse, unusable, FileCache()
        self._reading = Lock()

    def read(self, path: Path | None) -> tuple[Content | None, _T]:
        with self._reading:
            if (content := self._read(path) if path else None) != self._content:
                self._content, self.value = content, self._value_of(content) if content else self._empty
            return self._content, self.value

    def _read(self, path: Path) -> Content | None:
        note(path)
        if (target := real(path)).name != path.name:
            return Content(problem=f"is a link to {target}, and only a link to a file of the same name is followed")
        return self._cache.read(path, self._limit)

    def _value_of(self, content: Content) -> _T:
        return self._unusable(content.problem) if content.problem else self._parse(content.text)


class Loader:
    """Only `scan` and `glance` may run beside its other methods. They do the reading, so no keystroke waits for it."""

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
        self._overrides: Mapping[str, Any] = {}
        self._rescanned = True
        self._ids = IdCounter()

    def scan(self, location: Location) -> Scan:
        """Lists and reads every file."""
        discovery = Discovery()
        listing, tuning = discovery.listing(location), location.host.tune(discovery.system, location)
        files = listing.distinct()
        self._all_files.retain(files.keys())
        contents = {path: self._all_files.read(path, MARKDOWN_LIMIT) for path in files}
        contents |= {path: Content(problem=problem) for path, problem in listing.unreadable.items()}
        return Scan(listing, {target: path for path, target in files.items()}, contents, tuning)

    def glance(self, location: Location, buffers: Mapping[Path, Buffer], scan: Scan | None) -> Glance:
        """Reads the records, the settings and the files that are open, also those that have yet to be saved."""
        self.metadata.read(location.records)
        self._topic_records.read(location.topic_records)
        self._config.read((location.settings_from or location).config)
        glance = {buffer: self._behind(target, buffer, scan) for target, buffer in buffers.items()}
        self._open_files.retain([one.path for one in glance.values() if one.path])
        return glance

    def take(self, location: Location, scan: Scan | None, glance: Glance) -> None:
        if scan:
            self.location, self._rescanned = location, True
            self._listing, self.paths, self._on_disk, self._tuning = scan
        for target, buffer in self._buffers.items():
            found = glance.get(buffer)
            # A document that was opened or saved meanwhile must not be told of an older file than it has seen.
            _, path, content = found if found and found.looks == buffer.looks else self._behind(target, buffer, None)
            if path:
                self.paths[target], self._on_disk[path] = path, content
                buffer.seen(content)

    def _behind(self, target: Path, buffer: Buffer, scan: Scan | None) -> _OnDisk:
        looks, (listing, paths) = buffer.looks, scan[:2] if scan else (self._listing, self.paths)
        path = paths.get(target)
        if path is None and buffer.path not in listing.skipped and Discovery().owns(self.location, buffer.path):
            path = buffer.path
        return _OnDisk(looks, path, self._open_files.read(path, MARKDOWN_LIMIT) if path else None)

    def snapshot(self, overrides: Mapping[str, Any]) -> Collection:
        """The disk as last seen, under the open documents as they are now. It is the same object if nothing changed."""
        last, config = self.last, self._config.value
        if last and last.config is config and overrides == self._overrides:
            settings = last.settings
        else:
            settings, self._overrides = Settings().overridden(config.values).overridden(overrides), overrides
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
                is_ignored = self._tuning.matches(self._tuning.ignored, self.location.path, path)
                (excluded if is_ignored or is_excluded(path, settings.exclude, bases) else files)[path] = file
        duplicates = self._count_ids({**dict.fromkeys(self.last.files if self.last else ()), **files})
        self._rescanned = False
        self.last = Collection(self.location, files, excluded, duplicates=duplicates, **parts)
        return self.last

    def _old(self, path: Path) -> MemoryFile | None:
        return (self.last.files.get(path) or self.last.excluded.get(path)) if self.last else None

    def _file(self, path: Path, settings: Settings) -> MemoryFile | None:
        content, old = self._on_disk.get(path), self._old(path)
        if buffer := self._opened.get(path):
            content = buffer.over(content)
        # On Windows, a path is equal to the one that it had in another letter case.
        if content and old and old.path.name == path.name and old.labels == settings.attribute_labels:
            return old if old.content == content else old.revised(content)
        # A folder that cannot be listed stands for the files in it.
        part = self.location.part_of(path) or self.location.part_of(path / "any.md") or self.location.host.layout[0]
        return content and MemoryFile(path, part.tier, part.role, content, settings.attribute_labels)

    def _count_ids(self, changed: Mapping[Path, MemoryFile | None]) -> frozenset[str]:
        for path, new in changed.items():
            if (old := self.last and self.last.files.get(path)) is not new:
                self._ids.replace(*(file.document if file and file.gets_ids else None for file in (old, new)))
        return self._ids.duplicates
