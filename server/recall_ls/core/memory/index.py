"""The lines of an index that list topics."""

import re
from functools import lru_cache
from pathlib import Path
from zlib import crc32

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.blocks import BlockScanner, frontmatter_end
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.memory.names import relative_link
from recall_ls.core.text.edits import Edit, insert
from recall_ls.core.text.lines import count_line_ends, line_end_of, split_lines

LONG_LINE = 200
_TRIMMED_LINE = 150
"""The length that Claude Code asks its model to keep a line within."""
_LINK_AND_CUE = re.compile(r"(.{0,200}?(?:\]\([^()\n]*\)|\]\])[*_]*[\s—–:：-]*+)(.+)", re.DOTALL)
_MARKUP = re.compile(r"[\\\[\]]")
_OPENS_LINK = re.compile(r"\\(?=\[)|\[")
_UNSAFE_IN_PATH = re.compile(r"[\s()<>\[\]#%?`\\:\0-\x1f]|^[~$]|(?<=^www)\.")


def index_line(folder: Path, file: MemoryFile, path: Path | None = None, title: str = "") -> str:
    """`path` is where the file will be, if it moves."""
    description = _OPENS_LINK.sub(r"\\\g<0>", excerpt(file.header.description or "", 150))
    link = link_to(folder / "index", path or file.path, title or file.header.title or file.path.stem)
    return f"- {link} — {description.replace('<!--', '&lt;!--')}" if description else f"- {link}"


def link_to(source: Path, target: Path, title: str) -> str:
    return f"[{as_label(title)}]({as_destination(relative_link(source, target))})"


def as_label(title: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", excerpt(title, 80)).replace("`", "").replace("<!--", "&lt;!--")


def trimmed_line(line: str) -> tuple[str, str] | None:
    """An overlong line with its cue cut short, and the whole cue. None for a line that needs no cut or allows none."""
    found = _LINK_AND_CUE.fullmatch(line)
    if len(line) <= LONG_LINE or not found:
        return None
    link, cue = found[1], " ".join(found[2].split())
    short = cue[: max(40, _TRIMMED_LINE - len(link))]
    short = re.sub(r"\[.*", "", short.rpartition(" ")[0] or short)  # Half of a link would be a broken one.
    short = short.rpartition("`")[0] if short.count("`") % 2 else short
    return (f"{link}{short.rstrip(' ,;:—-(')}…", cue) if len(short) + 20 < len(cue) else None


def as_destination(path: str) -> str:
    """A relative path as it is written in a link."""
    return _UNSAFE_IN_PATH.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), path)


def places(text: str) -> list[str]:
    """For each line, a digest of what stands above it, up to a line with words. It names a place, and holds no text."""
    found, above = [], ""
    for line in split_lines(text):
        found.append(f"{crc32(above.encode(errors='replace')):08x}")
        above = line if line.strip() else f"{above}\n"
    return found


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
