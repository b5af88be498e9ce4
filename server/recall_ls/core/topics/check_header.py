"""Findings on a header as YAML: it does not parse, loses part of a value, or lacks a field."""

from collections.abc import Iterator

from recall_ls.core.findings import Finding, Fix
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.header.fields import Field, is_plain
from recall_ls.core.markdown.header.quoting import as_value, excerpt, quoted
from recall_ls.core.markdown.header.reading import (
    Fault,
    Header,
    Trouble,
    has_proper_colon,
    loses_first_word,
    read_header,
    uncut_end,
)
from recall_ls.core.markdown.nodes import Entry, Form, Heading, Prose
from recall_ls.core.text.lines import line_end_of
from recall_ls.core.text.offsets import Offsets
from recall_ls.core.topics.folder import Host, TopicFile

UNREAD = {
    Host.CLACKY: "Clacky lists the file by its name, with no description",
    Host.CLAUDE_CODE: "Claude Code may be left without the description by which it picks this memory",
}
"""What a host does with a file whose header it cannot read."""

_WITHOUT = {
    (Host.CLACKY, "topic"): "Clacky lists the file by its name",
    (Host.CLACKY, "description"): "Clacky's model has only the topic to choose the file by",
    (Host.CLAUDE_CODE, "name"): "Claude Code knows this memory by its file name only",
    (Host.CLAUDE_CODE, "description"): "Claude Code has no description to pick this memory by",
}


def check_header(file: TopicFile, host: Host) -> Iterator[Finding]:
    header = file.header
    second = read_header(file.text, header.body_start) if header.frame and header.frame.closed else Header()
    at = Offsets(file.text, max(header.body_start, second.body_start))
    for fault in header.faults:
        yield _invalid(file, host, fault, at)
    yield from _cut_values(file, host, at)
    if second.frame and not file.text[header.body_start : second.frame.opening].strip():
        yield _stacked(file, host, second, at)
    elif header.frame is None:
        yield _no_header(file, host, at)
    elif not header.faults:
        for key in (host.title_key, "description"):
            yield from _missing(file, host, key, at)


def quote_fix(file: TopicFile, start: int, end: int, at: Offsets) -> Fix:
    return Fix("Quote the value", file.path, (at.edit(start, end, quoted(file.text[start:end])),), automatic=True)


def _invalid(file: TopicFile, host: Host, fault: Fault, at: Offsets) -> Finding:
    span, advice = at.line(fault.offset), "Mend this line"
    fixes: tuple[Fix, ...] = ()
    if fault.field:
        advice, fix = _mend_value(file, fault.field, at)
        span, fixes = at.span(fault.offset), (fix,)
    elif fault.trouble is Trouble.UNCLOSED:
        end, line_end = file.header.body_start, line_end_of(file.text)
        closing = f"---{line_end}" if file.text[end - 1] in "\r\n" else f"{line_end}---"
        advice = "Add a line `---` below its last field"
        fixes = (Fix("Close the header", file.path, (at.edit(end, end, closing),)),)
    elif span.line == 0:
        advice = "Move its text to the body"
    return Finding("invalid-frontmatter", span, f"The header {fault.reason}, so {UNREAD[host]}. {advice}.", fixes=fixes)


def _mend_value(file: TopicFile, field: Field, at: Offsets) -> tuple[str, Fix]:
    key = field.path[-1]
    key_end = field.key_start + len(key)
    if has_proper_colon(file.text, field):
        edit = at.edit(field.start, field.end, quoted(field.text))
        return f"Put the value of `{key}` in quotes", Fix("Quote the value", file.path, (edit,), automatic=True)
    value = field.text if is_plain(field.text) or not field.text else quoted(field.text)
    edit = at.edit(key_end, field.end, f": {value}".rstrip(" "))
    return f"Write a colon and a plain space after `{key}`", Fix(f"Write `{key}: `", file.path, (edit,))


