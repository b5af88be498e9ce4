"""Values that Markdown sets apart from their label: in the next cell, in the label's column, or on a line below."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest

from recall_ls.core.secrets.labels import LABELS, QUALIFIER, kind_of, labels_in, matches_after, names_a_password
from recall_ls.core.secrets.pairs import names_a_login, paired_passwords
from recall_ls.core.secrets.values import CHARACTER, PUNCTUATION, is_key, is_name, is_password, strength

_WIDEST_HEADER = 2000
_REACH = 320
"""No label but a column's starts further before its value."""
_TAG = r"(?:\^tr[0-9a-f]{10}[ \t]*+)?"
_LABEL_END = rf"s?{QUALIFIER}[*_`\"'\]]{{0,3}}(?P<sign> ?[:：是为]| (?:is|ist|est|es|é):?)?[*_]{{0,2}}"
_AFTER_LABEL = (
    rf"{_LABEL_END}[ \t]*+(?:(?P<cell>\|)(?![ \t-]*+\n)|(?:[|>]-?|#{{1,6}}|\\|<br ?/?>)?[ \t]{{0,4}}{_TAG}\n"
    r"(?:[=-]{3,60} ?\n)?(?:[ \t>]{0,12}\n){0,3}(?:[ \t>]{0,20}(?:- )?(?:```|~~~)[`~\w]{0,12} ?\n(?: ?\n)?)?"
    r"(?=(?P<indent>[ \t>]{0,20}+)(?P<bullet>(?:[-*+:]|\d{1,2}[.)]) {1,3})?))"
)
_VALUE = (
    r"[ \t]*+(?:\*\*|<code>)?"
    r"(?:(?P<quote>[`\"'])(?P<quoted>(?:(?!(?P=quote))[^\s‹…]){6,2000}+)(?P=quote)(?![ \t]*+[:=])"
    rf"|(?P<bare>(?:(?!</code>|<br){CHARACTER}){{6,2000}}+)(?<!:)(?![…‹]))"
)
_REMARK = r"[ \t]*+(?:[\n(（，。←]|<br|</|<!--|[-—–#] |\^tr|\Z)"
"""What may follow a value that is no word of a sentence."""
_TITLE = r"[\W\d_]*+(?:[^\W_]{1,20}+[ _./-]{0,3}+){0,4}"
"""What may stand before a label that has a line or a cell to itself."""
_TITLE_END = rf"{_LABEL_END}(?: ?/ ?\w{{1,12}})?\W*\Z"
_NO_LABEL = (
    r"(?i)\b(?:reset|forgot|change|update|rotate|hash|validate|verify|check|confirm|invalid|wrong|no|without|last"
    r"|esqueci|redefinir|alterar|trocar)\b[\w ]{0,8}\Z|(?:忘记|重置|修改)\Z|[$<%]\{?[\w-]{0,40}\Z"
)
"""What makes an action or a placeholder of the label that follows it."""
_IN_A_PIPELINE = r"\b(?:cat|[ez]?grep|rg|echo|printf|get|show|read)\b|\s--?\w|/\S*\Z"
_DELIMITER = r"\n[ \t>]*+(?=[|: \t]*+-[-|: \t]*+(?:\n|\Z))[^\n|]*+\|[^\n]*+"
_CELL = r"\|([^|\n]{0,2000})"
_ROW = r"\n[^\n|]*+\|[^\n]*+"


def values_apart(text: str, lower: str, labels: list[str], grid: str) -> Iterator[tuple[int, int, str]]:
    """`grid` is the text with something else in place of each pipe that was escaped."""
    for label in labels:
        for match in matches_after(label, _AFTER_LABEL, lower):
            line = text[max(0, match.start() - 100) : match.start()].rpartition("\n")[2]
            if label == "pass" and line[-5:-4].isalpha():
                continue
            spans = _beside(text, grid, label, line, match) if match["cell"] else _below(text, label, line, match)
            yield from ((*span, kind_of(label)) for span in spans)
    if "|" in grid:
        for header, rows in _tables(grid):
            yield from _columns(text, grid, header, rows)


def open_end(text: str) -> str:
    """As much of a text's end as can label a value in the lines that follow it."""
    end = text[-_REACH:]
    if "|" not in end:
        return end
    plain = text.replace("\r\n", " \n").replace("\r", "\n")
    for (start, _), (first, last) in _tables(plain):
        if last == len(plain) - 1 and last - start > _REACH:
            return plain[start : first + 1]
    return plain[max(plain.rfind("\n", 0, -_REACH) + 1, len(plain) - _WIDEST_HEADER - 1) :]


