"""Keeps every test, and every process that it starts, away from the real home."""

import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# This turns telemetry off, and comes before any test module can import onnxruntime or huggingface_hub.
import recall_ls.search  # noqa: F401
from tests.support.folder import Project
from tests.support.program import PROGRAM, forking_server
from tests.support.systems import can_link

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.register_profile("brief", settings.get_profile("seeded"), max_examples=20)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))

# The one thing that tests share with the real home, so that the model is downloaded once.
os.environ.setdefault("HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "huggingface"))


@pytest.fixture(autouse=True, scope="session")
def _forks():
    with forking_server():
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in (
        "XDG_CACHE_HOME",
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
        "XDG_STATE_HOME",
        "RECALL_CACHE_DIR",
        "RECALL_CONFIG_DIR",
        "RECALL_STATE_DIR",
    ):
        monkeypatch.setenv(name, str(folder / f".{name.lower()}"))
    prefixes = "CLAUDE_", "CODEX_", "GEMINI_", "OPENCLAW_", "QWEN_", "SERENA_", "VSCODE_"
    of_hosts = [name for name in os.environ if name.startswith(prefixes)]
    for name in (*of_hosts, "APPDATA", "SANDBOX", "FORCE_COLOR", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("RECALL_MODEL", "off")
    return folder


@pytest.fixture
def root(tmp_path):
    """An empty project. It is a git top level, so that no search for a store leaves it."""
    folder = tmp_path.resolve() / "project"
    (folder / ".git").mkdir(parents=True)
    return folder


@pytest.fixture
def recall(root):
    """Runs the command line in `root`."""

    def run(*arguments, stdin="", cwd=root):
        command = [*PROGRAM, *map(str, arguments)]
        result = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", timeout=600)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run


@pytest.fixture
def project(home, root):
    """With two topics in Claude Code's own folder."""
    return Project(home, root)


@pytest.fixture(autouse=not can_link())
def _skip_at_a_link(home, tmp_path, monkeypatch):
    """It comes after the temporary folders, to which pytest tries to make links of its own."""
    monkeypatch.setattr(os, "symlink", lambda *_, **__: pytest.skip("this system or user can make no symbolic link"))
