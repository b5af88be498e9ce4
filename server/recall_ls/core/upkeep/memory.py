"""A memory is an entry or a topic. Commands, code actions and the review treat both through this interface."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import ClassVar, Self

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.records import Record
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.moved import MovedEntry
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import Action, Wording
from recall_ls.core.plans.erasing import Erasure
from recall_ls.core.text.wording import counted

Moved = Callable[[], Sequence[MovedEntry]]
"""Reads from the journal what we moved lately."""
Settled = Mapping[Path, Sequence[str]]
"""For each topic that is kept, the digests of the candidates that it is part of."""


@dataclass(frozen=True)
class Memory(ABC):
    """A collection holds one kind. Plans are made on the collection as it is then, for several memories at once."""

    noun: ClassVar[str]
    collection: Collection = field(compare=False)
    """As it was when the memory was found."""
    id: str
    """The REF that names it: an entry's ID, or a topic's path."""

    @property
    @abstractmethod
    def file(self) -> MemoryFile: ...

    @property
    def line(self) -> int:
        return 0

    @property
    @abstractmethod
    def text(self) -> str:
        """What it says in short, without secrets."""

    @property
    @abstractmethod
    def words(self) -> int: ...

    @property
    def label(self) -> str:
        """What the journal calls it: its ID or its file's name. A purge could miss its words there."""
        return Path(self.id).name

    @property
    def name(self) -> str:
        """What a message calls it."""
        return self.label

    @property
    def whole_files(self) -> set[Path]:
        """Those that are nothing but this memory. Other files may link to them, import them or be copies of them."""
        return set()

    @property
    @abstractmethod
    def record(self) -> Record: ...

    @property
    @abstractmethod
    def is_active(self) -> bool: ...

    @property
    @abstractmethod
    def moves(self) -> Mapping[Action, bool]:
        """Which of the actions that change its place apply to it."""

    @property
    def actions(self) -> list[Action]:
        """Those that are worth offering. Others that only set a field are accepted, so a repeat does no harm."""
        active, pinned, muted = self.is_active, self.record.pinned, self.record.muted
        useful = {
            Action.KEEP: active,
            Action.PIN: active and not pinned,
            Action.UNPIN: pinned,
            Action.SNOOZE: active and not pinned,
            Action.SUPERSEDE: active,
            Action.MUTE: active and not muted,
            Action.UNMUTE: muted,
            **self.moves,
        }
        return [action for action in Action if useful.get(action)]

    @abstractmethod
    def wording(self, action: Action) -> Wording: ...

    @abstractmethod
    def is_copied_in(self, folder: Collection, file: MemoryFile, *, is_related: bool) -> bool:
        """Whether another file has its text. A related folder is its own, or one that it was adopted from."""

    @classmethod
    @abstractmethod
    def plan_upkeep(
        cls,
        collection: Collection,
        actions: Mapping[Self, Action],
        now: datetime,
        days: int,
        moved: Moved,
        settled: Settled,
    ) -> Plan: ...

    @classmethod
    @abstractmethod
    def plan_forgetting(cls, collection: Collection, memories: Sequence[Self], moved: Moved) -> Plan: ...

    @classmethod
    @abstractmethod
    def erasure(cls, collection: Collection, memories: Sequence[Self], moved: Moved) -> Erasure:
        """What a purge takes out of the journal."""

    @classmethod
    @abstractmethod
    def mentions(cls, collection: Collection, memories: Sequence[Self]) -> Iterable[tuple[MemoryFile, int]]:
        """The lines of any collection that link to one of them."""


def by_collection(memories: Iterable[Memory]) -> dict[Location, list[Memory]]:
    groups: dict[Location, list[Memory]] = {}
    for memory in memories:
        groups.setdefault(memory.collection.location, []).append(memory)
    return groups


def named(memories: Sequence[Memory], *, for_journal: bool = False) -> str:
    """One by its name, and several by their count."""
    if len(memories) == 1:
        return memories[0].label if for_journal else memories[0].name
    return " and ".join(counted(count, noun) for noun, count in Counter(one.noun for one in memories).items())
