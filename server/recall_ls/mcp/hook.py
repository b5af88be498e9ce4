"""The tool `recall_hook`, by which Claude Code's `mcp_tool` hooks start no process."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from recall_ls.app.hook.answering import Hook, caller_for
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.callers import Caller
from recall_ls.core.text.wording import one_line

_STOP_SECONDS = 5

_log = logging.getLogger(__name__)


def hook_tool(hook: Hook, start: Path, caller: Callable[[Context], Caller | None]) -> Callable[..., CallToolResult]:
    # Each is a plain `str`: the SDK would parse any other argument that looks like JSON, as a prompt may.
    def recall_hook(
        context: Context,
        hook_event_name: Annotated[str, Field(description="UserPromptSubmit, PostToolUse or SessionStart")],
        session_id: str = "",
        agent_id: str = "",
        cwd: Annotated[str, Field(description="By default, the server's project.")] = "",
        prompt: str = "",
        source: str = "",
        file_path: Annotated[str, Field(description="The file that was written.")] = "",
        original_file: Annotated[str, Field(description="Its text before that.")] = "",
        host: Annotated[
            str, Field(description="If the server does not know its caller. By default, claude-code.")
        ] = "",
    ) -> CallToolResult:
        """Answers one of the host's hook events, with the JSON that `recall hook` would print, or with nothing.

        Call it only from a hook's configuration. A model wants recall_topic or recall_check.
        """
        event = {"hook_event_name": hook_event_name, "session_id": session_id, "agent_id": agent_id, "cwd": cwd}
        write = {"tool_input": {"file_path": file_path}, "tool_response": {"originalFile": original_file}}
        host = known.id if (known := caller(context)) else host  # A model that calls this must not pass for another.
        try:
            text = hook.answer(
                {**event, **write, "tool_name": "Write", "prompt": prompt, "source": source}, host, start
            )
        except (RecallError, OSError) as error:
            raise ToolError(one_line(error)) from error
        return CallToolResult(content=[TextContent(type="text", text=text)])

    return recall_hook


@contextmanager
def warming_up(hook: Hook, start: Path, host: str | None) -> Iterator[None]:
    """In the background, so that the server connects as soon as it would have."""

    def work() -> None:
        try:
            hook.warm_up(caller_for(host, {}), start)
        except (RecallError, OSError) as error:
            _log.warning("%s", one_line(error))

    thread = Thread(target=work, name="recall-warm-up", daemon=True)
    thread.start()
    try:
        yield
    finally:
        thread.join(_STOP_SECONDS)  # The interpreter must not end while the thread is inside the model.