def _cut_values(file: TopicFile, host: Host, at: Offsets) -> Iterator[Finding]:
    text, fields = file.text, file.header.fields
    parents = {field.path[:-1] for field in fields}
    for field in fields:
        end = uncut_end(text, field)
        if field.path in parents or not (end or loses_first_word(text, field)):
            continue
        start = field.start if field.start < field.end else text.index("#", field.end)
        if end:
            lost_start = text.index("#", field.end)
            span, cause = at.span(lost_start, end), f"takes `{excerpt(text[lost_start:end], 40)}` for a comment"
        else:
            span, cause = at.span(start, field.end), "takes the first word for a tag or an anchor"
        kept = f"only `{excerpt(field.text, 60)}`" if field.text else "no value"
        message = f"YAML {cause}, so {host.label} reads {kept}. Put the value in quotes."
        yield Finding("cut-value", span, message, fixes=(quote_fix(file, start, end or field.end, at),))


def _stacked(file: TopicFile, host: Host, second: Header, at: Offsets) -> Finding:
    first = file.header
    assert first.frame
    assert second.frame
    message = f"This is a second header, which {host.label} takes for text. Move its fields into the first."
    joined = read_header(file.text[: first.frame.end] + file.text[second.frame.start : second.body_start])
    fixes: tuple[Fix, ...] = ()
    if not joined.faults and len(joined.fields) == len(first.fields) + len(second.fields):
        fixes = (Fix("Join the two headers", file.path, (at.edit(first.frame.end, second.frame.start, ""),)),)
    return Finding("invalid-frontmatter", at.line(second.frame.opening), message, fixes=fixes)


def _no_header(file: TopicFile, host: Host, at: Offsets) -> Finding:
    keys = (host.title_key, "description")
    lines = ["---", *(f"{key}: {as_value(_draft(file, key))}" for key in keys), "---", ""]
    fix = Fix("Add a header", file.path, (at.edit(0, 0, line_end_of(file.text).join(lines)),))
    effect = UNREAD[host] if host is Host.CLACKY else _WITHOUT[host, "description"]
    message = f"There is no header, so {effect}. Add one with `{keys[0]}` and `description`."
    return Finding("missing-field", at.line(0), message, fixes=(fix,))


def _missing(file: TopicFile, host: Host, key: str, at: Offsets) -> Iterator[Finding]:
    header, text, effect = file.header, file.text, _WITHOUT[host, key]
    assert header.frame
    field = header.field(key)
    if field is None:
        span, message = at.line(header.frame.opening), f"The header has no `{key}`, so {effect}. Add one."
        first = header.fields[0].key_start if header.fields else header.frame.end
        line = f"{' ' * at.span(first).start}{key}: {as_value(_draft(file, key))}{line_end_of(text)}"
        start = end = first - at.span(first).start if key == host.title_key else header.frame.end
        title, new = f"Add `{key}`", line
    elif field.path[0] != key:
        start = text.index(field.path[0][0], field.key_start)
        end, title, new = start + len(key), f"Write `{key}` in lower case", key
        span, message = at.span(start, end), f"Keys are read in lower case only, so {effect}. Write `{key}`."
    elif header.value(text, key) is None and not any(other.path[:-1] == field.path for other in header.fields):
        span, message = at.line(field.key_start), f"`{key}` is empty, so {effect}. Fill it in."
        start, end, title = field.start, field.end, f"Fill in `{key}`"
        has_comment = text[end : header.frame.end].lstrip(" \t").startswith("#")
        new = (" " if start == end else "") + (quoted if has_comment else as_value)(_draft(file, key))
    else:
        return
    # A header in an unusual style, such as `{name: x}`, takes no new line.
    works = not read_header(text[:start] + new + text[end : header.body_start]).faults
    fixes = (Fix(title, file.path, (at.edit(start, end, new),)),) if works else ()
    yield Finding("missing-field", span, message, fixes=fixes)


def _draft(file: TopicFile, key: str) -> str:
    """A first value for a field, in the file's own words."""
    heading = prose = ""
    for _, node, _ in parse(file.body[:4096]).nodes():
        if isinstance(node, Heading):
            heading = heading or node.text
        elif isinstance(node, Entry) or (isinstance(node, Prose) and node.form in (Form.PARAGRAPH, Form.OTHER_BULLET)):
            prose = prose or node.text
    choices = {"name": [], "topic": [file.header.title, heading], "description": [prose, heading, file.header.title]}
    drafts = (excerpt(choice or "", 120) for choice in [*choices[key], file.path.stem])
    return next(filter(None, drafts), key)
