"""A header as YAML reads it. Only the parser's events are used, so nothing is ever constructed or expanded."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from recall_ls.core.markdown.header.fields import UNPRINTABLE, Field

MAX_DEPTH = 32
_TOO_DEEP = f"nests deeper than the limit of {MAX_DEPTH} levels"


class Rejection(NamedTuple):
    offset: int
    reason: str
    """Completes "The header …"."""
    is_limit: bool = False
    """Whether it is YAML that we refuse, rather than no YAML."""


@dataclass
class _Collection:
    path: tuple[str, ...]
    is_mapping: bool
    field: int | None
    """Its place among the fields."""
    key: tuple[str, int] | None = None
    """The key that waits for its value, and its offset."""


def read_strictly(source: str, base: int = 0) -> list[Field] | Rejection:
    """The fields of `source`, which starts at offset `base` of its file."""
    import yaml

    if stray := UNPRINTABLE.search(source):
        return Rejection(base + stray.start(), f"holds the character U+{ord(stray[0]):04X}, which YAML does not allow")
    try:
        # libyaml where it is installed: it is the parser that Clacky uses, and much the faster.
        return _read_events(yaml.parse(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader)), source, base)
    except yaml.MarkedYAMLError as error:
        # An unfinished key or quote is noticed far below the place where it starts.
        unfinished = (error.context or "").startswith("while scanning")
        mark = error.context_mark if unfinished else error.problem_mark
        offset = base + (mark.index if mark else 0)
        if "nesting depth" in str(error.problem):  # libyaml looks ahead, and may reach its own limit first.
            return Rejection(offset, _TOO_DEEP, is_limit=True)
        return Rejection(offset, f"is not valid YAML ({error.problem})")


def _read_events(events: Any, source: str, base: int) -> list[Field] | Rejection:
    import yaml

    fields: list[Field] = []
    stack: list[_Collection] = []
    anchors: set[str | None] = set()
    has_root, last = False, base
    for event in events:
        start, end = base + event.start_mark.index, base + event.end_mark.index
        # A block ends where the next key starts, and so takes in the comments before that.
        last = end if end > start or isinstance(event, yaml.ScalarEvent) else last
        if isinstance(event, yaml.CollectionEndEvent) and (place := stack.pop().field) is not None:
            fields[place] = fields[place]._replace(last=last)
        if not isinstance(event, yaml.NodeEvent):
            continue
        if isinstance(event, yaml.AliasEvent):
            return Rejection(start, "uses a YAML alias, which is not allowed", event.anchor in anchors)
        anchors.add(event.anchor)
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        is_scalar = isinstance(event, yaml.ScalarEvent)
        value = event.value if isinstance(event, yaml.ScalarEvent) else ""
        path: tuple[str, ...] = ()
        count = len(fields)
        if not stack:
            if has_root or not is_mapping:
                return Rejection(start, "has a line that is not `key: value`")
            has_root = True
        elif stack[-1].is_mapping and stack[-1].key is None:
            stack[-1].key = value, start
            path = (*stack[-1].path, "?")
        else:
            key, key_start = stack[-1].key or ("-", start)
            path, stack[-1].key = (*stack[-1].path, key), None
            if getattr(event, "flow_style", False) and len(stack) == 1:  # `description: [draft]` is meant as text.
                value = source[start - base : start - base + 1024].partition("\n")[0].rstrip()
            plain = is_scalar and not getattr(event, "style", None)
            fields.append(Field(path, key_start, start, end if is_scalar else start, value, plain))
        if not is_scalar:
            if len(stack) == MAX_DEPTH:
                return Rejection(start, _TOO_DEEP, is_limit=True)
            stack.append(_Collection(path, is_mapping, count if len(fields) > count else None))
    return fields
