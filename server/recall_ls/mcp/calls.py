"""What the tools share: whose call it is, and how a change is previewed, made and reported.

Most servers only hand recalls on, and several run at once. So a tool imports its use case when it is called.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from recall_ls.core.advice import joined
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.core.assistants.registry import assistant_of_client
from recall_ls.core.plans.actions import Action
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.measure import tokens
from recall_ls.core.text.wording import counted
from recall_ls.mcp.results import tool_result
from recall_ls.mcp.tools import Context, Tool, hints
from recall_ls.mcp.wording import MOST_TOKENS, Worded, spelled_out

if TYPE_CHECKING:
    from recall_ls.app.recall.policy import Policy
    from recall_ls.app.workspace.request import Request
    from recall_ls.app.workspace.workspace import Workspace
    from recall_ls.app.write.change import Change

READS = hints(reads_only=True, is_idempotent=True)
DryRun = Annotated[bool, Field(description="Give the preview, and write nothing.")]
Offset = Annotated[int, Field(ge=0, description="How many of the list to skip.")]

_ROOM = MOST_TOKENS - 300
"""For the rows or the lines of an answer, beside its own words."""


class Served:
    """The project that a server is for. `host` is its caller, if the user has said so."""

    def __init__(self, start: Path, memories: Sequence[Path], host: Assistant | None) -> None:
        self.start, self.memories, self._host = start, memories, host

    @cached_property
    def workspace(self) -> "Workspace":
        from recall_ls.app.workspace.workspace import Workspace

        return Workspace()

    def caller(self, context: Context) -> Assistant | None:
        return self._host or assistant_of_client(context.client)

    def request(self, context: Context, *, with_vanished: bool = False) -> "tuple[Request, Policy]":
        from recall_ls.app.recall.policy import AssistantPolicy, allowed
        from recall_ls.app.workspace.request import Request
        from recall_ls.app.write.versions import vanished_folders

        scope, policy = allowed(self.workspace, self.caller(context), self.start, self.memories)
        if with_vanished:
            gone = vanished_folders(self.workspace.discovery(self.memories), scope)
            gone = list(filter(policy.admits, gone)) if isinstance(policy, AssistantPolicy) else gone
            scope = scope._replace(locations=[*scope.locations, *gone])
        return Request(self.workspace, self.start, self.memories, scope), policy


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(description="An `id` of recall_review, a topic's file name, an entry's ID, or FILE:LINE")
    action: Action | Literal["rename", "forget"]
    into: str | None = Field(default=None, description="For merge: the topic that stays")
    name: str | None = Field(default=None, description="For extract and rename: the topic's new name")
    description: str | None = Field(default=None, description="For extract: when the new topic matters, in one line")


class WriteResult(BaseModel):
    message: str = Field(description="The preview, or what was done")
    written: bool = False
    omitted: int = Field(default=0, description="What was left out of the answer for lack of room")


def tools(runs: Mapping[str, Callable[..., Worded]], annotations: Mapping[str, bool]) -> list[Tool]:
    """By their titles."""
    return [Tool(title, run, annotations) for title, run in runs.items()]


def carried_out(change: "Change", kind: type[WriteResult] = WriteResult, *, dry_run: bool) -> Worded:
    from recall_ls.app.write.preview import page

    report = change.idle or (None if dry_run else change.make())
    if report:
        text = page([*(report.details or [[report.message]]), report.failures])
    else:
        text = page([[f"Dry run: nothing was written. {change.heading}?"], *change.preview().paragraphs])
    lines = mask_secrets(joined([text, change.closing], "\n\n")).split("\n")
    shown = fitting(lines)
    omitted = len(lines) - len(shown)
    message = "\n".join(shown + [f"{counted(omitted, 'more line')} left out. Send fewer at once."] * bool(omitted))
    return tool_result(kind(message=message, written=bool(report and report.changed), omitted=omitted), message)


def fitting(lines: list[str]) -> list[str]:
    """The first is always among them, so that a list can be paged through."""
    sizes = accumulate(tokens(json.dumps(spelled_out(line), ensure_ascii=False)) for line in lines)
    return lines[: max(1, sum(size <= _ROOM for size in sizes))]
