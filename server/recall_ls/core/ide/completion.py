"""What can be typed at a place in a topic file: a link's target, a header key, or a memory's type."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.inline import mask_literals
from recall_ls.core.markdown.links import is_wiki_name, prose_runs
from recall_ls.core.memory.index import as_destination
from recall_ls.core.memory.names import relative_link
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import count_line_ends, split_lines
from recall_ls.core.topics.folder import Host, TopicFile, TopicFolder

_KEYS = {
    Host.CLAUDE_CODE: {
        "name": "A short name, which wiki links can use",
        "description": "One line, by which this memory is picked",
        "type": "user, feedback, project or reference",
        "metadata": "Holds `type`, where Claude Code now writes it",
    },
    Host.CLACKY: {
        "topic": "The title in Clacky's list of memories",
        "description": "One line, by which this memory is picked",
        "updated_at": "A date, in quotes",
    },
}
_TYPES = {
    "user": "Who the user is",
    "feedback": "How the user wants the work done",
    "project": "Goals and constraints that the code does not show",
    "reference": "Where to find something outside the project",
}

_KEY = re.compile(r"( *)(\w*)")
_TYPE = re.compile(r" *type: +[\"']?(\w*)")
_OPEN_WIKI = re.compile(r"\[\[([^\[\]|#]*)\Z")
_OPEN_LINK = re.compile(r"\]\(([^\s()#:<]*)\Z")
_REST_OF_WIKI = re.compile(r"[^\[\]|#]*+(?=\]\]|[|#])|\]?")
_REST_OF_LINK = re.compile(r"[^\s()#]*+(?=[)#]| \")")
_LOOK_BACK = 512


class Offer(Enum):
    FILE = auto()
    KEY = auto()
    VALUE = auto()


class Completion(NamedTuple):
    offer: Offer
    label: str
    detail: str
    span: Span
    text: str
    """What takes the place of `span`."""


def complete(folder: TopicFolder, file: TopicFile, line: int, column: int) -> list[Completion]:
    lines = split_lines(file.text)
    if line >= len(lines):
        return []
    column = min(column, len(lines[line]))
    if _in_header(file, line) and not folder.is_index(file):
        return list(_header_words(folder.host, file, lines[line], line, column))
    return list(_targets(folder, file, lines[line], line, column))


def _in_header(file: TopicFile, line: int) -> bool:
    frame = file.header.frame
    if frame is None:
        return line == 1 and file.text.startswith(("---\n", "---\r"))
    first, last = count_line_ends(file.text[: frame.start]), count_line_ends(file.text[: frame.end])
    return first <= line < last or (line == last and not frame.closed)


def _header_words(host: Host, file: TopicFile, text: str, line: int, column: int) -> Iterator[Completion]:
    if host is Host.CLAUDE_CODE and (typed := _TYPE.match(text)) and typed.start(1) <= column <= typed.end(1):
        span = Span(line, *typed.span(1))
        yield from (Completion(Offer.VALUE, name, detail, span, name) for name, detail in _TYPES.items())
    elif (typed := _KEY.match(text)) and typed.start(2) <= column <= typed.end(2):
        present = {field.path[-1] for field in file.header.fields}
        has_colon = text.startswith(":", typed.end())
        for key, detail in _KEYS[host].items():
            if key not in present and (not typed[1] or (key == "type" and "metadata" in present)):
                ending = "" if has_colon else ":" if key == "metadata" else ": "
                yield Completion(Offer.KEY, key, detail, Span(line, *typed.span(2)), key + ending)


def _targets(folder: TopicFolder, file: TopicFile, text: str, line: int, column: int) -> Iterator[Completion]:
    since = max(0, column - _LOOK_BACK)
    wiki = _OPEN_WIKI.search(text, since, column)
    opened = wiki or _OPEN_LINK.search(text, since, column)
    if not opened or not _is_prose(file, line, opened.start()):
        return
    rest = (_REST_OF_WIKI if wiki else _REST_OF_LINK).match(text, column)
    span = Span(line, opened.start(1), rest.end() if rest else column)
    is_closed = text.startswith(("]]", "|", "#"), span.end) if wiki else rest is not None
    closer = "" if is_closed else "]]" if wiki else ")"
    for other in folder.topics:
        if other is not file:
            name = _wiki_name(folder, other) if wiki else as_destination(relative_link(file.path, other.path))
            if name:
                detail = excerpt(other.header.description or other.header.title or "", 120)
                yield Completion(Offer.FILE, name, detail, span, name + closer)


def _wiki_name(folder: TopicFolder, file: TopicFile) -> str | None:
    """The first of a file's names that leads to it. Claude Code writes its links by `name`."""
    title = file.header.title if folder.host is Host.CLAUDE_CODE else None
    for name in (title, file.path.stem):
        if name and is_wiki_name(name) and folder.names.wiki_target(name) == file.path:
            return name
    path = file.path.relative_to(folder.path).as_posix()[:-3]
    return path if is_wiki_name(path) else None


def _is_prose(file: TopicFile, line: int, column: int) -> bool:
    for first, run in prose_runs(file.text, file.header.body_start):
        if first <= line <= first + run.count("\n"):
            offset = sum(len(above) + 1 for above in run.split("\n")[: line - first]) + column
            return mask_literals(run)[offset] == run[offset]
    return False
