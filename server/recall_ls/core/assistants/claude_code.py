"""Claude Code. It is taken to be the caller when no other assistant is."""

import re
from collections.abc import Iterator
from pathlib import Path

from recall_ls.core.assistants.assistant import Assistant, Input, field, text
from recall_ls.core.assistants.events import Prompt, Start, ToolCall, ToolResult, Write
from recall_ls.core.hosts import claude_code


def _writes(given: Input) -> Iterator[Write]:
    """A tool that only reads has a `file_path` too."""
    tool = given.get("tool_input")
    edits = several if isinstance(several := field(tool, "edits"), list) else [tool]
    replacements = tuple((text(one, "old_string"), text(one, "new_string")) for one in edits)
    is_edit = any(old or new for old, new in replacements)
    if is_edit or field(tool, "content") is not None or re.search("(?i)write|edit", text(given, "tool_name")):
        yield Write(Path(text(tool, "file_path")), replacements=replacements if is_edit else ())


ASSISTANT = Assistant(
    "claude-code",
    clients=("claude-code",),
    events={
        "UserPromptSubmit": Prompt,
        "PreToolUse": ToolCall,
        "PostToolUse": ToolResult,
        "PostToolUseFailure": ToolResult,
        "SessionStart": Start,
    },
    prompt=lambda given: text(given, "prompt"),
    writes=_writes,
    original=lambda given: text(given, "tool_response", "originalFile"),
    own=claude_code.HOST,
    instructions=claude_code.instructions,
    indexes=claude_code.indexes,
)
