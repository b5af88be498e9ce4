"""What is to be written, as plain data. A plan can be previewed; only `app.commit` carries one out."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.memory.records import RecordChange
from recall_ls.core.text.edits import Edit


class Resave(StrEnum):
    """A change to how a file is stored, which an editor hides from its buffer and so no edit can make."""

    UTF_8 = "utf-8"
    """Without a BOM."""
    LF = "lf"


class FileChange(NamedTuple):
    path: Path
    before: str | None
    """The text that the edits were planned on, or None to create the file."""
    edits: tuple[Edit, ...]
    records: tuple[RecordChange, ...] = ()
    """Written only if the edits are."""
    keeps: tuple[tuple[str, ...], ...] = ()
    """The lines of each entry that later changes remove elsewhere. This file must hold them on disk first."""
    resave: Resave | None = None


class Plan(NamedTuple):
    changes: tuple[FileChange, ...] = ()
    records: tuple[RecordChange, ...] = ()
    """Written only if all the changes are."""

    @property
    def is_empty(self) -> bool:
        return not self.changes and not self.records

    @property
    def touches_records(self) -> bool:
        return bool(self.records) or any(change.records for change in self.changes)
