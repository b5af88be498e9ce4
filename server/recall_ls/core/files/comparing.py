"""Compares two versions of a Markdown file whose common ancestor is unknown.

It cannot be told then what either side has deleted. So one version only gains lines, and never loses any.
"""

import re
from collections import Counter
from collections.abc import Sequence, Set
from difflib import SequenceMatcher
from itertools import pairwise, product
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.files.merge.markdown import merge_markdown
from recall_ls.core.markdown.header.reading import read_header
from recall_ls.core.markdown.links import read_links
from recall_ls.core.text.lines import count_line_ends, line_end_of, line_starts, split_lines
from recall_ls.core.text.merging import merged

_STAMPS: set[tuple[str, ...]] = {("metadata", "modified"), ("metadata", "originSessionId")}
"""Claude Code sets these when it saves a file, so they differ between any two machines."""
_MOST_PAIRS = 40_000
_ITEM = re.compile(r"\s*(?:[-+*|]|\d{1,9}[.)])\s")
_HEADING = re.compile(r"#{1,6}\s")
_ID = re.compile(r"\s+\^(tr[0-9a-f]{10})$")
_LABEL = re.compile(r"[\W_]*(\w[\w -]{0,40})[*_]*[:=][*_]*\s")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")
"""Scripts without spaces between words, which are compared by pairs of letters."""
_STEM = re.compile(r"(\w{1,5})\w*")


class Comparison(NamedTuple):
    text: str | None
    """Ours, with the lines that only theirs has. None if the two conflict."""
    added: list[str]
    """The lines that only theirs has."""
    row: int = 0
    """Of our text, where the first conflict is."""


class _Line(NamedTuple):
    row: int
    text: str
    key: str
    """It is equal for two lines that say the same."""
    subject: str
    """The header's field, the entry's ID or the listed topic. Lines with one subject are versions of each other."""
    in_header: bool


def compare(file: MemoryFile, theirs: str, established: Set[str] = frozenset()) -> Comparison:
    """Two texts in the same place conflict, unless each side seems to have appended something else to a section.

    `established` are lines of ours that are known not to be new.
    """
    theirs = with_stamps_of(file.text, theirs)
    old, new = _lines(file, file.text), _lines(file, theirs)
    # A line that says the same as one of ours gets our spelling. An entry may have its ID on our side only.
    same = {_ID.sub("", one.key): one for one in old} | {one.key: one for one in old}
    new = [same.get(one.key, one)._replace(row=one.row) for one in new]
    surplus = Counter(one.key for one in new) - Counter(one.key for one in old)
    subjects = {one.subject: one for one in old if one.subject}
    shares_body = any(one.key in same for one in new if not (one.in_header or _HEADING.match(one.text)))
    added: list[str] = []
    rivals: list[_Line] = []
    only_ours: list[_Line] = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, _keys(old), _keys(new)).get_opcodes():
        mine, others = (old[start:end], new[new_start:new_end]) if kind != "equal" else ([], [])
        fresh = [one for one in others if one.key in surplus]
        added += (one.text for one in fresh)
        only_ours += mine
        rivals += (subjects[one.subject] for one in fresh if one.subject in subjects and one.key not in same)
        is_appended = (end == len(old) or _HEADING.match(old[end].text)) and shares_body
        is_new = not any(one.text.rstrip() in established for one in mine)
        if fresh and not _are_apart(mine, fresh, may_be_additions=bool(is_appended and is_new)):
            rivals.append(mine[0])
    if rivals or not added:
        return Comparison(None if rivals else file.text, added, rivals[0].row if rivals else 0)
    rows = split_lines(theirs)
    for one in new:
        rows[one.row] = one.text
    text = _merged(file, _shared(file.text, only_ours, new, old), line_end_of(file.text).join(rows))
    is_whole = text is not None and Counter(_keys(_lines(file, text))) == Counter(_keys(old)) + surplus
    return Comparison(text if is_whole and keeps_header(text or "", file.text, theirs) else None, added)


def _shared(ours: str, unmatched: list[_Line], new: list[_Line], old: list[_Line]) -> str:
    """Our lines that theirs has too, wherever it has them. They stand in for the common ancestor."""
    lacking, rows = Counter(_keys(old)) - Counter(_keys(new)), split_lines(ours)
    left_out = set[int]()
    for one in reversed(unmatched):
        lacking[one.key] -= 1
        left_out.update([one.row] if lacking[one.key] >= 0 else [])
    above = (-1, *(one.row for one in old))
    kept = (rows[first + 1 : one.row + 1] for first, one in zip(above, old, strict=False) if one.row not in left_out)
    return "".join(line + line_end_of(ours) for lines in kept for line in lines)


def _merged(file: MemoryFile, base: str, theirs: str) -> str | None:
    """Git takes two new paragraphs in one place for a conflict. Here they are known to be none."""
    by_item = merge_markdown(base, file.text, theirs, is_index=file.role is Role.INDEX)
    return merged(base, file.text, theirs) if by_item.conflicts else by_item.text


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
    fewer, more = sorted((set(_STEM.findall(line.casefold())) for line in (one, other)), key=len)
    if _UNSPACED.search(one):
        fewer, more = sorted((set(pairwise(filter(str.isalnum, line))) for line in (one, other)), key=len)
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


def _keys(lines: Sequence[_Line]) -> list[str]:
    return [one.key for one in lines]


def _are_apart(ours: Sequence[_Line], theirs: Sequence[_Line], *, may_be_additions: bool) -> bool:
    """Whether lines in the same place are different things, and not versions of one."""
    if len(ours) * len(theirs) > _MOST_PAIRS:
        return False
    for one, other in product(ours, theirs):
        is_named = one.subject and other.subject
        if _ID.sub("", one.key) == _ID.sub("", other.key):
            return False
        if not (is_named or (may_be_additions and not are_alike(one.key, other.key))):
            return False
    return True
