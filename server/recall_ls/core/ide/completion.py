"""What can be typed at a place in a memory file: a link's target, a header key, or a memory's type."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.hosts.host import HeaderFormat
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.header.triggers import KEY
from recall_ls.core.markdown.inline import mask_literals
from recall_ls.core.markdown.links import Syntax, is_wiki_name, prose_runs
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import as_destination
from recall_ls.core.memory.names import relative_link
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import count_line_ends, split_lines

_KEY = re.compile(r"( *)(\w*)")
_TYPE = re.compile(r" *type: +[\"']?(\w*)")
_OPEN_WIKI = re.compile(r"\[\[([^\[\]|#]*)\Z")
_OPEN_LINK = re.compile(r"\]\(([^\s()#:<]*)\Z")
_REST_OF_WIKI = re.compile(r"[^\[\]|#]*+(?=\]\]|[|#])|\]?")
_REST_OF_LINK = re.compile(r"[^\s()#]*+(?=[)#]| \")")
_LOOK_BACK = 512


class Completes(Enum):
    FILE = auto()
    KEY = auto()
    VALUE = auto()


class Completion(NamedTuple):
    completes: Completes
    label: str
    detail: str
    span: Span
    text: str
    """What takes the place of `span`."""


def complete(folder: Collection, file: MemoryFile, line: int, column: int) -> list[Completion]:
    lines = split_lines(file.text)
    if line >= len(lines):
        return []
    column = min(column, len(lines[line]))
    if folder.host.header and file.role is Role.TOPIC and _in_header(file, line):
        return list(_header_words(folder.host.header, file, lines[line], line, column))
    if folder.host.reference and (references := list(_references(folder, file, lines[line], line, column))):
        return references
    return list(_targets(folder, file, lines[line], line, column))


def _in_header(file: MemoryFile, line: int) -> bool:
    frame = file.header.frame
    if frame is None:
        return line == 1 and file.text.startswith(("---\n", "---\r"))
    first, last = count_line_ends(file.text[: frame.start]), count_line_ends(file.text[: frame.end])
    return first <= line < last or (line == last and not frame.closed)


def _header_words(form: HeaderFormat, file: MemoryFile, text: str, line: int, column: int) -> Iterator[Completion]:
    if form.types and (typed := _TYPE.match(text)) and typed.start(1) <= column <= typed.end(1):
        span = Span(line, *typed.span(1))
        yield from (Completion(Completes.VALUE, name, detail, span, name) for name, detail in form.types.items())
    elif (typed := _KEY.match(text)) and typed.start(2) <= column <= typed.end(2):
        present = {field.path[-1] for field in file.header.fields}
        has_colon = text.startswith(":", typed.end())
        for key, detail in {**form.keys, KEY: "When this memory should come back"}.items():
            if key not in present and (not typed[1] or (key == "type" and "metadata" in present)):
                ending = "" if has_colon else ":" if key in ("metadata", KEY) else ": "
                yield Completion(Completes.KEY, key, detail, Span(line, *typed.span(2)), key + ending)


def _references(folder: Collection, file: MemoryFile, text: str, line: int, column: int) -> Iterator[Completion]:
    typed = re.finditer(rf"(?<![\w/:-]){re.escape(folder.host.reference)}([\w/-]*)", text)
    span = next((Span(line, *found.span(1)) for found in typed if found.start(1) <= column <= found.end()), None)
    for other in folder.with_role(Role.TOPIC) if span else ():
        if span and other is not file:
            name = folder.reference_to(other.path)
            yield Completion(
                Completes.FILE, name, excerpt(other.body[:400].strip("# \n").partition("\n")[0], 120), span, name
            )


def _targets(folder: Collection, file: MemoryFile, text: str, line: int, column: int) -> Iterator[Completion]:
    since = max(0, column - _LOOK_BACK)
    wiki = _OPEN_WIKI.search(text, since, column)
    opened = wiki or _OPEN_LINK.search(text, since, column)
    if (
        not opened
        or (Syntax.WIKI if wiki else Syntax.PATH) not in folder.host.links
        or not _is_prose(file, line, opened.start())
    ):
        return
    rest = (_REST_OF_WIKI if wiki else _REST_OF_LINK).match(text, column)
    span = Span(line, opened.start(1), rest.end() if rest else column)
    is_closed = text.startswith(("]]", "|", "#"), span.end) if wiki else rest is not None
    closer = "" if is_closed else "]]" if wiki else ")"
    for other in folder.with_role(Role.TOPIC):
        if other is not file:
            name = _wiki_name(folder, other) if wiki else as_destination(relative_link(file.path, other.path))
            if name:
                detail = excerpt(other.header.description or other.header.title or "", 120)
                yield Completion(Completes.FILE, name, detail, span, name + closer)


def _wiki_name(folder: Collection, file: MemoryFile) -> str | None:
    """The first of a file's names that leads to it. A host whose headers have a `name` links by that."""
    title = file.header.title if folder.host.header and "name" in folder.host.header.keys else None
    for name in (title, file.path.stem):
        if name and is_wiki_name(name) and folder.names.wiki_target(name) == file.path:
            return name
    path = file.path.relative_to(folder.root).as_posix()[:-3]
    return path if is_wiki_name(path) else None


def _is_prose(file: MemoryFile, line: int, column: int) -> bool:
    for first, run in prose_runs(file.text, file.header.body_start):
        if first <= line <= first + run.count("\n"):
            offset = sum(len(above) + 1 for above in run.split("\n")[: line - first]) + column
            return mask_literals(run)[offset] == run[offset]
    return False
