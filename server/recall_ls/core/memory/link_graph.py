"""Where the links of a collection lead. An edit leaves most links as they are, so the answers are remembered."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.links import Link, Syntax
from recall_ls.core.memory.names import Names


class Destination(NamedTuple):
    file: Path | None
    """The link's likeliest target among the collection's files, excluded ones included."""
    reached: frozenset[Path]
    """All its targets among the checked files, in any letter case: such a link works on some systems."""


class ResolvedLinks(NamedTuple):
    """The links of one version of a file."""

    file: MemoryFile
    links: list[Link]
    targets: list[Path | None]
    """For each link, the `file` of its destination."""
    reached: frozenset[Path]


class LinkGraph:
    """It stays true for as long as its `names` do."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._destinations: dict[Path, dict[tuple[str, Syntax], Destination]] = {}
        self._followed: dict[Path, ResolvedLinks] = {}

    def followed(self, file: MemoryFile, links_of: Callable[[MemoryFile], list[Link]]) -> ResolvedLinks:
        followed = self._followed.get(file.path)
        if followed is None or followed.file is not file:
            links, known = links_of(file), self._destinations.setdefault(file.folder, {})
            found = [
                known.get(key := (link.target, link.syntax)) or known.setdefault(key, self._follow(file, link))
                for link in links
            ]
            reached = frozenset[Path]().union(*[one.reached for one in found])
            followed = self._followed[file.path] = ResolvedLinks(file, links, [one.file for one in found], reached)
        return followed

    def _follow(self, file: MemoryFile, link: Link) -> Destination:
        names = self._names
        alike = filter(None, map(names.path_like, targets := names.targets(file, link)))
        # With each file's own `Path`, sets compare by identity.
        reached = frozenset(names.files[path].path for path in alike)
        return Destination(
            next((path for path in targets if path in names.files or path in names.excluded), None), reached
        )
