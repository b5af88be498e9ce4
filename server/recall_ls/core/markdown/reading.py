"""Reads a group of lines as an entry, a heading or prose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from recall_ls.core.markdown.attributes import SUPERSEDED_BY
from recall_ls.core.markdown.blocks import LineKind
from recall_ls.core.markdown.grouping import Group
from recall_ls.core.markdown.inline import mask_literals, strip_comments
from recall_ls.core.markdown.nodes import Entry, Form, Heading, Mark, Node, Prose
from recall_ls.core.text.ids import damaged_ids, is_id, respelled

_PLAIN_ENTRY = re.compile(r"- ([^\s^<][^^<]*+)(?:(?<= )\^(tr[0-9a-f]{10}))?")
_ID_IN_TEXT = re.compile(r"(?<=\s)\^(tr[0-9a-f]{10})(?![0-9A-Za-z])")
# mdformat puts a backslash before a bracket that opens no link.
_PLACEHOLDER = re.compile(r"\\?\[[^\[\]]*\]")
_SUPERSEDED = re.compile(r"\[superseded\b[^\[\]]*\](?!\()", re.IGNORECASE)
_WRAPPED_ID = re.compile(r"\s*\^tr[0-9a-f]{10}\s*")
_NO_VALUE = re.compile(r"[\W_]*+(?:none|null|n/a)?[\W_]*+|\\?\[[^\[\]^]*\]", re.IGNORECASE)
_OTHER_BULLET = re.compile(r"[*+]\s+\S|-[^\S ]\s*\S")
_ITEM_MARK = re.compile(r"\A\s*(?:[-+*]|[0-9]{1,9}[.)])(?:\s+|$)")
_LITERAL = (LineKind.FENCE, LineKind.COMMENT, LineKind.INDENTED_CODE)


def read_node(group: Group, attribute: re.Pattern[str]) -> Node:
    node = _read_node(group, attribute)
    return node._replace(unsettled=True) if group.unsettled else node


def _read_node(group: Group, attribute: re.Pattern[str]) -> Node:
    lines = tuple(group.lines)
    if group.is_dashed:
        plain = _PLAIN_ENTRY.fullmatch(lines[0]) if len(lines) == 1 else None
        # The same result as below, for most entries, in less time.
        if plain and not _PLACEHOLDER.fullmatch(text := plain[1].rstrip()) and "superseded" not in text.casefold():
            return Entry(lines, text, (Mark(0, plain.end(1), plain[2]),) if plain[2] else ())
        return _read_entry(group, attribute)
    if not group.is_item and group.kinds[-1] in (LineKind.HEADING, LineKind.UNDERLINE) and lines[0].lstrip()[:1] != ">":
        return _read_heading(lines, group.kinds[-1])
    return _read_prose(group)


def _read_entry(group: Group, attribute: re.Pattern[str]) -> Entry | Prose:
    lines = tuple(group.lines)
    tags: list[Mark] = []
    malformed: list[Mark] = []
    misplaced: list[Mark] = []
    damaged: list[Mark] = []
    superseded = False
    label = successor = None
    for row, (line, kind) in enumerate(zip(lines, group.kinds, strict=True)):
        if row and kind in _LITERAL and row not in group.attribute_rows:
            continue
        if label and label.end() == len(label.string) and _WRAPPED_ID.fullmatch(line):
            superseded |= bool(successor)  # A formatter wrapped the line between the label and its value.
            label = None
            continue
        successor = SUPERSEDED_BY.match(line)
        superseded |= bool(successor and not _NO_VALUE.fullmatch(line[successor.end() :].split(" ^")[0]))
        label = successor or (attribute.match(line) if row else None)
        last, in_line = _last_mark(row, line), _damaged_ids(row, line)
        if last and is_id(last.word):
            if not (label and label.end() == last.start):  # An attribute's whole value is a reference.
                tags.append(last)
        elif in_line and in_line[-1].end == len(line.rstrip()):
            malformed.append(in_line[-1])
        elif last:
            malformed.append(last)
        elif not successor:
            misplaced += (Mark(row, found.start(), found[1]) for found in _ID_IN_TEXT.finditer(mask_literals(line)))
            damaged += in_line
    if tags:
        misplaced = []
    else:
        malformed += damaged

    drifted = (mark for mark in malformed if respelled(mark.word))
    gaps = {row for attribute_row in group.attribute_rows for row in _blank_rows_above(group, attribute_row)}
    shown = zip(_without(lines, [*tags, *misplaced, *drifted]), group.kinds, strict=True)
    text = _visible_text(pair for row, pair in enumerate(shown) if row not in gaps)[1:].lstrip(" \t\xa0")
    if _PLACEHOLDER.fullmatch(text) or SUPERSEDED_BY.fullmatch(lines[0]):
        return Prose(lines, "", Form.FILLER)
    if not (tags or malformed or misplaced) and not text.split("\n", 1)[0].strip():
        return Prose(lines, text.strip(), Form.PARAGRAPH if text else Form.FILLER)
    return Entry(
        lines,
        text,
        tuple(tags),
        tuple(malformed),
        tuple(misplaced),
        wraps=len(lines) > 1 + len(group.attribute_rows) + len(gaps),
        untagged_attributes=len(group.attribute_rows - {tag.row for tag in tags}),
        superseded=superseded or _says_superseded(text),
    )


def _read_heading(lines: tuple[str, ...], kind: LineKind) -> Heading:
    titles = lines if kind is LineKind.HEADING else lines[:-1]
    last = _last_mark(len(titles) - 1, titles[-1])
    last = last or next(reversed(_damaged_ids(len(titles) - 1, titles[-1])), None)
    marks = (last,) if last and respelled(last.word) else ()
    text = strip_comments(" ".join(_without(titles, marks))).strip()
    if kind is LineKind.HEADING:
        level = len(text) - len(text.lstrip("#"))
        text = text[level:]
        if text.rstrip("#")[-1:].isspace():
            text = text.rstrip("#")
    else:
        level = 1 if "=" in lines[-1] else 2
    tags = tuple(mark for mark in marks if is_id(mark.word) and titles[-1][mark.start - 1].isspace())
    return Heading(lines, text.strip(), level, tags, _says_superseded(text))


def _read_prose(group: Group) -> Prose:
    lines, kind = tuple(group.lines), group.kinds[0]
    if kind in (LineKind.RULE, LineKind.CONFLICT_MARKER) and len(lines) == 1:
        return Prose(lines, "", Form.FILLER)
    text = _visible_text(zip(lines, group.kinds, strict=True))
    if kind in _LITERAL and not group.is_item:
        return Prose(lines, text.strip("\n"), Form.COMMENT if kind is LineKind.COMMENT else Form.CODE, group.unclosed)
    bulleted = _OTHER_BULLET.match(lines[0]) and kind is not LineKind.FENCE
    if group.is_item or bulleted:
        text = _ITEM_MARK.sub("", text)
        if not text or _PLACEHOLDER.fullmatch(text):
            return Prose(lines, "", Form.FILLER)
    return Prose(lines, text.strip(), Form.OTHER_BULLET if bulleted else Form.PARAGRAPH)


def _last_mark(row: int, line: str) -> Mark | None:
    """The line's last word, if it starts with a caret and is an ID or stands outside code and comments."""
    if "^" not in line:
        return None
    word = line.rsplit(maxsplit=1)[-1]
    start = len(line.rstrip()) - len(word)
    if word.startswith("^") and (is_id(word[1:]) or mask_literals(line)[start] == "^"):
        return Mark(row, start, word[1:])
    return None


