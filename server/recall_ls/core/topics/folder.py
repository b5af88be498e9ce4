"""A topic folder at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from recall_ls.core.markdown.links import is_markdown
from recall_ls.core.memory.file import TopicFile
from recall_ls.core.memory.names import Names

__all__ = ["INDEX_NAME", "Host", "TopicFile", "TopicFolder", "is_index_name"]

INDEX_NAME = "MEMORY.md"


class Host(StrEnum):
    CLAUDE_CODE = "claude-code"
    CLACKY = "clacky"

    @property
    def label(self) -> str:
        return "Clacky" if self is Host.CLACKY else "Claude Code"

    @property
    def title_key(self) -> str:
        return "topic" if self is Host.CLACKY else "name"


def is_index_name(name: str) -> bool:
    return name[:-3] == INDEX_NAME[:-3] and is_markdown(name)


@dataclass(frozen=True, eq=False)
class TopicFolder:
    path: Path
    host: Host
    files: Mapping[Path, TopicFile]
    """With `MEMORY.md`, and for Claude Code with the files of subfolders."""
    excluded: frozenset[Path] = frozenset()
    """These exist, but are not checked."""

    def is_index(self, file: TopicFile) -> bool:
        return file.path in self._index_paths

    @cached_property
    def topics(self) -> list[TopicFile]:
        return [file for file in self.files.values() if not self.is_index(file)]

    @cached_property
    def index(self) -> TopicFile | None:
        """The index at the top, which is the one that Claude Code loads."""
        return next((self.files[path] for path in sorted(self._index_paths) if path.parent == self.path), None)

    @cached_property
    def names(self) -> Names:
        return Names(self.path, self.files, self.excluded)

    @cached_property
    def newest_first(self) -> dict[Path, int]:
        """Each file's place, from 0, by the time it was last modified."""
        files = sorted(self.files.values(), key=lambda file: (-file.modified, file.path.name))
        return {file.path: place for place, file in enumerate(files)}

    @cached_property
    def indexed(self) -> frozenset[Path]:
        """The files that an index leads to, directly or through other files."""
        reached: set[Path] = set()
        self._reach(list(self._index_paths), reached)
        if len(reached) < len(self.files):
            self._reach([path for index in self._index_paths for path in self.files[index].named_paths], reached)
        return frozenset(reached)

    def edited(self, changed: Sequence[TopicFile]) -> "TopicFolder":
        """The folder with new versions of some of its files. It keeps the tables that the edit leaves true."""
        pairs = [(self.files[file.path], file) for file in changed]
        same_names = all(old.header.title == new.header.title for old, new in pairs)
        holds = {
            "_index_paths": True,
            "names": same_names,
            "indexed": same_names and all(not self.is_index(new) and _same_links(old, new) for old, new in pairs),
            "newest_first": all(old.modified == new.modified for old, new in pairs),
        }
        folder = replace(self, files={**self.files, **{file.path: file for file in changed}})
        vars(folder).update({name: table for name, table in vars(self).items() if holds.get(name)})
        return folder

    @cached_property
    def _index_paths(self) -> frozenset[Path]:
        return frozenset(path for path in self.files if self.host is Host.CLAUDE_CODE and is_index_name(path.name))

    def _reach(self, pending: list[Path], reached: set[Path]) -> None:
        while pending:
            # A link in other letter case works on some systems, and is a `broken-link` on the rest.
            path = self.names.path_like(pending.pop())
            if path and path not in reached:
                reached.add(path)
                file = self.files[path]
                pending += filter(None, (self.names.target_of(file, link) for link in file.links))


def _same_links(old: TopicFile, new: TopicFile) -> bool:
    return [(link.target, link.is_wiki) for link in old.links] == [(link.target, link.is_wiki) for link in new.links]
