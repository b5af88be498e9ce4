"""Which lines leave a file when the text at one of them becomes a topic."""

import re
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.markdown.blocks import LineKind
from recall_ls.core.markdown.document import memoized
from recall_ls.core.markdown.nodes import Prose
from recall_ls.core.markdown.passages import ITEM_MARK, Outline
from recall_ls.core.markdown.references import definitions, uses
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.listings import listings, opens_item
from recall_ls.core.text.lines import iter_lines, split_lines

_ONLY_A_LINK = re.compile(r"\[(?:\\.|[^\[\]])*\]\((?!\w+:)[^()]*\)|\[\[[^\[\]]*\]\]|[^`]*: `\w+:\S+`")
_NO_TEXT = {
    LineKind.FENCE: "is in a code fence",
    LineKind.INDENTED_CODE: "is in a block of code",
    LineKind.COMMENT: "is in a comment",
    LineKind.RULE: "is a horizontal rule",
    LineKind.BLANK: "is blank",
}


class Extract(NamedTuple):
    file: MemoryFile
    rows: range
    """The whole section, item or paragraph."""
    moved: tuple[int, ...]
    """Those that leave, without the gaps. Other topics' index lines stay, as do definitions that other text needs."""
    copied: tuple[int, ...]
    """What the topic gets: those, and the headings above them that stay."""

    @property
    def text(self) -> str:
        lines = outline_of(self.file).lines
        return "\n".join(lines[row] for row in self.copied)


@memoized
def outline_of(file: MemoryFile) -> Outline:
    header = file.text[: len(file.text) - len(file.body)]
    return Outline(file.document, len(list(iter_lines(header))))


def extract_at(folder: Collection, file: MemoryFile, line: int, below: int = 0) -> Extract:
    """`line` counts from 0, and so many lines `below` it go too. Raises `RecallError` if nothing can go."""
    if not (folder.host.has_topics and (file.is_topic or file.role in (Role.INDEX, Role.NOTES))):
        why = (
            "it is not a topic, an index or a file of notes"
            if folder.host.has_topics
            else f"{folder.host.label} has no topics"
        )
        raise RecallError(f"Cannot extract from {folder.name(file.path)}: {why}.")
    outline, where = outline_of(file), f"{folder.name(file.path)}:{line + 1}"
    lines = outline.lines
    if not 0 <= line <= line + below < (height := len(lines) - (not lines[-1])):
        raise RecallError(f"{where} is past the end: the file has {height} {'line' if height == 1 else 'lines'}.")
    if any(first <= line <= last for first, last in file.conflicts):
        raise RecallError(f"{where} is in a merge conflict. Resolve the conflict first.")
    if cause := "is in the header" if line < outline.top else _NO_TEXT.get(outline.kinds[line]):
        raise RecallError(f"{where} {cause}. Give the line of a heading, a list item or a paragraph.")
    rows = outline.passage(line)
    while rows.stop <= line + below and (row := outline.next_text(rows.stop)) is not None and row <= line + below:
        rows = range(rows.start, max(row + 1, outline.passage(row).stop))
    _require_current(folder, file, rows)
    listed = _index_rows(folder, file) if file.role is Role.INDEX else set()
    if line in listed and rows.start in listed:
        raise RecallError(f"{where} is a topic's line in the index already.")
    listed = listed.intersection(rows)
    found = _without(file, rows, listed, _needed_definitions(file, rows))
    said = [lines[row] for row in found.moved if not outline.is_heading(row) and any(map(str.isalnum, lines[row]))]
    if not said or (len(said) == 1 and _ONLY_A_LINK.fullmatch(ITEM_MARK.sub("", said[0], 1).strip())):
        raise RecallError(
            f"{where} has nothing to extract: there {'are only links already' if said or listed else 'is no text'}."
        )
    if file.is_topic and not any(lines[row].strip() for row in range(outline.top, len(lines)) if row not in rows):
        raise RecallError(f"{where} would extract the whole topic. Give the line of a part, or rename the topic.")
    return found


def _require_current(folder: Collection, file: MemoryFile, rows: range) -> None:
    """What is withheld from a model would no longer be in a topic."""
    name, lines = folder.name(file.path), outline_of(file).lines
    for first, last in file.conflicts:
        if first < rows.stop and rows.start <= last:
            raise RecallError(f"{name}:{first + 1} is in a merge conflict. Resolve the conflict first.")
    if folder.host.staging:
        settled = split_lines(folder.settled_text(file.text))
        if (row := next((row for row in rows if settled[row] != lines[row]), None)) is not None:
            raise RecallError(f"{name}:{row + 1} is only staged by {folder.host.label}, and is not a memory yet.")
    for row, node, above in file.document.nodes_between(rows.start, rows[-1]) if not file.is_topic else ():
        if any(one.superseded for one in (node, *above) if not isinstance(one, Prose)):
            raise RecallError(f"{name}:{row + 1} is superseded, and as a topic it would be sent to an assistant again.")


def _index_rows(folder: Collection, index: MemoryFile) -> set[int]:
    """The items that open with a link, and the one place that lists a topic which has no such item."""
    outline = outline_of(index)
    firsts = {link.span.line for link in folder.links(index) if opens_item(index, link)}
    for some in listings(folder).values() if index is folder.index else ():
        if firsts.isdisjoint(one.line for one in some):
            firsts.add(min(some, key=lambda one: one.is_note).line)
    items = {first: outline.item_at(first) for first in firsts}
    return {
        row
        for first, item in items.items()
        for row in (outline.block(first) if item is None else outline.own_lines(item))
    }


def _needed_definitions(file: MemoryFile, rows: range) -> set[int]:
    defined = definitions(file.text, file.header.body_start)
    inside = {key: one for key, one in defined.items() if one.label.line in rows}
    used = (use.key for use in uses(file.text, file.header.body_start) if use.label.line not in rows) if inside else ()
    return {row for key in inside.keys() & set(used) for row in inside[key].rows}


def _without(file: MemoryFile, rows: range, listed: set[int], defining: set[int]) -> Extract:
    """An index line keeps its children, the items that it stands in and the headings that it stands under."""
    outline, staying, shared = outline_of(file), set(defining), set[int]()
    for first in (row for row in rows if outline.is_item(row)):
        item = outline.item(first)
        if first in listed:
            staying.update(item)
        elif first != rows.start and not listed.isdisjoint(item):
            staying.update(outline.own_lines(first))
    staying |= listed
    for first in (row for row in reversed(rows) if row in outline.headings and listed):
        section, own = outline.section(first), range(first, first + len(outline.headings[first].lines))
        if not listed.isdisjoint(section):
            staying.update(own)
            if any(row not in staying and outline.lines[row].strip() for row in section):
                shared.update(own)

    def with_gaps(kept: set[int]) -> tuple[int, ...]:
        """A blank line goes with the line above it, and may be the gap that two others need."""
        found: list[int] = []
        for row in rows:
            if outline.lines[row].strip():
                found += [row] * (row in kept)
            elif found and (found[-1] == row - 1 or outline.lines[found[-1]].strip()):
                found.append(row)
        while found and not outline.lines[found[-1]].strip():
            found.pop()
        return tuple(found)

    leaving = set(rows) - staying
    moved = tuple(
        row for row in with_gaps(leaving) if outline.lines[row].strip() or outline.kinds[row] is not LineKind.BLANK
    )
    return Extract(file, rows, moved, with_gaps(leaving | shared))
