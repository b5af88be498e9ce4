"""The hook in this process, on real files. tests/e2e has it as a process, over MCP and in Claude Code."""

import json
from contextlib import closing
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
def send(root):
    """Sends an event, and returns the text for the model or the user."""
    workspace = Workspace()
    with closing(Recall(workspace, Mock(), wait=True)) as recall:

        def answer(name, host=None, memories=(), **fields):
            event = {"hook_event_name": name, "session_id": "one", "cwd": str(root), **fields}
            if not (printed := Hook(workspace, recall, memories).answer(read_call(LocalSystem(), event, host), root)):
                return ""
            output = json.loads(printed)
            # Codex refuses any key that it does not know.
            text = output.pop("systemMessage") if name == "SessionStart" else ""
            if not text:
                text = output["hookSpecificOutput"].pop("additionalContext")
                assert output.pop("hookSpecificOutput") == {"hookEventName": name}
            assert output == {}
            return text

        yield answer
