"""What still holds or loads a memory that is retired, renamed or forgotten. We name those, and change none."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from recall_ls.app.workspace.request import Ref, Request
from recall_ls.core.files.file import MemoryFile, Role
from recall_ls.core.files.sync_conflicts import without_conflict_marks
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import topic_key, topics_by_key
from recall_ls.core.plans.erasing import DISTINCT_LENGTH, body_lines
from recall_ls.core.text.wording import listed


def leftovers(refs: Request, chosen: Sequence[Ref], *, is_purge: bool = False) -> list[str]:
    """A purge also names every other file that has the text."""
    topics = [(refs.read(ref.location), ref.target) for ref in chosen if isinstance(ref.target, Path)]
    imports = [
        f"{one.file}:{one.span.line + 1} imports {folder.name(path)}, and is left as it is."
        for folder, path in topics
        for one in folder.imports
        if one.target == path
    ]
    homes = {folder.location for folder, _ in topics}
    related = {home: list(map(topics_by_key, refs.relatives(home))) for home in homes}
    copies = [
        copy.path
        for folder, path in topics
        for others in related[folder.location]
        if (copy := others.get(topic_key(folder, path)))
    ]
    copies += (copy for folder, path in topics for copy in _conflict_copies(folder, path))
    copies += (file.path for ref in chosen if is_purge for file in _holding(refs, ref))
    left = listed(str(path) for path in copies if all(path != ref.target for ref in chosen))
    return [*imports, *([f"A copy stays on disk: {left}."] if left else [])]


def _conflict_copies(folder: Collection, topic: Path) -> Iterator[Path]:
    for file in folder.with_role(Role.CONFLICT):
        if without_conflict_marks(folder.key(folder.numbered_copies.get(file.path, file.path))) == folder.key(topic):
            yield file.path


def _holding(refs: Request, ref: Ref) -> Iterator[MemoryFile]:
    home = refs.read(ref.location)
    if isinstance(ref.target, Path):
        lines = {line for line in body_lines(home.files[ref.target].text) if len(line) >= DISTINCT_LENGTH}
        own = set[Path]()
        stem = re.escape(topic_key(home, ref.target)[:-3])
    else:
        tags = home.tags([ref.target]).get(ref.target, [])
        lines, own, stem = {tag.node.text.partition("\n")[0] for tag in tags}, {tag.file.path for tag in tags}, "(?!)"
    adopted = list(_adopted(refs, home))
    for folder in [*map(refs.read, refs.scope.locations), home, *refs.relatives(ref.location), *adopted]:
        for file in (*folder.files.values(), *folder.excluded.values()):
            key = without_conflict_marks(topic_key(folder, file.path))
            number = r"(?:-\d+)?" if file.is_archived_topic else ""  # The archive numbers topics of one name.
            is_namesake = folder in (home, *adopted) and re.fullmatch(rf"{stem}{number}\.md", key)
            shared = sum(file.text.count(line) > (file.path in own) for line in lines)
            if is_namesake or (file is not home.index and 0 < len(lines) <= 2 * shared):
                yield file


def _adopted(refs: Request, folder: Collection) -> Iterator[Collection]:
    """A host's folder for a project is recorded by its last two names, and any other by its path."""
    for name in folder.topic_records.adopted:
        if Path(name).is_absolute():
            yield from [refs.read(Location(Path(name), folder.host))] if "\0" not in name else []
        else:
            kept = refs.discovery.of_all_projects()
            yield from (refs.read(one) for one in kept if one.path.as_posix().endswith(f"/{name}"))
