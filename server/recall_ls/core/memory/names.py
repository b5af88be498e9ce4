"""Which file of a collection a link means."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from recall_ls.core.files.file import MemoryFile, cached
from recall_ls.core.hosts.host import ARCHIVE
from recall_ls.core.markdown.links import Link, Syntax, has_md_suffix
from recall_ls.core.text.paths import joined

_TYPE_PREFIX = re.compile(r"(?:user|feedback|project|reference)-(?=.)")
"""Claude Code's model often starts a file's name with its type, and then leaves that out of links."""


@dataclass(frozen=True, eq=False)
class Names:
    """It goes by paths and titles alone, so it stays true while those do."""

    top: Path
    files: Mapping[Path, MemoryFile]
    excluded: Mapping[Path, MemoryFile]
    project: Path | None
    roots: Mapping[str, Path]

    def targets(self, file: MemoryFile, link: Link) -> list[Path]:
        """Where a link in `file` may point, the likeliest first. These need not exist."""
        name = link.target
        if link.syntax is Syntax.WIKI:
            is_relative = name.startswith(("./", "../"))
            found = self.path_like(joined(file.folder, _with_suffix(name))) if is_relative else self.wiki_target(name)
            return [found] if found else []
        if link.syntax is Syntax.REFERENCE:
            roots = [
                (root, name.removeprefix(prefix)) for prefix, root in self.roots.items() if name.startswith(prefix)
            ]
            # Serena's own pattern ends a name at a dot, and its tool for reading does not.
            paths = [(root, _with_suffix(one)) for root, rest in roots[:1] for one in (rest, rest.partition(".")[0])]
            archived = (self.path_like(joined(root, f"{ARCHIVE}/{one}")) for root, one in paths)
            return [*(joined(root, one) for root, one in paths), *filter(None, archived)]
        # A model works in the project, and writes paths from there too.
        return [joined(folder, name) for folder in (file.folder, self.project) if folder]

    def existing_target(self, file: MemoryFile, link: Link, exists: Callable[[Path], bool]) -> Path | None:
        for path in self.targets(file, link):
            if path in self.files or path in self.excluded or exists(path):
                return path
        return None

    def wiki_target(self, name: str) -> Path | None:
        key = folded(name)
        bare = key.removesuffix(".md")
        return self._by_wiki_name.get(bare) or self._by_wiki_name.get(key) or self._by_slug.get(_slug(bare))

    def spelled_like(self, target: str) -> list[Path]:
        """The files that a broken link names, if folders, punctuation, a type in front and a plural are set aside."""
        return self._by_spelling.get(_spelling(target), [])

    def misspelled_as(self, target: str) -> list[Path]:
        """The files whose names are a slip away from it. Names that differ in a number are different names."""
        wanted = _spelling(target)
        close = get_close_matches(wanted, self._by_spelling, cutoff=0.8)
        return [
            path
            for one in close
            if re.findall(r"\d", one) == re.findall(r"\d", wanted)
            for path in self._by_spelling[one]
        ]

    def archived_from(self, path: Path) -> Path | None:
        """The archived topic that was at a path."""
        return self.path_like(self.top / ARCHIVE / path.relative_to(self.top)) if self.top in path.parents else None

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
        # A live topic wins too.
        files = sorted(self.files.values(), key=lambda file: (not file.is_inert, not file.is_archived_topic))
        names = {folded(name): file.path for file in files for name in file.header.names}
        names |= {folded(file.path.stem): file.path for file in (*self.excluded.values(), *files)}
        return names | {key[top:-3]: path for key, path in self._by_folded_path.items()}

    @cached_property
    def _by_slug(self) -> dict[str, Path]:
        """Claude Code turns a `name` into such a slug when it saves a file, and leaves the links to it as they were."""
        return {slug: path for name, path in self._by_wiki_name.items() if (slug := _slug(name))}

    @cached_property
    def _by_spelling(self) -> dict[str, list[Path]]:
        paths: dict[str, list[Path]] = {}
        for path, file in self.files.items():
            for spelling in () if file.is_inert else _spellings(file):
                paths.setdefault(spelling, []).append(path)
        return paths


def folded(name: str) -> str:
    return name.lower() if name.isascii() else normalize("NFC", name).casefold()


def relative_link(source: Path, target: Path) -> str:
    """The path from one file of a folder to another."""
    if source.parts[:-1] == target.parts[:-1]:
        return target.name
    shared = next(parent for parent in source.parents if target.is_relative_to(parent))
    return "../" * (len(source.parts) - len(shared.parts) - 1) + target.relative_to(shared).as_posix()


def _with_suffix(name: str) -> str:
    return name if has_md_suffix(name) else f"{name}.md"


def _slug(name: str) -> str:
    return re.sub(r"[^\w/]+|_+", "-", name).strip("-")


@cached
def _spellings(file: MemoryFile) -> set[str]:
    return {_spelling(name) for name in (file.path.stem, *file.header.names)} - {""}


def _spelling(name: str) -> str:
    slug = _slug(folded(_with_suffix(name.rpartition("/")[2])[:-3]))
    return slug[found.end() if (found := _TYPE_PREFIX.match(slug)) else 0 :].replace("-", "").removesuffix("s")
