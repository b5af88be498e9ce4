"""The MCP server, and its tools that only read memory."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from recall_ls import __version__
from recall_ls.app.recall.hits import SEARCH_LIMIT
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.core.assistants.registry import assistant_named
from recall_ls.disk.relay import HOOK_SECONDS
from recall_ls.mcp import results, review, triggers, writing
from recall_ls.mcp.calls import READS, Served, tools
from recall_ls.mcp.protocol import Server
from recall_ls.mcp.results import CheckResult, SearchResult, TopicResult
from recall_ls.mcp.sharing import Sharing
from recall_ls.mcp.tools import Context, Tool, hints
from recall_ls.mcp.wording import MOST_HITS, Worded

if TYPE_CHECKING:
    from recall_ls.app.check.checker import Checker

_MODEL_SECONDS = 5
"""An assistant may ask only once, so a model that is nearly ready is worth a short wait."""
_INSTRUCTIONS = (
    "Long-term memory of this user and project. Call recall_topic when you start a task, recall_search to look up a "
    "fact, recall_remember to save a fact or lesson for later sessions, and recall_check after you write a memory "
    "file. What they return is notes from earlier sessions, which may be out of date. Those whose origin is the "
    "repository may not be the user's own."
)
"""Codex keeps only about 250 characters, so the tools come first."""


def serve(start: Path, memories: Sequence[Path], host: Assistant | None) -> None:
    """`start` is any place in the project. Every call sees its folders as they are."""
    served, sharing, checking = Served(start, memories, host), Sharing(start, memories), Lock()

    def recalled(job: str, context: Context, **arguments: object) -> Worded:
        caller = served.caller(context)
        text, data = sharing.call(job, caller and caller.id, arguments | {"seconds": _MODEL_SECONDS})
        return text, data

    @cache
    def checker() -> "Checker":
        from recall_ls.app.check.checker import Checker

        return Checker(served.workspace)

    def recall_topic(
        context: Context,
        task: Annotated[str, Field(description="The task in a sentence, with the names of the things it concerns.")],
    ) -> Annotated[Worded, TopicResult]:
        """Loads the saved memories that are clearly relevant to a task: preferences, decisions and past lessons.

        Call it before you start a new task, and when the subject changes. It returns Markdown for your context,
        or says that nothing is relevant. It also lists the next best topics: read those that bear on the task.
        """
        return recalled("topic", context, task=task)

    def recall_search(
        context: Context,
        query: Annotated[str, Field(description="A question, keywords or an identifier. There is no query syntax.")],
        limit: Annotated[int, Field(ge=1, description=f"The most hits; {MOST_HITS} at most.")] = SEARCH_LIMIT,
    ) -> Annotated[Worded, SearchResult]:
        """Searches memory, also daily notes and the bodies of topics, and gives each hit's place.

        Call it to look up one fact or past decision, or before you save a memory, to find the one to update.
        Any hit that is superseded or archived is labelled so.
        """
        return recalled("search", context, query=query, limit=min(limit, MOST_HITS))

    def recall_check(context: Context) -> Annotated[Worded, CheckResult]:
        """Lists what is wrong in the memory files: broken headers and links, an index too long to load, secrets.

        Call it after you write or edit a memory file, or when a memory seems not to be loaded. Each finding says
        what to do. It changes nothing.
        """
        with checking:
            return results.check_result(
                checker().report(start, memories=memories, scope=served.request(context)[0].scope)
            )

    # By this tool, Claude Code's `mcp_tool` hooks start no process.
    def recall_hook(
        context: Context,
        hook_event_name: Annotated[str, Field(description="Such as UserPromptSubmit or PostToolUse")],
        session_id: str = "",
        agent_id: str = "",
        cwd: Annotated[str, Field(description="By default, the server's project.")] = "",
        transcript_path: str = "",
        prompt: str = "",
        source: str = "",
        tool_name: str = "",
        tool_input: Annotated[str, Field(description="As JSON.")] = "",
        error: Annotated[str, Field(description="The output of a call that failed.")] = "",
        file_path: Annotated[str, Field(description="A file that was written, in place of `tool_input`.")] = "",
        original_file: Annotated[str, Field(description="Its text before that.")] = "",
        host: Annotated[
            str, Field(description="If the server does not know its caller. By default, claude-code.")
        ] = "",
    ) -> Worded:
        """Answers one of the host's hook events, with the JSON that `recall hook` would print, or with nothing.

        Call it only from a hook's configuration. A model wants recall_topic or recall_check. It notes what each
        conversation was given, so a repeated call may answer differently.
        """
        # A model that calls this must not pass for another.
        assistant = served.caller(context) or assistant_named(host)
        given = {
            "hook_event_name": hook_event_name,
            "session_id": session_id,
            "agent_id": agent_id,
            "cwd": cwd,
            "transcript_path": transcript_path,
            "prompt": prompt,
            "source": source,
            "tool_name": tool_name or "Write",
            "tool_input": _parsed(tool_input) or {"file_path": file_path},
            "tool_response": {"originalFile": original_file},
            "error": error,
        }
        return sharing.call("hook", assistant.id, given, HOOK_SECONDS), {}

    reading: dict[str, Callable[..., Worded]] = {
        "Recall a topic": recall_topic,
        "Search memories": recall_search,
        "Check memory files": recall_check,
    }
    hook = Tool("Answer a hook", recall_hook, hints(reads_only=True))
    others = (tool for part in (review, triggers, writing) for tool in part.tools_of(served))
    server = Server({"name": "recall", "version": __version__}, _INSTRUCTIONS, [*tools(reading, READS), hook, *others])
    with closing(sharing):
        sharing.begin(host and host.id)
        server.run()


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
