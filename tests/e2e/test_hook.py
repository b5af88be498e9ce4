"""`recall hook` as a process, and `recall_hook` over MCP."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from filelock import FileLock
from mcp import Client, StdioServerParameters

from recall_ls import __version__
from recall_ls.core.assistants.registry import ASSISTANTS
from recall_ls.disk.last_calls import last_call
from recall_ls.disk.relay import address
from recall_ls.search.embedding.files import DEFAULT_MODEL, on_disk
from tests.support.files import tree, write
from tests.support.namespace import run_isolated, user_environment
from tests.support.program import FRESH, PROGRAM
from tests.support.topics import claude_folder, topic, triggered

REPOSITORY = Path(__file__).parents[2]
PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "deploy to staging"}


@pytest.fixture(autouse=True)
def memory(root):
    return write(
        root / ".claude/memory", {"deploys.md": topic("deploys", "How to deploy to staging", "Not on Friday.\n")}
    )


@pytest.mark.parametrize(
    ("arguments", "stdin", "code"),
    [
        ("hook", b"", 1),
        ("hook", b"\xff\x00{", 1),
        ("hook", b"[" * 100_000, 1),
        ("hook", b"[]", 1),
        ("hook", b'{"hook_event_name": ["x"], "cwd": 1, "tool_input": 2}', 0),
        ("hook", b'{"hook_event_name": "UserPromptSubmit", "prompt": "tea \xff", "cwd": "/no/such\\u0000"}', 0),
        ("hook", b'{"hook_event_name": "SessionStart", "cwd": "/no/such"}', 0),
        ("hook --bogus", b"{}", 1),
        ("--bogus hook", b"{}", 1),
        ("hook --host nobody", b"{}", 1),
        ("hook --host nobody --index", b"", 1),
        ("hook --explain", b"{}", 1),
        ("hook --explain tea --root /no/such", b"", 1),
    ],
    ids=lambda value: str(value)[:30],
)
def test_it_never_exits_with_2(root, arguments, stdin, code):
    ended = subprocess.run([*PROGRAM, *arguments.split()], cwd=root, input=stdin, capture_output=True)
    assert (ended.returncode, ended.stdout, bool(ended.stderr)) == (code, b"", bool(code))
    assert b"Traceback" not in ended.stderr


def test_the_help_names_every_assistant_without_importing_them():
    command = [sys.executable, "-X", "importtime", "-m", "recall_ls", "hook", "--help"]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in "".join(ended.stdout.split()) for name in ASSISTANTS)
    assert "recall_ls.core.hosts.host" not in ended.stderr


async def test_the_tool_and_the_process_answer_alike_share_what_was_given_and_write_nothing(root, recall):
    before = tree(root)
    server = StdioServerParameters(command=PROGRAM[0], args=[*PROGRAM[1:], "mcp"], cwd=root, env=dict(os.environ))
    printed = recall("hook", stdin="\ufeff" + json.dumps(PROMPT | {"session_id": "one"})).stdout
    async with Client(server, read_timeout_seconds=120) as client:
        cases = {"session_id": "one"}, {"session_id": "two"}, {"prompt": '["tea"]'}
        results = [await client.call_tool("recall_hook", PROMPT | case) for case in cases]
    assert "Not on Friday" in printed
    again, *others = (result.content[0].text for result in results)
    assert "deploys.md" in again
    assert "Not on Friday" not in again
    assert others == [printed.strip(), ""]
    assert tree(root) == before


def test_explain_shows_the_text_and_the_reasons(root, home, recall):
    write(root, {"CLAUDE.local.md": "- Deploy to staging at noon\n"})
    write(home, {".clacky/memories/tea.md": "Tea"})
    printed = recall("hook", "--explain", "deploy to staging").stdout
    for part in "> Not on Friday.", "deploys.md: clearly relevant", ".md:1: the host loads it", "Left out ~/.clacky":
        assert part in printed
    assert recall("hook", "--explain", "thanks").stdout.startswith("Nothing would be added.")


@pytest.mark.parametrize(
    ("kind", "text", "reason"),
    [
        ("file", "infra/main.tf", "so it is added (paths: *.tf)"),
        ("command", "make all", "so it is added (commands: make all)"),
        ("command", "make clean", "holds the command once (guards: make clean)"),
        ("error", "Disk full", "so it is added (errors: disk full)"),
    ],
)
def test_explain_takes_a_file_a_command_or_an_error_and_records_nothing(root, home, recall, kind, text, reason):
    triggers = {"paths": ["*.tf"], "commands": ["make all"], "guards": ["make clean"], "errors": ["disk full"]}
    write(claude_folder(home, root), {"tea.md": triggered("tea", "Green tea", "No sugar.\n", **triggers)})
    for _ in range(2):
        printed = recall("hook", "--explain", text, "--as", kind).stdout
        assert "> No sugar." in printed
        assert reason in printed
    assert recall("hook", "--explain", "ls", "--as", kind).stdout.startswith("Nothing would be added.")
    assert json.loads(recall("log", "--json").stdout)["conversations"] == []
    assert last_call("claude-code") is None


def test_each_call_leaves_its_time_for_its_assistant_alone(recall, home, monkeypatch):
    recall("hook", "--host", "codex", stdin='{"hook_event_name": "Stop"}')
    assert [name for name in ASSISTANTS if last_call(name)] == ["codex"]
    os.utime(home / ".recall_state_dir/last-calls/codex", (1000, 1000))
    assert last_call("codex") == 1000
    recall("hook", "--host", "codex", stdin=json.dumps(PROMPT))
    assert last_call("codex") > 1000
    monkeypatch.setenv("RECALL_STATE_DIR", str(write(home, {"file": ""}) / "file"))
    ended = recall("hook", "--host", "codex", stdin=json.dumps(PROMPT))
    assert ("Not on Friday" in ended.stdout, ended.stderr, last_call("codex")) == (True, "", None)


def test_without_the_model_it_answers_by_keywords(root, home):
    command = f"echo {shlex.quote(json.dumps(PROMPT))} | {shlex.join(FRESH)} hook"
    outcome = run_isolated(["sh", "-c", command], cwd=root, env=user_environment(home))
    assert (outcome.returncode, outcome.stderr) == (0, "")
    assert "Not on Friday" in outcome.stdout


@pytest.fixture
def ask(root, recall, monkeypatch):
    """The hook with the real model. It returns the answer, and whether that process loaded the model itself."""
    monkeypatch.delenv("RECALL_MODEL")
    if on_disk(DEFAULT_MODEL) is None:
        recall("search", "download")
    write(root, {"json.py": "raise SystemExit('A module of the project was imported.')"})

    def run(**fields):
        command, event = [sys.executable, "-P", "-X", "importtime", *FRESH[1:], "hook"], json.dumps(PROMPT | fields)
        ended = subprocess.run(command, cwd=root, input=event, capture_output=True, text=True, check=True)
        return ended.stdout, "onnxruntime" in ended.stderr

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:  # A resident process ends with its socket.
        monkeypatch.setenv("RECALL_CACHE_DIR", cache)
        yield run


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.slow
@pytest.mark.parametrize("resident", ["", "off"])
def test_a_short_lived_hook_gets_its_index_built(memory, ask, monkeypatch, resident):
    monkeypatch.setenv("RECALL_RESIDENT", resident)
    filler = "\n\n".join(f"Shelf {number} of the cellar holds jars of plum jam. " * 4 for number in range(40))
    write(memory, {"jam.md": topic("jam", "The cellar", filler)})
    write(memory, {"a.md": topic("Automobile repair", "Repairing the automobile", "The mechanic mends our car.\n")})
    prompt = "fixing my broken vehicle"  # No word is shared, so only meaning finds it.
    assert ask(prompt=prompt)[0] == ""
    wait_until(lambda: "mechanic" in ask(prompt=prompt)[0])
    assert ask(prompt=prompt)[1] == bool(resident)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no resident process")
def test_the_resident_process_answers_alike_by_each_call_s_files_and_variables_and_ends(ask, root, home, monkeypatch):
    first, _ = ask()
    wait_until(address().exists)
    wait_until(lambda: ask() == (first, False))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "other/.claude"))
    write(claude_folder(home / "other", root), {"a.md": topic("staging", "Deploy to staging", "Tell the team.\n")})
    assert "Tell the team" in ask()[0]
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    assert ask() == (first, False)
    assert address().parent.stat().st_mode & 0o077 == 0
    address().unlink()
    with FileLock(address().with_suffix(".lock"), timeout=60), socket.socket(socket.AF_UNIX) as stuck:
        stuck.bind(str(address()))
        stuck.listen()
        assert ask() == (first, True)
    wait_until(lambda: ask() == (first, False))  # A new one takes the dead socket's place.


def test_the_plugin_has_our_version_and_its_skill_names_only_commands_and_flags_that_exist():
    from recall_ls.program import recall

    assert (
        json.loads((REPOSITORY / "server/recall_ls/plugin/.claude-plugin/plugin.json").read_text())["version"]
        == __version__
    )
    skills = "".join(path.read_text("utf-8") for path in REPOSITORY.glob("server/recall_ls/plugin/skills/*/SKILL.md"))
    named = re.findall(r"`recall ([a-z-]+)([^`]*)`", skills)
    assert named
    for name, rest in named:
        flags = {flag for parameter in recall.get_command(None, name).params for flag in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= flags
