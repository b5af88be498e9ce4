"""What one request can recall: the files of some collections, each once, with their passages and ages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.recall.caveats import Caveat, caveats_of
from recall_ls.app.recall.hits import FilePassages, days_since
from recall_ls.app.recall.passages import is_written_topic, passages_of
from recall_ls.app.recall.policy import Policy
from recall_ls.app.recall.results import Hit, Source
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role, Status, Tier
from recall_ls.core.hosts.host import Location
from recall_ls.core.markdown.blocks import closing_line
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import overruled
from recall_ls.core.memory.review import topic_status
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.dates import read_date
from recall_ls.core.text.lines import split_lines
from recall_ls.disk.discovery import Scope
from recall_ls.disk.provenance import Provenance
from recall_ls.disk.system import LocalSystem
from recall_ls.search.excerpts.pieces import without_comments

_DATE_KEYS = ("modified", "updated_at", "updated")
_LATEST_TIME = 2**34
"""A file can claim a time that no calendar has."""


class Candidate(NamedTuple):
    collection: Collection
    file: MemoryFile
    content: FilePassages

    @property
    def title(self) -> str:
        """A topic's."""
        return self.content.passages[0].title

    @property
    def is_bare(self) -> bool:
        """Whether the topic's host prescribes its form. A folder that a host has only adopted may hold any kind."""
        host = self.collection.host
        is_own = self.collection.root.as_posix().endswith(host.in_home) or self.file.header.field("topic") is not None
        return host.recalls_bare_topics and is_own

    def caveats(self, line: int | None = None) -> list[Caveat]:
        """Against the entry or paragraph that starts on `line`, or else all of it and the index's lines on it."""
        own = caveats_of(self.collection, self.file)
        if line is not None:
            return [one for one in own if one.line == line]
        elsewhere = {origin[:2] for origin in self.content.origins if origin.path != self.file.path}
        indexes = (self.collection.files[path] for path in sorted({path for path, _ in elsewhere}))
        listed = (one for index in indexes for one in caveats_of(self.collection, index) if one[:2] in elsewhere)
        said = " ".join(one.text for one in self.content.passages if one.purpose == "alias")
        return [*own, *(one for one in listed if one.subject.lstrip("#!") in said)]

    @property
    def body(self) -> str:
        """A fence that the file leaves open is closed, or it would take in the topics that follow."""
        if Candidate not in self.file.memo:
            text = "\n".join(split_lines(mask_secrets(self.collection.settled_text(self.file.body))))
            text = without_comments(text, inline=not self.is_bare).strip("\n")
            self.file.memo[Candidate] = "\n".join(filter(None, [text, closing_line(text)]))
        return str(self.file.memo[Candidate])


class Candidates:
    """With a policy they are for a model, and without one for a person. `originals` tell of retired copies."""

    def __init__(
        self,
        collections: Sequence[Collection],
        now: datetime,
        policy: Policy | None = None,
        originals: Sequence[Collection] = (),
    ) -> None:
        self.collections = collections
        self.topics: list[Candidate] = []
        self.others: list[Candidate] = []
        self.by_path: dict[Path, Candidate] = {}
        self.withheld = dict.fromkeys(
            overruled(collections, originals), "it is a copy of a topic that is or was in the assistant's own folder"
        )
        self.warnings = list(dict.fromkeys(one for folder in collections for one in _warnings(folder, policy)))
        self._now, system = now, LocalSystem()
        self._provenance = {one: Provenance(system, one.location) for one in collections}
        self._sources: dict[Path, Source] = {}
        for collection in (one for one in collections if one.files):
            earlier = {
                _identity(one) for one in self.by_path.values() if one.file.is_topic or one.file.role is Role.INDEX
            }
            for path, content in passages_of(collection).items():
                memory = Candidate(collection, collection.files[path], content)
                if self.by_path.setdefault(path, memory) is not memory or (earlier and _identity(memory) in earlier):
                    continue
                if obstacle := self.withheld.get(path) or (policy and policy.obstacle(collection, memory.file)):
                    self.withheld[path] = obstacle
                elif not memory.file.is_topic or topic_status(collection, memory.file) is not Status.ACTIVE:
                    self.others.append(memory)
                elif is_written_topic(memory.file):
                    self.topics.append(memory)

    def source(self, memory: Candidate) -> Source:
        location, path = memory.collection.location, memory.file.path
        if path not in self._sources:
            self._sources[path] = source_of(location, self._provenance[memory.collection], path)
        return self._sources[path]

    def age_in_days(self, path: Path, id_: str | None = None) -> int | None:
        return days_since(self.written_at(path, id_), self._now)

    def written_at(self, path: Path, id_: str | None) -> datetime | None:
        collection, file, _ = self.by_path[path]
        return _written_at(collection, file, id_)

    def hit_at(self, files: Sequence[Candidate], group: int, index: int) -> Hit:
        origin = (memory := files[group]).content.origins[index]
        return origin.hit(memory.file.tier, self.age_in_days(origin.path, origin.id), self.source(memory))


def candidates_in(workspace: Workspace, scope: Scope, policy: Policy | None) -> Candidates:
    collections = [workspace.collection(location) for location in scope.locations]
    return Candidates(collections, workspace.now(), policy, originals_of(workspace, scope, collections))


def originals_of(workspace: Workspace, scope: Scope, collections: Sequence[Collection]) -> list[Collection]:
    """The hosts' own folders that some of a scope's hold copies from, and that the scope lacks."""
    used = (one.location for one in collections if one.files)
    own = {replace(one, path=one.original, original=None) for one in used if one.original} - {*scope.locations}
    return [workspace.collection(one) for one in own]


def source_of(location: Location, provenance: Provenance, file: Path) -> Source:
    return Source(location.path, location.label, bool(location.host.name(location.path)), provenance.is_tracked(file))


def age_in_days(collection: Collection, file: MemoryFile, now: datetime, id_: str | None = None) -> int | None:
    return days_since(_written_at(collection, file, id_), now)


def _written_at(collection: Collection, file: MemoryFile, id_: str | None) -> datetime | None:
    """The earliest date there is: a clone makes every file new, and an entry may get its record long after."""
    record = collection.records.get(id_)
    if recorded := record and (record.created_at or record.last_reviewed_at):
        dates = [recorded]
    else:
        stated = [field.text for field in file.header.fields if field.path[-1] in _DATE_KEYS]
        dates = list(filter(None, map(read_date, [file.path.stem[:10]] if file.tier is Tier.DAILY else stated)))
    seconds = min(file.content.modified, _LATEST_TIME)
    return min([*dates, datetime.fromtimestamp(seconds, UTC)] if seconds > 0 else dates, default=None)


def _identity(memory: Candidate) -> tuple[object, ...]:
    """What a file has in common with its copy in another folder, whose index may differ."""
    return memory.file.is_topic, *(passage.text for passage in memory.content.passages if passage.purpose != "alias")


def _warnings(collection: Collection, policy: Policy | None) -> Iterator[str]:
    yield from (
        f"{file.path} {file.problem}. It is not recalled." for file in collection.files.values() if file.problem
    )
    if collection.files and (blocker := collection.blocker):
        effect = f"nothing in {collection.root} is recalled" if policy else "superseded or excluded memory may be shown"
        yield f"{blocker[0]} cannot be used, so {effect}."
