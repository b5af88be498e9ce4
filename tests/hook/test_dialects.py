"""Each assistant's input becomes the same events, whichever assistant `--host` names."""

from pathlib import Path

import pytest

from recall_ls.core.assistants.events import Compaction, Prompt, Start, Step, ToolCall, ToolResult, Write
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
    ("claude-code", "PreToolUse", {"tool_input": MAKE}, ToolCall(Step("command", "Build", command="make"), MAKE)),
    ("claude-code", "PreToolUse", FILE, None),
    (
        "claude-code",
        "PostToolUseFailure",
        FILE | {"error": "No"},
        ToolResult(Step("error", "", ("a.md",), "", "New", "No")),
    ),
    ("claude-code", "PostToolUse", {"tool_name": "Agent", "tool_input": {"prompt": "tea"}}, None),
    ("claude-code", "PostToolUse", {"tool_input": {"pattern": "tea"}}, ToolResult(Step("search", written="tea"))),
    ("claude-code", "PostToolUse", {"tool_name": "Write"}, None),
    ("claude-code", "SessionStart", {"source": "resume"}, Start("resume")),
    ("claude-code", "SessionStart", {"source": "compact"}, Compaction()),
    ("claude-code", "Stop", {"prompt": "tea"}, None),
    ("codex", "PostToolUse", PATCH | {"turn_id": "1"}, PATCHED),
    ("codex", "PostCompact", {"transcript_path": "/a/rollout-1.jsonl"}, Compaction()),
    ("gemini-cli", "BeforeAgent", {"prompt": "tea", "timestamp": "1"}, TEA),
    ("gemini-cli", "AfterTool", FILE | DISPLAYED, REPLACED),
    ("gemini-cli", "PreCompress", {}, Compaction()),
    ("qwen-code", "UserPromptSubmit", {"submitted_prompt": "tea", "prompt": "tea, and a file"}, TEA),
    ("qwen-code", "PostToolUse", FILE | DISPLAYED | {"transcript_path": "/a/.qwen/1.jsonl"}, REPLACED),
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
