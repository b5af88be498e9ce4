"""A topic as a section of another, with all that its header said."""

import re
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.blocks import closing_line
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.header.fields import Field
from recall_ls.core.markdown.header.trigger_writing import is_all_read
from recall_ls.core.markdown.header.triggers import trigger_fields
from recall_ls.core.markdown.headings import at_level, headings, trimmed, with_top_level
from recall_ls.core.memory.collection import Collection
from recall_ls.core.text.lines import split_lines

LEAD_IN = "Merged from "
_LEVEL = 2


class Section(NamedTuple):
    heading: str
    facts: str
    """A paragraph with the topic's name and its header's values."""
    body: str


def merge_mark(path: Path) -> re.Pattern[str]:
    """Finds where a text has taken that topic in."""
    return re.compile(rf"{LEAD_IN}{re.escape(_inline(path.stem))}(?: \(|: |\.(?!\S))")


def as_section(folder: Collection, file: MemoryFile) -> Section:
    """A title that stands above all other headings becomes the section's."""
    header, frame = file.header, file.header.frame if len(file.body) < len(file.text) else None
    lines = trimmed(file.text[: frame.opening if frame else 0] + file.body)
    found = headings(parse("\n".join(["", *lines])))
    title = found.get(1)
    if title and all(other.level > title.level for other in found.values() if other is not title):
        heading, lines = at_level(title, _LEVEL), trimmed("\n".join(lines[len(title.lines) :]))
    else:
        heading = f"{'#' * _LEVEL} {_inline(header.title or file.path.stem)}"
    body = "\n".join(with_top_level(lines, _LEVEL + 1))

    united = list(trigger_fields(file.text, header)) if folder.host.header and is_all_read(file.text, header) else []
    values = _values(file, united) if frame else ""
    facts = _inline(f"{LEAD_IN}{file.path.stem}{values and f' ({values})'}")
    facts += f": {_inline(header.description)}" if header.description else "."
    if frame:  # What is no value, such as a comment, is not sent to a model, and so becomes a comment.
        rest = list(file.text[: frame.end])
        for field in *header.fields, *united:
            rest[field.key_start : field.end] = " " * len(rest[field.key_start : field.end])
        left = (" ".join(line.split()) for line in split_lines("".join(rest[frame.start :])))
        comment = " ".join(line for line in left if any(map(str.isalnum, line)) and line not in facts)
        facts += comment and f"\n<!-- {comment.replace('-->', '--&gt;')} -->"
    return Section(heading, facts, "\n".join(filter(None, [body, closing_line(body)])))


def _values(file: MemoryFile, united: list[Field]) -> str:
    """All but the description, a name that is the file's, and the triggers that the other topic gets."""
    description, values = file.header.field("description"), []
    for field in file.header.fields:
        is_said = (field.path, field.text) in ((("name",), file.path.stem), (("metadata",), ""))
        is_said |= field is description and bool(field.text)
        if not (is_said or any(one.key_start <= field.key_start <= one.stop for one in united)):
            values += [f"{field.path[-1]}:"] * (field.path[-1] != "-") + [f"{field.text};"] * bool(field.text)
    return " ".join(values).removesuffix(";")


def _inline(text: str) -> str:
    return " ".join(text.split()).replace("<!--", "&lt;!--")
