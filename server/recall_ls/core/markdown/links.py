"""The links and wiki links of a text, outside code and comments."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from enum import StrEnum, auto
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from recall_ls.core.markdown.blocks import BlockScanner, LineKind
from recall_ls.core.markdown.document import Chunk, Document, memoized
from recall_ls.core.markdown.inline import blank_comments, mask_literals
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import count_line_ends, line_starts, split_lines

_TOKEN = re.compile(
    r"""
      \\.
    | (?<![A-Za-z0-9_\]]) \[\[ (?P<wiki>[^\s\[\]|\#:\0][^\[\]|\#\n\0]*+) (?P<rest>[^\[\]\n]*+) \]\] (?!\()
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
_MENTION = re.compile(
    r"(?<![\w./(\[*}>~$\\:-])(?:[\w.-]+/){0,20}+\w[\w.-]{0,200}\.(?i:md)(?![\w-]|\.\w)|(?<=`)\w[\w-]*+(?=`)"
)
_HTML_LINK = re.compile(r"""\s(?:src|href)=["']([^"'#?\0]+)""")
_OWN_LINK = re.compile(r"(?:(?P<wiki>\[\[)|\]\(|^ {0,3}\[[^\[\]]+\]: *)#(?P<rest>(?(wiki)[^\[\]|]+|[^\s()]+))")
_SHORT_RUN = 500


class Syntax(StrEnum):
    PATH = auto()
    """`[text](file.md)`"""
    WIKI = auto()
    """`[[name]]`"""
    REFERENCE = auto()
    """A host's prefix and a path from the top of the collection, as in `mem:auth/login`."""
    FILE_NAME = auto()
    """No link, but a name in prose or code: "see deploys.md"."""


class Link(NamedTuple):
    span: Span
    """Of the target as written, without its `#fragment`."""
    target: str
    """A relative path, or the name in a wiki link."""
    fragment: str
    columns: tuple[int, int]
    """Of the whole link, as far as it lies on the target's line."""
    syntax: Syntax = Syntax.PATH


Reader = Callable[[str, int], list[Link]]
"""Finds links of some kind in a text, from an offset on."""


def read_by_chunk(document: Document, read: Reader) -> list[Link]:
    """What `read` finds below the frontmatter, at the cost of the chunks that changed."""
    found: list[Link] = []
    for line, chunk, _ in document.sections[1:]:
        placed = _in_chunk(chunk).get(read)
        if placed is None or placed[0] != line:
            above, links = placed or (0, read(chunk.text, 0))
            placed = _in_chunk(chunk)[read] = line, [_moved(link, line - above) for link in links]
        found += placed[1]
    return found


@memoized
def _in_chunk(_: Chunk) -> dict[Reader, tuple[int, list[Link]]]:
    """For each reader, the line that the chunk last began on, and its links there."""
    return {}


def _moved(link: Link, lines: int) -> Link:
    (line, start, end), target, fragment, columns, syntax = link
    return Link(Span(line + lines, start, end), target, fragment, columns, syntax)


def read_links(text: str, start: int = 0) -> list[Link]:
    """The links that may lead to memory files, from offset `start` on."""
    if "[[" not in text and "](" not in text and "]:" not in text:
        return []
    runs = ((line, run) for line, run in prose_runs(text, start) if "[" in run)
    return [link for line, run in runs for link in (_remembered if len(run) < _SHORT_RUN else _links_in)(line, run)]


def read_all_links(text: str, start: int) -> list[Link]:
    """Also embeds, relative links to any file, and the links in the header, which ends at `start`."""
    if "[[" not in text and "](" not in text and "]:" not in text:
        return []
    runs = [*enumerate(split_lines(text[:start])), *prose_runs(text, start)]
    return [link for line, run in runs if "[" in run for link in _links_in(line, run, is_loose=True)]


def read_own_links(text: str, start: int) -> list[Link]:
    """The links to a heading of the text itself. Their targets are empty."""
    found: list[Link] = []
    for first, run in prose_runs(text, start) if "(#" in text or "[#" in text or "]:" in text else ():
        for row, line in enumerate(mask_literals(run).split("\n"), first):
            for one in _OWN_LINK.finditer(line):
                syntax, at = Syntax.WIKI if one["wiki"] else Syntax.PATH, one.start("rest") - 1
                found.append(Link(Span(row, at, at), "", unquote(one["rest"]), one.span(), syntax))
    return found


def read_html_links(text: str, start: int) -> list[Link]:
    found: list[Link] = []
    for first, run in prose_runs(text, start) if "<" in text else ():
        for row, line in enumerate(mask_literals(run).split("\n"), first):
            relative = (one for one in _HTML_LINK.finditer(line) if not _NOT_RELATIVE.match(one[1]))
            found += (Link(Span(row, *one.span(1)), unquote(one[1]), "", one.span()) for one in relative)
    return found


def read_mentions(text: str, start: int) -> list[Link]:
    """What may name a memory with no link: a Markdown file's name, and a word that is all of a code span."""
    return [
        Link(span, found[0], "", span[1:], Syntax.FILE_NAME if has_md_suffix(found[0]) else Syntax.WIKI)
        for span, found in _in_prose(_MENTION, text, start)
    ]


@cache
def reference_reader(prefix: str) -> Reader:
    """References count in code spans too. After a colon, as in `jdbc:h2:mem:test`, the prefix is something else."""
    pattern = re.compile(rf"(?<![\w/:-]){re.escape(prefix)}(?!\d+[kmgKMG]\b)(\w(?:[\w/-]|\.(?=\w))*+)(?<!/)(?![*<{{])")
    return lambda text, start: [
        Link(Span(line, begin + len(prefix), end), found[1], "", (begin, end), Syntax.REFERENCE)
        for (line, begin, end), found in (_in_prose(pattern, text, start) if prefix in text else ())
    ]


@cache
def full_path_reader(ending: tuple[str, ...]) -> Reader:
    """For the files of a folder whose path ends in these names. What comes before those differs between machines."""
    folder = r"[/\\]+".join(["", *map(re.escape, ending), ""])
    pattern = re.compile(rf"(?i){folder}((?:[\w.-]+/){{0,20}}+\w[\w.-]{{0,200}}\.md)(?![\w-]|\.\w)")
    return lambda text, start: [
        Link(Span(span.line, *found.span(1)), found[1], "", found.span(1), Syntax.FILE_NAME)
        for span, found in _in_prose(pattern, text, start)
    ]


def _in_prose(pattern: re.Pattern[str], text: str, start: int) -> Iterator[tuple[Span, re.Match[str]]]:
    for first, run in prose_runs(text, start):
        for row, line in enumerate(blank_comments(run).split("\n")):
            yield from ((Span(first + row, *found.span()), found) for found in pattern.finditer(line))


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
        is_prose = scanner.feed(line) in (LineKind.TEXT, LineKind.HEADING)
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


def _links_in(first_line: int, run: str, *, is_loose: bool = False) -> Iterator[Link]:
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
            if is_wiki_name(name) and (is_loose or masked[opening - 1 : opening] != "!"):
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
        path = path.partition("?")[0] if is_loose and not has_md_suffix(path) else path
        if (path if is_loose else has_md_suffix(path)) and "\0" not in path and not _NOT_RELATIVE.match(path):
            span, columns = place(start, path, opening)
            yield Link(span, unquote(_ESCAPE.sub(r"\1", path)), unquote(fragment), columns)
