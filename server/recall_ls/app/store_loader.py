"""Builds snapshots of one project store, reusing all that has not changed since the last."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from recall_ls.app.buffers import Buffer
from recall_ls.app.folder_reader import FolderReader
from recall_ls.core.markdown.document import parse
from recall_ls.core.memory.collection import CONFIG, MEMORY, METADATA, IdCounter, MemoryFile, Store
from recall_ls.core.memory.records import Records, read_records, unusable_records
from recall_ls.core.memory.settings import Config, Settings, read_config, unusable_config
from recall_ls.disk.exclusion import is_excluded
from recall_ls.disk.layout import list_store, locate, tier_in
from recall_ls.disk.listing import real
from recall_ls.disk.reader import CONFIG_LIMIT, METADATA_LIMIT, Content, FileCache


class StoreLoader:
    def __init__(self, root: Path, buffers: Mapping[Path, Buffer]) -> None:
        self.root = root
        self.reader = FolderReader(buffers)
        self._side_files = FileCache()
        self._metadata: tuple[Content | None, Records] = None, Records()
        self._config: tuple[Content | None, Config] = None, Config()
        self._ids = IdCounter()
        self._last: Store | None = None

    def load(self, overrides: Mapping[str, Any], *, fresh: bool) -> Store:
        """Without `fresh`, the disk is taken to be as it was last seen. An unchanged store gives the same snapshot."""
        last = self._last
        if fresh or last is None:
            self.reader.refresh(list_store(self.root), lambda path: (locate(path) or (None,))[0] == self.root)
            self.read_metadata()
            self.read_config()
        records, config = self._metadata[1], self._config[1]
        settings = Settings().overridden(config.values).overridden(overrides)
        files, excluded = self._files(settings, last if last and last.settings == settings else None)
        skipped = self.reader.listing.skipped

        before = last.files if last else {}
        parts = files, records, settings, config, excluded, skipped
        if last and parts == (before, last.records, last.settings, last.config, last.excluded, last.skipped):
            return last
        for path in files.keys() | before.keys():
            if (old := before.get(path)) is not (new := files.get(path)):
                self._ids.replace(*(file.document if file and file.tier.gets_ids else None for file in (old, new)))
        self._last = Store(self.root, files, records, self._ids.duplicates, settings, config, excluded, skipped)
        return self._last

    def read_metadata(self) -> tuple[Content | None, Records]:
        content = self._read_side_file(self.root / METADATA, METADATA_LIMIT)
        if content != self._metadata[0]:
            text, problem = (content.text, content.problem) if content else ("", None)
            self._metadata = content, unusable_records(problem) if problem else read_records(text)
        return self._metadata

    def read_config(self) -> Config:
        content = self._read_side_file(self.root / CONFIG, CONFIG_LIMIT)
        if content != self._config[0]:
            text, problem = (content.text, content.problem) if content else ("", None)
            self._config = content, unusable_config(problem) if problem else read_config(text)
        return self._config[1]

    def _read_side_file(self, path: Path, limit: int) -> Content | None:
        target = real(path)
        if target.name != path.name:
            return Content(problem=f"is a link to {target}, and only a link to a file of the same name is followed")
        return self._side_files.read(path, limit)

    def _files(self, settings: Settings, last: Store | None) -> tuple[dict[Path, MemoryFile], dict[Path, MemoryFile]]:
        """The files that count and the excluded ones. `last` is a snapshot with the same settings."""
        files: dict[Path, MemoryFile] = {}
        excluded: dict[Path, MemoryFile] = {}
        for path, content in self.reader.contents():
            old = last and (last.files.get(path) or last.excluded.get(path))
            if last and old:
                home = files if path in last.files else excluded
            else:
                home = excluded if is_excluded(path, settings.exclude, (self.root, self.root / MEMORY)) else files
            if old and old.text == content.text and old.problem == content.problem:
                home[path] = old
            else:
                document = parse(content.text, settings.attribute_labels, old.document if old else None)
                tier = old.tier if old else tier_in(self.root, path)
                home[path] = MemoryFile(path, tier, document, content.problem)
        return files, excluded
