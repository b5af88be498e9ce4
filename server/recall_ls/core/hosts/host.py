"""What a host says about its memory: where it is, how it is laid out, and what is loaded of it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import NamedTuple, Protocol

from recall_ls.core.advice import Advice
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.files.sync_conflicts import without_conflict_marks
from recall_ls.core.findings import Severity
from recall_ls.core.fixes import Rewrite
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.text.edits import Span

NEAR_LIMIT = 0.85
"""The share of a limit from which a file is nearly full."""
ARCHIVE = ".recall/archive"
"""Where archived topics go, under the paths that they had."""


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
    def read_labels(self, folder: Path, name: str) -> tuple[tuple[str, str], ...]:
        """Each subfolder, with the text of its file of that name, which comes with it and never changes."""

    def is_local(self, file: Path) -> bool:
        """Whether git can tell that a file did not come with its checkout."""

    def was_renamed(self, folder: Path) -> bool:
        """Whether a folder shows signs of it. They fade when a name in it changes, and some systems have none."""

    def folder_in(self, variable: str, *in_home: str) -> Path | None:
        """The folder that an environment variable names, or else this one in the user's home."""


class Choice(Advice):
    """A note on something that the user has set. Any other note says that memory is being lost."""


class SwitchedOff(Choice):
    """The user has turned the host's memory off."""


class Stranded(Advice):
    """A note on a folder that the project seems to have left behind when it was moved."""

    folder: Path
    was: Path
    """Where its project was."""


class Owner(NamedTuple):
    """The project that a folder outside it is the memory of. Each part is None where it cannot be told."""

    path: Path | None = None
    exists: bool | None = None
    was: Path | None = None
    """Where one that is gone was. Without `path`, this is a guess."""

    @classmethod
    def at(cls, system: System, path: Path | None) -> "Owner":
        """For a host that records the path."""
        return cls() if path is None else cls(path, True) if system.is_folder(path) else cls(path, False, path)


class Part(NamedTuple):
    """Some of a collection's files. In `glob`, `*` is within a name, `**/` is any folders, and `.md` has any case."""

    glob: str
    role: Role
    tier: Tier = Tier.TOPIC
    is_recalled: bool = True
    """Otherwise its files are only checked: no search finds them, and no assistant is given them."""
    is_listed: bool = True
    """Otherwise its files are known to be the host's, and are not read."""


class Objection(NamedTuple):
    """Why a host cannot read a header that we can."""

    span: Span
    cause: str
    advice: str
    fix: Rewrite | None
    effect: str = ""
    """What follows, if that is less than the loss of the header."""


class HeaderFormat(NamedTuple):
    keys: Mapping[str, str]
    """Each with its description, for completion. The first is the topic's title."""
    required: Mapping[str, str]
    """Each key with what follows from its absence, as a clause."""
    if_unread: Callable[[MemoryFile], str]
    """What follows from a header that the host cannot read, as a clause."""
    if_absent: str
    types: Mapping[str, str] = {}
    """The values of `type`, each with its description."""
    is_yaml: bool = True
    objections: Callable[[MemoryFile, bool], Iterable[Objection]] = lambda file, windows: ()


class Tuning(NamedTuple):
    """What the host's own settings say about one of its folders."""

    ignored: tuple[str, ...] = ()
    """Regular expressions for the files that it hides from its model."""
    read_only: tuple[str, ...] = ()
    """Regular expressions for the files that it lets no model change."""
    prefix: str = ""
    """Those expressions match all of this and a file's path, without `.md`."""
    limits: Mapping[str, int] = {}
    """How much it loads of each file."""
    roots: Mapping[str, Path] = {}
    """Where a reference leads, by the first of these prefixes that it has."""
    is_loaded: bool = True
    """False for a folder that the host does not know of."""
    new_index: str = ""
    """What an index that we make must start with."""
    project_paths: str = ""
    """A regular expression for the ways in which a folder that all projects share names the one at hand."""

    def matches(self, patterns: tuple[str, ...], folder: Path, file: Path) -> bool:
        name = self.prefix + file.relative_to(folder).as_posix()[:-3] if patterns else ""
        return any(re.fullmatch(pattern, name) for pattern in patterns)


class BodyLimit(NamedTuple):
    """How much of a topic the host passes on."""

    size: int
    unit: str
    measure: Callable[[str], int]
    verb: str


