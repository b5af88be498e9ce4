"""A topic folder at one moment. What follows from one file is remembered on that file, and outlives the folder."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from unicodedata import normalize

from recall_ls.core.document import Document, parse
from recall_ls.core.measure import tokens
from recall_ls.core.topics.header import Header, read_header
from recall_ls.core.topics.links import Link, is_markdown, named_files, read_links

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
class TopicFile:
    path: Path
    text: str
    encoding: str
    """On disk: `utf-8`, `utf-8-sig`, `utf-16-le` or `utf-16-be`."""
    modified: float
    problem: str | None = None
    """Why it is unreadable. `text` is then empty."""

    @cached_property
    def header(self) -> Header:
        return read_header(self.text)

    @cached_property
    def document(self) -> Document:
        return parse(self.text)

    @property
    def body(self) -> str:
        return self.text[self.header.body_start :]

    @cached_property
    def body_tokens(self) -> int:
        return tokens(self.body.strip())

    @cached_property
    def links(self) -> list[Link]:
        return read_links(self.text, self.header.body_start)

    @cached_property
    def named_paths(self) -> list[Path]:
        return [self.beside(name) for name in named_files(self.text, self.header.body_start)]

    @cached_property
    def path_key(self) -> str:
        return folded(self.path.as_posix())

    @cached_property
    def stem_key(self) -> str:
        return folded(self.path.stem)

    @cached_property
    def spellings(self) -> set[str]:
        return {_spelling(self.path.stem), _spelling(self.header.title or "")} - {""}

    def beside(self, relative: str) -> Path:
        """Where a relative link in this file points."""
        return _joined(self._parent, relative)

    @cached_property
    def _parent(self) -> Path:
        return self.path.parent


@dataclass(frozen=True, eq=False)
class TopicFolder:
    path: Path
    host: Host
    files: Mapping[Path, TopicFile]
    """With `MEMORY.md`, and for Claude Code with the files of subfolders."""
    excluded: frozenset[Path] = frozenset()
    """These exist, but are not checked."""

    def is_index(self, file: TopicFile) -> bool:
        return self.host is Host.CLAUDE_CODE and is_index_name(file.path.name)

    @cached_property
    def topics(self) -> list[TopicFile]:
        return [file for file in self.files.values() if not self.is_index(file)]

    @cached_property
    def indexes(self) -> list[TopicFile]:
        return [file for file in self.files.values() if self.is_index(file)]

    @cached_property
    def index(self) -> TopicFile | None:
        """The index at the top, which is the one that Claude Code loads."""
        return next((file for file in self.indexes if file.path.parent == self.path), None)

    @cached_property
    def newest_first(self) -> dict[Path, int]:
        """Each file's place, from 0, by the time it was last modified."""
        files = sorted(self.files.values(), key=lambda file: (-file.modified, file.path_key))
        return {file.path: place for place, file in enumerate(files)}

    @cached_property
    def indexed(self) -> frozenset[Path]:
        """The files that an index leads to, directly or through other files."""
        reached = {file.path for file in self.indexes}
        pending = list(self.indexes)

        def reach(paths: Iterable[Path | None]) -> None:
            for path in paths:
                file = path and (self.files.get(path) or self.file_like(path))
                if file and file.path not in reached:
                    reached.add(file.path)
                    pending.append(file)

        def follow_links() -> None:
            while pending:
                file = pending.pop()
                reach(self.target_of(file, link) for link in file.links)

        follow_links()
        if len(reached) < len(self.files):
            reach(path for index in self.indexes for path in index.named_paths)
            follow_links()
        return frozenset(reached)

    def target_of(self, file: TopicFile, link: Link) -> Path | None:
        """Where a link in `file` points. A path need not exist; a wiki link that names no file gives None."""
        return self.wiki_target(link.target) if link.is_wiki else file.beside(link.target)

    def existing_target(self, file: TopicFile, link: Link, exists: Callable[[Path], bool]) -> Path | None:
        path = self.target_of(file, link)
        return path if path and (path in self.files or path in self.excluded or exists(path)) else None

    def wiki_target(self, name: str) -> Path | None:
        key = folded(name)
        return self._wiki_names.get(key.removesuffix(".md")) or self._wiki_names.get(key)

    def file_like(self, path: Path) -> TopicFile | None:
        """The file whose path differs from this one at most in letter case or in how accents are encoded."""
        return self._by_path_key.get(folded(path.as_posix()))

    def file_spelled_like(self, target: str) -> TopicFile | None:
        """The one file that a broken link names, if folders, letter case and punctuation are set aside."""
        name = target.rpartition("/")[2]
        files = self._by_spelling.get(_spelling(name[:-3] if is_markdown(name) else name), [])
        return files[0] if len(files) == 1 else None

    @cached_property
    def _by_spelling(self) -> dict[str, list[TopicFile]]:
        files: dict[str, list[TopicFile]] = {}
        for file in self.files.values():
            for spelling in file.spellings:
                files.setdefault(spelling, []).append(file)
        return files

    @cached_property
    def _by_path_key(self) -> dict[str, TopicFile]:
        return {file.path_key: file for file in self.files.values()}

    @cached_property
    def _wiki_names(self) -> dict[str, Path]:
        """A path from the top of the folder wins over a file name, and that over a header's name."""
        top = len(folded(self.path.as_posix()).rstrip("/")) + 1
        files = self.files.values()
        names = {folded(file.header.title): file.path for file in files if file.header.title}
        names |= {folded(path.stem): path for path in self.excluded}
        names |= {file.stem_key: file.path for file in files}
        return names | {file.path_key[top:-3]: file.path for file in files}


def folded(name: str) -> str:
    return name.lower() if name.isascii() else normalize("NFC", name).casefold()


def relative_link(source: Path, target: Path) -> str:
    """The path from one file of a folder to another."""
    if source.parts[:-1] == target.parts[:-1]:
        return target.name
    shared = next(parent for parent in source.parents if target.is_relative_to(parent))
    return "../" * (len(source.parts) - len(shared.parts) - 1) + target.relative_to(shared).as_posix()


def _spelling(name: str) -> str:
    return "".join(filter(str.isalnum, folded(name)))


@lru_cache(maxsize=8192)
def _joined(folder: Path, relative: str) -> Path:
    """Building a path costs more than all else in following a link, and an index holds the same ones at each edit."""
    parts = list(folder.parts)
    for part in relative.replace("\\", "/").split("/"):
        if part == ".." and len(parts) > 1:
            parts.pop()
        elif part not in ("", ".", ".."):
            parts.append(part)
    return Path(*parts)
