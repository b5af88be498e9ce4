"""Memory that the real Codex shares with the real Claude Code."""

import json

import pytest

from tests.support.assistants import REPOSITORY
from tests.support.files import write
from tests.support.topics import git

pytestmark = pytest.mark.slow

LESSON = "Glazes crawl when the bisque is dusty"
SERVER = '[mcp_servers.recall]\ncommand = "recall"\nargs = ["mcp"]\nrequired = true\nenv_vars = {}\n'


def test_what_codex_saves_is_loaded_by_both_at_their_next_start(machine, root, home):
    git(root, "init")
    write(home, {".config/recall-ls/config.toml": 'share.codex = ["claude-code"]\n'})
    variables = [name for name in machine.environment if name.startswith(("RECALL_", "PYTHON"))]
    hooks = (REPOSITORY / "server/recall_ls/plugin/hooks/codex.json").read_text()
    write(home / ".codex", {"hooks.json": hooks, "config.toml": SERVER.format(json.dumps(variables))})
    machine.put_on_path()
    saving = f"text(await tools.mcp__recall__recall_remember({json.dumps({'text': LESSON, 'name': 'glaze'})}))"
    first, second = machine.ask("codex", "Hello", calls=[("exec", saving)]).shown
    assert "call the MCP tool recall_remember" in first
    assert "Remembered in" in second
    for assistant in "claude-code", "codex":
        assert [f"(glaze.md) — {LESSON}" in shown for shown in machine.ask(assistant, "Hello").shown] == [True]
