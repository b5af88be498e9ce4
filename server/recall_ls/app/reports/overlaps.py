"""Memories that are on the same subject as another, or as a passage of an instruction file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.recall.candidates import Candidate, Candidates
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.hosts.imports import upward, with_imports
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.upkeep.statements import Overlap, Statement, statements
from recall_ls.disk.paths import real
from recall_ls.disk.system import LocalSystem
from recall_ls.search.lexical.resemblance import Resemblances, Text


class _Unit(NamedTuple):
    """A topic, an entry, or a passage of notes or instructions."""

    file: MemoryFile
    statements: Sequence[Statement]

    @property
    def text(self) -> Text:
        header = self.file.header
        summary = f"{header.title or ''} {header.description or ''}" if self.file.is_topic else ""
        return Text(mask_secrets(summary), [one.text for one in self.statements])


class Overlaps:
    def __init__(
        self, memories: Candidates, instructions: Iterable[MemoryFile], before: Mapping[Path, str] | None = None
    ) -> None:
        """`before` has the earlier texts of some files. Only what they have gained is compared with the rest."""
        self._before = {path: " ".join(mask_secrets(text).split()) for path, text in (before or {}).items()}
        known = set(map(real, memories.by_path))
        units = [_Unit(one.file, list(filter(self._is_new, statements(one.file)))) for one in memories.topics]
        units += (unit for one in memories.others for unit in _live_entries(one))
        for file in (file for file in instructions if real(file.path) not in known):
            units += (_Unit(file, [one]) for one in statements(file))
        self._units, self._resemblances = units, Resemblances([unit.text for unit in units])
        self._numbers: dict[Path, list[int]] = {}
        for number, unit in enumerate(units):
            if any(map(self._is_new, unit.statements)):
                self._numbers.setdefault(unit.file.path, []).append(number)

    def of(self, path: Path, least: float) -> Iterator[Overlap]:
        """Those of one file. `least` is a score from 0 to 1."""
        for number in self._numbers.get(path, ()):
            for score, other, ours, theirs in self._resemblances.of(number, least):
                yield Overlap(score, self._units[number].statements[ours], self._units[other].statements[theirs])

    def _is_new(self, one: Statement) -> bool:
        return one.path not in self._before or " ".join(one.text.split()) not in self._before[one.path]


def instruction_files(start: Path, assistants: Iterable[Assistant]) -> list[MemoryFile]:
    """The project's `CLAUDE.md` and `AGENTS.md`, and what these assistants load.

    A file that came with the project can link to or import any file of the user's. Those are left out.
    """
    system = LocalSystem()
    top = real(system.git_top(start) or start)
    shared = [path for path in upward(real(start), "CLAUDE.md", "AGENTS.md") if top in path.parents]
    named = [*shared, *(path for one in assistants for path in one.instructions(system, real(start)))]
    inside = (path for path in with_imports(system, named) if top in real(path).parents and path.suffix == ".md")
    files: dict[Path, MemoryFile] = {}
    for path in (*inside, *(path for path in named if top not in path.parents)):
        if text := system.read(path):
            files.setdefault(real(path), MemoryFile(path, Tier.WORKING, Role.NOTES, Content(text)))
    return list(files.values())


def _live_entries(memory: Candidate) -> Iterator[_Unit]:
    """A daily log tells what happened, so it contradicts nothing."""
    for passage, origin in zip(memory.content.passages, memory.content.origins, strict=True):
        if passage.live and passage.purpose == "entry" and memory.file.tier is not Tier.DAILY:
            yield _Unit(memory.file, [Statement(origin.path, origin.line, passage.text)])
