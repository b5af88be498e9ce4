"""The `@path` lines by which an assistant's instruction files load other files."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.hosts.host import System
from recall_ls.core.text.edits import Offsets, Span
from recall_ls.core.text.paths import joined

_IMPORT = re.compile(
    r"(?ms)^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|<!--.*?(?:-->|\Z)|`[^`\n]*`|(?<!\S)@(?P<path>(?:\\ |[^\s#])+)"
)
"""An `@path` in a fence, in a comment or in backticks is only text."""

_MOST_HOPS = 4


class Import(NamedTuple):
    file: Path
    span: Span
    target: Path


def upward(start: Path, *names: str) -> list[Path]:
    return [folder / name for folder in (start, *start.parents) for name in names]


def upward_in_project(system: System, start: Path) -> list[Path]:
    """The folder, and its parents up to the top of its git checkout."""
    top = system.git_top(start) or start
    return [folder for folder in (start, *start.parents) if folder.is_relative_to(top)]


def imports_from(system: System, files: Iterable[Path]) -> list[Import]:
    """Those of the files, and of what they import. Neither need exist."""
    found: list[Import] = []
    pending, seen = dict.fromkeys(files), set[Path]()
    for _ in range(_MOST_HOPS):
        seen.update(pending)
        hop = [
            one for file in pending if "@" in (text := system.read(file)) for one in _imports(file, text, system.home)
        ]
        found += hop
        pending = dict.fromkeys(one.target for one in hop if one.target not in seen)
    return found


def with_imports(system: System, files: list[Path]) -> list[Path]:
    return [*files, *(one.target for one in imports_from(system, files))]


@lru_cache(maxsize=64)
def _imports(file: Path, text: str, home: Path | None) -> list[Import]:
    offsets, found = Offsets(text), []
    for match in _IMPORT.finditer(text):
        if (path := (match["path"] or "").replace("\\ ", " ")) and "\0" not in path:
            target = home / path[2:] if home and path[:2] == "~/" else file.parent / path
            found.append(
                Import(file, offsets.span(*match.span()), joined(Path(target.anchor), "/".join(target.parts[1:])))
            )
    return found
