"""The memories that name a file of the project."""

from pathlib import Path

from recall_ls.app.check.checker import Checker
from recall_ls.app.check.project_files import name_in_project
from recall_ls.app.recall.candidates import Candidates
from recall_ls.app.recall.results import Hit
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.project_paths import paths_in, written_paths
from recall_ls.core.memory.review import Status
from recall_ls.core.text.lines import count_line_ends
from recall_ls.core.text.measure import words
from recall_ls.disk.discovery import Scope
from recall_ls.disk.paths import real

_LEAD = 120
"""An excerpt opens with the text itself if the path is within so many characters of that."""


def about(workspace: Workspace, checker: Checker, scope: Scope, file: Path) -> list[Hit]:
    """Each entry or paragraph that has a path which leads to the file. What still holds comes first."""
    target, names = real(file), dict[Collection, tuple[set[str], str]]()
    for one in map(workspace.collection, scope.locations):
        live = {written for written, path in checker.find_paths(one).live.items() if real(path) == target}
        # A name such as `Makefile` is a path only in a code span.
        code = f"`{name}`" if (name := name_in_project(one, file)) else "\0"
        if live or any(code in holder.text for holder in one.files.values()):
            names[one] = live, code
    memories = Candidates(list(names), workspace.now())
    hits: dict[object, Hit] = {}
    for memory in [*memories.topics, *memories.others]:
        (live, code), found = names[memory.collection], list[Hit]()
        for path, line, text, _, headings, id_, status in memory.content.origins:
            holder = memory.collection.files[path]  # A topic's passages include its line in the index.
            paths = () if live.isdisjoint(written_paths(holder)) else paths_in(text)
            if (start := next((at for at, written in paths if written in live), text.find(code))) >= 0:
                place, age = (path, line + 1, text, headings, id_), memories.age_in_days(path, id_)
                found.append(
                    Hit(
                        *place,
                        holder.tier,
                        status,
                        1.0,
                        age,
                        memories.source(memory),
                        frozenset(),
                        start * (start > _LEAD),
                    )
                )
        # A topic's description and its index line repeat its text, and count only where that has no hit.
        header_lines = count_line_ends(memory.file.text.removesuffix(memory.file.body)) if found else 0
        for hit in [hit for hit in found if hit.path == memory.file.path and hit.line > header_lines] or found[:1]:
            is_bare = memory.file.is_topic and words(hit.text.replace(code, "")) <= 2  # Such as "See `a.py`."
            hits.setdefault(
                hit[:3], hit._replace(text=f"{memory.content.origins[0].text} {hit.text}") if is_bare else hit
            )
    return sorted(hits.values(), key=lambda hit: (hit.status is not Status.ACTIVE, hit.age_days or 0))
