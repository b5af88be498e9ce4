"""Builds the snapshots of one collection, reusing all that has not changed since the last."""

import os
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from recall_ls.app.workspace.analysis import Analysis
from recall_ls.app.workspace.buffers import Buffer
from recall_ls.app.workspace.side_files import SideFile, read_side_file
from recall_ls.core.assistants.registry import imports_of
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.files.records import Records, read_records, unusable_records
from recall_ls.core.files.sync_conflicts import copies_of_records, numbered_copies
from recall_ls.core.files.topic_records import TopicRecords, read_topic_records, unusable_topic_records
from recall_ls.core.hosts.host import ARCHIVE, Location, System, Tuning
from recall_ls.core.hosts.imports import Import
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.names import folded
from recall_ls.core.memory.settings import PROJECT_FILE, Config, Settings
from recall_ls.core.memory.tags import IdCounter
from recall_ls.disk.ages import aged, noted_ages
from recall_ls.disk.discovery import Discovery
from recall_ls.disk.exclusion import is_excluded
from recall_ls.disk.footprint import noting
from recall_ls.disk.listing import FolderListing
from recall_ls.disk.paths import real
from recall_ls.disk.provenance import Provenance
from recall_ls.disk.reader import CONFIG_LIMIT, MARKDOWN_LIMIT, METADATA_LIMIT, FileCache
from recall_ls.disk.settings_files import as_config, settings_roots, user_configs
from recall_ls.disk.system import LocalSystem


class Scan(NamedTuple):
    listing: FolderListing
    paths: dict[Path, Path]
    """From where each file really is to its name here."""
    contents: dict[Path, Content | None]
    tuning: Tuning
    roots: list[Path]
    """The folders whose settings apply."""
    linked: dict[Path, Path]
    numbered_copies: dict[Path, Path]
    conflicting_records: dict[Path, Content]
    imports: tuple[Import, ...]


class _OnDisk(NamedTuple):
    """The file behind an open document."""

    looks: int
    """The buffer's, before the file was read."""
    path: Path | None
    """None if it is not of this collection."""
    content: Content | None


OpenFiles = Mapping[Buffer, _OnDisk]


