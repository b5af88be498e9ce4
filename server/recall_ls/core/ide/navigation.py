"""Where the links of a topic file lead. `exists` answers for targets that are not among the folder's files."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.markdown.links import Link
from recall_ls.core.markdown.nodes import Heading
from recall_ls.core.memory.names import folded
from recall_ls.core.topics.folder import TopicFile, TopicFolder

_NOT_IN_ANCHOR = re.compile(r"[\W_]+")


class Followed(NamedTuple):
    link: Link
    path: Path
    line: int
    """Of the heading that the link names, or else 0."""


def follow_links(folder: TopicFolder, file: TopicFile, exists: Callable[[Path], bool]) -> Iterator[Followed]:
    """The links that lead somewhere."""
    anchors: dict[Path, dict[str, int]] = {}
    for link in file.links:
        if path := folder.names.existing_target(file, link, exists):
            if link.fragment and path in folder.files and path not in anchors:
                anchors[path] = _anchors(folder.files[path])
            yield Followed(link, path, anchors.get(path, {}).get(_anchor(link.fragment), 0) if link.fragment else 0)


def target_at(
    folder: TopicFolder, file: TopicFile, line: int, column: int, exists: Callable[[Path], bool]
) -> Followed | None:
    """Follows the link whose text or target holds this position."""
    on_line = (one for one in follow_links(folder, file, exists) if one.link.span.line == line)
    return next((one for one in on_line if column in range(*one.link.columns)), None)


def _anchors(file: TopicFile) -> dict[str, int]:
    """The line of each heading; of the first, where two read alike."""
    headings = [(line, node) for line, node, _ in file.document.nodes() if isinstance(node, Heading)]
    return {_anchor(heading.text): line for line, heading in reversed(headings)}


def _anchor(text: str) -> str:
    """Equal for a heading and for the ways in which links spell it: `Roll back`, `roll-back`."""
    return _NOT_IN_ANCHOR.sub("", folded(text))
