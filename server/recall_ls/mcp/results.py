"""What the tools answer: text for the model and the same as data, both of a size that a context can take."""

import itertools
import json
from collections.abc import Callable, Sequence
from heapq import nsmallest
from typing import Any

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, Field

from recall_ls.app.check.checker import CheckReport
from recall_ls.app.recall.results import (
    EXCERPT_WIDTH,
    FROM_REPOSITORY,
    HEADING_SEPARATOR,
    Hit,
    SearchAnswer,
    Topic,
    TopicAnswer,
    age_in_words,
    marked,
)
from recall_ls.app.recall.service import MOST_ENTRIES
from recall_ls.core.findings import Severity
from recall_ls.core.memory.review import Status
from recall_ls.core.text.measure import tokens
from recall_ls.core.text.wording import counted, one_line, plain
from recall_ls.search.excerpts.shorten import GAP, shorten

MOST_HITS = 30
MOST_FINDINGS = 50
MOST_TOKENS = 7000
"""Of each part of a recall's result. Five topics at their longest and a few entries fit."""

_NAME_WIDTH = 120
_LEAST_WIDTH = 60
_MOST_WARNINGS = 5
_SHRINKING_STEPS = 20
_ORIGIN = "`local`, or `repository` for what came with the project's files and may not be the user's own"
_CAVEAT = "What has changed in the project since this was written, as far as that is known"
_RELATED = "Possibly related. Read the file of any that bears on the task:"


class HitData(BaseModel):
    path: str
    line: int
    text: str
    heading: str | None
    headings: list[str]
    id: str | None
    tier: str
    status: str
    score: float
    age_days: int | None
    source: str
    origin: str = Field(description=_ORIGIN)
    caveat: str = Field(description=_CAVEAT)


class TopicData(BaseModel):
    path: str
    topic: str
    description: str
    score: float
    age_days: int | None
    source: str
    origin: str = Field(description=_ORIGIN)
    caveat: str = Field(description=_CAVEAT)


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
    related: list[TopicData] = Field(description="The next best topics. Read the file of any that bears on the task.")
    mode: str = Field(description="`hybrid`, or `keyword` while there is no embedding model")
    omitted: int = Field(description="Relevant topic files left out. A narrower task finds them.")
    warnings: list[str]


class SearchResult(BaseModel):
    hits: list[HitData]
    omitted: int = Field(description="Hits left out for lack of room")
    mode: str = Field(description="`hybrid`, or `keyword` while there is no embedding model")
    warnings: list[str]


class CheckResult(BaseModel):
    findings: list[FindingData]
    omitted: int = Field(description="Findings left out. None is graver than those listed.")
    files: int = Field(description="How many files were read")
    unchecked: list[str]


def topic_result(answer: TopicAnswer) -> CallToolResult:
    whole = spelled_out(answer.markdown)

    def build(share: float) -> CallToolResult:
        width = int(EXCERPT_WIDTH * share**3)  # The Markdown has the same text, so the data gives way first.
        data = TopicResult(
            markdown=shorten(whole, lambda pieces: [0.0] * len(pieces), int(MOST_TOKENS * share)),
            topics=[_topic(topic, width) for topic in answer.topics],
            entries=[_hit(hit, width) for hit in answer.entries[: _scaled(MOST_ENTRIES, share)]],
            related=[_topic(topic, int(EXCERPT_WIDTH * share)) for topic in answer.related],
            mode=answer.mode,
            omitted=answer.omitted,
            warnings=_warnings(answer.warnings, share),
        )
        related = [
            f"- {one.path}{f' ({FROM_REPOSITORY})' * (one.origin != 'local')}: "
            + ": ".join(filter(None, (one.topic, one.description)))
            + f" {marked(one.caveat)}".rstrip()
            for one in data.related
        ]
        return tool_result(
            data,
            data.markdown,
            "\n".join([_RELATED, *related]) if related else "",
            f"{counted(data.omitted, 'more relevant file')} left out." if data.omitted else "",
            *(f"Warning: {warning}" for warning in data.warnings),
        )

    return _within_bound(build)


def search_result(answer: SearchAnswer) -> CallToolResult:
    def build(share: float) -> CallToolResult:
        hits = [_hit(hit, int(EXCERPT_WIDTH * share)) for hit in answer.hits[: _scaled(MOST_HITS, share)]]
        warnings = _warnings(answer.warnings, share)
        data = SearchResult(hits=hits, omitted=len(answer.hits) - len(hits), mode=answer.mode, warnings=warnings)
        return tool_result(
            data,
            *(list(map(_hit_as_text, hits, (hit.source.shown for hit in answer.hits))) or ["No hits."]),
            f"{counted(data.omitted, 'more hit')} left out." if data.omitted else "",
            *(f"Warning: {warning}" for warning in warnings),
        )

    return _within_bound(build)


