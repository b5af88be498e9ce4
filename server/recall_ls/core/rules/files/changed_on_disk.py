from collections.abc import Iterable, Iterator

from recall_ls.core.rules import Context, Finding, MemoryFile, Severity, file_rule

_MESSAGE = (
    "Another program changed this file on disk while you had unsaved edits, and saving would erase its changes. "
    "Compare the two, or copy your edits and reload."
)


def _on_the_editors_lines(file: MemoryFile, findings: Iterable[Finding]) -> Iterator[Finding]:
    return (finding for finding in findings if finding.span.line < (file.content.editor_lines or 0))


@file_rule("changed-on-disk", Severity.WARNING, adjust=_on_the_editors_lines)
def changed_on_disk(file: MemoryFile, _: Context) -> Iterator[Finding]:
    """Another program changed a file that has unsaved edits in your editor.

    Saving would erase its changes, so compare the two texts first. Until then, recall-ls does not write to the file.
    """
    if file.content.editor_lines:
        yield changed_on_disk.at(file.offsets.line(0), _MESSAGE)
