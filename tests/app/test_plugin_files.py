"""The plugin as it is written on Windows, where no assistant can be run here."""

import json

import pytest

from recall_ls.app.setup.plugin_files import files_for
from recall_ls.core.assistants.plugins import PLUGINS

PYTHON = r"C:\Users\O'Neil $x\python.exe"


@pytest.mark.parametrize("assistant", PLUGINS)
def test_on_windows_a_hook_is_a_call_in_powershell_and_the_server_needs_no_shell(assistant):
    server, hooks, *_ = files_for(PLUGINS[assistant], [PYTHON, "-m", "recall_ls"], "win32").values()
    started = json.loads(server)["mcpServers"]["recall"]
    assert [started["command"], *started["args"]] == [PYTHON, "-m", "recall_ls", "mcp"]
    (start,) = json.loads(hooks)["hooks"]["SessionStart"][0]["hooks"]
    assert start["command"] == rf"& 'C:\Users\O''Neil $x\python.exe' '-m' 'recall_ls' hook --host {assistant}"
    assert start.get("shell") == ("powershell" if assistant in ("claude-code", "qwen-code") else None)