class Loader:
    """Only `scan` and `read_open` may run beside its other methods. They read the disk, so no keystroke waits."""

    def __init__(self, location: Location, buffers: Mapping[Path, Buffer]) -> None:
        self.location = location
        self.paths: dict[Path, Path] = {}
        """From where each file really is to its name here."""
        self.metadata = SideFile(read_records, unusable_records, Records())
        self.scanning = Lock()
        self.last: Collection | None = None
        self._configs: dict[Path, Config] = {}
        self._topic_records = SideFile(read_topic_records, unusable_topic_records, TopicRecords())
        self._buffers = buffers
        self._scan = Scan(FolderListing(), {}, {}, Tuning(), [], {}, {}, {}, ())
        self._on_disk: dict[Path, Content | None] = {}
        self._all_files, self._open_files, self._config_files = FileCache(), FileCache(), FileCache()
        self._opened: dict[Path, Buffer] = {}
        self._overrides: Mapping[str, Any] = {}
        self._rescanned = True
        self._ids = IdCounter()
        self._analysis = Analysis(location, lambda: self.last.files.values() if self.last else ())

    def scan(self, location: Location) -> Scan:
        """Lists and reads every file."""
        discovery = Discovery()
        listing, system = discovery.listing(location), discovery.system
        files, inside = listing.distinct(), f"{real(location.path)}{os.sep}"
        self._all_files.retain(files.keys())
        ages = noted_ages()
        contents = {path: aged(self._all_files.read(path, MARKDOWN_LIMIT), ages) for path in files}
        contents |= {path: Content(problem=problem) for path, problem in listing.unreadable.items()}
        copies = self._conflict_copies(location, system, contents)
        records = (path for pair in copies.items() for path in pair if path.suffix == ".json")
        return Scan(
            listing,
            {target: path for path, target in files.items()},
            contents,
            location.host.tune(system, location),
            settings_roots(system, location),
            {path: target for path, target in files.items() if not str(target).startswith(inside)},
            copies,
            {path: one for path in records if (one := read_side_file(location, path, FileCache(), METADATA_LIMIT))},
            imports_of(system, location) if system.is_folder(location.path) else (),
        )

    def _conflict_copies(
        self, location: Location, system: System, contents: Mapping[Path, Content | None]
    ) -> dict[Path, Path]:
        def was_retired(path: Path) -> bool:
            _, records = self._topic_records.read(location, location.topic_records)
            return records.has_removed(folded(path.relative_to(location.path).as_posix()))

        found = numbered_copies({path: content.text for path, content in contents.items() if content}, was_retired)
        for records in filter(None, (location.records, location.topic_records)):
            is_ours = system.exists(records.parent) and not Provenance(system, location).has_foreign_link(
                records.parent
            )
            found |= copies_of_records(records, system.names(records.parent)) if is_ours else {}
        return found

    def read_open(self, location: Location, buffers: Mapping[Path, Buffer], scan: Scan | None) -> OpenFiles:
        """Reads the records, the settings and the files that are open, also those that have yet to be saved."""
        self.metadata.read(location, location.records)
        self._topic_records.read(location, location.topic_records)
        files = (root / PROJECT_FILE for root in (scan or self._scan).roots)
        found = {path: read_side_file(location, path, self._config_files, CONFIG_LIMIT) for path in files}
        self._configs = user_configs() | {path: as_config(one, "project") for path, one in found.items() if one}
        opened = {buffer: self._behind(target, buffer, scan) for target, buffer in buffers.items()}
        self._open_files.retain([one.path for one in opened.values() if one.path])
        return opened

    def take(self, location: Location, scan: Scan | None, opened: OpenFiles) -> None:
        if scan:
            self.location, self._rescanned = location, True
            self._scan, self.paths, self._on_disk = scan, scan.paths, scan.contents
        for target, buffer in self._buffers.items():
            found = opened.get(buffer)
            # A document that was opened or saved meanwhile must not be told of an older file than it has seen.
            _, path, content = found if found and found.looks == buffer.looks else self._behind(target, buffer, None)
            if path:
                self.paths[target], self._on_disk[path] = path, content
                buffer.seen(content)

    def saved(self) -> dict[Path, Content]:
        """The files and the records, as last read from the disk."""
        location = self.location
        records = {location.records: self.metadata.content, location.topic_records: self._topic_records.content}
        return {path: content for path, content in (*self._on_disk.items(), *records.items()) if path and content}

    def _behind(self, target: Path, buffer: Buffer, scan: Scan | None) -> _OnDisk:
        looks, (listing, paths) = buffer.looks, (scan or self._scan)[:2]
        path = paths.get(target)
        if path is None and buffer.path not in listing.skipped and Discovery().owns(self.location, buffer.path):
            path = None if Provenance(LocalSystem(), self.location).has_foreign_link(buffer.path) else buffer.path
        return _OnDisk(looks, path, aged(self._open_files.read(path, MARKDOWN_LIMIT), noted_ages()) if path else None)

    def snapshot(self, overrides: Mapping[str, Any]) -> Collection:
        """The disk as last seen, under the open documents as they are now. It is the same object if nothing changed."""
        last, configs, scan = self.last, self._configs, self._scan
        if last and last.configs == configs and overrides == self._overrides:
            settings = last.settings
        else:
            layers = [*(config.values for config in configs.values()), overrides]
            settings, self._overrides = reduce(Settings.overridden, layers, Settings()), overrides
        were_open = self._opened
        self._opened = {self.paths[target]: one for target, one in self._buffers.items() if target in self.paths}
        parts: dict[str, Any] = {
            "settings": settings,
            "configs": configs,
            "records": self.metadata.value,
            "topic_records": self._topic_records.value,
            "skipped": scan.listing.skipped,
            "tuning": scan.tuning,
            "linked": scan.linked,
            "numbered_copies": scan.numbered_copies,
            "conflicting_records": scan.conflicting_records,
            "imports": scan.imports,
        }
        if last and vars(last.location) == vars(self.location) and parts.items() <= vars(last).items():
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
        folder, tuning = self.location.path, self._scan.tuning
        bases = [*reversed(self._scan.roots), folder / self.location.host.base]
        # No file can take back what another excludes. An editor's setting replaces them all.
        lists = [one.values.get("exclude", ()) for one in self._configs.values()]
        lists = list(filter(None, [settings.exclude] if "exclude" in self._overrides else lists))
        targets, archive = self._scan.listing.files, folder / ARCHIVE
        files: dict[Path, MemoryFile] = {}
        excluded: dict[Path, MemoryFile] = {}
        for path in self._on_disk:
            if file := self._file(path, settings):
                was = folder / path.relative_to(archive) if lists and archive in path.parents else path
                names = {path, was, targets.get(path, path)} if lists else ()
                is_left_out = any(is_excluded(name, patterns, bases) for patterns in lists for name in names)
                (excluded if is_left_out or tuning.matches(tuning.ignored, folder, path) else files)[path] = file
        duplicates = self._count_ids({**dict.fromkeys(self.last.files if self.last else ()), **files})
        self._rescanned = False
        self.last = Collection(
            self.location, files, excluded, duplicates=duplicates, exists=noting(os.path.exists), **parts
        )
        return self.last

    def _old(self, path: Path) -> MemoryFile | None:
        return (self.last.files.get(path) or self.last.excluded.get(path)) if self.last else None

    def _file(self, path: Path, settings: Settings) -> MemoryFile | None:
        content, old = self._on_disk.get(path), self._old(path)
        if buffer := self._opened.get(path):
            content = buffer.over(content)
        is_copy = path in self._scan.numbered_copies
        if old and self.last and is_copy != (path in self.last.numbered_copies):
            old = None
        # On Windows, a path is equal to the one that it had in another letter case.
        if content and old and old.path.name == path.name and old.labels == settings.attribute_labels:
            return old if old.content == content else old.revised(content)
        # A folder that cannot be listed stands for the files in it.
        part = self.location.part_of(path) or self.location.part_of(path / "any.md") or self.location.host.layout[0]
        role = Role.CONFLICT if is_copy else part.role
        cache = None if buffer or (content and content.problem) else self._analysis
        return content and MemoryFile(path, part.tier, role, content, settings.attribute_labels, cache=cache)

    def _count_ids(self, changed: Mapping[Path, MemoryFile | None]) -> frozenset[str]:
        for path, new in changed.items():
            if (old := self.last and self.last.files.get(path)) is not new:
                self._ids.replace(*(file.document if file and file.gets_ids else None for file in (old, new)))
        return self._ids.duplicates
