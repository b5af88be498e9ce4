from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache

from recall_ls.core.markdown.document import per_chunk
from recall_ls.core.rules import Chunk, Context, Finding, MemoryFile, Severity, file_rule
from recall_ls.core.secrets import find_secrets, mask_secrets
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import line_starts


def _mask_messages(_: MemoryFile, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Other findings quote the file."""
    masked = lru_cache(maxsize=1024)(mask_secrets)
    return (finding._replace(message=masked(finding.message)) for finding in findings)


@file_rule("secret", Severity.ERROR, adjust=_mask_messages)
def secret(file: MemoryFile, _: Context) -> list[Finding]:
    """A file holds a token, a private key or a password."""
    if not file.is_parsed and not find_secrets(file.text):  # Most topics need no parsing to be checked.
        return []
    return [finding.moved(line) for line, chunk, _ in file.document.sections for finding in _secrets(chunk)]


@per_chunk
def _secrets(chunk: Chunk) -> list[Finding]:
    secrets = find_secrets(chunk.text)
    starts = line_starts(chunk.text) if secrets else []
    findings = []
    for start, end, kind in secrets:
        row = bisect_right(starts, start) - 1
        span = Span(row, start - starts[row], min(end - starts[row], len(chunk.lines[row])))
        message = f"This looks like {kind}, and memory is sent to a model. Remove it, and replace it if it was real."
        findings.append(secret.at(span, message))
    return findings
