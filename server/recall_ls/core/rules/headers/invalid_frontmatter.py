import re
from collections.abc import Iterator

from recall_ls.core.markdown.header.fields import is_plain
from recall_ls.core.markdown.header.quoting import quoted
from recall_ls.core.markdown.header.reading import (
    UNCLOSED,
    Fault,
    Header,
    has_proper_colon,
    read_header,
    second_header,
)
from recall_ls.core.markdown.header.triggers import KEY
from recall_ls.core.rules import Context, Finding, MemoryFile, Rewrite, Role, Severity, file_rule
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import line_end_of

_ITEM = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|[^\s,](?:\{[^{}]*+\}|[^,])*+""")
"""Of a list of triggers. In one pair of quotes, the whole list would be a single trigger."""


@file_rule("invalid-frontmatter", Severity.ERROR, Role.TOPIC)
def invalid_frontmatter(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A topic's header does not parse, is not closed, or is followed by a second header.

    Fix: quote the value, close the header, or join the two.
    """
    host = context.collection.host
    if host.header is None or not host.header.is_yaml:
        return
    for fault in file.header.faults:
        span, advice, fix = _mending(file, fault)
        yield invalid_frontmatter.at(
            span, f"The header {fault.reason}, so {host.header.if_unread(file)}. {advice}.", fix
        )
    if (second := second_header(file.text, file.header)) and second.frame:
        message = f"This is a second header, which {host.label} takes for text. Move its fields into the first."
        yield invalid_frontmatter.at(file.offsets.line(second.frame.opening), message, _joining(file, second))


def _mending(file: MemoryFile, fault: Fault) -> tuple[Span, str, Rewrite | None]:
    at = file.offsets
    if field := fault.field:
        key = field.path[-1]
        if has_proper_colon(file.text, field):
            if KEY in field.path[-2:] and (listed := re.fullmatch(r"\[(.*)\](?:\s+#.*)?", field.text, re.DOTALL)):
                items = (one if one[0] in "\"'" else quoted(one.rstrip()) for one in _ITEM.findall(listed[1]))
                edit = at.edit(field.start + 1, field.start + listed.end(1), ", ".join(items))
                return (
                    at.span(fault.offset),
                    f"Put each value of `{key}` in quotes",
                    Rewrite("Quote each value", (edit,)),
                )
            fix = Rewrite("Quote the value", (at.edit(field.start, field.end, quoted(field.text)),), automatic=True)
            return at.span(fault.offset), f"Put the value of `{key}` in quotes", fix
        value = field.text if is_plain(field.text) or not field.text else quoted(field.text)
        fix = Rewrite(f"Write `{key}: `", (at.edit(field.key_start + len(key), field.end, f": {value}".rstrip(" ")),))
        return at.span(fault.offset), f"Write a colon and a plain space after `{key}`", fix
    span = at.line(fault.offset)
    if fault.reason == UNCLOSED:
        end, line_end = file.header.body_start, line_end_of(file.text)
        closing = f"---{line_end}" if file.text[end - 1] in "\r\n" else f"{line_end}---"
        return span, "Add a line `---` below its last field", Rewrite("Close the header", (at.edit(end, end, closing),))
    return span, "Mend this line" if span.line else "Move its text to the body", None


def _joining(file: MemoryFile, second: Header) -> Rewrite | None:
    first = file.header
    assert first.frame
    assert second.frame
    joined = read_header(file.text[: first.frame.end] + file.text[second.frame.start : second.body_start])
    if joined.faults or len(joined.fields) != len(first.fields) + len(second.fields):
        return None
    return Rewrite("Join the two headers", (file.offsets.edit(first.frame.end, second.frame.start, ""),))
