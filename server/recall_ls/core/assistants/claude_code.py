"""Claude Code. It is taken to be the caller when no other assistant is."""

import re
from collections.abc import Iterator
from pathlib import Path

from recall_ls.core.assistants.assistant import Assistant, Input, field, items, text
from recall_ls.core.assistants.events import Line, Prompt, Start, Step, ToolCall, ToolResult, Write
from recall_ls.core.assistants.steps import prompt_step, tool_step
from recall_ls.core.assistants.transcript import OPENING, ours, texts
from recall_ls.core.hosts import claude_code


def _writes(given: Input) -> Iterator[Write]:
    """A tool that only reads has a `file_path` too."""
    tool = given.get("tool_input")
    edits = several if isinstance(several := field(tool, "edits"), list) else [tool]
    replacements = tuple((text(one, "old_string"), text(one, "new_string")) for one in edits)
    is_edit = any(old or new for old, new in replacements)
    if is_edit or field(tool, "content") is not None or re.search("(?i)write|edit", text(given, "tool_name")):
        yield Write(Path(text(tool, "file_path")), replacements=replacements if is_edit else ())


def _read_line(line: object) -> Line | None:
    kind, id_, content = text(line, "type"), text(line, "uuid"), field(line, "message", "content")
    if kind not in ("user", "assistant"):
        is_added = text(line, "attachment", "type") == "hook_additional_context"
        added = ours(texts(field(line, "attachment", "content"))) if is_added else ""
        return Line(id_, added=added) if id_ or added else None
    said, blocks = "\n".join(texts(content)), items(content)
    if kind == "assistant":
        calls = (tool_step(text(one, "name"), field(one, "input")) for one in blocks)
        return Line(id_, tuple(filter(None, [Step("reply", said) if said else None, *calls])), is_the_models=True)
    if field(line, "isCompactSummary"):
        return Line(id_, (Step("compaction", said),))
    if not said or field(line, "isMeta"):
        refusals = (one for block in blocks if field(block, "is_error") for one in texts(field(block, "content")))
        return Line(id_, added=ours(refusals))
    step = prompt_step(said.partition(OPENING)[0]) if text(line, "origin", "kind") in ("", "human") else None
    follows = text(line, "parentUuid") if isinstance(line, dict) and "parentUuid" in line else None
    return Line(id_, (step,) if step else (), ours([said]), follows=follows)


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
    writes=_writes,
    original=lambda given: text(given, "tool_response", "originalFile"),
    read_line=_read_line,
    subagent_transcript=lambda named, subagent: named.parent / named.stem / "subagents" / f"agent-{subagent}.jsonl",
    own=claude_code.HOST,
    instructions=claude_code.instructions,
    indexes=claude_code.indexes,
)
