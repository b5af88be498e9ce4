from collections.abc import Iterator

from recall_ls.core.hosts.host import HeaderFormat
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.header.quoting import as_value, excerpt, quoted
from recall_ls.core.markdown.header.reading import read_header, second_header
from recall_ls.core.markdown.nodes import Entry, Form, Heading, Prose
from recall_ls.core.rules import Context, Finding, MemoryFile, Rewrite, Role, Severity, file_rule
from recall_ls.core.text.edits import insert
from recall_ls.core.text.lines import line_end_of


@file_rule("missing-field", Severity.WARNING, Role.TOPIC)
def missing_field(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A topic's header lacks a field that its host needs.

    Fix: draft the field from the file's own words.
    """
    form = context.collection.host.header
    if form and file.header.frame is None:
        lines = ["---", *(f"{key}: {as_value(_draft(file, key))}" for key in form.required), "---", ""]
        fix = Rewrite("Add a header", (insert(0, 0, line_end_of(file.text).join(lines)),))
        keys = " and ".join(f"`{key}`" for key in form.required)
        yield missing_field.at(
            file.offsets.line(0), f"There is no header, so {form.if_absent}. Add one with {keys}.", fix
        )
    elif form and not (form.is_yaml and (file.header.faults or second_header(file.text, file.header))):
        for key in form.required:
            yield from _missing(file, form, key)


def _missing(file: MemoryFile, form: HeaderFormat, key: str) -> Iterator[Finding]:
    header, text, at, effect = file.header, file.text, file.offsets, form.required[key]
    assert header.frame
    field = header.field(key)
    if field is None:
        span, message = (
            at.line(header.frame.opening),
            f"The header has no {'top-level ' * bool(_nested(file, key))}`{key}`, so {effect}. Add one.",
        )
        first = header.fields[0].key_start if header.fields else header.frame.end
        line = f"{' ' * at.span(first).start}{key}: {as_value(_draft(file, key))}{line_end_of(text)}"
        start = end = first - at.span(first).start if key == next(iter(form.keys)) else header.frame.end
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
    works = len(read_header(text[:start] + new + text[end : header.body_start]).faults) <= len(header.faults)
    is_copy = field is None and _nested(file, key) in form.types
    yield missing_field.at(
        span, message, Rewrite(title, (at.edit(start, end, new),), automatic=is_copy) if works else None
    )


def _nested(file: MemoryFile, key: str) -> str:
    return next((field.text for field in file.header.fields if field.path[1:] == (key,)), "")


def _draft(file: MemoryFile, key: str) -> str:
    """A first value for a field, in the file's own words."""
    if key == "type":
        return _nested(file, key) or "project"
    heading, prose = first_words(file)
    choices = {"name": [], "topic": [file.header.title, heading], "description": [prose, heading, file.header.title]}
    drafts = (excerpt(choice or "", 120) for choice in [*choices[key], file.path.stem])
    return next(filter(None, drafts), key)


def first_words(file: MemoryFile) -> tuple[str, str]:
    """A topic's first heading, and its first paragraph or bullet. Each is empty if there is none."""
    heading = prose = ""
    for _, node, _ in parse(file.body[:4096]).nodes():
        if isinstance(node, Heading):
            heading = heading or node.text
        elif isinstance(node, Entry) or (isinstance(node, Prose) and node.form in (Form.PARAGRAPH, Form.OTHER_BULLET)):
            prose = prose or node.text
    return heading, prose
