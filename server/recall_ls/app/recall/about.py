"""The memories that name a file of the project, or whose triggers cover it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.check.checker import Checker
from recall_ls.app.check.project_files import name_in_project
from recall_ls.app.recall.candidates import Candidate, Candidates
from recall_ls.app.recall.hits import Origin
from recall_ls.app.recall.results import Hit
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Status
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.project_paths import written_paths
from recall_ls.core.memory.triggers import covering, triggers_of
from recall_ls.core.text.lines import count_line_ends
from recall_ls.core.text.measure import words
from recall_ls.core.text.paths import paths_in
from recall_ls.disk.discovery import Scope
from recall_ls.disk.paths import real

_LEAD = 120
"""An excerpt opens with the text itself if the path is within so many characters of that."""


class _Subject(NamedTuple):
    """The file, as one collection knows it."""

    folder: Collection
    name: str | None
    spellings: set[str]
    """The paths in its text that lead to the file."""

    @property
    def code(self) -> str:
        """A name such as `Makefile` is a path only in a code span."""
        return f"`{self.name}`" if self.name else "\0"

    @property
    def is_known(self) -> bool:
        files = self.folder.files.values()
        return bool(self.spellings) or any(self.code in one.text or self.is_covered_by(one) for one in files)

    def is_covered_by(self, topic: MemoryFile) -> bool:
        return bool(self.name and covering(triggers_of(self.folder, topic), self.name))

    def start_in(self, origin: Origin) -> int:
        """Where a passage names it, or -1."""
        is_named = not self.spellings.isdisjoint(written_paths(self.folder.files[origin.path]))
        paths = paths_in(origin.text) if is_named else ()
        return next((at for at, written in paths if written in self.spellings), origin.text.find(self.code))


def about(workspace: Workspace, checker: Checker, scope: Scope, file: Path) -> list[Hit]:
    """Each entry or paragraph with a path that leads to the file, and each other topic whose `paths` cover it.

    What still holds comes first.
    """
    target, subjects = real(file), dict[Collection, _Subject]()
    for one in map(workspace.collection, scope.locations):
        spellings = {written for written, path in checker.find_paths(one).live.items() if real(path) == target}
        if (subject := _Subject(one, name_in_project(one, file), spellings)).is_known:
            subjects[one] = subject
    memories, hits = Candidates(list(subjects), workspace.now()), dict[object, Hit]()
    for memory in [*memories.topics, *memories.others]:
        for origin in _origins(memory, subjects[memory.collection]):
            path, line, text, start, headings, id_, status = origin
            tier, age = memory.collection.files[path].tier, memories.age_in_days(path, id_)
            facts = tier, status, 1.0, age, memories.source(memory)
            hits.setdefault(origin[:3], Hit(path, line + 1, text, headings, id_, *facts, frozenset(), start))
    return sorted(hits.values(), key=lambda hit: (hit.status is not Status.ACTIVE, hit.age_days or 0))


def _origins(memory: Candidate, subject: _Subject) -> Iterator[Origin]:
    """A topic's description and its index line repeat its text, and count only where that has no hit."""
    file, origins = memory.file, memory.content.origins
    found = [one._replace(start=at * (at > _LEAD)) for one in origins if (at := subject.start_in(one)) >= 0]
    if not found:
        yield from origins[:1] if subject.is_covered_by(file) else ()
        return
    header_lines = count_line_ends(file.text.removesuffix(file.body))
    for one in [one for one in found if one.path == file.path and one.line >= header_lines] or found[:1]:
        is_bare = file.is_topic and words(one.text.replace(subject.code, "")) <= 2  # Such as "See `a.py`."
        yield one._replace(text=f"{origins[0].text} {one.text}") if is_bare else one
