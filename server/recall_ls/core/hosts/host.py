"""What a host says about its memory: where it is, how it is laid out, and what is loaded of it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import NamedTuple, Protocol

from recall_ls.core.findings import Severity
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.memory.file import MemoryFile, Role, Tier
from recall_ls.core.plans.fixes import Rewrite
from recall_ls.core.text.edits import Span


class System(Protocol):
    """What a host may ask of the machine. No method raises: what cannot be read is empty or absent."""

    home: Path | None
    platform: str
    read: Callable[[Path], str]
    names: Callable[[Path], list[str]]
    exists: Callable[[Path], bool]
    is_folder: Callable[[Path], bool]
    real: Callable[[Path], Path]
    normal: Callable[[Path], Path]

    def variable(self, name: str) -> str: ...
    def is_same(self, one: Path, other: Path | None) -> bool: ...
    def git_top(self, path: Path) -> Path | None: ...
    def folder_in(self, variable: str, *in_home: str) -> Path | None:
        """The folder that an environment variable names, or else this one in the user's home."""


class Part(NamedTuple):
    """Some of a collection's files. In `glob`, `*` is within a name, `**/` is any folders, and `.md` has any case."""

    glob: str
    role: Role
    tier: Tier = Tier.TOPIC


class Objection(NamedTuple):
    """Why a host cannot read a header that we can."""

    span: Span
    cause: str
    advice: str
    fix: Rewrite | None


class HeaderFormat(NamedTuple):
    keys: Mapping[str, str]
    """Each with its description, for completion. The first is the topic's title."""
    required: Mapping[str, str]
    """Each key with what follows from its absence, as a clause."""
    if_unread: str
    """What follows from a header that the host cannot read, as a clause."""
    if_absent: str
    types: Mapping[str, str] = {}
    """The values of `type`, each with its description."""
    objections: Callable[[MemoryFile, bool], Iterable[Objection]] = lambda file, windows: ()


class Overflow(NamedTuple):
    """The part of a file that its host does not load."""

    line: int
    message: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Host:
    id: str
    label: str
    order: int = 9
    """Its place in lists."""

    # Where its memory is. `*` stands for any one name.
    in_project: tuple[str, ...] = ()
    """Folders from the top of a project, which is "" itself."""
    in_home: tuple[str, ...] = ()
    """Folders from the user's home. They are known by these names wherever they lie."""
    find: Callable[[System, Path], Iterable[Path]] = lambda system, start: ()
    """Where to look from a folder of a project, beyond `in_project`. `status` also names those that do not exist."""
    claims: Callable[[System, Path], bool] = lambda system, folder: False
    """Whether a folder with another name is one of its own, as when a setting moved it."""
    adopts: Callable[[System, Path], bool] = lambda system, folder: False
    """Whether a folder that the user named, and that no host claims, looks like one of its own."""
    rank: Callable[[System, Path, Part], int] = lambda system, folder, part: 1
    """A file that two hosts would read belongs to the one with the higher rank."""

    # What is in it
    layout: tuple[Part, ...]
    """The first part that matches a file counts."""
    base: str = ""
    """A subfolder that messages and `exclude` may leave out of a file's name."""
    records: PurePath | None = None
    config: PurePath | None = None
    destinations: Mapping[Tier, tuple[PurePath, str]] = field(default_factory=dict)
    """For each tier that entries can move to, the file and its heading."""
    index: str | None = None
    """The file that must lead to every topic."""
    header: HeaderFormat | None = None
    links: Mapping[Syntax, Severity] = field(default_factory=dict)
    """The kinds of link that it has, and how grave it is when one leads nowhere."""

    # What it loads
    overflow: Callable[[str], Overflow | None] = lambda text: None
    most_topics: int | None = None
    """It lists only so many, the last modified first."""

    def part_of(self, relative: str) -> Part | None:
        found = self._layout.fullmatch(relative)
        return self.layout[found.lastindex - 1] if found and found.lastindex else None

    def project_of(self, folder: Path) -> Path | None:
        """The project that one of its folders lies in, if it does."""
        places = (place for place in self.in_project if _ends_in(folder, place))
        return next(([folder, *folder.parents][len(PurePath(place).parts)] for place in places), None)

    def is_named(self, folder: Path) -> bool:
        return any(_ends_in(folder, place) for place in (*self.in_project, *self.in_home))

    @cached_property
    def folders(self) -> dict[str, bool]:
        """The subfolders to list, and whether to list those below each."""
        folders: dict[str, bool] = {}
        for part in self.layout:
            folder = part.glob.partition("*")[0].rpartition("/")[0]
            if not any(deep and PurePath(folder).is_relative_to(outer) for outer, deep in folders.items()):
                folders[folder] = "**" in part.glob
        return folders

    @cached_property
    def _layout(self) -> re.Pattern[str]:
        names = {r"\*\*/": "(?:[^./][^/]*/)*", r"\*": r"(?!(?<![^/])\.)[^/]*", r"\.md": r"\.[mM][dD]"}
        wildcard = re.compile("|".join(map(re.escape, names)))
        return re.compile("|".join(f"({wildcard.sub(lambda m: names[m[0]], re.escape(p.glob))})" for p in self.layout))


@dataclass(frozen=True)
class Location:
    """A folder that holds one host's memory, or would."""

    path: Path
    host: Host
    settings_from: "Location | None" = field(default=None, compare=False)
    """The collection whose `config.toml` applies."""

    def part_of(self, file: Path) -> Part | None:
        top, name = self.path.as_posix().rstrip("/") + "/", file.as_posix()
        return self.host.part_of(name[len(top) :]) if name.startswith(top) else None

    @property
    def records(self) -> Path | None:
        return self.path / self.host.records if self.host.records else None

    @property
    def config(self) -> Path | None:
        return self.path / self.host.config if self.host.config else None


def _ends_in(folder: Path, place: str) -> bool:
    names = place.split("/") if place else []
    ending = folder.parts[len(folder.parts) - len(names) :]
    return len(folder.parts) > len(names) and all(name in ("*", one) for name, one in zip(names, ending, strict=True))
