"""The lines of an index that list topics."""

import re
from functools import lru_cache
from pathlib import Path

from recall_ls.core.markdown.blocks import BlockScanner, frontmatter_end
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.memory.file import MemoryFile
from recall_ls.core.text.edits import Edit, insert
from recall_ls.core.text.lines import count_line_ends, line_end_of, split_lines

_MARKUP = re.compile(r"[\\\[\]]")
_OPENS_LINK = re.compile(r"\\(?=\[)|\[")
_UNSAFE_IN_PATH = re.compile(r"[\s()<>\[\]#%?`\\:\0-\x1f]|^[~$]|(?<=^www)\.")


def index_line(folder: Path, file: MemoryFile) -> str:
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


def without_line(file: MemoryFile, line: int) -> Edit:
    is_last = line == count_line_ends(file.text)
    return Edit(line, 0, *((line, len(file.document.line(line))) if is_last else (line + 1, 0)), "")


@lru_cache(maxsize=1)
def _end_of(text: str) -> tuple[int, int] | None:
    """Remembered, since every topic that an index lacks asks for it."""
    lines = split_lines(text)
    scanner = BlockScanner()
    for line in lines[count_line_ends(text[: frontmatter_end(text)]) :]:
        scanner.feed(line)
    return None if scanner.hiding or scanner.in_conflict else (len(lines) - 1, len(lines[-1]))