def _damaged_ids(row: int, line: str) -> list[Mark]:
    if "^" not in line or not any(damaged_ids(line)):
        return []
    return [Mark(row, found.start(), found[0][1:]) for found in damaged_ids(mask_literals(line))]


def _blank_rows_above(group: Group, row: int) -> Iterator[int]:
    return takewhile(lambda above: not group.lines[above].strip(), range(row - 1, 0, -1))


def _without(lines: Sequence[str], marks: Iterable[Mark]) -> list[str]:
    """The lines without those marks and the white space before them."""
    result = list(lines)
    for row, in_row in groupby(sorted(marks), key=lambda mark: mark.row):
        parts, position = [], 0
        for mark in in_row:
            parts.append(lines[row][position : mark.start].rstrip())
            position = mark.end
        result[row] = "".join([*parts, lines[row][position:]])
    return result


def _visible_text(lines: Iterable[tuple[str, LineKind]]) -> str:
    """The lines joined by LF, without comments or trailing white space."""
    runs = []
    for kind, run in groupby(lines, key=lambda pair: pair[1]):
        text = "\n".join(line.rstrip() for line, _ in run)
        if kind is LineKind.COMMENT:
            text = strip_comments(text).split("<!--")[0]
            if not text.strip():
                continue
        elif kind not in _LITERAL:
            text = strip_comments(text)
        runs.append(text.rstrip(" "))
    return "\n".join(runs).rstrip()


def _says_superseded(text: str) -> bool:
    return "[" in text and _SUPERSEDED.search(mask_literals(text)) is not None
