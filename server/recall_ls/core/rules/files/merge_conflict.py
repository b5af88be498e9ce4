from collections.abc import Iterable, Iterator

from recall_ls.core.rules import Context, Finding, MemoryFile, Severity, file_rule, whole_line

_MESSAGE = (
    "This is a git merge conflict, and a model reads both sides as true. Keep what is right, and remove the markers."
)


def _hide_the_rest(file: MemoryFile, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Inside a conflict, nothing but a secret is worth mending before the conflict is."""
    inside = {line for first, last in file.conflicts for line in range(first, last + 1)}
    shown = ("merge-conflict", "secret", "changed-on-disk")
    return (finding for finding in findings if finding.code in shown or finding.span.line not in inside)


@file_rule("merge-conflict", Severity.ERROR, adjust=_hide_the_rest)
def merge_conflict(file: MemoryFile, _: Context) -> Iterator[Finding]:
    """A file contains the markers of a git merge conflict.

    Text inside the conflict is never tagged or moved, and it is labelled when it is recalled.
    """
    for first, _last in file.conflicts:
        yield merge_conflict.at(whole_line(first, file.document.line(first)), _MESSAGE)
