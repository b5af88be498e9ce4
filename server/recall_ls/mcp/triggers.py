"""The one tool that writes: it lists and sets the triggers of topics."""

import json
from collections.abc import Callable, Sequence
from inspect import cleandoc
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BaseModel, Field

from recall_ls.app.commands import triggers
from recall_ls.app.recall.policy import Policy
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.change import Change
from recall_ls.app.write.preview import page
from recall_ls.core.text.measure import tokens
from recall_ls.core.text.wording import counted
from recall_ls.disk.discovery import Scope
from recall_ls.mcp.results import MOST_TOKENS, spelled_out, tool_result

_WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False)
_ROOM = MOST_TOKENS - 200
"""For the rows or the lines of an answer, beside its own words."""
_TOPICS = (
    'For each topic\'s file name or path, all of its triggers: {"deploy.md": {"paths": ["deploy/**"], "commands": '
    '["make release"], "errors": ["no space left"], "words": ["ship it"], "guards": ["push --force"]}}. Paths are as '
    "in .gitignore, and the rest is literal text. They replace those that it has, so {} clears them."
)


class TopicTriggers(BaseModel):
    path: str
    description: str
    triggers: dict[str, list[str]]


class TriggersResult(BaseModel):
    message: str = Field(description="The preview, or what was done")
    written: bool = False
    topics: list[TopicTriggers] = Field(default=[], description="The list. Those without triggers come first.")
    omitted: int = Field(default=0, description="Topics or lines left out for lack of room")


def register(
    server: MCPServer[None],
    workspace: Workspace,
    start: Path,
    memories: Sequence[Path],
    allowed: Callable[[Context], tuple[Scope, Policy]],
) -> None:
    def recall_triggers(
        context: Context,
        topics: Annotated[dict[str, dict[str, list[str]]] | None, Field(description=_TOPICS)] = None,
        dry_run: Annotated[bool, Field(description="Give the preview, and write nothing.")] = False,
        offset: Annotated[int, Field(ge=0, description="How many topics of the list to skip.")] = 0,
    ) -> Annotated[CallToolResult, TriggersResult]:
        """Lists or sets triggers: the files, commands, errors and words on which a saved topic comes back by itself.

        Call it without `topics` to see which topics have none, and with `topics` to write them. It changes only the
        key `triggers` of their headers, and the user can take that back with `recall undo`.
        """
        scope, policy = allowed(context)
        request = Request(workspace, start, memories, scope)
        if topics:
            return _outcome(triggers.plan(request, topics, policy=policy), dry_run=dry_run)
        return _listed(triggers.listing(request, policy=policy), offset)

    description = cleandoc(recall_triggers.__doc__ or "")
    server.add_tool(recall_triggers, title="List or set triggers", description=description, annotations=_WRITES)


def _listed(rows: list[dict[str, Any]], offset: int) -> CallToolResult:
    lines = _fitting([json.dumps(row, ensure_ascii=False) for row in rows[offset:]])
    end, lacking = offset + len(lines), sum(not row["triggers"] for row in rows)
    message = f"{counted(len(rows), 'topic')}, {lacking} without triggers."
    message += f" For the rest, call again with offset {end}." * (end < len(rows))
    shown = [TopicTriggers(**row) for row in rows[offset:end]]
    return tool_result(
        TriggersResult(message=message, topics=shown, omitted=len(rows[end:])), message, "\n".join(lines)
    )


def _outcome(change: Change, *, dry_run: bool) -> CallToolResult:
    is_written = not (dry_run or change.idle)
    if change.idle:
        text = change.idle.message
    elif dry_run:
        text = page([[f"Dry run: nothing was written. {change.heading}?"], *change.preview().paragraphs])
    else:
        text = page(change.make().details)
    lines = text.split("\n")
    shown = _fitting(lines)
    omitted = len(lines) - len(shown)
    message = "\n".join(
        shown + [f"{counted(omitted, 'more line')} left out. Send fewer topics at once."] * bool(omitted)
    )
    return tool_result(TriggersResult(message=message, written=is_written, omitted=omitted), message)


def _fitting(lines: list[str]) -> list[str]:
    """The first is always among them, so that a list can be paged through."""
    sizes = accumulate(tokens(json.dumps(spelled_out(line), ensure_ascii=False)) for line in lines)
    return lines[: max(1, sum(size <= _ROOM for size in sizes))]
