"""Claude Code's index, `MEMORY.md`: how much of it is loaded, and the line that lists a topic."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.markdown.blocks import BlockScanner, Kind, frontmatter_end
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.text.edits import Edit, insert
from recall_ls.core.text.lines import count_line_ends, line_end_of, split_lines
from recall_ls.core.topics.folder import TopicFile

MAX_LINES = 200
MAX_UNITS = 25_000
"""UTF-16 code units, which is how JavaScript measures a string."""

_MARKUP = re.compile(r"[\\\[\]]")
_OPENS_LINK = re.compile(r"\\(?=\[)|\[")
_UNSAFE_IN_PATH = re.compile(r"[\s()<>\[\]#%?`\\:\0-\x1f]|^[~$]|(?<=^www)\.")


class Overflow(NamedTuple):
    line: int
    """The first that is lost."""
    lost: int
    total: int
    units: int
    by_size: bool


def overflow(text: str) -> Overflow | None:
    if len(text) <= MAX_UNITS // 2 and count_line_ends(text) < MAX_LINES:
        return None
    lines = list(_loaded_lines(text))
    while lines and not lines[-1][1].strip():
        lines.pop()
    first = next((place for place, (_, line) in enumerate(lines) if line.strip()), 0)
    lines = lines[first:]
    line_end = len(line_end_of(text))
    units, cut = -line_end, None
    for place, (_, line) in enumerate(lines):
        units += line_end + (len(line) if line.isascii() else len(line.encode("utf-16-le", "replace")) // 2)
        if cut is None and (place == MAX_LINES or units > MAX_UNITS):
            cut = place
    return None if cut is None else Overflow(lines[cut][0], len(lines) - cut, len(lines), units, cut < MAX_LINES)


def _loaded_lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that are left without the frontmatter and the comments that stand as blocks."""
    start = frontmatter_end(text)
    lines = enumerate(split_lines(text[start:]), count_line_ends(text[:start]))
    if "<!--" not in text:
        yield from lines
        return
    scanner = BlockScanner()
    comment: list[tuple[int, str]] = []
    for number, line in lines:
        was_hiding = scanner.hiding
        if scanner.feed(line) is not Kind.COMMENT or not (was_hiding or line.lstrip().startswith("<!--")):
            yield number, line
        elif "-->" not in line:
            comment.append((number, line))
        else:
            comment.clear()
            if rest := line.partition("-->")[2].strip():
                yield number, rest
    yield from comment  # It never closed.


def index_line(folder: Path, file: TopicFile) -> str:
    title = _MARKUP.sub(r"\\\g<0>", excerpt(file.header.title or file.path.stem, 80)).replace("`", "")
    description = _OPENS_LINK.sub(r"\\\g<0>", excerpt(file.header.description or "", 150))
    link = f"- [{title}]({as_destination(file.path.relative_to(folder).as_posix())})"
    return (f"{link} — {description}" if description else link).replace("<!--", "&lt;!--")


def as_destination(path: str) -> str:
    """A relative path as it is written in a link."""
    return _UNSAFE_IN_PATH.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), path)


def append_line(text: str, line: str) -> Edit | None:
    """Adds a last line to an index. None if an open fence, comment or merge conflict would take it in."""
    place = _end_of(text)
    if place is None:
        return None
    line_end = line_end_of(text)
    return insert(*place, line_end + line if place[1] else line + line_end)


@lru_cache(maxsize=1)
def _end_of(text: str) -> tuple[int, int] | None:
    """Remembered, since every topic that an index lacks asks for it."""
    lines = split_lines(text)
    scanner = BlockScanner()
    for line in lines[count_line_ends(text[: frontmatter_end(text)]) :]:
        scanner.feed(line)
    return None if scanner.hiding or scanner.in_conflict else (len(lines) - 1, len(lines[-1]))
