"""Headings and entries as symbols."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from recall_ls.core.markdown.document import Document
from recall_ls.core.markdown.nodes import Entry, Heading
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import MemoryFile
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import clipped

_NAME_WIDTH = 100


@dataclass
class Symbol:
    """A heading with what stands under it, or an entry."""

    node: Entry | Heading
    line: int
    last_line: int
    children: list["Symbol"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return clipped(mask_secrets(self.node.text), _NAME_WIDTH) or "(no text)"


def outline(document: Document) -> list[Symbol]:
    top: list[Symbol] = []
    open_headings: list[Symbol] = []
    for line, node, headings in document.nodes():
        last_line = line + len(node.lines) - 1
        del open_headings[len(headings) - isinstance(node, Heading) :]
        for heading in open_headings:
            heading.last_line = last_line
        if isinstance(node, Entry | Heading):
            symbol = Symbol(node, line, last_line)
            (open_headings[-1].children if open_headings else top).append(symbol)
            if isinstance(node, Heading):
                open_headings.append(symbol)
    return top


def flattened(symbols: list[Symbol], parent: Symbol | None = None) -> Iterator[tuple[Symbol, Symbol | None]]:
    """Each symbol with its parent."""
    for symbol in symbols:
        yield symbol, parent
        yield from flattened(symbol.children, symbol)


def find_symbols(store: Collection, query: str) -> Iterator[tuple[MemoryFile, Symbol, Symbol | None]]:
    """The symbols whose text and ID hold every word of the query, each with its file and its parent."""
    words = query.casefold().replace("^", "").split()
    for file in store.files.values():
        for symbol, parent in flattened(outline(file.document)):
            text = " ".join([symbol.node.text, *(tag.word for tag in symbol.node.tags)]).casefold()
            if all(word in text for word in words):
                yield file, symbol, parent
