"""Topics, headings and entries as symbols."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.ide.topics import last_header_line
from recall_ls.core.markdown.nodes import Entry, Heading
from recall_ls.core.memory.collection import Collection
from recall_ls.core.secrets import mask_quote, mask_secrets
from recall_ls.core.text.wording import clipped

_NAME_WIDTH = 100


@dataclass
class Symbol:
    """A heading with what stands under it, an entry, or a topic's header as a heading of level 0."""

    node: Entry | Heading
    line: int
    last_line: int
    children: list["Symbol"] = field(default_factory=list)
    description: str = ""
    source: str = field(default="", repr=False)
    """The text of its file."""

    @property
    def is_topic(self) -> bool:
        return isinstance(self.node, Heading) and self.node.level == 0

    @property
    def name(self) -> str:
        return clipped(mask_quote(self.node.text, self.source), _NAME_WIDTH) or "(no text)"


def outline(file: MemoryFile) -> list[Symbol]:
    top = [_topic(file)] if file.is_topic and file.header.title else []
    open_headings: list[Symbol] = []
    for line, node, headings in file.document.nodes():
        last_line = line + len(node.lines) - 1
        del open_headings[len(headings) - isinstance(node, Heading) :]
        for heading in open_headings:
            heading.last_line = last_line
        if isinstance(node, Entry | Heading):
            symbol = Symbol(node, line, last_line, source=file.text)
            (open_headings[-1].children if open_headings else top).append(symbol)
            if isinstance(node, Heading):
                open_headings.append(symbol)
    return top


def _topic(file: MemoryFile) -> Symbol:
    node = Heading((file.document.line(0),), file.header.title or file.path.stem, 0, (), superseded=False)
    return Symbol(
        node, 0, last_header_line(file), description=clipped(mask_secrets(file.header.description or ""), 200)
    )


def flattened(symbols: list[Symbol], parent: Symbol | None = None) -> Iterator[tuple[Symbol, Symbol | None]]:
    """Each symbol with its parent."""
    for symbol in symbols:
        yield symbol, parent
        yield from flattened(symbol.children, symbol)


def find_symbols(store: Collection, query: str) -> Iterator[tuple[MemoryFile, Symbol, Symbol | None]]:
    """The symbols whose text and ID hold every word of the query, each with its file and its parent."""
    words = query.casefold().replace("^", "").split()
    for file in store.files.values():
        unnamed = [_topic(file)] if file.is_topic and not file.header.title else []
        for symbol, parent in flattened([*unnamed, *outline(file)]):
            of_topic = [file.path.name, symbol.description] if symbol.is_topic else []
            text = " ".join([symbol.node.text, *of_topic, *(tag.word for tag in symbol.node.tags)]).casefold()
            if all(word in text for word in words):
                yield file, symbol, parent