def _within_bound(build: Callable[[float], CallToolResult]) -> CallToolResult:
    """A host may show its model either part. The text says no more than the data, which is therefore measured."""
    for step in range(_SHRINKING_STEPS):
        result = build(0.8**step)
        if tokens(json.dumps(result.structured_content, ensure_ascii=False)) <= MOST_TOKENS:
            break
    return result


def _scaled(count: int, share: float) -> int:
    """Items are dropped only once shortening them has not been enough."""
    return max(int(count * min(5 * share, 1)), 1)


def check_result(report: CheckReport) -> CallToolResult:
    ranks, taken = {severity: rank for rank, severity in enumerate(Severity)}, itertools.count()
    counted_off = (one for one, _ in zip(report.findings, taken, strict=False))
    gravest = nsmallest(MOST_FINDINGS, counted_off, key=lambda one: ranks[one.finding.severity])
    findings = [
        FindingData.model_validate(
            one.to_json() | {"path": _name(one.path), "message": _cut(one_line(one.finding.message))}
        )
        for one in gravest
    ]
    data = CheckResult(
        findings=findings,
        omitted=next(taken) - len(findings),
        files=report.files,
        unchecked=_warnings([*report.notes, *report.unchecked]),
    )
    lines = [f"{one.path}:{one.line}: {one.severity}: {one.message} [{one.code}]" for one in findings]
    if data.omitted:
        lines.append(f"{counted(data.omitted, 'more finding')} left out. Mend these, and call again.")
    return tool_result(data, "\n".join([*(lines or [report.verdict]), *data.unchecked]))


def tool_result(data: BaseModel, *paragraphs: str) -> CallToolResult:
    """Spells out once more: that covers every field, and the tags of a flag that a cut has split."""
    content = TextContent(type="text", text=spelled_out("\n\n".join(filter(None, paragraphs))))
    return CallToolResult(content=[content], structured_content=_all_spelled_out(data.model_dump()))


def _all_spelled_out(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _all_spelled_out(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_all_spelled_out(item) for item in value]
    return spelled_out(value) if isinstance(value, str) else value


def _hit(hit: Hit, width: int) -> HitData:
    headings = [_cut(heading, min(_NAME_WIDTH, max(width, _LEAST_WIDTH))) for heading in hit.headings]
    texts = {"text": spelled_out(hit.excerpt(max(width, _LEAST_WIDTH)).text), "path": _name(hit.path)}
    labels = {"heading": headings[-1] if headings else None, "headings": headings, "origin": hit.source.origin}
    return HitData.model_validate(hit._asdict() | texts | labels | {"source": _cut(hit.source.label, _NAME_WIDTH)})


def _topic(topic: Topic, width: int) -> TopicData:
    texts = {"topic": _cut(topic.topic, _NAME_WIDTH), "description": _cut(topic.description, max(width, _LEAST_WIDTH))}
    return TopicData.model_validate(topic.to_json() | texts | {"path": _name(topic.path)})


def _hit_as_text(hit: HitData, source: str) -> str:
    status = f"[{hit.status}]" if hit.status != Status.ACTIVE else ""
    labels = f"{hit.path}:{hit.line}", HEADING_SEPARATOR.join(hit.headings), status, age_in_words(hit.age_days), source
    return "\n  ".join(["  ".join(filter(None, labels)), *hit.text.split("\n"), *filter(None, [marked(hit.caveat)])])


def _warnings(warnings: Sequence[str], share: float = 1) -> list[str]:
    shown = [_cut(warning) for warning in warnings[: _scaled(_MOST_WARNINGS, share)]]
    return shown + [f"And {len(warnings) - len(shown)} more."] * (len(warnings) > len(shown))


def _cut(text: str, width: int = EXCERPT_WIDTH) -> str:
    text = spelled_out(text)  # First, since it makes a text longer.
    return text if len(text) <= width else f"{text[:width]} {GAP}"


def _name(path: object) -> str:
    return spelled_out(one_line(path))


def spelled_out(text: str) -> str:
    """As the command line shows it. Also, a file's name need not be Unicode, and the protocol's JSON must be."""
    return plain(text).encode(errors="backslashreplace").decode()
