"""Compares two versions of a Markdown file whose common ancestor is unknown.

It cannot be told then what either side has deleted. So one version only gains lines, and never loses any.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.markdown.attributes import label_pattern
from recall_ls.core.markdown.header.reading import read_header
from recall_ls.core.markdown.links import read_links
from recall_ls.core.text.edits import Edit, apply_edits
from recall_ls.core.text.lines import count_line_ends, line_end_of, line_starts, split_lines

_STAMPS: set[tuple[str, ...]] = {("metadata", "modified"), ("metadata", "originSessionId")}
"""Claude Code sets these when it saves a file, so they differ between any two machines."""
_ITEM = re.compile(r"\s*(?:[-+*|]|\d{1,9}[.)])\s")
_HEADING = re.compile(r"#{1,6}\s")
_ID = re.compile(r"\s+\^(tr[0-9a-f]{10})$")
_LABEL = re.compile(r"[\W_]*(\w[\w -]{0,40})[*_]*[:=][*_]*\s")
_WORD = re.compile(r"\w+")


class Comparison(NamedTuple):
    text: str
    """Ours, with the lines that only theirs has. Where the two conflict, it has both between markers."""
    added: list[str]
    conflicts: list[int]
    """The line of our text at which each is."""


class _Line(NamedTuple):
    row: int
    text: str
    key: str
    """It is equal for two lines that say the same."""
    subject: str
    """The header's field, the entry's ID or the listed topic. Lines with one subject are versions of each other."""
    in_header: bool


def compare(file: MemoryFile, theirs: str, labels: tuple[str, str], *, is_strict: bool = False) -> Comparison:
    """`labels` name the sides of a conflict. With `is_strict`, any two texts in the same place are one."""
    theirs = with_stamps_of(file.text, theirs)
    old, new = _lines(file, file.text), _lines(file, theirs)
    raw, rows = split_lines(theirs), split_lines(file.text)
    surplus = Counter(one.key for one in new) - Counter(one.key for one in old)
    for line in old:  # An entry may have got its ID on our side only.
        surplus[_ID.sub("", line.key)] -= bool(_ID.search(line.key))
    subjects = {one.subject: one for one in old if one.subject}
    shares_body = not {one.key for one in old if _is_prose(one)}.isdisjoint(one.key for one in new)
    changes: list[tuple[int, int, list[str]]] = []
    added: list[str] = []
    conflicts: list[int] = []

    def spaced(some: Iterable[_Line]) -> list[str]:
        """With the blank lines that stand above them."""
        return [text for one in some for text in raw[_gap_above(raw, one.row) : one.row + 1]]

    hunks = SequenceMatcher(None, [one.key for one in old], [one.key for one in new]).get_opcodes()
    for kind, start, end, new_start, new_end in hunks:
        mine, others = old[start:end], new[new_start:new_end]
        if kind == "equal" or not (fresh := [one for one in others if surplus[one.key] > 0]):
            continue
        added += (one.text for one in fresh)
        others = [one for one in others if surplus[one.key] > 0 or not (one.in_header or _ITEM.match(one.text))]
        first = old[start - 1].row + 1 if start else 0
        ends_block = end == len(old) or bool(
            mine and (old[end].row > mine[-1].row + 1 or _HEADING.match(old[end].text))
        )
        are_apart = _are_items([*mine, *others]) or (ends_block and shares_body)
        rival = next((subjects[one.subject] for one in fresh if one.subject in subjects), None)
        if rival or (mine and (is_strict or not are_apart or any(_is_rival(a, b) for a in mine for b in fresh))):
            conflicts.append((rival or mine[0]).row)
            first, last = (mine[0].row, mine[-1].row + 1) if mine else (first, first)
            both = [*rows[first:last], "=" * 7, *raw[others[0].row : others[-1].row + 1]]
            changes.append((first, last, [f"{'<' * 7} {labels[0]}", *both, f"{'>' * 7} {labels[1]}"]))
        elif mine or end == len(old):
            for own, other in zip(_by_rank(file, mine), _by_rank(file, others), strict=True):
                first = own[-1].row + 1 if own else first
                changes.append((first, first, spaced(other)))
        else:
            below = new[new_end].row
            changes.append((first, old[end].row, [*spaced(others), *raw[_gap_above(raw, below) : below]]))
    text = _changed(file.text, changes)
    return Comparison(text, added, conflicts or ([] if keeps_header(text, file.text, theirs) else [0]))


def with_stamps_of(ours: str, theirs: str) -> str:
    values = {one.path: ours[one.start : one.end] for one in read_header(ours).fields if one.path in _STAMPS}
    for field in reversed([one for one in read_header(theirs).fields if one.path in values]):
        theirs = theirs[: field.start] + values[field.path] + theirs[field.end :]
    return theirs


def keeps_header(merged: str, *sides: str) -> bool:
    """Whether a merge has given the header no new fault, and no field twice."""

    def flaws(text: str) -> int:
        header = read_header(text)
        return len(header.faults) + len(header.fields) - len({one.path for one in header.fields})

    return flaws(merged) <= max(map(flaws, sides))


def are_alike(one: str, other: str) -> bool:
    """Whether two lines seem to be versions of each other: by a label such as `Port:`, or by half of their words."""
    labels = [found[1].casefold() for line in (one, other) if (found := _LABEL.match(line))]
    fewer, more = sorted((set(_WORD.findall(line.casefold())) for line in (one, other)), key=len)
    return (len(labels) == 2 and labels[0] == labels[1]) or 0 < len(fewer) <= 2 * len(fewer & more)


def _lines(file: MemoryFile, text: str) -> list[_Line]:
    """Those that are not blank."""
    header, starts = read_header(text), line_starts(text)
    body = sum(start < header.body_start for start in starts)
    fields = {count_line_ends(text[: one.key_start]): one for one in header.fields}
    lines = []
    for row, line in enumerate(split_lines(text)):
        key, subject = line.rstrip(), ""
        if field := fields.get(row):
            subject = "type" if field.path == ("metadata", "type") else ".".join(field.path)
            ends_line = field.end == starts[row] + len(key)
            key = f"{subject}: {field.text}" if field.text and ends_line else key  # Quotes make no difference.
        elif found := _ID.search(key):
            subject = found[1]
        elif file.role is Role.INDEX and _ITEM.match(line):
            subject = next((link.target.removeprefix("./") for link in read_links(line.strip())), "")
        lines += [_Line(row, line, key, subject, row < body)] if key else []
    return lines


def _is_prose(line: _Line) -> bool:
    return not (line.in_header or _HEADING.match(line.text))


def _are_items(lines: Sequence[_Line]) -> bool:
    """Fields and list items stand alone, so two new ones can share a place."""
    return all(one.subject or _ITEM.match(one.text) or (one.text[0].isspace() and not one.in_header) for one in lines)


def _is_rival(ours: _Line, theirs: _Line) -> bool:
    one, other = (_ID.sub("", line.key) for line in (ours, theirs))
    return one == other or (not (ours.subject and theirs.subject) and are_alike(one, other))


def _gap_above(lines: list[str], row: int) -> int:
    while row and not lines[row - 1].strip():
        row -= 1
    return row


def _by_rank(file: MemoryFile, lines: Sequence[_Line]) -> Iterator[Sequence[_Line]]:
    """The lines that continue what is above them, those that go on with its section, and new sections."""
    attribute = label_pattern(file.labels)
    starts = (at for at, one in enumerate(lines) if not (one.text[0].isspace() or attribute.match(one.text)))
    own = next(starts, len(lines))
    section = next((at for at, one in enumerate(lines) if _HEADING.match(one.text)), len(lines))
    yield from (lines[:own], lines[own:section], lines[section:])


def _changed(text: str, changes: Iterable[tuple[int, int, list[str]]]) -> str:
    """Each change puts lines in the place of a range of rows."""
    line_end = line_end_of(text)
    edits = [Edit(first, 0, last, 0, line_end.join([*new, ""])) for first, last, new in changes if new]
    return apply_edits(text + line_end * bool(edits and split_lines(text)[-1]), edits)
