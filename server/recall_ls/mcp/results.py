"""What the tools answer: text for the model and the same as data, both of a size that a context can take."""

import itertools
from heapq import nsmallest
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from recall_ls.core.findings import Severity
from recall_ls.core.text.wording import counted, one_line
from recall_ls.mcp.wording import Worded, cut, first_warnings, spelled_name, worded

if TYPE_CHECKING:
    from recall_ls.app.check.checker import CheckReport

MOST_FINDINGS = 50

_ORIGIN = "`local`, or `repository` for what came with the project's files and may not be the user's own"
_CAVEAT = "What has changed in the project since this was written, as far as that is known"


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


def check_result(report: "CheckReport") -> Worded:
    ranks, taken = {severity: rank for rank, severity in enumerate(Severity)}, itertools.count()
    counted_off = (one for one, _ in zip(report.findings, taken, strict=False))
    gravest = nsmallest(MOST_FINDINGS, counted_off, key=lambda one: ranks[one.finding.severity])
    findings = [
        FindingData.model_validate(
            one.to_json() | {"path": spelled_name(one.path), "message": cut(one_line(one.finding.message))}
        )
        for one in gravest
    ]
    data = CheckResult(
        findings=findings,
        omitted=next(taken) - len(findings),
        files=report.files,
        unchecked=first_warnings([*report.notes, *report.unchecked]),
    )
    lines = [f"{one.path}:{one.line}: {one.severity}: {one.message} [{one.code}]" for one in findings]
    if data.omitted:
        lines.append(f"{counted(data.omitted, 'more finding')} left out. Mend these, and call again.")
    return tool_result(data, "\n".join([*(lines or [report.verdict]), *data.unchecked]))


def tool_result(data: BaseModel, *paragraphs: str) -> Worded:
    return worded(data.model_dump(), *paragraphs)
