"""Where the links of a topic file lead."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.changes import Span
from recall_ls.core.findings import FILE_START, Place
from recall_ls.core.nodes import Heading
from recall_ls.core.topics.folder import TopicFile, TopicFolder, folded
from recall_ls.core.topics.links import Link

_NOT_IN_ANCHOR = re.compile(r"[\W_]+")


class Followed(NamedTuple):
    span: Span
    target: Place
    description: str | None


def follow_links(folder: TopicFolder, file: TopicFile, exists: Callable[[Path], bool]) -> Iterator[Followed]:
    """The links that lead somewhere. `exists` answers for targets that are not among the folder's files."""
    anchors: dict[Path, dict[str, int]] = {}
    for link in file.links:
        path = folder.existing_target(file, link, exists)
        if path is None:
            continue
        target, span = folder.files.get(path), FILE_START
        if target and link.fragment:
            if path not in anchors:
                anchors[path] = _anchors(target)
            span = Span(anchors[path].get(_anchor(link.fragment), 0), 0, 0)
        yield Followed(link.span, Place(path, span), target.header.description if target else None)


def link_at(file: TopicFile, line: int, column: int) -> Link | None:
    """The link whose text or target holds this position."""
    on_line = (link for link in file.links if link.span.line == line)
    return next((link for link in on_line if link.columns[0] <= column < link.columns[1]), None)


def _anchors(file: TopicFile) -> dict[str, int]:
    """The line of each heading; of the first, where two read alike."""
    headings = [(line, node) for line, node, _ in file.document.nodes() if isinstance(node, Heading)]
    return {_anchor(heading.text): line for line, heading in reversed(headings)}


def _anchor(text: str) -> str:
    """Equal for a heading and for the ways in which links spell it: `Roll back`, `roll-back`."""
    return _NOT_IN_ANCHOR.sub("", folded(text))
