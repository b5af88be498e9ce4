"""Clacky: one flat folder of topics for all projects, of which its model is shown a list."""

import re
from collections.abc import Iterator
from pathlib import Path

from recall_ls.core.findings import Severity
from recall_ls.core.hosts.host import HeaderFormat, Host, Objection, Part, System
from recall_ls.core.markdown.header.reading import uncut_end
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.memory.file import MemoryFile, Role
from recall_ls.core.plans import Resave
from recall_ls.core.plans.fixes import Rewrite, quoting

# Ruby's `YAML.safe_load` raises on a value that it would make a Date, a Time or a Symbol of.
_DATE = re.compile(
    r"\d{4}-(?:1[0-2]|0?\d)-(?:3[01]|[0-2]?\d)"
    r"|-?\d{4}-\d\d?-\d\d?(?:[Tt]|\s+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:\s*(?:Z|[-+]\d\d?:?(?:\d\d)?))?",
    re.ASCII,
)
_SYMBOL = re.compile(r":.+")
_BY_NAME = "Clacky lists the file by its name, with no description"


def _folder(system: System) -> Path | None:
    return system.home and system.home / ".clacky" / "memories"


def _objections(file: MemoryFile, windows: bool) -> Iterator[Objection]:
    text, at, frame = file.text, file.offsets, file.header.frame
    if frame is None:
        return
    if (encoding := file.content.encoding) != "utf-8":
        cause = "The file starts with a byte order mark (BOM)" if "8" in encoding else "The file is UTF-16"
        fix = Rewrite("Save as UTF-8 without a BOM", resave=Resave.UTF_8)
        yield Objection(at.line(frame.opening), cause, fix.title, fix)
    lines = text[frame.opening : frame.end]
    if "\r" in (lines.replace("\r\n", "") if windows else lines):
        fix = Rewrite("Save with LF line ends", resave=Resave.LF)
        yield Objection(
            at.line(frame.opening), f"The header has {'CRLF' if chr(10) in lines else 'CR'} line ends", fix.title, fix
        )
    opening = text[frame.opening : frame.start].rstrip("\r\n")
    if opening != "---":
        fix = Rewrite("Remove the white space", (at.edit(frame.opening + 3, frame.opening + len(opening), ""),))
        yield Objection(at.line(frame.opening), "White space follows the opening `---`", "Remove it", fix)
    for field in file.header.fields:
        kind = "date" if _DATE.fullmatch(field.text) else "symbol" if _SYMBOL.fullmatch(field.text) else None
        if kind and field.plain and text[field.start] not in "!&" and not uncut_end(text, field):
            fix = quoting(file, field.start, field.end)
            yield Objection(
                at.span(field.start, field.end), f"This value is an unquoted {kind}", "Put it in quotes", fix
            )


HOST = Host(
    id="clacky",
    label="Clacky",
    order=99,  # Last, since it adopts any folder.
    in_home=(".clacky/memories",),
    find=lambda system, start: filter(None, [_folder(system)]),
    claims=lambda system, folder: system.is_same(folder, _folder(system)),
    adopts=lambda system, folder: True,
    layout=(Part("*.md", Role.TOPIC),),
    header=HeaderFormat(
        keys={
            "topic": "The title in Clacky's list of memories",
            "description": "One line, by which this memory is picked",
            "updated_at": "A date, in quotes",
        },
        required={
            "topic": "Clacky lists the file by its name",
            "description": "Clacky's model has only the topic to choose the file by",
        },
        if_unread=_BY_NAME,
        if_absent=_BY_NAME,
        objections=_objections,
    ),
    links={Syntax.PATH: Severity.WARNING, Syntax.WIKI: Severity.WARNING},
    most_topics=20,
)
