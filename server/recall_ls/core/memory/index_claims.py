"""The topics that an index calls superseded."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from recall_ls.core.memory.superseded import DATE, OPENS_SO, PLAIN, SAYS_SO, may_say_so
from recall_ls.core.text.lazy import lazy
from recall_ls.core.text.lines import split_lines

_NAME = lazy(
    r"\[(?P<label>[^\[\]]*)\]\((?P<path>[^()#]+)[^()]*\)|\[\[(?P<wiki>[^\[\]|#]+)[^\[\]]*\]\]"
    r"|`(?P<code>[\w./-]+)`|(?<![\w./-])(?P<word>\w++(?:[./-]\w++)*+)"
)
_BETWEEN_NAMES = lazy(r"[\s*,/·+&、，]*(?:and\s)?[\s*]*")
_MEMORIES = "plans?|notes|memor(?:y|ies)|topics|entries|files|docs|decisions|designs"
_OF_A_GROUP = (
    rf"superseded(?: (?!by\b)\w+){{0,2}}|(?:{PLAIN}|deprecated)(?: (?:{_MEMORIES}))?"
    r"|(?:old|older|earlier|previous)(?: \w+)?\W+superseded"
)
_GROUP = rf"(?:{_OF_A_GROUP})(?: ?\([^()]*\)| ?[/&] ?\w+)?[*_\s]*"
_HEADING = lazy(rf"[\W_]*+{_GROUP}(?:$|[—–:：]|-\s)|.*[\[(](?:{_OF_A_GROUP})[\])][*_\s]*$", re.IGNORECASE)
_LABEL_LINE = lazy(rf"[*_]*{_GROUP}[:：]?[*_\s]*", re.IGNORECASE)
_LEAD_IN_LEVEL = 7
"""A line such as `**Superseded:**` is a heading for the list below it."""
_LEAD_IN = lazy(
    rf"(?:(?:^|[;.(—–]|\d\))[\W_]*+{_GROUP}[:：—–\]-]|^[\W_]*+(?:{_OF_A_GROUP})"
    r"|(?<!ly )\bsupersedes:?(?: the)?(?: old(?:er)?)?)[\s*_(]*$",
    re.IGNORECASE,
)
_AFTER = lazy(
    r"[\W_]*+(?:is|are|was|were)(?: now| all| both)? (?:superseded|obsolete|outdated)\b"
    rf"|[^\[\]]{{0,120}}?(?:[;,.—–] [*_]*(?:now )?superseded(?: by(?! this| the present)| on| (?:{DATE}))\b"
    rf"|(?:(?:[;.—–]|, now) [*_]*(?:{PLAIN})|\b(?-i:SUPERSEDED|OBSOLETE|OUTDATED))(?:[\W_]*$|\W+(?:see|by)\b(?! this))"
    r"|[;,.—–] (?:now )?replaced by \[)",
    re.IGNORECASE,
)


class _Row(NamedTuple):
    """Names of topics that follow each other in a line."""

    paths: list[Path]
    start: int
    end: int
    label: str


def called_superseded(index: str, resolve: Callable[[str], Path | None]) -> frozenset[Path]:
    """The topics that an index strikes out or calls superseded, also by the heading that they are listed under."""
    if not ("~~" in index or may_say_so(index)):
        return frozenset()
    found: set[Path] = set()
    level, item = 0, ""  # Below such a heading, its level; and the list item that a child would belong to.
    for line in (line[:1000] for line in split_lines(index) if line.strip()):
        is_child, heading = line[0].isspace(), re.match(r"(#{1,6})\s+(.*)|(?![-+*]\s|\d+[.)]\s|\s)(.*)", line)
        rank = heading and (len(heading[1] or "") or _LEAD_IN_LEVEL)
        if heading and rank and (not level or rank <= level):
            level = rank if _HEADING.match(heading[2] or "") or _LABEL_LINE.fullmatch(heading[3] or "") else 0
        if level or "~~" in line or may_say_so(line):
            found.update(_in_line(line, resolve, is_below_heading=bool(level) and not (is_child or heading)))
            found.update(_of_parent(item, line, resolve) if is_child else ())
        item = item if is_child else line
    return frozenset(found)


def _of_parent(item: str, child: str, resolve: Callable[[str], Path | None]) -> list[Path]:
    """Unless the child lists superseded topics itself."""
    is_said = OPENS_SO.match(child) and not any(_in_line(child, resolve, is_below_heading=False))
    return [path for row in _rows(item, resolve)[:1] for path in row.paths] if is_said else []


def _in_line(line: str, resolve: Callable[[str], Path | None], *, is_below_heading: bool) -> Iterator[Path]:
    last, was_said = 0, False
    for paths, start, end, label in _rows(line, resolve):
        before, after = line[last:start], line[end:]
        is_struck = line.count("~~", 0, start) % 2 or (label.startswith("~~") and label.endswith("~~"))
        # What follows a superseded topic is mostly its successor.
        is_led_in = not was_said and (_LEAD_IN.search(before) or (is_below_heading and not last and len(before) < 12))
        was_said = bool(is_struck or is_led_in or (not was_said and any(map(SAYS_SO.match, (label, after)))))
        was_said = was_said or bool(_AFTER.match(after))
        yield from paths if was_said else ()
        last = end


def _rows(line: str, resolve: Callable[[str], Path | None]) -> list[_Row]:
    rows: list[_Row] = []
    for found in _NAME.finditer(line):
        name = unquote(found["path"] or "") or found["wiki"] or found["code"] or found["word"]
        if (found["word"] and name.isalpha()) or not (path := resolve(name.strip().removeprefix("./"))):
            continue
        if rows and _BETWEEN_NAMES.fullmatch(line, rows[-1].end, found.start()):
            rows[-1] = _Row([*rows[-1].paths, path], rows[-1].start, found.end(), "")
        else:
            rows.append(_Row([path], *found.span(), found["label"] or ""))
    return rows
