"""The links and wiki links of a text, outside code and comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from recall_ls.core.markdown.blocks import BlockScanner, Kind
from recall_ls.core.markdown.inline import mask_literals, strip_comments
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import count_line_ends, line_starts, split_lines

_TOKEN = re.compile(
    r"""
      \\.
    | (?<![A-Za-z0-9_!\]]) \[\[ (?P<wiki>[^\s\[\]|\#:\0][^\[\]|\#\n\0]*+) (?P<rest>[^\[\]\n]*+) \]\] (?!\()
    | ^[ ]{0,3} \[ [^\[\]^\n][^\[\]\n]*+ \]: [ \t]*+ (?P<defined><[^<>\n]*+>|\S++) (?=[ \t]*+(?:$|["'(]))
    | [\[\]]
    """,
    re.VERBOSE | re.MULTILINE,
)
_IN_PARENS = r"(?:\\.|[^()\n])"
_DESTINATION = re.compile(rf"\([ \t]*+(<[^<>\n]*+>(?=[ \t)])|(?:{_IN_PARENS}|\({_IN_PARENS}*+\))*+(?=\)))")
_TITLE = re.compile(r"[ \t][\"'(]")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_NOT_RELATIVE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:|[/\\~$]|www\.")
_WIKI_NAME = re.compile(r"(?![\d\s,.]+$)(?=.*\w)[^\s\[\]|#:`\0][^\[\]|#`\0]*|\d{4,}")
_ITEM = re.compile(r"[\s>]*+(?:[-+*|]|[0-9]{1,9}[.)])\s")
_FILE_NAME = re.compile(r"(?<![\w./(\[-])[\w./-]++")
_SHORT_RUN = 500


class Syntax(Enum):
    PATH = auto()
    """`[text](file.md)`"""
    WIKI = auto()
    """`[[name]]`"""


class Link(NamedTuple):
    span: Span
    """Of the target as written, without its `#fragment`."""
    target: str
    """A relative path to a Markdown file, or the name in a wiki link."""
    fragment: str
    columns: tuple[int, int]
    """Of the whole link, as far as it lies on the target's line."""
    syntax: Syntax = Syntax.PATH


def read_links(text: str, start: int = 0) -> list[Link]:
    """The links that may lead to memory files, from offset `start` on."""
    if "[[" not in text and "](" not in text and "]:" not in text:
        return []
    runs = ((line, run) for line, run in prose_runs(text, start) if "[" in run)
    return [link for line, run in runs for link in (_remembered if len(run) < _SHORT_RUN else _links_in)(line, run)]


def named_files(text: str, start: int = 0) -> list[str]:
    """The Markdown files that the prose names without a link, as in "see `deploys.md`"."""
    words = (word for _, run in prose_runs(text, start) for word in _FILE_NAME.findall(strip_comments(run)))
    return [name for word in words if has_md_suffix(name := word.rstrip("."))]


def has_md_suffix(name: str) -> bool:
    return name[-3:].lower() == ".md"


def is_wiki_name(name: str) -> bool:
    """`[[1]]` is a citation, and `[[ -f x ]]` and `[[:alpha:]]` are shell."""
    return _WIKI_NAME.fullmatch(name) is not None


def prose_runs(text: str, start: int) -> Iterator[tuple[int, str]]:
    """Each paragraph, list item and heading, with its first line's number. No code span reaches past one."""
    scanner = BlockScanner()
    run: list[str] = []
    first = 0
    for number, line in enumerate(split_lines(text[start:]), count_line_ends(text[:start])):
        is_prose = scanner.feed(line) in (Kind.TEXT, Kind.HEADING)
        if run and (not is_prose or scanner.fresh or _ITEM.match(line)):
            yield first, "\n".join(run)
            run = []
        if is_prose:
            first = first if run else number
            run.append(line)
    if run:
        yield first, "\n".join(run)


@lru_cache(maxsize=4096)
def _remembered(first_line: int, run: str) -> tuple[Link, ...]:
    """An index is all links, and a keystroke changes one of its lines."""
    return tuple(_links_in(first_line, run))


def _links_in(first_line: int, run: str) -> Iterator[Link]:
    masked = mask_literals(run) if "`" in run or "<!--" in run else run
    starts = line_starts(run) if "\n" in run else [0]

    def place(start: int, written: str, opening: int) -> tuple[Span, tuple[int, int]]:
        row = bisect_right(starts, start) - 1
        span = Span(first_line + row, start - starts[row], start - starts[row] + len(written))
        return span, (max(0, opening - starts[row]), position - starts[row])

    position = 0
    brackets: list[int] = []
    while token := _TOKEN.search(masked, position):
        opening, position = token.span()
        if token["wiki"]:
            name = token["wiki"].rstrip("\\").rstrip()  # In a table, the bar before an alias is escaped.
            if is_wiki_name(name):
                fragment = token["rest"].partition("|")[0].removeprefix("#")
                span, columns = place(token.start("wiki"), name, opening)
                yield Link(span, name, fragment, columns, Syntax.WIKI)
            continue
        if token["defined"]:
            start, written = token.start("defined"), token["defined"]
        elif token[0] == "]" and brackets:
            opening = brackets.pop()
            destination = _DESTINATION.match(masked, position)
            if not destination:
                continue
            start, written, position = destination.start(1), destination[1], destination.end() + 1
        else:
            if token[0] == "[":
                brackets.append(opening)
            continue
        if written.startswith("<"):
            start, written = start + 1, written[1:].removesuffix(">")
        elif not has_md_suffix(written):
            written = _TITLE.split(written, maxsplit=1)[0].rstrip()
        path, _, fragment = written.partition("#")
        if has_md_suffix(path) and "\0" not in path and not _NOT_RELATIVE.match(path):
            span, columns = place(start, path, opening)
            yield Link(span, unquote(_ESCAPE.sub(r"\1", path)), unquote(fragment), columns)
