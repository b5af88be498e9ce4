"""The resident process behind MCP servers. A model that is not there leaves it at work, and recall to keywords."""

import json
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path

import pytest
from filelock import FileLock

from recall_ls.disk.relay import Request, address, ask, connected, messages
from tests.e2e.test_hook import PROMPT, wait_until
from tests.support.files import write, write_settings
from tests.support.program import program
from tests.support.topics import claude_folder, topic
from tests.support.wire import Mcp

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="it asks Linux about processes")]

_PATIENT = "from recall_ls.disk import relay; relay.SILENT_SECONDS = 60"
"""On a slow machine, a server would answer by itself."""


def deploys(rule):
    return {"deploys.md": topic("deploys", "How to deploy to staging", f"{rule}\n")}


@pytest.fixture(autouse=True)
def _cache(root, home, monkeypatch):
    """Its path must be short. A resident process ends with its socket."""
    write(claude_folder(home, root), deploys("Not on Friday."))
    monkeypatch.setenv("RECALL_MODEL", str(home / "no-model"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        monkeypatch.setenv("RECALL_CACHE_DIR", cache)
        yield


@contextmanager
def serving(folder, client="claude-code", prelude=_PATIENT, **variables):
    with Mcp(program(prelude, inside=["env"]), cwd=folder, env=os.environ | variables) as server:
        server.start(client)
        yield server


def prompt(server, session=""):
    return server.call("recall_hook", **PROMPT, session_id=session)["content"][0]["text"]


def answers(server):
    calls = [("recall_topic", {"task": text}) for text in ("deploy to staging", "x" * 10_001)]
    calls += [("recall_search", {"query": "deploy"}), ("recall_remember", {"text": "Tea is green", "dry_run": True})]
    return [prompt(server), *(server.call(tool, **arguments) for tool, arguments in calls)]


def has_numpy(server):
    return "numpy" in Path(f"/proc/{server.process.pid}/maps").read_text()


def resident():
    """Its process ID, if one listens."""
    with socket.socket(socket.AF_UNIX) as probe:
        if probe.connect_ex(str(address())) == 0:
            return struct.unpack("3i", probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
    return None


def hook_request(folder, session=""):
    return Request("hook", None, str(folder), [], PROMPT | {"session_id": session}, 600, from_server=True)


def test_servers_share_one_process_answer_as_they_would_alone_and_take_it_with_them(root, home, tmp_path):
    other = write(tmp_path / "other", {".git/HEAD": ""})
    write(claude_folder(home, other), deploys("Ask Bea."))
    write(claude_folder(home / "work", root), deploys("Tell the team."))
    callers = [
        (root, "claude-code", {"CLAUDE_CONFIG_DIR": str(home / "work/.claude")}, "Tell the team"),
        (root, "claude-code", {}, "Not on Friday"),
        (other, "claude-code", {}, "Ask Bea"),
        (root, "codex", {}, None),
    ]
    with ExitStack() as stack:
        servers = [stack.enter_context(serving(at, name, **variables)) for at, name, variables, _ in callers]
        shared = [list(map(answers, servers)) for _ in range(2)]
        assert not any(map(has_numpy, servers))
        assert len(list(address().parent.glob("*.lock"))) == 1
    with FileLock(address().with_suffix(".lock"), timeout=60):
        assert resident() is None
    for (at, name, variables, own), first, second in zip(callers, *shared, strict=True):
        assert [rule for *_, rule in callers[:3] if rule in str(first)] == [own] * bool(own)
        with serving(at, name, **variables, RECALL_RESIDENT="off") as alone:
            assert answers(alone) == first == second
            assert has_numpy(alone)


@pytest.mark.parametrize(
    ("name", "value"), [("RECALL_CONFIG_DIR", "/else"), ("HF_HOME", "/else"), ("https_proxy", "x"), ("HOME", "/else")]
)
def test_a_caller_with_other_variables_for_the_whole_process_has_another(monkeypatch, name, value):
    before = address()
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/else")
    assert address() == before
    monkeypatch.setenv(name, value)
    assert address() not in (before, None)


def test_a_folder_that_is_named_from_the_working_folder_has_one_for_each(root, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", ".config")
    monkeypatch.chdir(root)
    before = address()
    monkeypatch.chdir(home)
    assert address() != before


def test_a_server_goes_on_when_it_is_killed_and_starts_another(root):
    with serving(root) as server:
        assert "Not on Friday" in prompt(server, "one")
        os.kill(first := resident(), signal.SIGKILL)
        assert "Not on Friday" not in prompt(server, "one")
        assert "Not on Friday" in prompt(server, "two")
        wait_until(lambda: resident() not in (first, None))


def test_an_answer_counts_as_given_only_once_its_caller_has_it(root, recall):
    with serving(root) as server:
        prompt(server)
        with closing(connected(address(), hook_request(root, "one"))) as connection:
            assert "Not on Friday" in next(messages(connection))["reply"][0]
        assert "Not on Friday" in prompt(server, "one")
        assert "Not on Friday" not in prompt(server, "one")
    logged = json.loads(recall("log", "--json").stdout)["conversations"]
    assert [len(one["given"]) for one in logged if one["session"] == "one"] == [1]


@pytest.mark.parametrize("fault", ["os._exit(1)", "os.kill(os.getpid(), signal.SIGSTOP)"])
def test_a_step_is_given_once_if_the_process_ends_or_stalls_just_before_it_answers(root, fault):
    prelude = "import os, signal, time; from recall_ls import resident\n"
    prelude += f"resident._Caller.settle = lambda *_: {fault} or time.sleep(60)"
    with (
        _resident(root, prelude),
        serving(root, prelude="from recall_ls.mcp import server; server.HOOK_SECONDS = 100") as server,
    ):
        assert "Not on Friday" in prompt(server, "one")
        assert "Not on Friday" not in prompt(server, "one")
        assert has_numpy(server)


def test_a_project_that_is_slow_to_read_holds_up_no_other_and_its_caller_waits(root, home, tmp_path):
    slow = write(tmp_path / "slow", {".git/HEAD": "", "closed": ""})
    write(claude_folder(home, slow), deploys("Ask Bea."))
    prelude = """
import time
from recall_ls.app.hook.answering import Hook
def look(self, assistant, folder, look=Hook._look):
    while (folder / "closed").exists():
        time.sleep(0.05)
    return look(self, assistant, folder)
Hook._look = look
"""
    with (
        _resident(root, prelude),
        closing(connected(address(), hook_request(slow))) as waiting,
        ThreadPoolExecutor() as pool,
    ):
        waiting.settimeout(60)
        assert list(islice(iter(lambda: waiting.recv(1), b""), 2)) == [b"\n"] * 2
        assert "Not on Friday" in pool.submit(ask, address(), hook_request(root)).result(60)
        (slow / "closed").unlink()
        assert "Ask Bea" in next(messages(waiting))["reply"][0]


@contextmanager
def _resident(root, prelude):
    command = [*program(prelude, inside=["env"]), "hook", "--resident", "--host", "claude-code"]
    assert address()
    with subprocess.Popen(command, cwd=root) as process:
        try:
            wait_until(resident)
            yield
        finally:
            process.kill()


def test_it_follows_a_change_of_what_is_shared(root):
    settings = write_settings('share.codex = ["claude-code"]')
    with serving(root, "codex") as server:
        wait_until(resident)
        assert "Not on Friday" in prompt(server)
        settings.unlink()
        assert "Not on Friday" not in json.dumps(answers(server))
