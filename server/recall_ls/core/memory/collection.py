"""One place that holds memory, at one moment: the disk, with the editor's unsaved text laid over it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.files.records import Record, Records, read_record
from recall_ls.core.files.sync_conflicts import without_conflict_marks
from recall_ls.core.files.topic_records import OF_SUPERSEDED_TEXT, TopicRecords
from recall_ls.core.findings import Place, Problem
from recall_ls.core.hosts.host import Host, Load, Location, Tuning
from recall_ls.core.hosts.imports import Import
from recall_ls.core.markdown.links import Link, Syntax, full_path_reader, reference_reader
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.index_claims import called_superseded
from recall_ls.core.memory.link_graph import LinkGraph, ResolvedLinks
from recall_ls.core.memory.names import Names
from recall_ls.core.memory.settings import Config, Settings
from recall_ls.core.memory.superseded import fingerprint
from recall_ls.core.memory.tags import Sighting, Tag, sightings, tags_in
from recall_ls.core.text.lines import count_line_ends
from recall_ls.core.text.wording import one_line


@dataclass(frozen=True, eq=False)
class Collection:
    """Records and an index are optional parts: where its host has none, they are empty."""

    location: Location
    files: Mapping[Path, MemoryFile]
    excluded: Mapping[Path, MemoryFile] = field(default_factory=dict)
    """Not checked, tagged or recalled. But their IDs are taken, links lead to them, and a move can end in one."""
    records: Records = field(default_factory=Records)
    duplicates: frozenset[str] = frozenset()
    settings: Settings = field(default_factory=Settings)
    configs: Mapping[Path, Config] = field(default_factory=dict)
    """The settings files that apply, the weakest first."""
    skipped: Mapping[Path, str] = field(default_factory=dict)
    """What is named like a memory file and is none, with the reason."""
    tuning: Tuning = field(default_factory=Tuning)
    topic_records: TopicRecords = field(default_factory=TopicRecords)
    linked: Mapping[Path, Path] = field(default_factory=dict)
    """Where each file really is that a link puts outside the folder."""
    numbered_copies: Mapping[Path, Path] = field(default_factory=dict)
    """The original of each conflict copy whose name alone does not make it one of its files."""
    conflicting_records: Mapping[Path, Content] = field(default_factory=dict)
    """The conflict copies of its files of records, and their originals."""
    imports: tuple[Import, ...] = ()
    """Where instruction files import one of its files."""
    copied: frozenset[str] = frozenset()
    """The keys of the topics that other folders hold copies of. It is known only to a change."""
    exists: Callable[[Path], bool] = lambda path: False
    """Answers for paths that are not among its files."""

    @property
    def root(self) -> Path:
        return self.location.path

    @property
    def host(self) -> Host:
        return self.location.host

    @property
    def side_files(self) -> list[MemoryFile]:
        """Stand-ins for the files of records, settings and instructions, so that rules can report on them."""
        importing = (one.file for one in self.imports if one.file not in self.files)
        paths = filter(None, (self.location.records, self.location.topic_records, *self.configs, *importing))
        roles = dict.fromkeys(paths, Role.LOG) | {
            one: Role.CONFLICT for one in self.numbered_copies if one.suffix == ".json"
        }
        return [MemoryFile(path, Tier.TOPIC, role, Content()) for path, role in roles.items()]

    @property
    def conflict_copies(self) -> list[MemoryFile]:
        return [file for file in (*self.files.values(), *self.side_files) if file.role is Role.CONFLICT]

    def file_or_copy(self, path: Path) -> MemoryFile | None:
        """Also the stand-in for a conflict copy of records."""
        return self.files.get(path) or next((one for one in self.conflict_copies if one.path == path), None)

    def original_of(self, copy: Path) -> Path:
        """The file that a conflict copy is a version of. It may be gone."""
        path = self.root / without_conflict_marks(self.key(self.numbered_copies.get(copy, copy)))
        return self.names.path_like(path) or path

    @cached_property
    def blocker(self) -> tuple[Path, Problem] | None:
        """A file of records or settings that cannot be used. It is then unknown what is superseded or excluded."""
        problems = [
            (self.location.records, self.records.problem),
            (self.location.topic_records, self.topic_records.problem),
            *((path, config.blocker) for path, config in self.configs.items()),
        ]
        return next(((path, problem) for path, problem in problems if path and problem), None)

    def with_role(self, role: Role) -> list[MemoryFile]:
        return [file for file in self.files.values() if file.role is role]

    def name(self, path: Path) -> str:
        """What a file is called in messages: `CLAUDE.local.md`, `registers/people.md`."""
        return one_line(self.key(path).removeprefix(f"{self.host.base}/"))

    def where(self, place: Place) -> str:
        name = self._shown_names.get(place.path) or self._shown_names.setdefault(place.path, self.name(place.path))
        return f"{name}:{place.span.line + 1}"

    @cached_property
    def _shown_names(self) -> dict[Path, str]:
        return {}

    def load(self, file: MemoryFile) -> Load | None:
        """Of a file that the host loads at the start of a session, up to a limit."""
        is_topic = self.tuning.limits and file.is_topic and self.location.name_of(file.path) in self.tuning.limits
        is_loaded = is_topic or file.role in (Role.INDEX, Role.NOTES)
        if not is_loaded or file.problem or not file.path.is_relative_to(self.root):
            return None
        known: tuple[object, Load | None] | None = file.memo.get(Load)
        if known is None or known[0] != (self.host, self.tuning):
            load = self.host.load(self.key(file.path), file.text, self.tuning)
            known = file.memo[Load] = (self.host, self.tuning), load
        return known[1]

    def is_recalled(self, file: MemoryFile) -> bool:
        part = self.location.part_of(file.path)
        return not file.is_inert and (part is None or part.is_recalled)

    def settled_text(self, text: str) -> str:
        """With empty lines in place of what the host has only staged."""
        staging = self.host.staging
        return staging.sub(lambda found: "\n" * count_line_ends(found[0]), text) if staging else text

    def settled(self, file: MemoryFile) -> MemoryFile:
        return file.with_text(self.settled_text(file.text))

    def revised(self, changed: Iterable[MemoryFile], duplicates: frozenset[str]) -> "Collection":
        """With new files, or new versions of some. It keeps the tables that the change leaves true."""
        pairs = [(self.files.get(file.path), file) for file in changed]
        collection = replace(self, files={**self.files, **{new.path: new for _, new in pairs}}, duplicates=duplicates)
        if "names" in vars(self) and all(old and old.header.names == new.header.names for old, new in pairs):
            vars(collection).update(names=self.names, graph=self.graph)
            if "indexed" in vars(self) and all(old and self._leads_alike(old, new) for old, new in pairs):
                vars(collection)["indexed"] = self.indexed
            if "called_superseded" in vars(self) and all(new.role is not Role.INDEX for _, new in pairs):
                vars(collection)["called_superseded"] = self.called_superseded
        if "newest_first" in vars(self) and all(
            old and old.content.modified == new.content.modified for old, new in pairs
        ):
            vars(collection)["newest_first"] = self.newest_first
        return collection

    # Topics

    @property
    def is_closed(self) -> bool:
        """Whether it is a topic folder that cannot be listed. Behind a closed home, it may not even exist."""
        return self.host.has_topics and self.root in self.files

    def key(self, path: Path) -> str:
        return self.location.name_of(path) or path.relative_to(self.root).as_posix()

    def fields_of(self, topic: MemoryFile) -> Mapping[str, Any]:
        """Its record. A mark as superseded goes with the text that it was set on, and so does that text's line."""
        fields = self.topic_records.fields(self.key(topic.path)) if self.topic_records.data else {}
        if "superseded_text" in fields and fields["superseded_text"] != self.fingerprint(topic):
            return {name: value for name, value in fields.items() if name not in OF_SUPERSEDED_TEXT}
        return fields

    def fingerprint(self, topic: MemoryFile) -> str:
        return fingerprint(topic, self.host.reference)

    def record_of(self, topic: MemoryFile) -> Record:
        return read_record(fields) if (fields := self.fields_of(topic)) else Record()

    def is_demoted(self, topic: MemoryFile) -> bool:
        """Whether it is out of the index on purpose."""
        return self.fields_of(topic).get("demoted") is True

    def kept(self, file: MemoryFile) -> list[str]:
        """The digests of the candidates in a topic or an index that the user has kept."""
        found = self.fields_of(file).get("kept")
        return [one for one in found if isinstance(one, str)] if isinstance(found, list) else []

    def kept_line(self, topic: MemoryFile) -> str:
        """The line that it had in the index before it was demoted, superseded or archived."""
        return line if isinstance(line := self.fields_of(topic).get("index_line"), str) else ""

    @cached_property
    def called_superseded(self) -> frozenset[Path]:
        """The topics that the index says are superseded, or said so of in a line that has been taken out."""
        records = self.topic_records.data.get("topics", {}).values()
        kept = [
            line for one in records if isinstance(line := one.get("index_line"), str) and "superseded_text" not in one
        ]
        texts = [*(index.text for index in self.with_role(Role.INDEX)), *kept]
        return frozenset[Path]().union(*(called_superseded(text, self.names.wiki_target) for text in texts))

    # IDs

    @property
    def id_files(self) -> list[MemoryFile]:
        return self.with_role(Role.ENTRIES)

    def inline_ids(self) -> set[str]:
        """Every ID that is an entry's or a heading's own."""
        return {id_ for file in self.id_files for section in file.document.sections for id_ in section.chunk.ids}

    def tags(self, ids: Iterable[str]) -> dict[str, list[Tag]]:
        """Every place where one of `ids` is an entry's or a heading's own."""
        wanted = frozenset(ids)
        found: dict[str, list[Tag]] = {}
        for file in self.id_files:
            for tag in tags_in(file, wanted):
                found.setdefault(tag.mark.word, []).append(tag)
        return found

    @cached_property
    def sightings(self) -> dict[str, list[Sighting]]:
        """Where each duplicate ID stands."""
        return sightings(self.id_files, self.duplicates)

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

    def moved_copy(self, tag: Tag) -> Tag | None:
        """The other copy, if the ID stands on the very same entry in one other file: what half a move leaves."""
        if tag.mark.word not in self.half_moved:
            return None
        return next(copy for copy in self.copies[tag.mark.word] if copy.file is not tag.file)

    # Links

    def links(self, file: MemoryFile) -> list[Link]:
        """Those of the kinds that the host has."""
        kinds = self.host.links
        links = [link for link in file.links if link.syntax in kinds] if kinds else []
        if self.host.reference:
            if (read := reference_reader(self.host.reference)) not in file.memo:
                file.memo[read] = read(file.text, 0) if file.header.frame else file.read_body(read)
            links += (link for link in file.memo[read] if self.names.targets(file, link))
        return links

    def all_links(self, file: MemoryFile) -> list[Link]:
        """Also those that are not checked: of other kinds, to other files, in the header, and embeds."""
        return [*file.all_links, *(link for link in self.links(file) if link.syntax is Syntax.REFERENCE)]

    def mentions(self, index: MemoryFile) -> list[Link]:
        """What may name a memory with no link. Outside a project, that includes a file's absolute path."""
        if self.root.parent.name not in index.text or self.host.project_of(self.root):
            return index.mentions
        if (read := full_path_reader(self.root.parts[-2:])) not in index.memo:
            index.memo[read] = sorted([*index.mentions, *index.read_body(read)])
        found: list[Link] = index.memo[read]
        return found

    def followed(self, file: MemoryFile) -> ResolvedLinks:
        """Its links, with where they lead."""
        return self.graph.followed(file, self.links)

    def reference_to(self, path: Path) -> str:
        """What follows the host's prefix in a reference to one of its files."""
        return (
            next((prefix for prefix, root in self.tuning.roots.items() if root == self.root), "") + self.key(path)[:-3]
        )

    @cached_property
    def names(self) -> Names:
        return Names(self.root, self.files, self.excluded, self.location.project, self.tuning.roots)

    @cached_property
    def graph(self) -> LinkGraph:
        return LinkGraph(self.names)

    @cached_property
    def index(self) -> MemoryFile | None:
        """The index at the top, which is the one that the host loads."""
        return next((file for file in self.with_role(Role.INDEX) if file.folder == self.root), None)

    @cached_property
    def indexed(self) -> frozenset[Path]:
        """The files that the index leads to, directly or through other files."""
        reached: set[Path] = set()
        self._reach([self.index.path] if self.index else [], reached)
        pending = self.with_role(Role.INDEX)
        while len(reached) < len(self.files) and (index := next((i for i in pending if i.path in reached), None)):
            pending.remove(index)
            self._reach([path for name in self.mentions(index) for path in self.names.targets(index, name)], reached)
        return frozenset(reached)

    @cached_property
    def newest_first(self) -> dict[Path, int]:
        """Each file's place, from 0, by the time it was last modified. The host knows nothing of `exclude`."""
        listed = (file for file in (*self.files.values(), *self.excluded.values()) if file.path.suffix == ".md")
        files = sorted(listed, key=lambda file: (-file.content.modified, file.path.name))
        return {file.path: place for place, file in enumerate(files)}

    def _reach(self, starts: list[Path], reached: set[Path]) -> None:
        # A link in other letter case works on some systems, and is a `broken-link` on the rest.
        pending = set(filter(None, map(self.names.path_like, starts))) - reached
        while pending:
            reached |= pending
            pending = set[Path]().union(*(self._leads_to(self.files[path]) for path in pending)) - reached

    def _leads_to(self, file: MemoryFile) -> frozenset[Path]:
        return frozenset() if file.is_archived_topic or file.is_inert else self.followed(file).reached

    def _leads_alike(self, old: MemoryFile, new: MemoryFile) -> bool:
        return new.role is not Role.INDEX and self._leads_to(old) == self._leads_to(new)
