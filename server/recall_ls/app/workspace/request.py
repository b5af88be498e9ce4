"""The memory that one request is about, and what a user's word for a memory means there."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, reduce
from pathlib import Path

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.hosts.checkouts import checkouts
from recall_ls.core.hosts.host import ARCHIVE, Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import overruled, topic_key, topics_by_key
from recall_ls.core.memory.names import folded
from recall_ls.core.operations import Plan
from recall_ls.core.plans.supposing import after
from recall_ls.core.text.ids import is_id, respelled
from recall_ls.core.text.wording import clipped, listed
from recall_ls.core.upkeep.entry import EntryMemory
from recall_ls.core.upkeep.memory import Memory
from recall_ls.core.upkeep.topic import TopicMemory
from recall_ls.disk.discovery import Scope
from recall_ls.disk.listing import require_existing
from recall_ls.disk.paths import absolute, real

WHERE_IT_LOOKED = Advice(Remedy("status"), " shows where it looked.")


class Unknown(RecallError):
    """No memory has that name."""


class Request:
    """As seen from one place. `memories` are the topic folders that the user named."""

    def __init__(
        self, workspace: Workspace, start: Path, memories: Sequence[Path] = (), scope: Scope | None = None
    ) -> None:
        """`scope` replaces all that is seen from `start`."""
        self.workspace = workspace
        self.start = start if workspace.sync(real(start)) else require_existing(start)  # It may not be saved yet.
        self.discovery = workspace.discovery([require_existing(folder) for folder in memories])
        self.scope = scope or self.discovery.scope(start)
        self.is_narrowed = scope is not None
        self._seen: dict[Location, Collection] = {}
        self._supposed: Sequence[Plan] = ()

    @cached_property
    def folders(self) -> list[Collection]:
        """The topic folders that have files."""
        found = (self.read(one) for one in self.scope.locations if one.host.has_topics)
        return [folder for folder in found if folder.files]

    @property
    def in_use(self) -> list[Location]:
        """Those of `folders` that are known to exist. One that cannot be listed counts, or memory would go astray."""
        is_folder = self.discovery.system.is_folder
        return [folder.location for folder in self.folders if not folder.is_closed or is_folder(folder.root)]

    @property
    def no_memory(self) -> str:
        return joined([f"No memory store found in {self.start} or above it, and no topic.", WHERE_IT_LOOKED])

    def writable(self, location: Location) -> Collection:
        """As it is now. A file that has become unreadable since it was looked at would seem to need no change."""
        collection = self.workspace.writable(location, self._seen.get(location))
        others = () if location.original else self.relatives(location)
        copied = frozenset(key for other in others for key in topics_by_key(other))
        copied |= {topic_key(collection, original) for original in collection.numbered_copies.values()}
        return self.supposed(replace(collection, copied=copied) if copied else collection)

    @contextmanager
    def supposing(self, plans: Sequence[Plan]) -> Iterator[None]:
        """Within it, what is planned for the collection of these plans comes on top of them."""
        self._supposed = plans
        try:
            yield
        finally:
            self._supposed = ()

    def supposed(self, collection: Collection) -> Collection:
        return reduce(after, self._supposed, collection)

    def read(self, location: Location) -> Collection:
        """As it was when this request first looked."""
        if location not in self._seen:
            self._seen[location] = self.workspace.collection(location)
        return self._seen[location]

    def relatives(self, location: Location) -> list[Collection]:
        """The folders that can hold copies of one's topics, in any checkout of the project."""
        own = location.original or location.path
        if all(one.original != own for one in self.scope.locations):
            return []
        related = (one for one in self._in_all_checkouts if (one.original or one.path) == own)
        return [self.read(one) for one in related if real(one.path) != real(location.path)]

    @cached_property
    def _in_all_checkouts(self) -> list[Location]:
        system, start = self.discovery.system, real(self.start)
        others = (self.discovery.scope(top) for top in checkouts(system, start) if top != system.git_top(start))
        return list(dict.fromkeys(one for scope in (self.scope, *others) for one in scope.locations))

    def paths(self, spelled: str) -> list[Path]:
        """A relative one may start in the current folder, or where the request is made from."""
        return [] if "\0" in spelled else list(dict.fromkeys([absolute(spelled), absolute(self.start / spelled)]))

    def owner(self, path: Path) -> Location | None:
        return self.discovery.owner_in(self.scope, path)

    def resolve(self, spelled: str) -> Memory:
        """By an entry's ID, or a topic's path, file name or `name`."""
        word, store = spelled.removeprefix("^"), self.scope.store
        if store and (is_id(word) or respelled(word)):
            return EntryMemory(self.read(store), word)
        found = self._by_path(self.paths(spelled)) or self._by_name(spelled)
        found = found or self._by_path([folder.root / spelled for folder in self.folders if "\0" not in spelled])
        if len(found) > 1:
            paths = listed(one.id for one in found)
            raise RecallError(f"`{clipped(spelled, 60)}` is ambiguous. Give the path of one of these: {paths}")
        if not found:
            raise Unknown(self._unknown(spelled))
        return found[0]

    def _by_path(self, paths: list[Path]) -> list[TopicMemory]:
        found: dict[Path, TopicMemory] = {}
        for path in paths:
            if (location := self.owner(path)) and (file := self.read(location).files.get(path)):
                if (topic := TopicMemory.of(self.read(location), file)) is None:
                    hint = " Name an entry by its ID." if file.gets_ids else ""
                    raise RecallError(f"{path} is not a topic.{hint}")
                found.setdefault(real(path.parent) / path.name, topic)
        return list(found.values())

    def _by_name(self, spelled: str) -> list[TopicMemory]:
        """An archived topic counts only if no other has the name, and a copy after that. Likewise other letter case."""
        word = spelled.replace("\\", "/")
        topics = [one for at in self.folders for file in at.files.values() if (one := TopicMemory.of(at, file))]
        copies = set(overruled(self.folders))
        for kind in (False, False), (False, True), (True, False):
            for fold in str, folded:
                if found := [
                    one
                    for one in topics
                    if (one.path in copies, one.file.is_archived_topic) == kind
                    and fold(word) in map(fold, _names(one.collection, one.file))
                ]:
                    return found
        return []

    def _unknown(self, spelled: str) -> str:
        word, store = clipped(spelled.removeprefix("^"), 60), self.scope.store
        if not self.folders:
            return f"No entry in {store.path} has the ID {word}." if store else self.no_memory
        close = listed(folder.name(path) for folder in self.folders for path in folder.names.misspelled_as(spelled))
        entries = f"No entry in {store.path} has the ID {word}. " if store else ""
        topics = f"No topic in {listed(str(folder.root) for folder in self.folders)} is called `{word}`."
        unread = (f" But {one.path} {one.problem}." for at in self.folders for one in at.files.values() if one.problem)
        return f"{entries}{topics}{f' Did you mean {close}?' if close else next(unread, '')}"


def _names(folder: Collection, file: MemoryFile) -> set[str]:
    key = folder.key(file.path).removeprefix(f"{ARCHIVE}/")
    return {*(name + suffix for name in (key[:-3], file.path.stem) for suffix in ("", ".md")), *file.header.names}
