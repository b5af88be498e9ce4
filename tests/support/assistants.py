"""The real Claude Code, Codex, Gemini CLI and Qwen Code, with a stand-in API, no network and a made-up key."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.files import write
from tests.support.namespace import run_isolated, user_environment

REPOSITORY = Path(__file__).parents[2]
PROGRAMS = Path(os.environ.get("RECALL_ASSISTANTS") or REPOSITORY / ".tools/assistants") / "bin"
RECALL = f'exec {shlex.quote(sys.executable)} -m recall_ls "$@"'

_PORT = 8471
"""It is always free, since each command has a network of its own."""
_API, _KEY = f"http://127.0.0.1:{_PORT}", "made-up"
_PROVIDER = f'model_providers.stand-in={{name="stand-in",base_url="{_API}/v1",env_key="OPENAI_API_KEY"}}'
_CODEX = ["-c", "model_provider=stand-in", "-c", _PROVIDER, "--dangerously-bypass-hook-trust"]
"""A user trusts the hooks in a dialogue. The flag is what Codex offers to automation."""
_SESSIONS = {
    "claude-code": lambda prompt, flags: ["claude", "-p", prompt, *flags],
    "codex": lambda prompt, flags: ["codex", "exec", *_CODEX, *flags, prompt],
    "gemini-cli": lambda prompt, flags: ["gemini", "--model", "gemini-2.5-pro", "-p", prompt, *flags],
    "qwen-code": lambda prompt, flags: ["qwen", "--auth-type", "openai", "-p", prompt, *flags],
}
_QUIET = {"general": {"enableAutoUpdate": False}, "privacy": {"usageStatisticsEnabled": False}}
_SETTINGS = {
    "gemini-cli": {".gemini/settings.json": {"security": {"auth": {"selectedType": "gemini-api-key"}}}},
    # Its own agents for memory would take the calls that are meant for the session.
    "qwen-code": {".qwen/settings.json": {"memory": {"enableManagedAutoMemory": False}}},
}
"""What a session needs. These go into the project, and leave the user's settings to the test."""


class Result(NamedTuple):
    code: int
    output: str
    shown: list[str]
    """All the text that the model was sent, for each of its turns."""


class Machine:
    """One with the four assistants on PATH. None has settings in the home yet, and `recall` is not on PATH.

    `environment` holds the variables of every command, and a test may change them.
    """

    def __init__(self, home, root, scratch):
        if not (PROGRAMS / "qwen").exists():
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop("needs the assistants: run scripts/install-assistants")
        self._root, self._scratch = root, scratch
        (scratch / "tmp").mkdir()
        self.environment = user_environment(
            home,
            PATH=f"{scratch / 'bin'}:{PROGRAMS}:{os.defpath}",
            TMPDIR=str(scratch / "tmp"),
            RECALL_MODEL="off",
            ANTHROPIC_API_KEY=_KEY,
            ANTHROPIC_BASE_URL=_API,
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            GEMINI_API_KEY=_KEY,
            GOOGLE_GEMINI_BASE_URL=_API,
            GEMINI_CLI_TRUST_WORKSPACE="true",
            OPENAI_API_KEY=_KEY,
            OPENAI_BASE_URL=f"{_API}/v1",
            OPENAI_MODEL="stand-in",
        )

    def put_on_path(self, name="recall", script=RECALL):
        write(self._scratch, {f"bin/{name}": f"#!/bin/sh\n{script}\n"}).joinpath("bin", name).chmod(0o755)

    def run(self, *command, calls=(), check=True):
        """Runs any command in the project. Whatever it starts ends with it. The model makes `calls`, one in a turn."""
        job = self._scratch / "job.json"
        job.write_text(json.dumps({"command": list(map(str, command)), "port": _PORT, "calls": calls}))
        driver = [sys.executable, "-I", Path(__file__).with_name("model_api.py"), job]
        # The assistants read /proc, which has to be that of their own namespace of processes.
        outcome = run_isolated(["unshare", "--mount-proc", *driver], cwd=self._root, env=self.environment)
        assert outcome.returncode == 0, outcome.stderr
        result = Result(**json.loads(outcome.stdout))
        assert not (check and result.code), result.output
        return result

    def recall(self, *arguments, check=True):
        return self.run(sys.executable, "-m", "recall_ls", *arguments, check=check)

    def ask(self, assistant, prompt, *flags, calls=()):
        """A session with one prompt, in the assistant that has this ID."""
        write(self._root, {name: json.dumps(_QUIET | one) for name, one in _SETTINGS.get(assistant, {}).items()})
        return self.run(*_SESSIONS[assistant](prompt, flags), calls=calls)
