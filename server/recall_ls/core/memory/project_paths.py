"""The files of its project that memory names in its text."""

from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile, cached
from recall_ls.core.markdown.document import Chunk, Headings, memoized
from recall_ls.core.markdown.nodes import Form, Node, Prose
from recall_ls.core.text.edits import Span
from recall_ls.core.text.paths import paths_in


class Gone(NamedTuple):
    """A file that git once tracked. Paths are from the repository's top."""

    path: str
    commit: str
    moved_to: str | None


class ProjectPaths(NamedTuple):
    """What became of the paths in a collection's text, each under its spelling there."""

    top: Path = Path()
    live: Mapping[str, Path] = {}
    gone: Mapping[str, Gone] = {}


class PathMention(NamedTuple):
    written: str
    span: Span
    node: Node
    row: int
    """Its line in the node."""
    headings: Headings


@cached
def written_paths(file: MemoryFile) -> frozenset[str]:
    """Every word that may be a path. It parses no file that a check would not."""
    if file.gets_ids or file.is_parsed:
        return frozenset().union(*(_in_chunk(one.chunk) for one in file.document.sections))
    return _in_text(file.text)


def path_mentions(file: MemoryFile, wanted: Container[str]) -> Iterator[PathMention]:
    """Where the body has one of those spellings, outside comments."""
    for first, chunk, above in file.document.sections:
        is_named = any(written in wanted for written in _in_chunk(chunk))
        for line, node, headings in chunk.place(first, above) if is_named else ():
            for row, text in enumerate(() if isinstance(node, Prose) and node.form is Form.COMMENT else node.lines):
                for start, written in paths_in(text):
                    if written in wanted:
                        yield PathMention(written, Span(line + row, start, start + len(written)), node, row, headings)


@memoized
def _in_chunk(chunk: Chunk) -> frozenset[str]:
    return _in_text(chunk.text)


def _in_text(text: str) -> frozenset[str]:
    words = (word for word in set(text.split()) if "/" in word or "." in word[:-1])
    return frozenset(written for word in words for _, written in paths_in(word))
