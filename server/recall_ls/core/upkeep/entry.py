"""An entry as a memory."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Self

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.files.records import Record
from recall_ls.core.markdown.document import Placed
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.moved import lost_entries
from recall_ls.core.memory.review import entry_words, status_of
from recall_ls.core.memory.tags import Tag
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import ACTIONS, REVIVING, Action, Wording
from recall_ls.core.plans.erasing import Erasure
from recall_ls.core.plans.upkeep import MOVES_TO, is_revivable, locate, plan_forgetting_entries, plan_upkeep
from recall_ls.core.secrets import mask_quote
from recall_ls.core.text.ids import mentioned_ids
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import clipped
from recall_ls.core.upkeep.memory import Memory, Moved, Settled


@dataclass(frozen=True)
class EntryMemory(Memory):
    """An ID that a user names may stand in no file. Its planner says so, or lets the lost entry go."""

    noun = "entry"
    found: tuple[MemoryFile, Placed[Entry]] | None = field(default=None, compare=False)
    """Where it stands, if that is known already."""

    @cached_property
    def _place(self) -> tuple[MemoryFile, Placed[Entry]]:
        if self.found:
            return self.found
        tag, entry = locate(self.collection, self.id, Action.KEEP, self._tags)
        return tag.file, Placed(tag.line, entry, tag.headings)

    @property
    def file(self) -> MemoryFile:
        return self._place[0]

    @property
    def line(self) -> int:
        return self._place[1].line

    @property
    def text(self) -> str:
        return mask_quote(self._place[1].node.text, self.file.text)

    @property
    def words(self) -> int:
        return entry_words(self._place[1].node)

    @property
    def name(self) -> str:
        return next((quoted(tag.node.text, tag.file.text) for tag in self._tags), self.label)

    @property
    def record(self) -> Record:
        return self.collection.records.get(self.id) or Record()

    @property
    def status(self) -> Status:
        file, (_, entry, headings) = self._place
        return status_of(entry, headings, file.tier, self.collection.records)

    @property
    def is_active(self) -> bool:
        return self.status is Status.ACTIVE

    @property
    def moves(self) -> Mapping[Action, bool]:
        tier, inbox = self.file.tier, self.collection.host.destinations[Tier.REGISTER][0]
        is_demoted = self.collection.key(self.file.path).lower() == inbox.as_posix().lower()
        return {
            Action.DEMOTE: self.is_active and tier is Tier.WORKING,
            Action.PROMOTE: is_demoted or (tier.is_live and self.record.status == Status.SUPERSEDED),
            Action.ARCHIVE: tier.is_live,
        }

    def wording(self, action: Action) -> Wording:
        store, is_marked = self.collection, self.record.status == Status.SUPERSEDED
        if action is Action.PROMOTE and is_marked and any(is_revivable(store, tag) for tag in self._tags):
            return REVIVING
        path = store.root / store.host.destinations[MOVES_TO[action]][0] if action in MOVES_TO else None
        return ACTIONS[action].wording._replace(place=store.name(path) if path else "")

    def is_copied_in(self, folder: Collection, file: MemoryFile, *, is_related: bool) -> bool:
        own = {tag.file.path for tag in self._tags}
        return any(file.text.count(tag.node.text.partition("\n")[0]) > (file.path in own) for tag in self._tags)

    @cached_property
    def _tags(self) -> list[Tag]:
        return self.collection.tags([self.id]).get(self.id, [])

    @classmethod
    def plan_upkeep(
        cls,
        collection: Collection,
        actions: Mapping[Self, Action],
        now: datetime,
        days: int,
        moved: Moved,
        settled: Settled,
    ) -> Plan:
        return plan_upkeep(collection, {one.id: action for one, action in actions.items()}, now, days)

    @classmethod
    def plan_forgetting(cls, collection: Collection, memories: Sequence[Self], moved: Moved) -> Plan:
        lost = (one.key for one in lost_entries(collection, moved()))
        return plan_forgetting_entries(collection, (one.id for one in memories), lost)

    @classmethod
    def erasure(cls, collection: Collection, memories: Sequence[Self], moved: Moved) -> Erasure:
        ids = {one.id for one in memories}
        nodes = [tag.node for some in collection.tags(ids).values() for tag in some]
        nodes += (one.entry for one in moved() if one.key in ids)
        ids |= {tag.word for node in nodes for tag in node.tags}
        return Erasure(collection.root, collection.host.index, ids=ids, entries={node.text for node in nodes})

    @classmethod
    def mentions(cls, collection: Collection, memories: Sequence[Self]) -> Iterator[tuple[MemoryFile, int]]:
        ids = {one.id for one in memories}
        for file in (file for file in collection.files.values() if ids & mentioned_ids(file.text)):
            yield from ((file, at) for at, line in enumerate(split_lines(file.text)) if ids & mentioned_ids(line))


def quoted(entry: str, source: str) -> str:
    """The opening words of an entry that stands in that text."""
    return f"“{clipped(split_lines(mask_quote(entry, source))[0], 60)}”"
