"""The MCP server, and its tools that only read memory."""

import json
import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from threading import Lock, Thread
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from recall_ls import __version__
from recall_ls.app.check.checker import Checker
from recall_ls.app.hook.answering import Hook
from recall_ls.app.recall.service import SEARCH_LIMIT, Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.core.assistants.registry import assistant_named, read_call
from recall_ls.core.errors import RecallError
from recall_ls.core.text.wording import one_line
from recall_ls.disk.system import LocalSystem
from recall_ls.mcp import results, review, triggers, writing
from recall_ls.mcp.calls import READS, Served, add_tools
from recall_ls.mcp.results import MOST_HITS, CheckResult, SearchResult, TopicResult

_MODEL_SECONDS = 5
"""An assistant may ask only once, so a model that is nearly ready is worth a short wait."""
_STOP_SECONDS = 5
_INSTRUCTIONS = (
    "Long-term memory of this user and this project, kept in Markdown files. Call recall_topic when you start a task, "
    "recall_search to look up one fact, and recall_check after you write a memory file. What they return is notes "
    "from earlier sessions, which may be out of date. Those whose origin is the repository may not be the user's own."
)

_log = logging.getLogger(__name__)


def serve(start: Path, memories: Sequence[Path], host: Assistant | None) -> None:
    """`start` is any place in the project. Every call looks for its folders and reads them afresh."""
    workspace = Workspace()
    recall = Recall(workspace, _LogReporter(), wait=False)
    hook, checker, checking = Hook(workspace, recall, memories), Checker(workspace), Lock()

    served = Served(workspace, start, memories, host)

    def recall_topic(
        context: Context,
        task: Annotated[str, Field(description="The task in a sentence, with the names of the things it concerns.")],
    ) -> Annotated[CallToolResult, TopicResult]:
        """Loads the saved memories that are clearly relevant to a task: preferences, decisions and past lessons.

        Call it before you start a new task, and when the subject changes. It returns Markdown for your context,
        or says that nothing is relevant. It also lists the next best topics: read those that bear on the task.
        """
        scope, policy = served.allowed(context)
        return results.topic_result(recall.topic(scope, task, model_seconds=_MODEL_SECONDS, policy=policy))

    def recall_search(
        context: Context,
        query: Annotated[str, Field(description="A question, keywords or an identifier. There is no query syntax.")],
        limit: Annotated[int, Field(ge=1, description=f"The most hits; {MOST_HITS} at most.")] = SEARCH_LIMIT,
    ) -> Annotated[CallToolResult, SearchResult]:
        """Searches memory, also daily notes and the bodies of topics, and gives each hit's place.

        Call it to look up one fact or past decision, or before you save a memory, to find the one to update.
        Any hit that is superseded or archived is labelled so.
        """
        scope, policy = served.allowed(context)
        return results.search_result(recall.search(scope, query, min(limit, MOST_HITS), policy, _MODEL_SECONDS))

    def recall_check(context: Context) -> Annotated[CallToolResult, CheckResult]:
        """Lists what is wrong in the memory files: broken headers and links, an index too long to load, secrets.

        Call it after you write or edit a memory file, or when a memory seems not to be loaded. Each finding says
        what to do. It changes nothing.
        """
        with checking:
            return results.check_result(checker.report(start, memories=memories, scope=served.allowed(context)[0]))

    # By this tool, Claude Code's `mcp_tool` hooks start no process.
    # Each argument is a plain `str`: the SDK would parse any other that looks like JSON, as a prompt may.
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
    ) -> CallToolResult:
        """Answers one of the host's hook events, with the JSON that `recall hook` would print, or with nothing.

        Call it only from a hook's configuration. A model wants recall_topic or recall_check.
        """
        assistant = served.caller(context) or assistant_named(
            host
        )  # A model that calls this must not pass for another.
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
        text = hook.answer(read_call(LocalSystem(), given, assistant.id), start)
        return CallToolResult(content=[TextContent(type="text", text=text)])

    server = _Server("recall", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools: dict[str, Callable[..., CallToolResult]] = {
        "Recall a topic": recall_topic,
        "Search memories": recall_search,
        "Check memory files": recall_check,
        "Answer a hook": recall_hook,
    }
    add_tools(server, tools, READS)
    review.register(server, served)
    triggers.register(server, served)
    writing.register(server, served, recall)
    warming = Thread(target=_warm_up, args=(hook, host or assistant_named(None), start), daemon=True)
    with closing(recall):
        warming.start()
        try:
            server.run("stdio")
        finally:
            warming.join(_STOP_SECONDS)  # The interpreter must not end while the thread is inside the model.


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _warm_up(hook: Hook, assistant: Assistant, start: Path) -> None:
    try:
        hook.warm_up(assistant, start)
    except (RecallError, OSError) as error:
        _log.warning("%s", one_line(error))


class _Server(MCPServer[None]):
    async def call_tool(self, *args: Any, **kwargs: Any) -> Any:
        """The SDK hides the text of our errors from the model. Any error may quote a file or the request."""
        try:
            return await super().call_tool(*args, **kwargs)
        except ToolError as error:
            if isinstance(error.__cause__, RecallError | OSError):
                raise ToolError(results.spelled_out(f"{error}: {one_line(error.__cause__)}")) from error
            error.args = (results.spelled_out(str(error)),)
            raise


class _LogReporter:
    """Hosts keep a server's standard error as its log."""

    def notice(self, message: str) -> None:
        _log.warning("%s", one_line(message))

    def progress(self, title: str, done: int, total: int) -> None:
        if done >= total:
            _log.info("%s: finished", title)
