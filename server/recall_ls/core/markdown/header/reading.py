"""A topic's header: what it says, and what keeps YAML from reading it."""

import re
from typing import NamedTuple

from recall_ls.core.markdown.header.fields import TEXT_KEYS, Field, is_plain, scan_fields
from recall_ls.core.markdown.header.frame import (
    MAX_BYTES,
    Frame,
    find_frame,
    has_body_inside,
    is_too_large,
    leading_fields,
)
from recall_ls.core.markdown.header.quoting import as_meant
from recall_ls.core.markdown.header.strict import Rejection, read_strictly

UNCLOSED = "never closes"
_COMMENT = re.compile(r"[ \t]+(#[^\r\n]*)")
_UNINDENTED_KEY = re.compile(r"[\r\n]\w[\w.-]*+:\s")
_COLON = re.compile(r"[ \t]*:(?![^ \t\r\n])")
_TAB_INDENT = re.compile(r"[\r\n] *\t")
_NULL = ("~", "null", "Null", "NULL")


class Fault(NamedTuple):
    offset: int
    reason: str
    """Completes "The header …"."""
    field: Field | None = None
    """One that YAML would take with its value in quotes, or with a space after its colon."""


class Header(NamedTuple):
    title: str | None = None
    """`topic` or `name`."""
    description: str | None = None
    body_start: int = 0
    frame: Frame | None = None
    """None in a file without a header."""
    fields: tuple[Field, ...] = ()
    faults: tuple[Fault, ...] = ()
    names: tuple[str, ...] = ()
    """Both `topic` and `name`, for links."""

    def field(self, key: str) -> Field | None:
        """The top-level field with this key, or else with this key in other letter case."""
        matches = [field for field in self.fields if len(field.path) == 1 and field.path[0].lower() == key]
        return max(reversed(matches), key=lambda field: field.path[0] == key, default=None)

    @property
    def type(self) -> str:
        """Claude Code moves it under `metadata`."""
        found = (field.text for field in self.fields if field.path in (("type",), ("metadata", "type")))
        return next(found, "")

    def value(self, text: str, key: str) -> str | None:
        """What that field says, on one line. `text` is what the header was read from."""
        field = self.field(key)
        if field is None:
            return None
        below = [other for other in self.fields if len(other.path) > 1 and other.path[0] == field.path[0]]
        if below and not field.text:  # A list, or prose with a colon.
            return " ".join(text[below[0].key_start : below[-1].end].split()) or None
        end = uncut_end(text, field)
        if end or loses_first_word(text, field):
            return " ".join(text[field.start : end or field.end].split())
        return None if field.plain and field.text in _NULL else " ".join(field.text.split()) or None


def read_header(text: str, position: int = 0) -> Header:
    """Reads all that can be read, as its author meant it. `text` has no BOM, and may be the start of a file."""
    frame = find_frame(text, position)
    if frame is None:
        return Header()
    frame, fields, faults = _read_frame(text, frame)
    header = Header(body_start=frame.after, frame=frame, fields=tuple(fields), faults=tuple(faults))
    topic, name, description = (header.value(text, key) for key in TEXT_KEYS)
    return header._replace(title=topic or name, description=description, names=tuple(filter(None, (topic, name))))


def second_header(text: str, first: Header) -> Header | None:
    """A header directly below the first, as a model leaves when it adds one to a file that has one."""
    second = read_header(text, first.body_start) if first.frame and first.frame.closed else Header()
    return second if second.frame and not text[first.body_start : second.frame.opening].strip() else None


def uncut_end(text: str, field: Field) -> int | None:
    """Where a value would end if YAML did not take its tail for a comment. None if no tail is lost.

    `# ` with its space is a comment on purpose, except after a single space in a topic or a description.
    """
    tail = _COMMENT.match(text, field.end) if field.plain else None
    if not tail:
        return None
    in_sentence = field.text and _holds_prose(field) and field.path[0].lower() != "name" and tail[0].startswith(" #")
    if tail[1][1:2] in " \t" and not in_sentence:
        return None
    return tail.start(1) + len(tail[1].rstrip(" \t"))


def loses_first_word(text: str, field: Field) -> bool:
    """Whether YAML takes the first word of prose for an anchor or a tag, as in `!important rules`."""
    marked = text.startswith(("&", "!"), field.start) and not text.startswith("!!", field.start)
    return marked and field.plain and _holds_prose(field)


def has_proper_colon(text: str, field: Field) -> bool:
    return _COLON.match(text, field.key_start + len(field.path[-1])) is not None


def _holds_prose(field: Field) -> bool:
    return len(field.path) == 1 and field.path[0].lower() in TEXT_KEYS


def _read_frame(text: str, frame: Frame) -> tuple[Frame, list[Field], list[Fault]]:
    if is_too_large(text, frame):
        if not has_body_inside(text, frame):
            reason = f"is over the limit of {MAX_BYTES // 1024} KiB"
            fields = scan_fields(text, frame.start, min(frame.end, frame.start + MAX_BYTES))
            fields = [field._replace(text=as_meant(field.text)) for field in fields]
            return frame, fields, [Fault(frame.opening, reason)]
        frame = leading_fields(text, frame)
    fields, faults = _read_fields(text, frame)
    if faults and frame.closed and has_body_inside(text, frame):
        frame = leading_fields(text, frame)
        fields, _ = _read_fields(text, frame)
    if not frame.closed:
        faults = [Fault(frame.opening, UNCLOSED)]
    return frame, fields, faults


def _read_fields(text: str, frame: Frame) -> tuple[list[Field], list[Fault]]:
    read = read_strictly(text[frame.start : frame.end], frame.start)
    if isinstance(read, list):
        # Two stray quotes make one value of all the lines between them.
        swallowing = next((field for field in read if _UNINDENTED_KEY.search(text, field.start, field.end - 1)), None)
        if swallowing is None:
            return read, _repeated_keys(read)
        read = Rejection(swallowing.start, "has a quote that takes in the fields below it")

    fields, faults = [], []
    for scanned in scan_fields(text, frame.start, frame.end):
        alone = _read_alone(text, scanned)
        fields.append(alone or scanned._replace(text=as_meant(scanned.text)))
        if alone is None and not (read.is_limit or _TAB_INDENT.search(text, scanned.key_start, scanned.start)):
            faults.append(Fault(scanned.start, "is not valid YAML", fields[-1]))
    return fields, faults or [Fault(min(read.offset, frame.end - 1), read.reason)]


def _read_alone(text: str, field: Field) -> Field | None:
    """The field as YAML would read it if it were the only one; None if YAML would not."""
    if not has_proper_colon(text, field):
        return None
    if not field.text or is_plain(field.text):
        return field._replace(plain=True)
    read = read_strictly(text[field.key_start : field.end], field.key_start)
    return None if isinstance(read, Rejection) else read[0]._replace(path=field.path)


def _repeated_keys(fields: list[Field]) -> list[Fault]:
    seen: set[tuple[str, ...]] = set()
    for field in fields:
        if field.path in seen and len(field.path) == 1:
            return [Fault(field.key_start, "repeats a key, and only one of its values can count")]
        seen.add(field.path)
    return []
