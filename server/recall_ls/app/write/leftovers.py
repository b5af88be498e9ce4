"""What still holds or loads a memory that is retired, renamed or forgotten. We name those, and change none."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from recall_ls.app.workspace.request import Request
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import topic_key, topics_by_key
from recall_ls.core.text.wording import listed
from recall_ls.core.upkeep.memory import Memory


def leftovers(request: Request, chosen: Sequence[Memory], *, is_purge: bool = False) -> list[str]:
    """A purge also names every other file that has the text."""
    topics = [(one.collection, path) for one in chosen for path in one.whole_files]
    imports = [
        f"{one.file}:{one.span.line + 1} imports {folder.name(path)}, and is left as it is."
        for folder, path in topics
        for one in folder.imports
        if one.target == path
    ]
    homes = {folder.location for folder, _ in topics}
    related = {home: list(map(topics_by_key, request.relatives(home))) for home in homes}
    copies = [
        copy.path
        for folder, path in topics
        for others in related[folder.location]
        if (copy := others.get(topic_key(folder, path)))
    ]
    copies += (
        one.path for folder, path in topics for one in folder.conflict_copies if folder.original_of(one.path) == path
    )
    copies += (file.path for one in chosen if is_purge for file in _holding(request, one))
    left = listed(str(copy) for copy in copies if all(copy != path for _, path in topics))
    return [*imports, *([f"A copy stays on disk: {left}."] if left else [])]


def _holding(request: Request, memory: Memory) -> Iterator[MemoryFile]:
    related = [memory.collection, *_adopted(request, memory.collection)]
    for folder in [*map(request.read, request.scope.locations), *request.relatives(related[0].location), *related]:
        files = (*folder.files.values(), *folder.excluded.values())
        yield from (file for file in files if memory.is_copied_in(folder, file, is_related=folder in related))


def _adopted(request: Request, folder: Collection) -> Iterator[Collection]:
    """A host's folder for a project is recorded by its last two names, and any other by its path."""
    for name in folder.topic_records.adopted:
        if Path(name).is_absolute():
            yield from [request.read(Location(Path(name), folder.host))] if "\0" not in name else []
        else:
            kept = request.discovery.of_all_projects()
            yield from (request.read(one) for one in kept if one.path.as_posix().endswith(f"/{name}"))
