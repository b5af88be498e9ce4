"""What the tools share: whose call it is, and how a change is previewed, made and reported."""

import json
from collections.abc import Callable, Mapping, Sequence
from inspect import cleandoc
from itertools import accumulate
from pathlib import Path
from typing import Annotated, NamedTuple

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BaseModel, Field

from recall_ls.app.recall.policy import ANY_MODEL, AssistantPolicy, Policy
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.change import Change
from recall_ls.app.write.preview import page
from recall_ls.app.write.versions import vanished_folders
from recall_ls.core.advice import joined
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.core.assistants.registry import assistant_of_client
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.measure import tokens
from recall_ls.core.text.wording import counted
from recall_ls.disk.discovery import Scope
from recall_ls.mcp.results import MOST_TOKENS, spelled_out, tool_result

READS = ToolAnnotations(read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False)
DryRun = Annotated[bool, Field(description="Give the preview, and write nothing.")]
Offset = Annotated[int, Field(ge=0, description="How many of the list to skip.")]

_ROOM = MOST_TOKENS - 300
"""For the rows or the lines of an answer, beside its own words."""


class Served(NamedTuple):
    """The project that a server is for. `host` is its caller, if the user has said so."""

    workspace: Workspace
    start: Path
    memories: Sequence[Path]
    host: Assistant | None

    def caller(self, context: Context) -> Assistant | None:
        client = context.session.client_params
        return self.host or (assistant_of_client(client.client_info.name) if client else None)

    def allowed(self, context: Context) -> tuple[Scope, Policy]:
        if known := self.caller(context):
            policy = AssistantPolicy(self.workspace, known, self.start, self.memories)
            return policy.scope, policy
        return self.workspace.scope(self.start, self.memories), ANY_MODEL

    def request(self, context: Context, *, with_vanished: bool = False) -> tuple[Request, Policy]:
        scope, policy = self.allowed(context)
        if with_vanished:
            gone = vanished_folders(self.workspace.discovery(self.memories), scope)
            gone = list(filter(policy.admits, gone)) if isinstance(policy, AssistantPolicy) else gone
            scope = scope._replace(locations=[*scope.locations, *gone])
        return Request(self.workspace, self.start, self.memories, scope), policy


class WriteResult(BaseModel):
    message: str = Field(description="The preview, or what was done")
    written: bool = False
    omitted: int = Field(default=0, description="What was left out of the answer for lack of room")


def add_tools(
    server: MCPServer[None], tools: Mapping[str, Callable[..., CallToolResult]], annotations: ToolAnnotations
) -> None:
    """By their titles."""
    for title, tool in tools.items():
        server.add_tool(tool, title=title, description=cleandoc(tool.__doc__ or ""), annotations=annotations)


def carried_out(change: Change, kind: type[WriteResult] = WriteResult, *, dry_run: bool) -> CallToolResult:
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