class Overflow(NamedTuple):
    """The part of a file that its host does not load."""

    line: int
    message: str
    last: int | None = None
    """The last line that is lost, if the end of the file is loaded."""

    def reaches(self, first: int, last: int) -> bool:
        """Whether any of these lines is lost."""
        return self.line <= last and (self.last is None or first <= self.last)


class Load(NamedTuple):
    """How much of its tightest limit a file takes that its host loads at the start of a session."""

    used: int
    limit: int
    unit: str
    overflow: Overflow | None = None

    @property
    def share(self) -> float:
        """Over 1 when something is lost. Other files may have left a limit of 0."""
        return self.used / self.limit if self.limit else 2.0 * bool(self.used)


@dataclass(frozen=True, eq=False, kw_only=True)
class Host:
    id: str
    label: str
    order: int = 9
    """Its place in lists."""

    # Where its memory is. `*` stands for any one name.
    in_project: tuple[str, ...] = ()
    """Folders from the top of a project, which is "" itself."""
    signs: tuple[str, ...] = ()
    """If there are any, such a folder counts only with one of these files in it."""
    in_home: tuple[str, ...] = ()
    """Folders from the user's home. They are known by these names wherever they lie."""
    moved_by: tuple[str, ...] = ()
    """The environment variables that move those."""
    signs_in_home: tuple[str, ...] = ()
    """Files from the home that tell an editor of its memory, if `in_home` does not, or is there without any."""
    top: Callable[[System, Path], Path | None] = lambda system, start: None
    """The project that a folder is in, if it does not go by git alone. `in_project` does not apply above it."""
    find: Callable[[System, Path], Iterable[Path]] = lambda system, start: ()
    """Where to look from a folder of a project, beyond `in_project`. `status` also names those that do not exist."""
    own: Callable[[System, Path], Path | None] = lambda system, start: None
    """The one of those that it reads and writes, if its others hold copies. It need not exist."""
    claims: Callable[[System, Path], bool] = lambda system, folder: False
    """Whether a folder with another name is one of its own, as when a setting moved it."""
    adopts: Callable[[System, Path], bool] = lambda system, folder: False
    """Whether a folder that the user named, and that no host claims, looks like one of its own."""
    rank: Callable[[System, Path, Part], int] = lambda system, folder, part: 1
    """A file that two hosts would read belongs to the one with the higher rank."""
    tune: Callable[[System, "Location"], Tuning] = lambda system, location: Tuning()
    notes: Callable[[System, Path], Iterable[str]] = lambda system, start: ()
    """What a user who works in this folder should know about where its memory is."""
    name: Callable[[Path], str] = lambda folder: ""
    """What tells one of its folders from the others."""
    is_private: bool = False
    """Whether each folder is for one agent alone, also in a project. A hook passes it on only if the user names it."""
    of_all_projects: Callable[[System], Iterable[Path]] = lambda system: ()
    """The folders that it keeps for the user's projects, outside them. They need not exist."""
    project_for: Callable[[System, Path], Owner] = lambda system, folder: Owner()
    is_global: Callable[[Path], bool] = lambda folder: False
    """Whether one of its folders that lies outside a project is shared by all projects."""

    # What is in it
    layout: tuple[Part, ...]
    """The first part that matches a file counts."""
    is_read_only: bool = False
    """Whether the host alone writes there. We then write nothing, offer no fix, and let no finding fail a check."""
    base: str = ""
    """A subfolder that messages and `exclude` may leave out of a file's name."""
    records: PurePath | None = None
    destinations: Mapping[Tier, tuple[PurePath, str]] = field(default_factory=dict)
    """For each tier that entries can move to, the file and its heading."""
    index: str | None = None
    """The file that must lead to every topic."""
    header: HeaderFormat | None = None
    links: Mapping[Syntax, Severity] = field(default_factory=dict)
    """The kinds of link that it has, and how grave it is when one leads nowhere."""
    reference: str = ""
    """What opens a link of `Syntax.REFERENCE`."""

    # What it loads
    needs_lower_case_suffix: bool = False
    reads_hidden_folders: bool = False
    """It would load our archive too, so the files there end in `.MD`."""
    load: Callable[[str, str, Tuning], Load | None] = lambda name, text, tuning: None
    """By a file's path in the folder. None if it is not loaded at the start. A topic must be among the `limits`."""
    staging: re.Pattern[str] | None = None
    """The parts of its files that hold candidates for memory or its bookkeeping, which are not recalled."""
    asides: Callable[[str, str, Tuning], Iterable[int]] = lambda name, text, tuning: ()
    """The lines of a file of notes that a search finds, but that no assistant is given."""
    body_limit: BodyLimit | None = None
    most_topics: int | None = None
    """It lists only so many, the last modified first."""
    recalls_bare_topics: bool = False
    """Its instructions say that a recalled topic is its title and its body, and nothing else."""

    @cached_property
    def has_topics(self) -> bool:
        return any(part.role is Role.TOPIC for part in self.layout)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """Its own layout, and our archive of its topics."""
        return (*self.layout, Part(f"{ARCHIVE}/**/*.md", Role.LOG, Tier.ARCHIVE)) if self.has_topics else self.layout

    def part_of(self, relative: str) -> Part | None:
        original = without_conflict_marks(relative)
        found = self._layout.fullmatch(original)
        part = self.parts[found.lastindex - 1] if found and found.lastindex else None
        return part._replace(role=Role.CONFLICT) if part and original != relative else part

    def project_of(self, folder: Path) -> Path | None:
        """The project that one of its folders lies in, if it does."""
        places = (place for place in self.in_project if _ends_in(folder, place))
        return next(([folder, *folder.parents][len(PurePath(place).parts)] for place in places), None)

    def has(self, system: System, folder: Path) -> bool:
        """Whether a folder is one of its own."""
        if self.project_of(folder) and (not self.signs or any(system.exists(folder / sign) for sign in self.signs)):
            return True
        return any(_ends_in(folder, place) for place in self.in_home) or self.claims(system, folder)

    @cached_property
    def folders(self) -> dict[str, bool]:
        """The subfolders to list, and whether to list those below each."""
        globs = (part.glob.partition("*") for part in self.parts if part.is_listed)
        listed = {(fixed.rpartition("/")[0], "/" in rest) for fixed, _, rest in globs}
        deep = [folder for folder, is_deep in listed if is_deep]
        below = {folder for folder, _ in listed for outer in deep if PurePath(outer) in PurePath(folder).parents}
        return {folder: folder in deep for folder, _ in sorted(listed) if folder not in below or folder == ARCHIVE}

    @cached_property
    def _layout(self) -> re.Pattern[str]:
        names = {r"\*\*/": "(?:[^./][^/]*/)*", r"\*": r"(?!(?<![^/])\.)[^/]*", r"\.md": r"\.[mM][dD]"}
        wildcard = re.compile("|".join(map(re.escape, names)))
        return re.compile("|".join(f"({wildcard.sub(lambda m: names[m[0]], re.escape(p.glob))})" for p in self.parts))


