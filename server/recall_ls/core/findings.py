"""What a check reports."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.rules import RULES, Severity
from recall_ls.core.text.edits import Edit, Span

FILE_START = Span(0, 0, 0)


class Place(NamedTuple):
    path: Path
    span: Span


class Resave(StrEnum):
    """A change to how a file is stored, which an editor hides from its buffer and so no edit can make."""

    UTF_8 = "utf-8"
    """Without a BOM."""
    LF = "lf"


class Fix(NamedTuple):
    """A repair that is nothing but text edits to one file, which need not be the finding's."""

    title: str
    path: Path
    edits: tuple[Edit, ...]
    automatic: bool = False
    """Whether `recall check --fix` applies it: it invents no text, and there is nothing to choose."""
    resave: Resave | None = None
    """In place of edits."""


class Finding(NamedTuple):
    """One fault in a file. The message says what is wrong and what to do."""

    code: str
    span: Span
    message: str
    related: tuple[Place, ...] = ()
    fixes: tuple[Fix, ...] = ()
    configured: Severity | None = None

    @property
    def severity(self) -> Severity:
        return self.configured or RULES[self.code].severity

    def moved(self, lines: int) -> "Finding":
        line, start, end = self.span
        return Finding(self.code, Span(line + lines, start, end), *self[2:])


def graded(findings: Iterable[Finding], severities: Mapping[str, Severity | None]) -> list[Finding]:
    """The findings in file order, with the severities that the user set; None turns a code off."""
    if severities:
        findings = (
            finding._replace(configured=severities.get(finding.code))
            for finding in findings
            if severities.get(finding.code, True)
        )
    return sorted(findings, key=lambda finding: finding.span)


def whole_line(number: int, line: str) -> Span:
    return Span(number, 0, len(line.rstrip()))
