"""The hook in this process, on real files. tests/e2e has it as a process, over MCP and in Claude Code."""

import json
import uuid
from contextlib import closing
from functools import cache, partial
from unittest.mock import Mock

import pytest

from recall_ls.app.hook.answering import Hook
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.registry import read_call
from recall_ls.disk.system import LocalSystem
from tests.support.topics import claude_folder


@pytest.fixture
def memory(root, home):
    return claude_folder(home, root)


@pytest.fixture
def workspace():
    return Workspace()


@pytest.fixture
def hooks(workspace):
    """One hook for each tuple of named folders, as a server keeps it."""
    with closing(Recall(workspace, Mock(), wait=True)) as recall:
        yield cache(partial(Hook, workspace, recall))


@pytest.fixture
def fire(root, hooks):
    """Sends an event, and returns the output."""

    def answer(name, host=None, memories=(), **fields):
        event = {"hook_event_name": name, "session_id": "one", "cwd": str(root), **fields}
        return json.loads(hooks(tuple(memories)).answer(read_call(LocalSystem(), event, host), root) or "{}")

    return answer


@pytest.fixture
def send(fire):
    """Sends an event, and returns the text for the model, or at the start for the user."""

    def answer(name, host=None, memories=(), **fields):
        output = fire(name, host, memories, **fields)
        text = output.pop("systemMessage", "")
        if name != "SessionStart":
            own = output.pop("hookSpecificOutput", {"hookEventName": name, "additionalContext": ""})
            text = own.pop("additionalContext")
            assert own == {"hookEventName": name}
        assert output == {}  # Codex refuses any key that it does not know.
        return text

    return answer


class Session:
    """Plays Claude Code: it calls the hook at each step, and keeps a transcript. Each step returns what was added."""

    def __init__(self, fire, path, **fields):
        self._fire, self.path, self.last = fire, path, None
        self.fields = {"session_id": path.stem, "transcript_path": str(path)} | fields

    def line(self, kind, **fields):
        parent, self.last = self.last, uuid.uuid4().hex
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8") as file:
            print(json.dumps({"type": kind, "uuid": self.last, "parentUuid": parent, **fields}), file=file)

    def fire(self, name, **fields):
        return self._fire(name, **self.fields | fields).get("hookSpecificOutput", {})

    def prompt(self, text):
        output = self.fire("UserPromptSubmit", prompt=text)
        self.line("user", message={"content": text})
        return self._added(output)

    def reply(self, text):
        self.line("assistant", message={"content": [{"type": "text", "text": text}]})

    def use(self, tool, error=None, **arguments):
        call = {"tool_name": tool, "tool_input": arguments}
        self.line("assistant", message={"content": [{"type": "tool_use", "name": tool, "input": arguments}]})
        reason = self.fire("PreToolUse", **call).get("permissionDecisionReason")
        result = {"type": "tool_result", "content": reason or error or "", "is_error": bool(reason or error)}
        self.line("user", message={"content": [result]})
        if reason:
            return f"Held. {reason}"
        return self._added(
            self.fire("PostToolUseFailure", **call, error=error) if error else self.fire("PostToolUse", **call)
        )

    def compact(self, summary):
        self.last = None
        self.line("system", subtype="compact_boundary")
        self.line("user", message={"content": summary}, isCompactSummary=True)
        self.fire("SessionStart", source="compact")

    def subagent(self, task, name="a1"):
        """Its session, and the task as it gets it."""
        arguments = {"prompt": task, "subagent_type": "general-purpose"}
        updated = self.fire("PreToolUse", tool_name="Agent", tool_input=arguments).get("updatedInput", arguments)
        assert updated | {"prompt": task} == arguments
        path = self.path.with_suffix("") / f"subagents/agent-{name}.jsonl"
        (other := Session(self._fire, path, **self.fields, agent_id=name)).line(
            "user", message={"content": updated["prompt"]}
        )
        return other, updated["prompt"]

    def _added(self, output):
        if text := output.get("additionalContext", ""):
            self.line("attachment", attachment={"type": "hook_additional_context", "content": [text]})
        return text


@pytest.fixture
def begin(fire, memory):
    return lambda name: Session(fire, memory.parent / f"{name}.jsonl")


@pytest.fixture
def session(begin):
    return begin("one")
