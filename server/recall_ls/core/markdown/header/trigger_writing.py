"""Gives a header other triggers, and leaves the rest of it as it is written."""

import re
from collections.abc import Iterator, Sequence

from recall_ls.core.markdown.header.fields import Field
from recall_ls.core.markdown.header.quoting import quoted
from recall_ls.core.markdown.header.reading import Header, read_header
from recall_ls.core.markdown.header.triggers import (
    KEY,
    Kind,
    Trigger,
    as_trigger,
    block_end,
    indent_of,
    stray_fields,
    trigger_fields,
    trigger_keys,
    unread_keys,
    written_triggers,
)
from recall_ls.core.text.lines import line_end_of

_Splice = tuple[int, int, str]
_REST_OF_LINE = re.compile(r"[ \t]*+(?:#[^\r\n]*+)?(?:\r\n|\r|\n|\Z)")
_COMMENT = re.compile(r"(?<=\s)#[^\r\n]*")
_COMMA = re.compile(r"(?:\s*+,[ \t]*+)?")


def by_kind(triggers: Sequence[Trigger]) -> dict[str, list[str]]:
    return {kind.value: texts for kind in Kind if (texts := [one.text for one in triggers if one.kind is kind])}


def is_all_read(text: str, header: Header) -> bool:
    return not (unread_keys(text, header) or any(stray_fields(trigger_fields(text, header))))


def trigger_lines(triggers: Sequence[Trigger]) -> list[str]:
    return [f"{KEY}:", *(f"  {line}" for line in _lists(triggers).values())] if triggers else []


def with_triggers(text: str, triggers: Sequence[Trigger]) -> str | None:
    """The file with just these. None if its header is in a form that cannot take them."""
    header = read_header(text)
    if _holds(text, header, triggers) and (triggers or not trigger_keys(header)):
        return text
    if header.frame is None:
        return line_end_of(text).join(["---", *trigger_lines(triggers), "---", text])
    keys = trigger_keys(header)
    for key, wanted in *((one, ()) for one in reversed(keys[1:])), (keys[0] if keys else None, triggers):
        # Only YAML can tell which style fits a place, so each is tried.
        tries = (
            _spliced(text, [_with_comments(text, header, one) for one in way])
            for way in _ways(text, header, key, wanted)
        )
        if (sound := next((one for one in tries if _is_alike(text, header, one)), None)) is None:
            return None
        text, header = sound, read_header(sound)
    if header.frame and not header.frame.opening and header.frame.start == header.frame.end:
        return text if read_header(body := text[header.body_start :]).frame else body
    return text if _holds(text, header, triggers) else None


def _holds(text: str, header: Header, triggers: Sequence[Trigger]) -> bool:
    return by_kind(written_triggers(text, header)) == by_kind(triggers) and is_all_read(text, header)


def _is_alike(text: str, header: Header, new: str) -> bool:
    after = read_header(new)
    said = header.names, header.description, text[header.body_start :]
    return len(after.faults) <= len(header.faults) and said == (after.names, after.description, new[after.body_start :])


def _ways(text: str, header: Header, key: Field | None, triggers: Sequence[Trigger]) -> Iterator[list[_Splice]]:
    assert header.frame
    end, flow = header.frame.end, f"{KEY}: {{{', '.join(_lists(triggers).values())}}}"
    if key is None:
        top = header.fields[0] if header.fields else None
        yield [_lines_at(text, end, indent_of(text, top) if top else 0, trigger_lines(triggers))]
        yield from ([(top.key_start, top.key_start, f"{flow}, ")] for top in header.fields[:1])
        return
    fields = list(trigger_fields(text, header))
    key = next((one for one in fields if one.key_start == key.key_start), key._replace(last=block_end(text, key, end)))
    below = [one for one in fields if key.key_start < one.key_start <= key.stop]
    if not triggers:
        yield [_removal(text, key)]
        return
    if below and below[0].path != ("-",) and text[key.start] != "{":
        yield list(_each_kind(text, key, below, triggers))
    if text[key.start : key.start + 1] != "{":
        block = (line_end_of(text) + " " * indent_of(text, key)).join(trigger_lines(triggers))
        yield [(key.key_start, _stop(text, key), block)]
    yield [(key.key_start, _stop(text, key), flow)]


def _each_kind(text: str, key: Field, below: list[Field], triggers: Sequence[Trigger]) -> Iterator[_Splice]:
    """A list that stays the same keeps its style and its comments."""
    lists = _lists(triggers)
    for field in (one for one in below if len(one.path) == 1):
        kind, inner = field.path[0].lower(), [one for one in below if field.key_start <= one.key_start <= field.stop]
        if (line := lists.pop(kind, None)) is None:
            yield _removal(text, field)
        elif any(stray_fields(inner)) or _lists(list(filter(None, map(as_trigger, inner)))) != {kind: line}:
            yield field.key_start, _stop(text, field), line
    rest = _REST_OF_LINE.match(text, _stop(text, key))
    yield _lines_at(text, rest.end() if rest else key.stop, indent_of(text, below[0]), list(lists.values()))


def _lists(triggers: Sequence[Trigger]) -> dict[str, str]:
    """All values are quoted: YAML would take many a plain one for a date, an alias or two values."""
    return {kind: f"{kind}: [{', '.join(map(quoted, texts))}]" for kind, texts in by_kind(triggers).items()}


def _lines_at(text: str, offset: int, indent: int, lines: list[str]) -> _Splice:
    line_end = line_end_of(text)
    gap = line_end if lines and text[offset - 1] not in "\r\n" else ""
    return offset, offset, gap + "".join(f"{' ' * indent}{line}{line_end}" for line in lines)


def _removal(text: str, field: Field) -> _Splice:
    """With its lines if it has them to itself."""
    start, comma = field.key_start - indent_of(text, field), _COMMA.match(text, _stop(text, field))
    assert comma
    rest = None if text[start : field.key_start].strip() else _REST_OF_LINE.match(text, comma.end())
    return (start, rest.end(), "") if rest else (field.key_start, comma.end(), "")


def _stop(text: str, field: Field) -> int:
    """YAML counts the line ends after a block scalar to it."""
    return len(text[: field.stop].rstrip())


def _with_comments(text: str, header: Header, splice: _Splice) -> _Splice:
    """Those in a list that is written anew go above it."""
    start, end, new = splice
    values = [range(one.start, one.end) for one in trigger_fields(text, header)]
    bare = "".join("x" if any(at in value for value in values) else text[at] for at in range(start, end))
    comments = _COMMENT.findall(bare)
    gap = line_end_of(text) + " " * (start - len(text[:start].rstrip(" ")))
    return start, end, new and gap.join([*comments, new])


def _spliced(text: str, splices: list[_Splice]) -> str:
    for start, end, new in reversed(splices):
        text = text[:start] + new + text[end:]
    return text
