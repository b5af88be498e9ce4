"""A topic as a memory."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Self

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.files.records import Record
from recall_ls.core.files.sync_conflicts import without_conflict_marks
from recall_ls.core.hosts.host import ARCHIVE
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import topic_key
from recall_ls.core.memory.index import trimmed_line
from recall_ls.core.memory.listings import links_from, links_to, listings
from recall_ls.core.memory.moved import lost_entries
from recall_ls.core.memory.names import folded
from recall_ls.core.memory.review import is_marked_superseded
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import ACTIONS, NOTHING_TO_TRIM, Action, Wording
from recall_ls.core.plans.erasing import DISTINCT_LENGTH, Erasure, body_lines
from recall_ls.core.plans.topics import plan_forgetting_topics, plan_topic_upkeep, readable
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.measure import words
from recall_ls.core.upkeep.memory import Memory, Moved, Settled


@dataclass(frozen=True)
class TopicMemory(Memory):
    noun = "topic"

    @classmethod
    def of(cls, folder: Collection, file: MemoryFile) -> Self | None:
        is_topic = folder.host.has_topics and (file.is_topic or file.is_archived_topic)
        return cls(folder, str(file.path)) if is_topic else None

    @cached_property
    def path(self) -> Path:
        return Path(self.id)

    @property
    def file(self) -> MemoryFile:
        return self.collection.files[self.path]

    @property
    def text(self) -> str:
        return mask_secrets(self.file.header.description or "")

    @property
    def words(self) -> int:
        return words(self.file.body)

    @property
    def whole_files(self) -> set[Path]:
        return {self.path}

    @property
    def record(self) -> Record:
        return self.collection.record_of(self.file)

    @property
    def is_active(self) -> bool:
        return not (self.file.is_archived_topic or is_marked_superseded(self.collection, self.file))

    @property
    def moves(self) -> Mapping[Action, bool]:
        folder, file = self.collection, self.file
        has_index = folder.host.index is not None and file.role is Role.TOPIC
        return {
            Action.DEMOTE: has_index and file.path in folder.indexed and not folder.is_demoted(file),
            Action.PROMOTE: (has_index and folder.is_demoted(file)) or not self.is_active,
            Action.ARCHIVE: not file.is_archived_topic,
        }

    def wording(self, action: Action) -> Wording:
        if action is Action.TRIM:
            lines = listings(self.collection).get(self.path, ())
            if not any(trimmed_line(one.text) for one in lines):
                return NOTHING_TO_TRIM
        return ACTIONS[action].for_topics or ACTIONS[action].wording._replace(place=ARCHIVE)

    def is_copied_in(self, folder: Collection, file: MemoryFile, *, is_related: bool) -> bool:
        stem = re.escape(topic_key(self.collection, self.path)[:-3])
        number = r"(?:-\d+)?" if file.is_archived_topic else ""  # The archive numbers topics of one name.
        if is_related and re.fullmatch(rf"{stem}{number}\.md", without_conflict_marks(topic_key(folder, file.path))):
            return True
        shared = sum(line in file.text for line in self._distinct_lines)
        return file is not self.collection.index and 0 < len(self._distinct_lines) <= 2 * shared

    @cached_property
    def _distinct_lines(self) -> list[str]:
        return [line for line in body_lines(self.file.text) if len(line) >= DISTINCT_LENGTH]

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
        """To keep a topic as it is lets go of the words that it has lost."""
        by_path = {one.path: action for one, action in actions.items()}
        kept = (
            [one for one in moved() if by_path.get(one.path) is Action.KEEP] if Action.KEEP in by_path.values() else []
        )
        releases = tuple(one.key for one in lost_entries(collection, kept))
        return plan_topic_upkeep(collection, by_path, now, days, settled)._replace(releases=releases)

    @classmethod
    def plan_forgetting(cls, collection: Collection, memories: Sequence[Self], moved: Moved) -> Plan:
        """A later topic of the same name has lost nothing."""
        paths = [one.path for one in memories]
        releases = tuple(one.key for one in moved() if one.path in paths)
        return plan_forgetting_topics(collection, paths)._replace(releases=releases)

    @classmethod
    def erasure(cls, collection: Collection, memories: Sequence[Self], moved: Moved) -> Erasure:
        files, listed = [readable(collection, one.path) for one in memories], listings(collection)
        lines = [one.text or one.cut for file in files for one in listed.get(file.path, ())]
        return Erasure(
            collection.root,
            collection.host.index,
            {file.path for file in files},
            {line for file in files for line in body_lines(file.text)},
            {folded(name) for file in files for name in (file.path.stem, *file.header.names)},
            {text.partition("\n")[0].strip() for text in (*lines, *map(collection.kept_line, files))} - {""},
        )

    @classmethod
    def mentions(cls, collection: Collection, memories: Sequence[Self]) -> Iterator[tuple[MemoryFile, int]]:
        links = links_to if collection.location == memories[0].collection.location else links_from
        return ((file, link.span.line) for file, link, _ in links(collection, {one.path for one in memories}))