@dataclass(frozen=True)
class Location:
    """A folder that holds one host's memory, or would."""

    path: Path
    host: Host
    start: Path | None = field(default=None, compare=False)
    """Where the request is made from. The settings there apply to it too."""
    project: Path | None = field(default=None, compare=False)
    """The project that it is the memory of, where that is known."""
    original: Path | None = field(default=None, compare=False)
    """The host's own folder, if this is another. Of a topic that both have, that one's counts."""
    named: tuple[Path, ...] = field(default=(), compare=False)
    """The folders that the user named. Any link may lead into those."""

    @property
    def label(self) -> str:
        return f"{self.host.label} ({name})" if (name := self.host.name(self.path)) else self.host.label

    @property
    def is_shared(self) -> bool:
        """Whether all projects have it."""
        return self.host.is_global(self.path) and not self.host.project_of(self.path)

    def part_of(self, file: Path) -> Part | None:
        return None if (name := self.name_of(file)) is None else self.host.part_of(name)

    def name_of(self, file: Path) -> str | None:
        """Its path from the folder, with slashes, if it lies in it. This takes a tenth of pathlib's time."""
        name = file.as_posix()
        return name[len(self._top) :] if name.startswith(self._top) else None

    @cached_property
    def _top(self) -> str:
        return self.path.as_posix().rstrip("/") + "/"

    @property
    def records(self) -> Path | None:
        return self.path / self.host.records if self.host.records else None

    @property
    def topic_records(self) -> Path | None:
        return self.path / ".recall" / "topics.json" if self.host.has_topics else None


def _ends_in(folder: Path, place: str) -> bool:
    names = place.split("/") if place else []
    ending = folder.parts[len(folder.parts) - len(names) :]
    return len(folder.parts) > len(names) and all(name in ("*", one) for name, one in zip(names, ending, strict=True))
