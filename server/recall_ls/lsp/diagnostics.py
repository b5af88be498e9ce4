"""Findings as diagnostics, in plain JSON values."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from recall_ls.core.advice import Advice
from recall_ls.core.findings import Finding, Severity
from recall_ls.core.text.edits import Span
from recall_ls.core.text.wording import counted
from recall_ls.lsp.phrasing import Phrasing
from recall_ls.lsp.positions import Positions

MOST_DIAGNOSTICS = 1000

_SEVERITIES = {severity: number for number, severity in enumerate(Severity, 1)}

Locate = Callable[[Path], tuple[str, Positions]]
"""Gives a file's URI and positions."""


def diagnostics(
    findings: list[Finding], positions: Positions, locate: Locate, phrasing: Phrasing
) -> list[dict[str, Any]]:
    if len(findings) > MOST_DIAGNOSTICS:
        more = counted(len(findings) - MOST_DIAGNOSTICS, "more finding")
        first, *rest = sorted(findings, key=lambda finding: _SEVERITIES[finding.severity])[:MOST_DIAGNOSTICS]
        note = f"Not shown: {more} in this file. They come up as these are mended."
        findings = [first._replace(message=Advice(first.message, f" ({note})")), *rest]
    return [diagnostic(finding, positions, locate, phrasing) for finding in findings]


def diagnostic(finding: Finding, positions: Positions, locate: Locate, phrasing: Phrasing) -> dict[str, Any]:
    result: dict[str, Any] = {
        "range": _range(finding.span, positions),
        "severity": _SEVERITIES[finding.severity],
        "code": finding.code,
        "source": "recall",
        "message": phrasing.named(finding.message),
    }
    for path, span in finding.related:
        uri, there = locate(path)
        related = {"location": {"uri": uri, "range": _range(span, there)}, "message": "The other copy"}
        result.setdefault("relatedInformation", []).append(related)
    return result


def _range(span: Span, positions: Positions) -> dict[str, dict[str, int]]:
    line, start, end = span
    return {
        "start": {"line": line, "character": positions.character(line, start)},
        "end": {"line": line, "character": positions.character(line, end)},
    }
