"""Findings that a file's text alone decides."""

from bisect import bisect_right
from collections.abc import Iterator

from recall_ls.core.findings import FILE_START, Finding, whole_line
from recall_ls.core.markdown.conflicts import conflicts
from recall_ls.core.markdown.document import Chunk, Document, per_chunk
from recall_ls.core.markdown.nodes import Entry, Form, Mark, Prose, State
from recall_ls.core.secrets import find_secrets, mask_secrets
from recall_ls.core.text.edits import Span
from recall_ls.core.text.ids import flaw, respelled
from recall_ls.core.text.lines import line_starts
from recall_ls.core.text.wording import clipped

_UNTAGGED = "This entry has no ID. Tag it with the quick fix, or run `recall init-ids`."
_MULTI_LINE = (
    "This entry has several lines, so bulk tagging skips it. Tag it with the quick fix, or put it on one line."
)
_MISPLACED = (
    "An ID must be last on its line. Move it to the end or, if it refers to another entry, give this one its own."
)
_CONFLICT = (
    "This is a git merge conflict, and a model reads both sides as true. Keep what is right, and remove the markers."
)
_OTHER_BULLET = "Only a bullet that opens with a dash and a space is an entry. Start it with `- ` to make it one."


def unreadable(problem: str) -> Finding:
    return Finding("unreadable-file", FILE_START, f"This file {problem}. It is left alone until that is mended.")


def shape_findings(document: Document) -> list[Finding]:
    return [finding.moved(line) for line, chunk, _ in document.sections for finding in _shapes(chunk)]


def secret_findings(document: Document) -> list[Finding]:
    return [finding.moved(line) for line, chunk, _ in document.sections for finding in _secrets(chunk)]


def with_conflicts(document: Document, findings: list[Finding]) -> list[Finding]:
    """Inside a conflict, nothing but a secret is worth mending before the conflict is."""
    found = conflicts(document)
    if not found:
        return findings
    inside = {line for first, last in found for line in range(first, last + 1)}
    return [
        *(Finding("merge-conflict", whole_line(first, document.line(first)), _CONFLICT) for first, _ in found),
        *(finding for finding in findings if finding.code == "secret" or finding.span.line not in inside),
    ]


def entry_findings(line: int, entry: Entry) -> Iterator[Finding]:
    for mark in entry.malformed:
        yield Finding("malformed-id", mark_span(line, mark), _malformed(mark.word))
    for mark in entry.misplaced:
        yield Finding("misplaced-id", mark_span(line, mark), _MISPLACED)
    state = entry.state
    if state is State.UNTAGGED:
        yield Finding("untagged-entry", whole_line(line, entry.lines[0]), _UNTAGGED)
    elif state is State.MULTI_LINE:
        yield Finding("multi-line-entry", whole_line(line, entry.lines[0]), _MULTI_LINE)


def mark_span(line: int, mark: Mark) -> Span:
    return Span(line + mark.row, mark.start, mark.end)


@per_chunk
def _shapes(chunk: Chunk) -> tuple[Finding, ...]:
    findings: list[Finding] = []
    for row, node in chunk.nodes:
        if isinstance(node, Entry):
            if node.malformed or not node.tags:
                findings += entry_findings(row, node)
        elif isinstance(node, Prose) and node.unclosed:
            findings.append(Finding("unclosed-block", whole_line(row, node.lines[0]), _unclosed(node)))
        elif isinstance(node, Prose) and node.form is Form.OTHER_BULLET:
            findings.append(Finding("other-bullet", whole_line(row, node.lines[0]), _other_bullet(node)))
    return tuple(findings)


@per_chunk
def _secrets(chunk: Chunk) -> tuple[Finding, ...]:
    secrets = find_secrets(chunk.text)
    starts = line_starts(chunk.text) if secrets else []
    findings = []
    for start, end, kind in secrets:
        row = bisect_right(starts, start) - 1
        span = Span(row, start - starts[row], min(end - starts[row], len(chunk.lines[row])))
        message = f"This looks like {kind}, and memory is sent to a model. Remove it, and replace it if it was real."
        findings.append(Finding("secret", span, message))
    return tuple(findings)


def _malformed(word: str) -> str:
    problem = f"`^{clipped(mask_secrets(word.removeprefix('^')), 40)}` is not an ID: {flaw(word)}."
    if respelled(word):
        return f"{problem} Run `recall migrate` to respell it and keep its record."
    return f"{problem} An ID is `^tr` and ten lowercase hex digits. If this is text, put it in backticks."


def _other_bullet(node: Prose) -> str:
    if not node.lines[0].startswith("-"):
        return _OTHER_BULLET
    gap = node.lines[0][1]
    name = {"\t": "a tab", "\xa0": "a no-break space"}.get(gap, f"U+{ord(gap):04X}")
    return f"This dash is followed by {name}. {_OTHER_BULLET}"


def _unclosed(node: Prose) -> str:
    opening = node.lines[0].strip()
    if node.form is Form.COMMENT:
        return "This comment never closes, so every entry below it is hidden. End it with `-->`."
    fence = opening[: len(opening) - len(opening.lstrip(opening[0]))]
    return f"This fence never closes, so every entry below it is hidden. End it with a line of {clipped(fence, 40)}."