def _below(text: str, label: str, line: str, match: re.Match[str]) -> Iterator[tuple[int, int]]:
    """`line` ends with the label. After a colon, that may end a sentence."""
    before = line[: -len(label)]
    if not (match["sign"] or re.fullmatch(_TITLE, before)) or re.search(_NO_LABEL, before):
        return
    if label == "pass" and not (match["sign"] and names_a_password(line, ":")):
        return
    item = re.match(r"([ \t>]*)(?:[-*+]|\d{1,2}[.)]) ", line)
    is_sibling = item and match["bullet"] and len(match["indent"]) <= len(item[1])
    start = max(match.end("indent"), match.end("bullet"))
    while spans := list(_value(text, label, start, len(text), least=2 if is_sibling else 0)):
        yield from spans
        # A list may go on with more of them.
        prefix = f"\n{match['indent']}{match['bullet']}"
        line_end = text.find("\n", start, match.start() + _REACH // 2)
        if not (match["bullet"] and line_end >= 0 and text.startswith(prefix, line_end)):
            return
        start = line_end + len(prefix)


def _beside(text: str, grid: str, label: str, line: str, match: re.Match[str]) -> Iterator[tuple[int, int]]:
    """A label in a row's first cell holds for all the others, though only the next is taken at its word."""
    others, pipe, before = line[: -len(label)].rpartition("|")
    if re.search(_NO_LABEL, before) or (not pipe and re.search(_IN_A_PIPELINE, before)):
        return
    is_first = not others.strip(" \t>")
    # A test's result, or a way to log in.
    is_doubtful = label == "pass" or (not is_first and line.endswith("| password"))
    for column, cell in enumerate(islice(re.compile(_CELL).finditer(grid, match.end() - 1), 8 if is_first else 1)):
        yield from _value(text, label, *cell.span(1), least=int(is_doubtful or column > 0), in_cell=not column)
        if not grid.startswith("|", cell.end()):
            return


def _tables(grid: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The offsets of each table's header and of its other rows, which start with a line end."""
    delimiters = list(re.finditer(_DELIMITER, grid))
    for delimiter, following in zip_longest(delimiters, delimiters[1:]):
        start, end = grid.rfind("\n", 0, delimiter.start()) + 1, delimiter.end()
        while (row := re.compile(_ROW).match(grid, end)) and not (following and end >= following.start()):
            end = row.end()
        if delimiter.start() - start <= _WIDEST_HEADER:
            yield (start, delimiter.start()), (delimiter.end(), end)


def _columns(text: str, grid: str, header: tuple[int, int], rows: tuple[int, int]) -> Iterator[tuple[int, int, str]]:
    titles = [text[start:end].strip() for start, end in _cells(grid, *header)]
    labels = {column: label for column, title in enumerate(titles) if (label := _label_of(title))}
    has_pairs = "/" in grid[slice(*rows)] or ":" in grid[slice(*rows)]
    logins = [column for column, title in enumerate(titles) if (labels or has_pairs) and names_a_login(title)]
    if not (labels or logins):
        return
    has_results = not logins or "fail" in text[slice(*header)].lower()
    for row in re.compile(r"[^\n]+").finditer(grid, *rows):
        for column, (start, end) in enumerate(_cells(grid, *row.span(), len(titles))[: len(titles)]):
            label = labels.get(column)
            if end - start < 6 or not (label or column in logins):
                continue
            title = f"{titles[column]}: "
            if pairs := [pair for pair in paired_passwords(title + text[start:end]) if pair[0] >= len(title)]:
                shift = start - len(title)
                yield from ((first + shift, last + shift, kind) for first, last, kind in pairs)
            elif label:
                least = int(label == "pass" and has_results)
                spans = _value(text, label, start, end, least=least, in_cell=True)
                yield from ((*span, kind_of(label)) for span in spans)


def _cells(grid: str, start: int, end: int, expected: int | None = None) -> list[tuple[int, int]]:
    """A pipe in code parts cells too, unless that makes too many."""
    row = grid[start:end].rstrip()
    first = len(row) - len(row.lstrip(" \t>").removeprefix("|"))
    row = row[first:].removesuffix("|")
    if expected and row.count("|") >= expected:
        row = re.sub("`[^`]*+`", lambda code: code[0].replace("|", " "), row)
    cells, at = [], start + first
    for cell in row.split("|"):
        cells.append((at, at + len(cell)))
        at += len(cell) + 1
    return cells


def _label_of(title: str) -> str | None:
    """The label that a column's title ends with."""
    if len(title) >= 100:
        return None
    lower = title.replace("İ", "i").lower()
    for label in sorted(labels_in(lower), key=len, reverse=True):
        if label == "pass" and re.search("[a-z]pass", lower):
            continue
        if any(_is_title(lower[: match.start() - len(label)]) for match in matches_after(label, _TITLE_END, lower)):
            return label
    return None


def _is_title(before: str) -> bool:
    return re.fullmatch(_TITLE, before) is not None and not re.search(_NO_LABEL, before)


def _value(
    text: str, label: str, start: int, end: int, *, least: int, in_cell: bool = False
) -> Iterator[tuple[int, int]]:
    """The span of the value at `start`, if it looks real. A password must have a `strength` of `least`."""
    if not (match := re.compile(_VALUE).match(text, start, end)):
        return
    if match["bare"] and not re.compile(_REMARK).match(text, match.end(), end):
        if not in_cell:
            return
        least = max(least, 1)
    value, start = match["quoted"] or match["bare"].rstrip(PUNCTUATION), max(map(match.start, ("quoted", "bare")))
    is_real = is_key(value) if LABELS[label] else is_password(value) and strength(value) >= least
    if is_real and not is_name(value):
        yield start, start + len(value)
