"""The tool `recall_hook`, by which Claude Code's `mcp_tool` hooks start no process."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from recall_ls.app.hook.answering import Hook
from recall_ls.core.assistants.assistant import Assistant, Call
from recall_ls.core.assistants.events import Write
from recall_ls.core.assistants.registry import assistant_named, event_named


def hook_tool(hook: Hook, start: Path, caller: Callable[[Context], Assistant | None]) -> Callable[..., CallToolResult]:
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
        assistant = caller(context) or assistant_named(host)  # A model that calls this must not pass for another.
        event = event_named(hook_event_name, source, prompt, [Write(Path(file_path), original_file)])
        text = hook.answer(Call(assistant, hook_event_name, event, session_id, agent_id, cwd), start)
        return CallToolResult(content=[TextContent(type="text", text=text)])

    return recall_hook
