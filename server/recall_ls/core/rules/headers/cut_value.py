from collections.abc import Iterator

from recall_ls.core.fixes import quoting
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.header.reading import loses_first_word, uncut_end
from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, file_rule


@file_rule("cut-value", Severity.WARNING, Role.TOPIC)
def cut_value(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """YAML reads the end of a header value as a comment, as in `Fixed in PR #12`.

    Before version 2.1.214, Claude Code also deleted that end when it saved the file.

    Fix: quote the value.
    """
    host, text, at = context.collection.host, file.text, file.offsets
    fields = file.header.fields if host.header and host.header.is_yaml else ()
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
        yield cut_value.at(span, message, quoting(file, start, end or field.end))
