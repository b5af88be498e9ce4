"""Reference links and footnotes, whose definitions stand elsewhere in their file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recall_ls.core.markdown.inline import mask_literals
from recall_ls.core.markdown.links import prose_runs
from recall_ls.core.text.edits import Edit, Span, apply_edits, insert, replace
from recall_ls.core.text.lines import split_lines

_DEFINITION = re.compile(r" {0,3}\[(?:(\^[^\[\]\s]+)\]:|([^\[\]]+)\]:[ \t]*+(?:<[^<>]*>|\S++)[ \t]*+(?:$|[\"'(]))")
_USE = re.compile(r"\\.|\[\[[^\[\]]*\]\]|\[([^\[\]]+)\](?:(\[\])|(?!\(|\[[^^]))")
_TITLE = re.compile(r"\s+[\"'(]")


class Definition(NamedTuple):
    label: Span
    lines: tuple[str, ...]

    @property
    def rows(self) -> range:
        return range(self.label.line, self.label.line + len(self.lines))


class Use(NamedTuple):
    key: str
    label: Span
    is_text: bool
    """Whether the label is also what the reader sees, as in `[label]` and `[label][]`."""


def definitions(text: str, start: int = 0) -> dict[str, Definition]:
    """The first of each label counts."""
    found, lines = dict[str, Definition](), split_lines(text)
    for row, line in _prose_lines(text, start) if "]:" in text else ():
        if match := _DEFINITION.match(line):
            group, last = 1 if match[1] else 2, row
            for below in range(row + 1, len(lines)):
                goes_on = lines[below].startswith(("  ", "\t")) if match[1] else _TITLE.match(lines[below])
                if lines[below].strip() and (not goes_on or _DEFINITION.match(lines[below])):
                    break
                last = below if lines[below].strip() else last
            label = Span(row, *match.span(group))
            found.setdefault(_key(lines[row], label), Definition(label, tuple(lines[row : last + 1])))
    return found


def uses(text: str, start: int = 0) -> Iterator[Use]:
    """All that is a reference if its label is defined."""
    lines = split_lines(text)
    for row, line in _prose_lines(text, start):
        opening = line.index("]:") if _DEFINITION.match(line) else 0
        for found in (one for one in _USE.finditer(line, opening) if one[1]):
            label = Span(row, *found.span(1))
            is_text = found[1][0] != "^" and line[found.start() - 1 : found.start()] != "]"
            yield Use(_key(lines[row], label), label, is_text)


def kept_apart(text: str, other: str, prefix: str) -> str:
    """`text` with a prefix on each of its labels that `other` defines in another way."""
    own, theirs, lines = definitions(text), definitions(other), split_lines(text)
    labels = {
        key: f"^{prefix}-{key[1:]}" if key[0] == "^" else f"{prefix}-{key}"
        for key, one in own.items()
        if key in theirs and theirs[key].lines != one.lines
    }
    edits: list[Edit] = [replace(own[key].label, label) for key, label in labels.items()]
    for key, span, is_text in (use for use in uses(text) if use.key in labels):
        if not is_text:
            edits.append(replace(span, labels[key]))
        elif lines[span.line].startswith("][]", span.end):
            edits.append(insert(span.line, span.end + 2, labels[key]))
        else:
            edits.append(insert(span.line, span.end + 1, f"[{labels[key]}]"))
    return apply_edits(text, edits)


def _key(line: str, label: Span) -> str:
    return " ".join(line[label.start : label.end].casefold().split()) or " "


def _prose_lines(text: str, start: int) -> Iterator[tuple[int, str]]:
    for first, run in prose_runs(text, start):
        if "[" in run:
            pieces, masked, position = run.split("\n"), mask_literals(run), 0
            for row, piece in enumerate(pieces, first):  # A code span's mask covers its line ends too.
                yield row, masked[position : position + len(piece)]
                position += len(piece) + 1
