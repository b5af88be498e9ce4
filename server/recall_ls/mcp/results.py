"""What the tools answer: text for the model and the same as data, both of a size that a context can take."""

from collections.abc import Sequence
from typing import Any

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, Field

from recall_ls.app.checking import CheckReport
from recall_ls.app.recall import Hit, SearchAnswer, TopicAnswer
from recall_ls.core.findings import Severity
from recall_ls.core.memory.review import Status
from recall_ls.core.text.wording import counted, one_line, plain
from recall_ls.search.excerpts.shorten import GAP, shorten

MOST_HITS = 30
MOST_FINDINGS = 50
MOST_TOKENS = 7000
"""Of a topic recall. Five topics at their longest and ten ordinary entries fit."""

_TEXT_WIDTH = 600
_NAME_WIDTH = 120
_MOST_WARNINGS = 5


class HitData(BaseModel):
    path: str
    line: int
    text: str
    heading: str | None
    id: str | None
    tier: str
    status: str
    score: float


class TopicData(BaseModel):
    path: str
    topic: str
    score: float


class FindingData(BaseModel):
    path: str
    line: int
    column: int
    code: str
    severity: str
    message: str


class TopicResult(BaseModel):
    markdown: str
    topics: list[TopicData]
    entries: list[HitData]
    mode: str = Field(description="`hybrid`, or `keyword` while there is no embedding model")
    omitted: int = Field(description="Relevant topic files left out. A narrower task finds them.")
    warnings: list[str]


class SearchResult(BaseModel):
    hits: list[HitData]
    mode: str = Field(description="`hybrid`, or `keyword` while there is no embedding model")
    warnings: list[str]


class CheckResult(BaseModel):
    findings: list[FindingData]
    omitted: int = Field(description="Findings left out. None is graver than those listed.")
    files: int = Field(description="How many files were read")
    unchecked: list[str]


def topic_result(answer: TopicAnswer) -> CallToolResult:
    markdown = shorten(spelled_out(answer.markdown), lambda pieces: [0.0] * len(pieces), MOST_TOKENS)
    data = TopicResult(
        markdown=markdown,
        topics=[
            TopicData(path=_name(path), topic=_cut(topic, _NAME_WIDTH), score=score)
            for path, topic, score, _ in answer.topics
        ],
        entries=[_hit(hit) for hit in answer.entries],
        mode=answer.mode,
        omitted=answer.omitted,
        warnings=_warnings(answer.warnings),
    )
    return _result(data, markdown)


def search_result(answer: SearchAnswer) -> CallToolResult:
    data = SearchResult(hits=[_hit(hit) for hit in answer.hits], mode=answer.mode, warnings=_warnings(answer.warnings))
    return _result(data, "\n\n".join(map(_hit_as_text, data.hits)) or "No hits.")


def check_result(report: CheckReport) -> CallToolResult:
    gravest = sorted(report.findings, key=lambda one: list(Severity).index(one.finding.severity))[:MOST_FINDINGS]
    findings = [
        FindingData.model_validate(
            one.to_json() | {"path": _name(one.path), "message": _cut(one_line(one.finding.message))}
        )
        for one in gravest
    ]
    data = CheckResult(
        findings=findings,
        omitted=len(report.findings) - len(findings),
        files=report.files,
        unchecked=_warnings([*report.notes, *report.unchecked]),
    )
    lines = [f"{one.path}:{one.line}: {one.severity}: {one.message} [{one.code}]" for one in findings]
    if data.omitted:
        lines.append(f"{counted(data.omitted, 'more finding')} left out. Mend these, and call again.")
    return _result(data, "\n".join([*(lines or [report.verdict]), *data.unchecked]))


def _result(data: BaseModel, text: str) -> CallToolResult:
    """Spells out once more: that covers every field, and the tags of a flag that a cut has split."""
    content = TextContent(type="text", text=spelled_out(text))
    return CallToolResult(content=[content], structured_content=_all_spelled_out(data.model_dump()))


def _all_spelled_out(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _all_spelled_out(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_all_spelled_out(item) for item in value]
    return spelled_out(value) if isinstance(value, str) else value


def _hit(hit: Hit) -> HitData:
    heading = hit.heading and _cut(hit.heading, _NAME_WIDTH)
    return HitData.model_validate(hit.to_json() | {"path": _name(hit.path), "text": _cut(hit.text), "heading": heading})


def _hit_as_text(hit: HitData) -> str:
    labels = [f"{hit.path}:{hit.line}", hit.heading, f"[{hit.status}]" if hit.status != Status.ACTIVE else None]
    return "\n  ".join(["  ".join(filter(None, labels)), *hit.text.split("\n")])


def _warnings(warnings: Sequence[str]) -> list[str]:
    return [_cut(warning) for warning in warnings[:_MOST_WARNINGS]]


def _cut(text: str, width: int = _TEXT_WIDTH) -> str:
    text = spelled_out(text)  # First, since it makes a text longer.
    return text if len(text) <= width else f"{text[:width]} {GAP}"


def _name(path: object) -> str:
    return spelled_out(one_line(path))


def spelled_out(text: str) -> str:
    """As the command line shows it. Also, a file's name need not be Unicode, and the protocol's JSON must be."""
    return plain(text).encode(errors="backslashreplace").decode()
