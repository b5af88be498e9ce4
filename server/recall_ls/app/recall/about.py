"""The memories that name a file of the project."""

from pathlib import Path

from recall_ls.app.check.checker import Checker
from recall_ls.app.recall.candidates import Candidates
from recall_ls.app.recall.results import Hit
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.memory.project_paths import paths_in, written_paths
from recall_ls.core.memory.review import Status
from recall_ls.disk.discovery import Scope
from recall_ls.disk.paths import real


def about(workspace: Workspace, checker: Checker, scope: Scope, file: Path) -> list[Hit]:
    """Each entry or paragraph that has a path which leads to the file. What still holds comes first."""
    collections, target = [workspace.collection(location) for location in scope.locations], real(file)
    spellings = {
        one: {written for written, path in checker.find_paths(one).live.items() if real(path) == target}
        for one in collections
    }
    memories = Candidates([one for one in collections if spellings[one]], workspace.now())
    hits: dict[object, Hit] = {}
    for memory in [*memories.topics, *memories.others]:
        wanted = spellings[memory.collection]
        for path, line, text, _, headings, id_, status in memory.content.origins:
            holder = memory.collection.files[path]  # A topic's passages include its line in the index.
            found = () if wanted.isdisjoint(written_paths(holder)) else paths_in(text)
            if (start := next((at for at, written in found if written in wanted), None)) is not None:
                place, age = (path, line + 1, text, headings, id_), memories.age_in_days(path, id_)
                source = memories.source(memory)
                hits.setdefault(place, Hit(*place, holder.tier, status, 1.0, age, source, frozenset(), start))
    return sorted(hits.values(), key=lambda hit: (hit.status is not Status.ACTIVE, hit.age_days or 0))
