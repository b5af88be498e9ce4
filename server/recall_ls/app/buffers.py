"""The text of the documents that an editor has open."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.lines import same_lines
from recall_ls.store.reader import MARKDOWN_LIMIT, Content, too_large


class _Buffer(NamedTuple):
    path: Path
    text: str
    was_saved: bool = False
    """Whether this very text has been seen on disk."""
    is_outdated: bool = False
    """Whether the disk has moved on from it."""


class Buffers:
    """Keyed by real path, since an editor and a store can reach one file through different links."""

    def __init__(self) -> None:
        self._open: dict[Path, _Buffer] = {}

    def put(self, location: Path, path: Path, text: str) -> None:
        self._open[location] = _Buffer(path, text)

    def drop(self, location: Path) -> None:
        """The disk is the truth again: the document was closed, or we wrote past it and it has yet to reload."""
        self._open.pop(location, None)

    def compare(self, location: Path, on_disk: Content | None) -> None:
        """Editors do not say which documents are modified, so that is learned from the disk."""
        buffer = self._open[location]
        same = on_disk is not None and (on_disk.text == buffer.text or same_lines(on_disk.text, buffer.text))
        self._open[location] = _Buffer(
            buffer.path, buffer.text, buffer.was_saved or same, buffer.was_saved and not same
        )

    def mirror(self, other: "Buffers") -> bool:
        """Takes on the documents of `other` that are not outdated, and says whether any is."""
        self._open = {location: buffer for location, buffer in other._open.items() if not buffer.is_outdated}
        return len(self._open) < len(other._open)

    def text(self, location: Path) -> str | None:
        buffer = self._open.get(location)
        return buffer.text if buffer else None

    def paths(self) -> dict[Path, Path]:
        """From each document's path to where it really is."""
        return {buffer.path: location for location, buffer in self._open.items()}

    def over(self, location: Path, on_disk: Content | None) -> Content | None:
        """A file as the user sees it. One that we cannot read stays unreadable, whatever an editor made of it."""
        text = self.text(location)
        if text is None or (on_disk and on_disk.problem):
            return on_disk
        if len(text) > MARKDOWN_LIMIT:
            return Content(problem=too_large(MARKDOWN_LIMIT))
        return replace(on_disk or Content(modified=float("inf")), text=text)
