from collections.abc import Iterable, Iterator

from recall_ls.core.findings import FILE_START
from recall_ls.core.rules import Context, Finding, MemoryFile, Severity, file_rule


def _alone(_: MemoryFile, findings: Iterable[Finding]) -> Iterator[Finding]:
    return (finding for finding in findings if finding.code == "unreadable-file")


@file_rule("unreadable-file", Severity.ERROR, adjust=_alone)
def unreadable_file(file: MemoryFile, _: Context) -> Iterator[Finding]:
    """A file cannot be opened, is neither UTF-8 nor UTF-16, or is larger than 16 MiB.

    A [symbolic link out of the project](../guides/privacy.md#cloned-repositories) can also cause this.
    """
    if file.problem:
        yield unreadable_file.at(FILE_START, f"This file {file.problem}. It is left alone until that is mended.")
