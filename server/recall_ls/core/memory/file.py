"""One version of a file in a topic folder. What follows from its text is remembered on it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from recall_ls.core.markdown.blocks import frontmatter_end
from recall_ls.core.markdown.document import Document, parse
from recall_ls.core.markdown.header.reading import Header, read_header
from recall_ls.core.markdown.links import Link, named_files, read_links
from recall_ls.core.text.measure import tokens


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
        """Bullets or prose between two rules at the top are a faulty header to a host, and still memory."""
        is_header = self.header.title or self.header.description or frontmatter_end(self.text)
        return self.text[self.header.body_start if is_header else 0 :]

    @cached_property
    def body_tokens(self) -> int:
        return tokens(self.body.strip())

    @cached_property
    def links(self) -> list[Link]:
        return read_links(self.text, self.header.body_start)

    @cached_property
    def named_paths(self) -> list[Path]:
        return [self.beside(name) for name in named_files(self.text, self.header.body_start)]

    def beside(self, relative: str) -> Path:
        """Where a relative link in this file points."""
        return _joined(self._parent, relative)

    @cached_property
    def _parent(self) -> Path:
        return self.path.parent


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
