"""Each assistant's input becomes the same events, whichever assistant `--host` names."""

from pathlib import Path

import pytest

from recall_ls.core.assistants.events import Compaction, Prompt, Start, Step, ToolCall, ToolResult, TurnEnd, Write
from recall_ls.core.assistants.registry import ASSISTANTS, read_call
from recall_ls.disk.system import LocalSystem

FILE = {"tool_input": {"file_path": "a.md", "content": "New"}}
PATCH = {"tool_input": {"command": "*** Update File: a.md\n@@\n-Old\n+New\n"}}
REPLACED = ToolResult(Step("file", paths=("a.md",), written="New"), (Write(Path("a.md"), "Old"),))
PATCHED = ToolResult(
    Step("file", paths=("a.md",), written=PATCH["tool_input"]["command"]), (Write(Path("a.md"), "", (("Old", "New"),)),)
)
TEA, MAKE = Prompt(Step("prompt", "tea")), {"command": "make", "description": "Build"}
DISPLAYED = {"tool_response": {"returnDisplay": {"originalContent": "Old"}}}
BUILD, FILES = Step("command", "Build", command="make"), "\n--- Content from referenced files ---\nContent from a: x"
FAILED = ToolResult(BUILD._replace(kind="error", error="Exit code 2\nNo"))
UNWRITTEN = ToolResult(Step("error", "", ("a.md",), "", "New", "No"))
QWEN = {"transcript_path": "/a/.qwen/1.jsonl"}
QWEN_FAILURE = "Command: make\nDirectory: (root)\nOutput: No\nError: (none)\nExit Code: 2\nSignal: (none)"


def shell(report):
    result = {"llmContent": f"<untrusted_context>\n{report}\n</untrusted_context>"}
    return {"tool_name": "run_shell_command", "tool_input": MAKE, "tool_response": result}


CASES = [
    ("claude-code", "UserPromptSubmit", {"prompt": "tea"}, TEA),
    ("claude-code", "UserPromptSubmit", {"prompt": " "}, None),
    ("claude-code", "PostToolUse", FILE | {"tool_response": {"originalFile": "Old"}}, REPLACED),
    (
        "claude-code",
        "PostToolUse",
        {"tool_name": "Read", "tool_input": {"file_path": "a.md"}},
        ToolResult(Step("file", paths=("a.md",))),
    ),
    ("claude-code", "PreToolUse", {"tool_input": MAKE}, ToolCall(BUILD, MAKE)),
    ("claude-code", "PreToolUse", FILE, None),
    ("claude-code", "PostToolUseFailure", FILE | {"error": "No"}, UNWRITTEN),
    ("claude-code", "PostToolUse", {"tool_name": "Agent", "tool_input": {"prompt": "tea"}}, None),
    ("claude-code", "PostToolUse", {"tool_input": {"pattern": "tea"}}, ToolResult(Step("search", written="tea"))),
    ("claude-code", "PostToolUse", {"tool_name": "Write"}, None),
    ("claude-code", "SessionStart", {"source": "resume"}, Start("resume")),
    ("claude-code", "SessionStart", {"source": "compact"}, Compaction()),
    ("claude-code", "Stop", {"prompt": "tea"}, TurnEnd()),
    ("claude-code", "Notification", {"prompt": "tea"}, None),
    ("codex", "PostToolUse", PATCH | {"turn_id": "1"}, PATCHED),
    ("codex", "PostCompact", {"transcript_path": "/a/rollout-1.jsonl"}, Compaction()),
    ("gemini-cli", "BeforeAgent", {"prompt": "tea", "timestamp": "1"}, TEA),
    ("gemini-cli", "AfterTool", FILE | DISPLAYED, REPLACED),
    ("gemini-cli", "PreCompress", {"trigger": "manual"}, Compaction()),
    ("gemini-cli", "PreCompress", {"trigger": "auto"}, None),
    ("gemini-cli", "BeforeAgent", {"prompt": f"<hook_context>An index</hook_context>\n\ntea{FILES}"}, TEA),
    ("gemini-cli", "BeforeTool", {"tool_input": MAKE}, ToolCall(BUILD, MAKE)),
    ("gemini-cli", "AfterTool", shell("Output: No\nExit Code: 2\nProcess Group PGID: 5"), FAILED),
    ("gemini-cli", "AfterTool", shell("Output: (empty)\nExit Code: 1\nProcess Group PGID: 5"), ToolResult(BUILD)),
    ("gemini-cli", "AfterTool", shell("Output: A log\nExit Code: 2\nMore\nProcess Group PGID: 5"), ToolResult(BUILD)),
    ("gemini-cli", "AfterTool", FILE | {"tool_response": {"error": {"message": "No"}}}, UNWRITTEN),
    ("qwen-code", "UserPromptSubmit", {"submitted_prompt": "[Pasted Content 3 chars]", "prompt": f"tea{FILES}"}, TEA),
    ("qwen-code", "UserPromptSubmit", QWEN | {"prompt": f"tea{FILES}"}, TEA),
    ("qwen-code", "UserPromptSubmit", QWEN | {"prompt": ""}, None),
    ("qwen-code", "PostToolUseFailure", QWEN | shell("") | {"error": QWEN_FAILURE}, FAILED),
    ("qwen-code", "UserPromptSubmit", {"submitted_prompt": "tea", "prompt": "tea, and a file"}, TEA),
    ("qwen-code", "PostToolUse", FILE | DISPLAYED | QWEN, REPLACED),
    ("other", "SessionStart", {"timestamp": "1"}, Start("")),
]


@pytest.mark.parametrize(("sender", "name", "fields", "event"), CASES)
def test_the_host_flag_changes_the_assistant_and_never_the_event(sender, name, fields, event):
    for host in None, *ASSISTANTS:
        call = read_call(LocalSystem(), {"hook_event_name": name, **fields}, host)
        assert (call.assistant.id, type(call.event), call.event) == (host or sender, type(event), event)


def test_qwen_code_is_told_from_an_unknown_assistant_by_its_variable(monkeypatch):
    monkeypatch.setenv("QWEN_PROJECT_DIR", "/a")
    senders = [read_call(LocalSystem(), given, None).assistant.id for given in ({"timestamp": "1"}, {})]
    assert senders == ["qwen-code", "claude-code"]
