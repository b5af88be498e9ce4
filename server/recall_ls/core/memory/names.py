"""Which file of a collection a link means."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from unicodedata import normalize

from recall_ls.core.markdown.links import Link, Syntax, has_md_suffix
from recall_ls.core.memory.file import MemoryFile


@dataclass(frozen=True, eq=False)
class Names:
    """It goes by paths and titles alone, so it stays true while those do."""

    top: Path
    files: Mapping[Path, MemoryFile]
    excluded: Mapping[Path, MemoryFile]

    def target_of(self, file: MemoryFile, link: Link) -> Path | None:
        """Where a link in `file` points. A path need not exist; a wiki link that names no file gives None."""
        return self.wiki_target(link.target) if link.syntax is Syntax.WIKI else joined(file.folder, link.target)

    def existing_target(self, file: MemoryFile, link: Link, exists: Callable[[Path], bool]) -> Path | None:
        path = self.target_of(file, link)
        return path if path and (path in self.files or path in self.excluded or exists(path)) else None

    def wiki_target(self, name: str) -> Path | None:
        key = folded(name)
        return self._by_wiki_name.get(key.removesuffix(".md")) or self._by_wiki_name.get(key)

    def spelled_like(self, target: str) -> Path | None:
        """The one file that a broken link names, if folders, letter case and punctuation are set aside."""
        name = target.rpartition("/")[2]
        paths = self._by_spelling.get(_spelling(name[:-3] if has_md_suffix(name) else name), [])
        return paths[0] if len(paths) == 1 else None

    def path_like(self, path: Path) -> Path | None:
        """The file whose path differs from this one at most in letter case or in how accents are encoded."""
        return path if path in self.files else self._by_folded_path.get(folded(path.as_posix()))

    @cached_property
    def _by_folded_path(self) -> dict[str, Path]:
        return {folded(path.as_posix()): path for path in self.files}

    @cached_property
    def _by_wiki_name(self) -> dict[str, Path]:
        """A path from the top of the folder wins over a file name, and that over a header's name."""
        top = len(folded(self.top.as_posix()).rstrip("/")) + 1
        names = {folded(file.header.title): path for path, file in self.files.items() if file.header.title}
        names |= {folded(path.stem): path for path in (*self.excluded, *self.files)}
        return names | {key[top:-3]: path for key, path in self._by_folded_path.items()}

    @cached_property
    def _by_spelling(self) -> dict[str, list[Path]]:
        paths: dict[str, list[Path]] = {}
        for path, file in self.files.items():
            for spelling in {_spelling(path.stem), _spelling(file.header.title or "")} - {""}:
                paths.setdefault(spelling, []).append(path)
        return paths


@lru_cache(maxsize=8192)
def joined(folder: Path, relative: str) -> Path:
    """Building a path costs more than all else in following a link, and an index holds the same ones at each edit."""
    parts = list(folder.parts)
    for part in relative.replace("\\", "/").split("/"):
        if part == ".." and len(parts) > 1:
            parts.pop()
        elif part not in ("", ".", ".."):
            parts.append(part)
    return Path(*parts)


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
