"""One version of one memory file. What follows from its text is worked out when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar, TypeVarTuple

from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.markdown.attributes import DEFAULT_LABELS
from recall_ls.core.markdown.blocks import frontmatter_end
from recall_ls.core.markdown.conflicts import MergeConflict, conflicts, may_hold_conflict
from recall_ls.core.markdown.document import Document, memoized, parse
from recall_ls.core.markdown.header.reading import Header, read_header
from recall_ls.core.markdown.links import Link, Reader, read_all_links, read_by_chunk, read_links, read_mentions
from recall_ls.core.text.edits import Offsets

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")


class Cache(Protocol):
    def __call__(self, file: "MemoryFile", name: str, key: str, work: Callable[[], _T]) -> _T:
        """What `work` gives, or gave in an earlier run for the same file, name and key."""


class Content(NamedTuple):
    """A file as it was read."""

    text: str = ""
    encoding: str = "utf-8"
    """On disk: `utf-8`, `utf-8-sig`, `utf-16-le` or `utf-16-be`."""
    modified: float = 0
    problem: str | None = None
    """Why there is no text, as a clause about the file."""
    editor_lines: int | None = None
    """Set if `text` merges changes on disk into unsaved edits: how many of its lines the editor has."""


@dataclass(frozen=True, eq=False)
class MemoryFile:
    path: Path
    tier: Tier
    role: Role
    content: Content
    labels: tuple[str, ...] = DEFAULT_LABELS
    memo: dict[object, Any] = field(default_factory=dict)
    cache: Cache | None = None
    """Only a file that was read from the disk has one, so unsaved text is never stored."""

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def problem(self) -> str | None:
        return self.content.problem

    @property
    def gets_ids(self) -> bool:
        return self.role is Role.ENTRIES

    @property
    def is_topic(self) -> bool:
        return self.role in (Role.TOPIC, Role.EXTRA)

    @property
    def is_archived_topic(self) -> bool:
        return self.tier is Tier.ARCHIVE and self.role is Role.LOG

    @property
    def is_inert(self) -> bool:
        """Whether it is neither searched nor changed."""
        return self.role in (Role.GENERATED, Role.CONFLICT)

    @property
    def is_live(self) -> bool:
        """Whether its entries are in use, and so come up for review."""
        return self.gets_ids and self.tier.is_live

    @cached_property
    def digest(self) -> bytes:
        """Of all that a result in the cache may depend on."""
        about = f"{self.path}\0{self.tier}{self.role}{self.labels}{self.content.encoding}\0"
        return sha256((about + self.text).encode("utf-8", "surrogatepass")).digest()[:16]

    def worked_out(self, name: str, work: Callable[[], _T], key: str = "") -> _T:
        """`key` stands for all else that the result depends on."""
        return self.cache(self, name, key, work) if self.cache else work()

    @cached_property
    def document(self) -> Document:
        return parse(self.text, self.labels)

    @property
    def is_parsed(self) -> bool:
        return "document" in vars(self)

    @property
    def conflicts(self) -> list[MergeConflict]:
        """Most files need no parsing to show that they have none."""
        return conflicts(self.document) if self.is_parsed or may_hold_conflict(self.text) else []

    @cached_property
    def header(self) -> Header:
        return self.worked_out("header", lambda: read_header(self.text))

    @property
    def body(self) -> str:
        """Bullets or prose between two rules at the top are a faulty header to a host, and still memory."""
        is_header = self.header.title or self.header.description or frontmatter_end(self.text)
        return self.text[self.header.body_start if is_header else 0 :]

    @cached_property
    def links(self) -> list[Link]:
        return self.worked_out("links", lambda: self.read_body(read_links))

    @cached_property
    def all_links(self) -> list[Link]:
        return read_all_links(self.text, self.header.body_start)

    @cached_property
    def mentions(self) -> list[Link]:
        return self.worked_out("mentions", lambda: self.read_body(read_mentions))

    def read_body(self, read: Reader) -> list[Link]:
        """A file that is being edited is read by chunk, unless a faulty header ends elsewhere than the first chunk."""
        if self.is_parsed and len(self.document.sections[0].chunk.text) == self.header.body_start:
            return read_by_chunk(self.document, read)
        return read(self.text, self.header.body_start)

    @cached_property
    def offsets(self) -> Offsets:
        return Offsets(self.text)

    @cached_property
    def folder(self) -> Path:
        return self.path.parent

    def revised(self, content: Content) -> "MemoryFile":
        """The next version, for which only the chunks that changed are parsed."""
        file = replace(self, content=content, memo={}, cache=None)
        vars(file)["document"] = parse(content.text, self.labels, self.document)
        return file

    def with_text(self, text: str) -> "MemoryFile":
        return self if text == self.text else self.revised(self.content._replace(text=text))


def cached(compute: Callable[[MemoryFile, *_Args], _T]) -> Callable[[MemoryFile, *_Args], _T]:
    """As `memoized`, and also between runs. Its other arguments are plain values, which their `repr` tells apart."""
    name = f"{compute.__module__}.{compute.__name__}"

    @wraps(compute)
    def stored(file: MemoryFile, *args: *_Args) -> _T:
        return file.worked_out(name, lambda: compute(file, *args), repr(args))

    return memoized(stored)
