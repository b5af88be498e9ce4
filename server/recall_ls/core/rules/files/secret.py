from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache

from recall_ls.core.markdown.document import memoized
from recall_ls.core.rules import Chunk, Context, Finding, MemoryFile, Severity, file_rule
from recall_ls.core.secrets import find_secrets, mask_quote, open_end
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import line_starts


def _mask_messages(file: MemoryFile, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Other findings quote the file."""
    masked = lru_cache(maxsize=1024)(lambda message: mask_quote(message, file.text))
    return (
        one if masked(one.message) == one.message else one._replace(message=masked(one.message)) for one in findings
    )


@file_rule("secret", Severity.ERROR, adjust=_mask_messages)
def secret(file: MemoryFile, _: Context) -> list[Finding]:
    """A file contains a token, a private key or a password.

    Private keys and some 80 kinds of token are known by their shape. A password or key is known by its place: in a URL,
    after a label such as `DB_PASSWORD=`, in a table, after a user name, or in a command such as `mysql -p…`.

    A false report would fail a commit, so placeholders, variables and hashes pass. So does a password of under six
    characters, or of plain words (`password: swordfish`), unless it is in a URL. A name with digits in a password's
    place cannot be told from one, and is reported.
    """
    if not file.is_parsed and not find_secrets(file.text):  # Most topics need no parsing to be checked.
        return []
    findings: list[Finding] = []
    lead = ""
    for line, chunk, _headings in file.document.sections:
        found, lead = _secrets(chunk, lead)
        if found:
            findings += (finding.moved(line) for finding in found)
    return findings


@memoized
def _secrets(chunk: Chunk, lead: str) -> tuple[list[Finding], str]:
    """A chunk's findings, and the lead for the next one: the text above it that may hold a value's label."""
    text = lead + chunk.text
    secrets = [one for one in find_secrets(text) if one.end > len(lead)]
    starts = line_starts(chunk.text) if secrets else []
    findings = []
    for first, last, kind in secrets:
        if first < len(lead) and any(one.end > first for one in find_secrets(lead)):
            continue  # A private key that the chunk above has reported.
        start, end = max(0, first - len(lead)), last - len(lead)
        row = bisect_right(starts, start) - 1
        span = Span(row, start - starts[row], min(end - starts[row], len(chunk.lines[row])))
        message = f"This looks like {kind}, and memory is sent to a model. Remove it, and rotate it if it was real."
        findings.append(secret.at(span, message))
    return findings, open_end(text)
