"""What the hook can give in one project: each live topic and entry, as the gate on steps takes it."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.hook.quoting import inert
from recall_ls.app.recall.candidates import Candidate, Candidates, age_in_days, source_of
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.recall.results import Source
from recall_ls.core.files.kinds import Role
from recall_ls.core.hosts.checkouts import main_checkout
from recall_ls.core.markdown.header.triggers import Kind, Trigger
from recall_ls.core.memory.triggers import triggers_of
from recall_ls.core.secrets import mask_secrets
from recall_ls.disk.paths import real
from recall_ls.disk.provenance import Provenance
from recall_ls.disk.system import LocalSystem
from recall_ls.search.values import Groups, Passage, Subject

_RULES = ("feedback", "reference")
"""The types of topic that say how to work. They matter more often than those that tell of a project's state."""


class Unit(NamedTuple):
    """A topic, or an entry of a file."""

    memory: Candidate
    entry: int | None = None
    """Its place among the file's passages."""
    triggers: tuple[Trigger, ...] = ()

    @property
    def line(self) -> int | None:
        """An entry's, from 1."""
        return None if self.entry is None else self.memory.content.origins[self.entry].line + 1

    @property
    def id(self) -> str | None:
        return None if self.entry is None else self.memory.content.origins[self.entry].id

    @property
    def place(self) -> str:
        """As a model is told it."""
        return inert(mask_secrets(f"{self.memory.file.path}{f':{self.line}' if self.line else ''}"))

    @property
    def is_muted(self) -> bool:
        collection, file, _ = self.memory
        record = collection.record_of(file) if self.entry is None else collection.records.get(self.id)
        return bool(record and record.muted)

    @property
    def passages(self) -> tuple[Passage, ...]:
        passages = self.memory.content.passages
        return passages if self.entry is None else (passages[self.entry]._replace(purpose="header", continues=False),)

    @property
    def subject(self) -> Subject:
        is_rule = self.entry is None and self.memory.file.header.type.lower() in _RULES
        phrases = tuple(one.text for one in self.triggers if one.kind is not Kind.PATHS)
        return Subject(self.entry is not None, is_rule, bool(self.triggers), phrases)


def entries_of(memories: Candidates) -> dict[tuple[int, int], Unit]:
    """The live ones, by the numbers of their file and their passage."""
    return {
        (group, at): Unit(memory, at)
        for group, memory in enumerate(memories.others)
        for at, passage in enumerate(memory.content.passages)
        if passage.live and passage.purpose == "entry"
    }


class Sight:
    """Topics come first, and have their numbers among the candidates.

    It is kept while the files are unchanged, so what depends on the time or on git's index is asked anew.
    """

    def __init__(self, policy: AssistantPolicy, memories: Candidates, clock: Callable[[], datetime]) -> None:
        self.policy, self.memories, self._clock = policy, memories, clock
        self.topics = [Unit(one, None, triggers_of(one.collection, one.file)) for one in memories.topics]
        self.triggers = [one.triggers for one in self.topics]
        entries = entries_of(memories)
        self.units = [*self.topics, *entries.values()]
        self.numbers = {place: number for number, place in enumerate(entries, len(self.topics))}
        """Of the entries, by those of their file and their passage."""
        self._loaded = policy.loaded()
        system = LocalSystem()
        self.top = system.git_top(policy.start) or policy.start
        self._main = main_checkout(system, self.top)

    @cached_property
    def groups(self) -> Groups:
        return [unit.passages for unit in self.units]

    @cached_property
    def subjects(self) -> list[Subject]:
        return [unit.subject for unit in self.units]

    def source(self, unit: Unit) -> Source:
        location = unit.memory.collection.location
        return source_of(location, Provenance(LocalSystem(), location), unit.memory.file.path)

    def age_in_days(self, unit: Unit) -> int | None:
        return age_in_days(unit.memory.collection, unit.memory.file, self._clock(), unit.id)

    def memory_files(self, files: Iterable[Path]) -> set[Path]:
        """Which of some files are memory, by our names for them."""
        wanted = {real(file) for file in files if file.suffix.lower() == ".md"}
        names = {file.name for file in wanted}
        return {
            path for path in (self.memories.by_path if names else ()) if path.name in names and real(path) in wanted
        }

    def name(self, file: Path) -> str | None:
        """From the top of the project, or of the worktree of it that has the file. None for one outside."""
        system = LocalSystem()
        for path in real(file.parent) / file.name, file:
            own = system.git_top(path.parent)
            top = own if own and own != self.top and main_checkout(system, own) == self._main else self.top
            if top in path.parents:
                return path.relative_to(top).as_posix()
        return None

    def obstacle(self, unit: Unit) -> str:
        """Why a memory is not added, however well it fits."""
        collection, file, content = unit.memory
        if unit.is_muted:
            return "it is muted"
        if real(file.path) in self._loaded:
            is_cut = file.role is Role.INDEX or collection.host is self.policy.assistant.own
            load = collection.load(file) if is_cut else None
            origin = content.origins[unit.entry or 0]
            last = origin.line + origin.text.count("\n")
            if not (load and load.overflow and load.overflow.reaches(origin.line, last)):
                return "the host loads it anyway"
        return ""
