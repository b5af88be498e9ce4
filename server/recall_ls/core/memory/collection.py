"""A project store at one moment: the disk, with the editor's unsaved text laid over it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path, PurePath
from typing import NamedTuple

from recall_ls.core.findings import Place
from recall_ls.core.markdown.document import Document, Headings
from recall_ls.core.markdown.nodes import Entry, Heading, Mark, Prose
from recall_ls.core.memory.records import Records
from recall_ls.core.memory.settings import Config, Settings
from recall_ls.core.text.edits import Span
from recall_ls.core.text.wording import one_line

WORKING = PurePath("CLAUDE.local.md")
MEMORY = PurePath("memory")
REGISTERS = MEMORY / "registers"
ARCHIVE = MEMORY / "archive"
DAILY = MEMORY / "daily"
METADATA = MEMORY / ".recall" / "metadata.json"
CONFIG = MEMORY / ".recall" / "config.toml"


class Tier(StrEnum):
    WORKING = "working"
    REGISTER = "register"
    ARCHIVE = "archive"
    DAILY = "daily"
    TOPIC = "topic"

    @property
    def gets_ids(self) -> bool:
        return self.is_live or self is Tier.ARCHIVE

    @property
    def is_live(self) -> bool:
        return self in (Tier.WORKING, Tier.REGISTER)


@dataclass(frozen=True, eq=False)
class MemoryFile:
    path: Path
    tier: Tier
    document: Document
    problem: str | None = None
    """Why it is unreadable, as a clause. Its document is then empty."""

    @property
    def text(self) -> str:
        return self.document.text


class Tag(NamedTuple):
    """An ID where it stands. `line` is the first line of its entry or heading."""

    file: MemoryFile
    line: int
    node: Entry | Heading
    headings: Headings
    mark: Mark

    @property
    def place(self) -> Place:
        return Place(self.file.path, Span(self.line + self.mark.row, self.mark.start, self.mark.end))


@dataclass(frozen=True, eq=False)
class Store:
    root: Path
    files: Mapping[Path, MemoryFile]
    records: Records
    duplicates: frozenset[str]
    settings: Settings = field(default_factory=Settings)
    config: Config = field(default_factory=Config)
    excluded: Mapping[Path, MemoryFile] = field(default_factory=dict)
    """Not checked, tagged or recalled, but their IDs are taken and a move can end in one."""
    skipped: Mapping[Path, str] = field(default_factory=dict)
    """What is named like a memory file and is none, with the reason."""

    @property
    def id_files(self) -> list[MemoryFile]:
        return [file for file in self.files.values() if file.tier.gets_ids]

    def name(self, path: Path) -> str:
        """What a file is called in messages: `CLAUDE.local.md`, `registers/people.md`."""
        memory = self.root / MEMORY
        return one_line(path.relative_to(memory if path.is_relative_to(memory) else self.root).as_posix())

    def where(self, place: Place) -> str:
        return f"{self.name(place.path)}:{place.span.line + 1}"

    def inline_ids(self) -> set[str]:
        """Every ID that is an entry's or a heading's own."""
        return {id_ for file in self.id_files for section in file.document.sections for id_ in section.chunk.ids}

    def tags(self, ids: Collection[str]) -> dict[str, list[Tag]]:
        """Every place where one of `ids` is an entry's or a heading's own."""
        wanted = frozenset(ids)
        found: dict[str, list[Tag]] = {}
        for file in self.id_files:
            for tag in tags_in(file, wanted):
                found.setdefault(tag.mark.word, []).append(tag)
        return found

    @cached_property
    def copies(self) -> dict[str, list[Tag]]:
        return self.tags(self.duplicates) if self.duplicates else {}

    @cached_property
    def half_moved(self) -> frozenset[str]:
        """The IDs that stand on the very same entry in two files, and nowhere else."""
        pairs: dict[tuple[object, ...], list[str]] = {}  # An entry with many IDs is compared once.
        for id_, (one, *others) in self.copies.items():
            if len(others) == 1 and others[0].file is not one.file and isinstance(one.node, Entry):
                pairs.setdefault((one.file, one.line, others[0].file, others[0].line), []).append(id_)
        alike = (ids for ids in pairs.values() if len({tag.node.lines for tag in self.copies[ids[0]]}) == 1)
        return frozenset(id_ for ids in alike for id_ in ids)


def tags_in(file: MemoryFile, ids: frozenset[str]) -> Iterator[Tag]:
    for section in file.document.sections:
        if not ids.isdisjoint(section.chunk.ids):
            for line, node, headings in section.chunk.place(section.line, section.headings):
                if not isinstance(node, Prose):
                    yield from (Tag(file, line, node, headings, mark) for mark in node.tags if mark.word in ids)


class IdCounter:
    """Keeps track of duplicate IDs as documents change, at the cost of the chunks that changed."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._duplicates: set[str] = set()

    @property
    def duplicates(self) -> frozenset[str]:
        return frozenset(self._duplicates)

    def replace(self, old: Document | None, new: Document | None) -> None:
        before, after = ({section.chunk for section in side.sections} if side else set() for side in (old, new))
        removed = [id_ for chunk in before - after for id_ in chunk.settled_ids]
        added = [id_ for chunk in after - before for id_ in chunk.settled_ids]
        self._counts.update(added)
        for id_ in removed:
            self._counts[id_] -= 1
            if self._counts[id_] < 2:
                self._duplicates.discard(id_)
            if not self._counts[id_]:
                del self._counts[id_]
        self._duplicates.update(id_ for id_ in added if self._counts[id_] > 1)
