"""The hook in the real Codex, Gemini CLI and Qwen Code."""

import json

import pytest

from tests.support.assistants import REPOSITORY
from tests.support.files import write
from tests.support.topics import git, topic

pytestmark = pytest.mark.slow

SETTINGS = {"codex": ".codex/hooks.json", "gemini-cli": ".gemini/settings.json", "qwen-code": ".qwen/settings.json"}
FACT = "Run the migrations by hand first"


@pytest.mark.parametrize("assistant", SETTINGS)
def test_a_prompt_brings_memory(machine, assistant, root, home):
    git(root, "init")
    write(root, {".claude/memory/deploys.md": topic("deploys", "How to deploy to staging", f"{FACT}.\n")})
    hooks = json.loads((REPOSITORY / f"server/recall_ls/plugin/hooks/{assistant}.json").read_text())
    write(home, {SETTINGS[assistant]: json.dumps(hooks)})
    machine.put_on_path()
    assert [FACT in shown for shown in machine.ask(assistant, "deploy the shop to staging").shown] == [True]
