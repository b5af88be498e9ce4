"""The part of loading that stores and topic folders share: from a listing to each file's text."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from recall_ls.app.buffers import Buffer
from recall_ls.disk.listing import Listing
from recall_ls.disk.reader import MARKDOWN_LIMIT, Content, FileCache


class FolderReader:
    def __init__(self, buffers: Mapping[Path, Buffer]) -> None:
        self.listing = Listing()
        self.locations: dict[Path, Path] = {}
        """From each file to where it really is."""
        self.paths: dict[Path, Path] = {}
        """The other way round."""
        self._buffers = buffers
        self._cache = FileCache()
        self._on_disk: dict[Path, Content | None] = {}

    def refresh(self, listing: Listing, belongs: Callable[[Path], bool]) -> None:
        """Reads what changed on disk. `belongs` picks the open documents that would be listed once they are saved."""
        self.listing = listing
        self.locations = listing.distinct()
        known = set(self.locations.values())
        for location, buffer in self._buffers.items():
            if location not in known and buffer.path not in listing.skipped and belongs(buffer.path):
                self.locations[buffer.path] = location
        self.paths = {location: path for path, location in self.locations.items()}
        self._on_disk = {path: self._cache.read(path, MARKDOWN_LIMIT) for path in self.locations}
        self._cache.retain(self.locations.keys())
        for path in self.opened():
            self._buffers[self.locations[path]].seen(self._on_disk[path])

    def opened(self) -> set[Path]:
        """The files that an editor has open."""
        return {self.paths[location] for location in self._buffers if location in self.paths}

    def content(self, path: Path) -> Content | None:
        buffer = self._buffers.get(self.locations[path])
        return buffer.over(self._on_disk[path]) if buffer else self._on_disk[path]

    def contents(self) -> Iterator[tuple[Path, Content]]:
        """The disk as of the last refresh, under the open documents as they are now."""
        for path in self.locations:
            if content := self.content(path):
                yield path, content
        for path, problem in self.listing.unreadable.items():
            yield path, Content(problem=problem)
