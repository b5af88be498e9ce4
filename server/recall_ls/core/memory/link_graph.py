"""Where the links of a collection lead. An edit leaves most links as they are, so the answers are remembered."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.markdown.links import Link, Syntax
from recall_ls.core.memory.file import MemoryFile
from recall_ls.core.memory.names import Names


class Destination(NamedTuple):
    file: Path | None
    """The link's likeliest target among the collection's files, excluded ones included."""
    reached: frozenset[Path]
    """All its targets among the checked files, in any letter case: such a link works on some systems."""


class LinkGraph:
    """It stays true for as long as its `names` do."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._destinations: dict[Path, dict[tuple[str, Syntax], Destination]] = {}
        self._reached: dict[Path, tuple[MemoryFile, frozenset[Path]]] = {}

    def destinations(self, file: MemoryFile, links: Iterable[Link]) -> list[Destination]:
        known = self._destinations.setdefault(file.folder, {})
        return [
            known.get(key := (link.target, link.syntax)) or known.setdefault(key, self._follow(file, link))
            for link in links
        ]

    def reached(self, file: MemoryFile, links: Callable[[MemoryFile], Iterable[Link]]) -> frozenset[Path]:
        """The files that one file links to."""
        known = self._reached.get(file.path)
        if known is None or known[0] is not file:
            parts = [destination.reached for destination in self.destinations(file, links(file))]
            known = self._reached[file.path] = file, frozenset[Path]().union(*parts)
        return known[1]

    def _follow(self, file: MemoryFile, link: Link) -> Destination:
        names = self._names
        alike = filter(None, map(names.path_like, names.targets(file, link)))
        # With each file's own `Path`, sets compare by identity.
        reached = frozenset(names.files[path].path for path in alike)
        return Destination(names.existing_target(file, link, lambda path: False), reached)
