"""The tool that lists and sets the triggers of topics."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, Field

from recall_ls.core.text.wording import counted
from recall_ls.mcp.calls import DryRun, Offset, Served, WriteResult, carried_out, fitting, tools
from recall_ls.mcp.results import tool_result
from recall_ls.mcp.tools import Context, Tool, hints
from recall_ls.mcp.wording import Worded

_TOPICS = (
    'For each topic\'s file name or path, all of its triggers: {"deploy.md": {"paths": ["deploy/**"], "commands": '
    '["make release"], "errors": ["no space left"], "words": ["ship it"], "guards": ["push --force"]}}. Paths are as '
    "in .gitignore, and the rest is literal text. They replace those that it has, so {} clears them."
)


class TopicTriggers(BaseModel):
    path: str
    description: str
    triggers: dict[str, list[str]]


class TriggersResult(WriteResult):
    topics: list[TopicTriggers] = Field(default=[], description="The list. Those without triggers come first.")


def tools_of(served: Served) -> list[Tool]:
    def recall_triggers(
        context: Context,
        topics: Annotated[dict[str, dict[str, list[str]]] | None, Field(description=_TOPICS)] = None,
        dry_run: DryRun = False,
        offset: Offset = 0,
    ) -> Annotated[Worded, TriggersResult]:
        """Lists or sets triggers: the files, commands, errors and words on which a saved topic comes back by itself.

        Call it without `topics` to see which topics have none, and with `topics` to write them. It changes only the
        key `triggers` of their headers, and recall_undo takes that back.
        """
        from recall_ls.app.commands import triggers

        request, policy = served.request(context)
        if topics:
            return carried_out(triggers.plan(request, topics, policy=policy), TriggersResult, dry_run=dry_run)
        return _listed(triggers.listing(request, policy=policy), offset)

    return tools({"List or set triggers": recall_triggers}, hints(is_idempotent=True))


def _listed(rows: list[dict[str, Any]], offset: int) -> Worded:
    lines = fitting([json.dumps(row, ensure_ascii=False) for row in rows[offset:]])
    end, lacking = offset + len(lines), sum(not row["triggers"] for row in rows)
    message = f"{counted(len(rows), 'topic')}, {lacking} without triggers."
    message += f" For the rest, call again with offset {end}." * (end < len(rows))
    shown = [TopicTriggers(**row) for row in rows[offset:end]]
    return tool_result(
        TriggersResult(message=message, topics=shown, omitted=len(rows[end:])), message, "\n".join(lines)
    )
