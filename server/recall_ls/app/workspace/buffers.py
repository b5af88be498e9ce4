"""The documents that an editor has open, and which text counts for each: the editor's or the disk's.

Findings, recall and writes all go by the answer given here. Editors do not say which documents are modified, and do
not reload those in the background, so both texts are compared with the last one that they had in common.
"""

from collections import deque
from enum import Enum, auto
from pathlib import Path

from recall_ls.core.files.file import Content
from recall_ls.core.text.lines import normalized
from recall_ls.core.text.merging import LineChanges, lies_between, line_changes
from recall_ls.disk.reader import MARKDOWN_LIMIT, read, too_large

_REMEMBERED_VERSIONS = 1000


class Sync(Enum):
    CURRENT = auto()
    """The editor has all that is on disk, and perhaps unsaved edits. Its text counts, and writes go through it."""
    OUTDATED = auto()
    """It is unmodified, and the file has changed or gone. The disk counts, as for a closed file."""
    DIVERGED = auto()
    """Both have changed. The editor's text counts with the disk's changes in it, and the file is not written."""


class Buffer:
    def __init__(self, path: Path, text: str, on_disk: Content | None) -> None:
        self.path = path
        self.text = text
        self.looks = 0
        """How often it has been told what is on disk."""
        self._normal = normalized(text)
        # Both are normalised, and None where there was no file.
        self._base = self._disk = normalized(on_disk.text) if on_disk else None
        # The hashes of each side's versions since the base. Word of a save or a reload can come after the next change.
        self._typed = deque([hash(self._normal)] if self._normal != self._base else [], _REMEMBERED_VERSIONS)
        self._stored = deque[int]([], _REMEMBERED_VERSIONS)
        self._had_cr = bool(on_disk and "\r" in on_disk.text)
        self._resaved = False
        """Whether the file got other line ends behind an unmodified document."""
        self._changes: tuple[str | None, str | None, LineChanges] | None = None

    @property
    def sync(self) -> Sync:
        if self._disk == self._base:
            return Sync.OUTDATED if self._resaved else Sync.CURRENT
        if self._normal == (self._base or ""):
            return Sync.OUTDATED
        return Sync.DIVERGED if self._disk is not None and self._merged() != self._normal else Sync.CURRENT

    def typed(self, text: str) -> None:
        was_unmodified = self._normal == self._base
        self.text, self._normal, self._resaved = text, normalized(text), False
        if hash(self._normal) in self._stored or (was_unmodified and self._is_reload()):
            self.unmodified()
        else:
            self._typed.append(hash(self._normal))

    def _is_reload(self) -> bool:
        """A reload arrives like typing, and can be of a version that came and went between two looks at the disk."""
        self.seen(read(self.path, MARKDOWN_LIMIT))
        if self._disk == self._normal:
            return True
        return self._disk != self._base and lies_between(self._base or "", self._normal, self._disk or "")

    def unmodified(self) -> None:
        """The editor's text is one that it read from disk."""
        self._base = self._normal
        self._typed.clear()
        if self._base == self._disk:
            self._stored.clear()

    def started_from(self, text: str) -> None:
        """The editor's text is this one, which it read or saved before we knew the document, with unsaved edits."""
        if self._disk is not None and self._disk != self._normal:
            self._base = normalized(text)

    def saved(self) -> None:
        """Word of a save can come after more typing, so the file tells what was saved, unless it has changed again."""
        self.seen(read(self.path, MARKDOWN_LIMIT))
        if self._disk != self._base:
            self._stored.clear()
            self.unmodified()

    def seen(self, on_disk: Content | None) -> None:
        self.looks += 1
        if on_disk is None or on_disk.problem:
            self._disk = self._base if on_disk else None
            return
        if (text := normalized(on_disk.text)) != self._disk:  # The string that we have knows its hash.
            self._disk = text
        version, has_cr = hash(self._disk), "\r" in on_disk.text
        if has_cr != self._had_cr:
            self._had_cr, self._resaved = has_cr, self._disk == self._normal and has_cr != ("\r" in self.text)
        if version in self._typed or self._disk == self._normal:
            self._base = self._disk
            self._stored.clear()
            while self._typed and self._typed.popleft() != version:
                pass
        elif self._disk != self._base and version not in self._stored:
            self._stored.append(version)

    def over(self, on_disk: Content | None) -> Content | None:
        """The file as it counts. One that we cannot read stays unreadable, whatever an editor made of it."""
        sync = self.sync
        if sync is Sync.OUTDATED or (on_disk and on_disk.problem):
            return on_disk
        if len(self.text) > MARKDOWN_LIMIT:
            return Content(problem=too_large(MARKDOWN_LIMIT))
        content = on_disk or Content(modified=float("inf"))
        if sync is Sync.CURRENT:
            return content._replace(text=self.text)
        return content._replace(text=self._merged(), editor_lines=self._normal.count("\n") + 1)

    def _merged(self) -> str:
        if self._changes is None or self._changes[:2] != (self._base, self._disk):
            self._changes = self._base, self._disk, line_changes(self._base or "", self._disk or "")
        return self._changes[2].applied_to(self._normal)
