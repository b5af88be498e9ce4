"""What a rule reports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from heapq import merge
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.text.edits import Span

FILE_START = Span(0, 0, 0)


class Severity(StrEnum):
    """Gravest first."""

    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"
    HINT = "hint"


class Place(NamedTuple):
    path: Path
    span: Span


class Problem(NamedTuple):
    """Why a file of records or settings cannot be used as it is."""

    span: Span
    message: str


class Finding(NamedTuple):
    """One fault in a file. The message says what is wrong and what to do."""

    code: str
    severity: Severity
    span: Span
    message: str
    fixes: Callable[..., Iterable[Any]] | None = None
    """Its rule's way to make them, which `rules.registry.fixes_of` calls."""
    related: tuple[Place, ...] = ()

    def moved(self, lines: int) -> "Finding":
        code, severity, (line, start, end), message, fixes, related = self
        return Finding(code, severity, Span(line + lines, start, end), message, fixes, related)


def graded(findings: Iterable[Finding], severities: Mapping[str, Severity | None]) -> Iterable[Finding]:
    """With the severities that the user set; None turns a code off."""
    if not severities:
        return findings
    return (
        finding._replace(severity=severity)
        for finding in findings
        if (severity := severities.get(finding.code, finding.severity))
    )


def combined(views: Sequence[Iterable[Finding]]) -> Iterable[Finding]:
    """Several collections can report on one file of settings or instructions. What they agree on stands once."""
    return views[0] if len(views) == 1 else dict.fromkeys(merge(*views, key=lambda finding: finding.span))


def whole_line(number: int, line: str) -> Span:
    return Span(number, 0, len(line.rstrip()))
