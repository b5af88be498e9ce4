"""Memory is sent with what is known against it."""

import asyncio
import json
import os
import shutil
import time

import pytest

from recall_ls.app.hook.rendering import MOST_CHARACTERS
from recall_ls.disk.user_folders import cache_folder
from tests.e2e.test_mcp import call, connected
from tests.support.files import write
from tests.support.topics import TOKEN, claude_folder, commit, git, make_repository, topic, triggered

BODY = "Deploys to staging run `ops/ship.sh`, and PR #141 is open.\n\nCreate `ops/undo.sh`.\n"
MERGED, MOVED, BUILT = "#141 was merged on 20", "`ops/ship.sh` moved to `ci/ship.sh`", "`ops/undo.sh` now exists"
PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "deploy to staging"}


@pytest.fixture(autouse=True)
def memory(root, home):
    make_repository(root)
    commit(root, {"ops/ship.sh": "ship\n"})
    commit(root, {"ci/ship.sh": "ship\n", "ops/undo.sh": "undo\n"}, removed=["ops/ship.sh"])
    git(root, "commit", "--allow-empty", "-m", "Ship faster (#141)")
    return write(claude_folder(home, root), {"deploys.md": topic("deploys", "How to deploy to staging", BODY)})


@pytest.fixture
def hook(recall):
    return lambda event=PROMPT: recall("hook", stdin=json.dumps(event)).stdout


def stored():
    """Waits for the background process."""
    for _ in range(400):
        if files := list(cache_folder().glob("facts/*.json")):
            return files[0]
        time.sleep(0.05)
    raise AssertionError("git was never asked")


@pytest.fixture
def known(hook):
    hook({"hook_event_name": "SessionStart", "source": "startup"})
    return stored()


def test_the_first_prompt_has_what_the_start_of_the_session_found(known, hook, recall):
    for text in hook(), recall("topic", "deploy to staging").stdout:
        assert all(part in text for part in ("[Since then, ", MERGED, MOVED, BUILT))


def test_a_prompt_without_a_start_finds_it_for_the_next(hook):
    assert "deploys.md" in hook()
    stored()
    assert MERGED in hook()


def test_a_worktree_has_its_own_facts(root, hook, tmp_path):
    git(root, "worktree", "add", tmp_path / "side", "HEAD~")
    hook({"hook_event_name": "SessionStart", "cwd": str(tmp_path / "side/ci")})
    stored()
    assert MOVED in hook(PROMPT | {"cwd": str(tmp_path / "side/ci")})


def test_what_is_no_longer_true_is_not_sent(root, memory, known, hook):
    git(root, "pack-refs", "--all")
    write(root, {"ops/ship.sh": "back"})
    (root / "ops/undo.sh").unlink()
    assert [part in hook() for part in (MERGED, MOVED, BUILT)] == [True, False, False]
    git(root, "reset", "--soft", "HEAD~")
    assert "Since then" not in hook()


def test_a_memory_that_was_mended_has_no_caveat(memory, known, hook):
    write(memory, {"deploys.md": topic("deploys", "How to deploy to staging", "PR #141 was merged.\n")})
    assert "Since then" not in hook()


def test_the_cache_is_private_and_goes_with_a_purge(known, recall):
    assert os.name == "nt" or not (known.stat().st_mode | known.parent.stat().st_mode) & 0o077
    assert "staging" not in known.read_text()
    assert recall("forget", "deploys", "--purge", "--yes").returncode == 0
    assert not known.exists()


@pytest.mark.parametrize("text", ["", "[1]", '[1, "", "", 0, 0, {"a": 1}, []]'])
def test_a_damaged_cache_costs_only_the_caveats(known, hook, text):
    known.write_text(text)
    assert "PR #141 is open" in hook()


def test_caveats_are_masked_and_keep_the_text_within_its_bound(root, memory, hook):
    names = [f"ops/{'long' * 12}{number}.sh" for number in range(9)]
    commit(root, {name: name for name in names})
    commit(root, {f"<b>/{TOKEN}/{at}.sh": name for at, name in enumerate(names)}, removed=names)
    body = f"Run {' and '.join(names)}. {'Take care with each step. ' * 60}\n"
    write(memory, {f"{at}.md": triggered(f"t{at}", "Steps", f"{at} {body}", errors=["disk full"]) for at in range(6)})
    hook({"hook_event_name": "SessionStart"})
    stored()
    failure = {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": "x"}}
    text = json.loads(hook(failure | {"error": "disk full"}))["hookSpecificOutput"]["additionalContext"]
    assert text.count("[Since then, ") == 6
    assert len(text) <= MOST_CHARACTERS
    assert TOKEN[-20:] not in text
    assert "<b>" not in text


async def test_the_tools_give_each_hit_its_own_caveat(root):
    write(root, {"CLAUDE.local.md": "- Postgres backups wait for PR #141\n- Postgres backups run nightly\n"})
    async with connected(root) as client:
        for _ in range(400):
            text, data = await call(client, "recall_search", query="postgres backups", limit=2)
            if MERGED in text and MERGED in (await call(client, "recall_topic", task="deploy to staging"))[0]:
                break
            await asyncio.sleep(0.05)
        assert {hit["line"]: hit["caveat"][:33] for hit in data["hits"]} == {1: f"Since then, {MERGED}", 2: ""}
        assert MERGED in (await call(client, "recall_topic", task="postgres backups"))[0]
        assert MOVED in (await call(client, "recall_topic", task="deploy to staging"))[1]["topics"][0]["caveat"]
        assert MOVED in (await client.call_tool("recall_hook", PROMPT)).content[0].text


async def test_nothing_waits_for_a_git_that_hangs(root, hook, monkeypatch, tmp_path):
    """Git goes on only once all have answered. Had any waited for its deadline, the miss would be on record."""
    script = f'#!/bin/sh\nwhile [ ! -e "$0.go" ]; do /bin/sleep 0.05; done\nexec {shutil.which("git")} "$@"\n'
    (write(tmp_path, {"slow/git": script}) / "slow/git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'slow'}{os.pathsep}{os.environ['PATH']}")
    async with connected(root) as client:
        texts = [(await call(client, "recall_search", query="staging"))[0], hook()]
        assert not list(cache_folder().glob("facts/*.json"))
        write(tmp_path, {"slow/git.go": ""})
    assert all("PR #141 is open" in text and "Since then" not in text for text in texts)
