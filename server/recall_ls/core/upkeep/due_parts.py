"""The parts of files that a review proposes: dead lines and loose notes in an index, and sections of a long topic."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.blocks import LineKind
from recall_ls.core.markdown.links import Link, Syntax
from recall_ls.core.markdown.passages import Outline
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.extracts import Extract, extract_at, outline_of
from recall_ls.core.memory.listings import listings, only_cites, opens_item, target_in
from recall_ls.core.upkeep.part import Part

OVERSIZED = 15_000
"""In bytes."""
_SUBJECT = 1000
"""The bytes of a section that could stand alone."""
_ONE_TOPIC = 40
"""A section of an index with more lines of notes is proposed by its subsections."""
_FEW_LINES, _FEW_BYTES = 2, 300
"""The link that is left would take nearly as much."""
_STARTS_TRIED = 20
"""A line that turns out to list a topic cannot start the notes."""
_NAME_AND_CUE = re.compile(r"[\s>]*(?:[-+*|]|\d+[.)])\s+[*_`]*[^\s/]+\.md[*_`]*\s*(?:$|[—–:|-])", re.IGNORECASE)


def dead_lines(folder: Collection) -> Iterator[Part]:
    """The items of the index that list a topic which is gone or archived, and lead to no other."""
    if (index := folder.index) is None or index.problem:
        return
    outline, links = outline_of(index), folder.links(index)
    linked = {link.span.line for link in links}
    names = (one for one in folder.mentions(index) if one.syntax is Syntax.FILE_NAME and one.span.line not in linked)
    by_line: dict[int, list[Link]] = {}
    for link in (*links, *names):
        by_line.setdefault(link.span.line, []).append(link)
    end = 0
    for first, (lead, *_) in sorted(by_line.items()):
        line = outline.lines[first]
        rows = outline.item(first) if outline.is_item(first) else range(first, first + line.lstrip().startswith("|"))
        lists = _NAME_AND_CUE.match(line) if lead.syntax is Syntax.FILE_NAME else not only_cites(index, lead, first)
        is_settled = not any(top < rows.stop and first <= bottom for top, bottom in index.conflicts)
        if rows and lists and is_settled and first >= end:
            inside = (link for row in rows for link in by_line.get(row, ()))
            if all(_is_gone(folder, index, link) for link in inside):
                end = rows.stop
                yield Part(folder, index, rows)


def _is_gone(folder: Collection, index: MemoryFile, link: Link) -> bool:
    """What lies outside the folder, or in one that cannot be listed, may exist. A misspelled link needs mending."""
    names = folder.names
    if target := target_in(folder, index, link):
        return folder.files[target].is_archived_topic
    is_unknown = any(
        not path.is_relative_to(folder.root) or not folder.files.keys().isdisjoint(path.parents)
        for path in names.targets(index, link)[:1]
    )
    meant = (path for path in names.spelled_like(link.target) if not folder.files[path].is_archived_topic)
    is_misspelled = any(path not in listings(folder) for path in meant)
    return not (is_unknown or is_misspelled or names.existing_target(index, link, folder.exists))


def loose_notes(folder: Collection) -> Iterator[tuple[Part, Extract]]:
    """The notes of the index, in the sections that would each make a topic, as far as that would save room."""
    if (index := folder.index) and not index.problem:
        outline = outline_of(index)
        for found in _notes(folder, index, range(outline.top, len(outline.lines))):
            said = [outline.lines[row] for row in found.moved if not outline.is_heading(row)]
            if len(said) > _FEW_LINES or len("".join(said).encode(errors="replace")) > _FEW_BYTES:
                yield Part(folder, index, found.rows), found


def _notes(folder: Collection, index: MemoryFile, rows: range) -> Iterator[Extract]:
    """What stands above the first heading of some rows, and then each section. The index's title names no subject."""
    outline = outline_of(index)
    sections = _sections(outline, rows)
    top = range(rows.start, sections[0].start if sections else rows.stop)
    listed = {link.span.line for link in folder.links(index) if opens_item(index, link)}
    above = [row for row in top if outline.kinds[row] is LineKind.TEXT and row not in listed]
    starts = (_extract(folder, index, row, above[-1] - row) for row in above[:_STARTS_TRIED])
    yield from islice(filter(None, starts), 1)
    for section in sections:
        inner = range(section.start + len(outline.headings[section.start].lines), section.stop)
        found = _extract(folder, index, section.start, 0)
        is_title = rows.start == outline.top and len(sections) == 1 and outline.headings[section.start].level == 1
        if found is None or is_title or (len(found.moved) > _ONE_TOPIC and _sections(outline, inner)):
            yield from _notes(folder, index, inner)
        else:
            yield found


def subjects_of(folder: Collection, file: MemoryFile) -> list[Part]:
    """The sections of an oversized topic that could stand alone, the largest first, if there are several."""
    if size(file.text) <= OVERSIZED:
        return []
    outline = outline_of(file)

    def large(sections: list[range]) -> list[Part]:
        parts = (Part(folder, file, rows) for rows in sections)
        return [part for part in parts if size(part.text) >= _SUBJECT]

    rows = range(outline.top, len(outline.lines))
    while len(found := large(_sections(outline, rows))) == 1:
        rows = found[0].rows[1:]
    if not found and len(found := large(_run_in_sections(outline, rows))) == 1:
        return []
    movable = (part for part in found if _extract(folder, file, part.line, len(part.rows) - 1))
    return sorted(movable, key=lambda part: -size(part.text))


def size(text: str) -> int:
    """In bytes, whatever its line ends are."""
    return len(text.replace("\r\n", "\n").encode(errors="replace"))


def _sections(outline: Outline, rows: range) -> list[range]:
    """The outermost ones."""
    found: list[range] = []
    for line in outline.headings:
        if line in rows and not (found and line in found[-1]):
            found.append(outline.section(line))
    return found


def _run_in_sections(outline: Outline, rows: range) -> list[range]:
    """A model often writes its headings in bold, at the start of a paragraph."""
    texts = (row for row in rows if outline.kinds[row] is LineKind.TEXT and outline.lines[row].startswith("**"))
    starts = [row for row in texts if row == rows.start or not outline.lines[row - 1].strip()]
    return [outline.filled(start, end) for start, end in pairwise([*starts, rows.stop])]


def _extract(folder: Collection, file: MemoryFile, line: int, below: int) -> Extract | None:
    with suppress(RecallError):
        return extract_at(folder, file, line, below)
    return None
