"""What is to be written, as plain data. A plan can be previewed; only `app.write.commit` carries one out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.records import RecordChange
from recall_ls.core.text.edits import Edit, apply_edits, replace_all


@dataclass(frozen=True)
class Operation:
    path: Path
    keeps: tuple[tuple[str, ...], ...] = field(default=(), kw_only=True)
    """The lines of each entry that later operations remove elsewhere. This file must hold them on disk first."""

    @property
    def texts(self) -> tuple[str | None, str | None]:
        """The file before and after, where None is no file. A rename knows neither."""
        return None, None

    def inverse(self) -> "Operation":
        """What takes it back, to the byte. The journal holds these."""
        raise NotImplementedError


@dataclass(frozen=True)
class EditFile(Operation):
    before: str
    """The text that the edits were planned on."""
    edits: tuple[Edit, ...]
    modified: float | None = None
    """In the journal: the time that the file had."""
    saved: str | None = None
    """In the journal: the text on disk, if the change was made on top of an editor's unsaved edits."""
    is_news: bool = field(default=False, kw_only=True)
    """Whether it adds memory. Any other edit is bookkeeping, and the file keeps its age."""
    on_disk: bool = field(default=False, kw_only=True)
    """Whether it must reach the disk even if an editor has the file open."""

    @cached_property
    def after(self) -> str:
        return apply_edits(self.before, self.edits)

    @property
    def texts(self) -> tuple[str, str]:
        return self.before, self.after

    def inverse(self) -> "EditFile":
        return rewriting(self.path, self.after, self.before)


@dataclass(frozen=True)
class _WholeFile(Operation):
    text: str
    encoding: str = "utf-8"
    mode: int | None = None
    modified: float | None = None


class CreateFile(_WholeFile):
    @property
    def texts(self) -> tuple[None, str]:
        return None, self.text

    def inverse(self) -> "DeleteFile":
        return DeleteFile(self.path, self.text, self.encoding, self.mode, self.modified)


class DeleteFile(_WholeFile):
    @property
    def texts(self) -> tuple[str, None]:
        return self.text, None

    def inverse(self) -> CreateFile:
        return CreateFile(self.path, self.text, self.encoding, self.mode, self.modified)


@dataclass(frozen=True)
class ResaveFile(Operation):
    """Changes how a file is stored, which an editor hides from its buffer and so no edit can do."""

    before: str
    after: str
    from_encoding: str
    encoding: str

    @property
    def texts(self) -> tuple[str, str]:
        return self.before, self.after

    def inverse(self) -> "ResaveFile":
        return ResaveFile(self.path, self.after, self.before, self.encoding, self.from_encoding)


@dataclass(frozen=True)
class RenameFile(Operation):
    to: Path

    def inverse(self) -> "RenameFile":
        return RenameFile(self.to, self.path)


@dataclass(frozen=True)
class PatchRecords(Operation):
    """Changes records in `metadata.json` as it is when its turn comes, so that others' changes to it stay."""

    changes: tuple[RecordChange, ...]


class Plan(NamedTuple):
    changes: tuple[Operation, ...] = ()
    in_order: bool = False
    """Whether each change needs those before it, so that a failure ends the plan."""
    releases: tuple[str, ...] = ()
    """The keys of moved entries that the user has let go."""

    @property
    def is_empty(self) -> bool:
        return not (self.changes or self.releases)

    def recording(self, path: Path | None, records: Iterable[RecordChange]) -> "Plan":
        """With a last step that patches the records in that file, since text is written before records."""
        patch = [PatchRecords(path, changes)] if (changes := tuple(records)) and path else []
        return self._replace(changes=(*self.changes, *patch))


def rewriting(path: Path, before: str, after: str) -> EditFile:
    return EditFile(path, before, (replace_all(before, after),))


def writing(path: Path, before: str | None, after: str) -> EditFile | CreateFile:
    """`before` is None where there is no such file."""
    return CreateFile(path, after) if before is None else rewriting(path, before, after)
