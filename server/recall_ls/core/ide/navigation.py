"""Where links and mentions of IDs lead. `exists` answers for targets that are not among a collection's files."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.findings import Place
from recall_ls.core.ide.topics import places_linking_to, topic_at
from recall_ls.core.markdown.document import Document
from recall_ls.core.markdown.headings import anchor_key, anchor_lines
from recall_ls.core.markdown.links import Link
from recall_ls.core.markdown.nodes import Prose
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.project_paths import ProjectPaths, path_mentions
from recall_ls.core.text.edits import Span
from recall_ls.core.text.ids import MENTION, respelled


class LinkTarget(NamedTuple):
    link: Link
    path: Path
    line: int
    """Of the heading that the link names, or else 0."""


class Mention(NamedTuple):
    id: str
    span: Span


def definitions(
    collection: Collection, file: MemoryFile, line: int, column: int, exists: Callable[[Path], bool]
) -> list[Place]:
    """Where the link at a position leads, or else the entry whose ID is mentioned there."""
    for link, path, first in follow_links(collection, file, exists):
        if link.span.line == line and column in range(*link.columns):
            return [Place(path, Span(first, 0, 0))]
    mention = mention_at(file.document, line, column)
    return [tag.place for tag in collection.tags([mention.id]).get(mention.id, [])] if mention else []


def references(collection: Collection, file: MemoryFile, line: int, column: int, *, with_own: bool) -> list[Place]:
    """Every place that names the ID at a position, or the ID of the entry there. Else the links to the topic."""
    mention = mention_at(file.document, line, column)
    nodes = (node for _, node, _ in file.document.nodes_between(line, line) if not isinstance(node, Prose))
    id_ = mention.id if mention else next((node.tags[0].word for node in nodes if node.tags), None)
    if id_ is None:
        topic = found[0] if (found := topic_at(collection, file, line, column)) else file
        own_place = [Place(topic.path, topic.offsets.line(0))] if with_own else []
        return [*own_place, *places_linking_to(collection, topic.path)] if topic.is_topic else []
    own = set() if with_own else {tag.place for tag in collection.tags([id_]).get(id_, [])}
    return [place for place in _mentions_of(collection, id_) if place not in own]


def follow_links(folder: Collection, file: MemoryFile, exists: Callable[[Path], bool]) -> Iterator[LinkTarget]:
    """The links that lead somewhere."""
    anchors: dict[Path, dict[str, int]] = {}
    for link in folder.links(file):
        if path := folder.names.existing_target(file, link, exists):
            if link.fragment and path in folder.files and path not in anchors:
                anchors[path] = anchor_lines(folder.files[path].document)
            line = anchors.get(path, {}).get(anchor_key(link.fragment), 0) if link.fragment else 0
            yield LinkTarget(link, path, line)


def follow_paths(collection: Collection, file: MemoryFile, paths: ProjectPaths) -> Iterator[tuple[Span, Path]]:
    """The project's files that the text names, other than in a link that is followed anyway."""
    linked = {(link.span.line, column) for link in collection.links(file) for column in range(*link.columns)}
    for mention in path_mentions(file, paths.live) if paths.live else ():
        if mention.span[:2] not in linked:
            yield mention.span, paths.live[mention.written]


def mention_at(document: Document, line: int, column: int) -> Mention | None:
    mentions = _mentions(line, document.line(line))
    return next((mention for mention in mentions if mention.span.start <= column <= mention.span.end), None)


def _mentions_of(store: Collection, id_: str) -> Iterator[Place]:
    """Every place that names the ID, its own entry and the daily logs included."""
    for file in store.files.values():
        for first, chunk, _ in file.document.sections:
            if id_[2:] in chunk.text.lower():
                found = (mention for row, line in enumerate(chunk.lines) for mention in _mentions(first + row, line))
                yield from (Place(file.path, mention.span) for mention in found if mention.id == id_)


def _mentions(number: int, line: str) -> Iterator[Mention]:
    for found in MENTION.finditer(line):
        if id_ := respelled(found[1]):
            yield Mention(id_, Span(number, *found.span()))
