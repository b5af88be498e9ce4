"""What memory and instruction files state, in the passages that are compared to find an overlap."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.document import memoized, parse
from recall_ls.core.markdown.nodes import Form, Heading, Prose
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.lines import count_line_ends

_POINTS_ON = re.compile(r"\W*(?:(?:see(?: also)?|related|links?)\b\W*)?\[[^\]]*\][(\]]|.*[:：]\W*\Z", re.I | re.DOTALL)
"""A list of links, or the words that lead to a list or to code."""


class Statement(NamedTuple):
    path: Path
    line: int
    text: str
    """Without secrets."""


class Overlap(NamedTuple):
    """The closest passages of two texts on one subject."""

    score: float
    own: Statement
    other: Statement


@memoized
def statements(file: MemoryFile) -> list[Statement]:
    """Its paragraphs and list items. A topic that has none says it all in its description."""
    found = list(_statements(file))
    field, description = file.header.field("description"), file.header.description
    if found or not (field and description):
        return found
    return [Statement(file.path, count_line_ends(file.text[: field.key_start]), mask_secrets(description))]


def _statements(file: MemoryFile) -> Iterator[Statement]:
    start = count_line_ends(file.text.removesuffix(file.body))
    for line, node, _ in parse(mask_secrets(file.text), file.labels, file.document).nodes():
        is_prose = not isinstance(node, Heading) and not (isinstance(node, Prose) and node.form is Form.CODE)
        if line >= start and node.text and is_prose and not _POINTS_ON.match(node.text):
            yield Statement(file.path, line, node.text)
