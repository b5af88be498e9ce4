"""Clacky: one flat folder of topics for all projects, of which its model is shown a list."""

import re
from collections.abc import Iterator
from pathlib import Path

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.findings import Severity
from recall_ls.core.fixes import quoting
from recall_ls.core.hosts.host import BodyLimit, HeaderFormat, Host, Objection, Part, System
from recall_ls.core.hosts.objections import inexact_opening
from recall_ls.core.markdown.header.reading import uncut_end
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.text.lazy import lazy
from recall_ls.core.text.measure import tokens

# Ruby's `YAML.safe_load` raises on a value that it would make a Date, a Time or a Symbol of.
_DATE = lazy(
    r"\d{4}-(?:1[0-2]|0?\d)-(?:3[01]|[0-2]?\d)"
    r"|-?\d{4}-\d\d?-\d\d?(?:[Tt]|\s+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:\s*(?:Z|[-+]\d\d?:?(?:\d\d)?))?",
    re.ASCII,
)
_SYMBOL = lazy(r":.+")
_BASE_60 = re.compile(r"[-+]?[0-9][0-9_]*(?::[0-5]?[0-9]){1,2}(?:\.[0-9_]*)?")
_NUMBER = lazy(
    r"[-+]?(?:0b[01_,]+|0x[0-9a-fA-F_,]+|0[0-7_,]*|[1-9](?:[,_]?[0-9])*|(?:[0-9][0-9_,]*\.|\.(?=[0-9]))[0-9]*(?:[eE][-+][0-9]+)?)"
)
_SHOWN_AS_WRITTEN = lazy(r"true|0|-?[1-9][0-9]*|-?(?:0|[1-9][0-9]*)\.(?:[0-9]*[1-9]|0)")
_NO_MAPPING = lazy(rf"(?:#.*\n|\s)*+(?:-\s|\[|(?:{_NUMBER.pattern}|(?i:true|yes|on))\s*\Z)")
_BY_NAME = "Clacky lists the file by its name, with no description"


def _folder(system: System) -> Path | None:
    return system.home and system.home / ".clacky" / "memories"


def _if_unread(file: MemoryFile) -> str:
    """Clacky catches the errors of YAML, but not that of looking up a key in a list or a number."""
    frame = file.header.frame
    if frame and not frame.opening and _NO_MAPPING.match(file.text, frame.start, frame.end):
        return "Clacky fails on it, and its model gets no list of memories at all"
    return _BY_NAME


def _objections(file: MemoryFile, windows: bool) -> Iterator[Objection]:
    yield from inexact_opening(file, takes_crlf=windows)
    text, at = file.text, file.offsets
    for field in file.header.fields:
        key, key_end = field.path[-1], field.key_start + len(field.path[-1])
        if (kind := _refused(key)) and text.startswith(key, field.key_start):
            cause = f"This key is an unquoted {kind}"
            yield Objection(
                at.span(field.key_start, key_end), cause, "Put it in quotes", quoting(file, field.key_start, key_end)
            )
        if not field.plain or not field.text or text[field.start] in "!&" or uncut_end(text, field):
            continue
        span, fix = at.span(field.start, field.end), quoting(file, field.start, field.end)
        if kind := _refused(field.text):
            yield Objection(span, f"This value is an unquoted {kind}", "Put it in quotes", fix)
        elif field.path in (("topic",), ("description",)) and (change := _changed(field.text)):
            yield Objection(span, f"YAML takes this value for {change[0]}", "Put it in quotes", fix, change[1])


def _refused(word: str) -> str | None:
    return "date" if _DATE.fullmatch(word) else "symbol" if _SYMBOL.fullmatch(word) else None


def _changed(value: str) -> tuple[str, str] | None:
    """What Ruby makes of a value that it does not show as it is written, and what follows."""
    if _SHOWN_AS_WRITTEN.fullmatch(value):
        return None
    if value.lower() in ("no", "false", "off"):
        return "false", "Clacky shows nothing in its place"
    if value.lower() in ("yes", "true", "on"):
        return "true", "Clacky shows `true`"
    is_number = _NUMBER.fullmatch(value) or _BASE_60.fullmatch(value)
    return ("a number", "Clacky shows it with other digits") if is_number else None


HOST = Host(
    id="clacky",
    label="Clacky",
    order=99,  # Last, since it adopts any folder.
    in_home=(".clacky/memories",),
    find=lambda system, start: filter(None, [_folder(system)]),
    claims=lambda system, folder: system.is_same(folder, _folder(system)),
    adopts=lambda system, folder: True,
    is_global=lambda folder: folder.parent.name == ".clacky",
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
        if_unread=_if_unread,
        if_absent=_BY_NAME,
        objections=_objections,
    ),
    links={Syntax.PATH: Severity.WARNING, Syntax.WIKI: Severity.INFORMATION},
    needs_lower_case_suffix=True,
    body_limit=BodyLimit(1000, "tokens", tokens, "has it summarised if it is over"),
    most_topics=20,
    recalls_bare_topics=True,
)
