"""Every way by which memory reaches a model, through the real program."""

import json
import subprocess

import pytest

from tests.support.program import PROGRAM
from tests.support.wire import Mcp


@pytest.fixture
def sent(root):
    """What the hook, `recall_topic`, `recall_search` and `recall_hook` each give for a prompt."""

    def ask(prompt, *flags, client="claude-code", cwd=root):
        event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
        command = [*PROGRAM, "hook", *map(str, flags)]
        hook = subprocess.run(command, input=json.dumps(event), cwd=cwd, capture_output=True, text=True, check=True)
        with Mcp(PROGRAM, *map(str, flags), cwd=cwd) as server:
            server.start(client)
            results = {
                "recall_topic": server.call("recall_topic", task=prompt),
                "recall_search": server.call("recall_search", query=prompt),
                "recall_hook": server.call("recall_hook", **event),
            }
        assert not any(result.get("isError") for result in results.values()), results
        return Sent(hook=hook.stdout, **{tool: json.dumps(result) for tool, result in results.items()})

    return ask


class Sent(dict):
    def all_have(self, text):
        return all(text in answer for answer in self.values())

    def with_text(self, text):
        return [way for way, answer in self.items() if text in answer]
