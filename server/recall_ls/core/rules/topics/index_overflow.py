from collections.abc import Iterator

from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, file_rule, whole_line
from recall_ls.core.rules.reviewing import review
from recall_ls.core.text.lines import split_lines


@file_rule("index-overflow", Severity.WARNING, Role.INDEX, Role.NOTES, Role.TOPIC)
def index_overflow(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A file is longer than its host loads, so the assistant never sees part of it.

    Fix: start a review.
    """
    if (load := context.collection.load(file)) and (over := load.overflow):
        yield index_overflow.at(
            whole_line(over.line, split_lines(file.text)[over.line]),
            over.message,
            review if file.role is Role.INDEX else None,
        )
