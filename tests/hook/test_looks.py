"""The hook keeps its look at the disk between prompts, and goes by a shortlist until a large folder has been read."""

import time
from datetime import timedelta
from threading import Event
from uuid import uuid4

import pytest

from recall_ls.app.hook import answering
from recall_ls.core.assistants.registry import assistant_named
from recall_ls.disk import status
from tests.support.files import write
from tests.support.topics import claude_folder, commit, make_repository, rewrite_in_place, topic, triggered

DEPLOYS = topic("deploys", "How to deploy to staging", "Never on Friday.\n")


@pytest.fixture
def ask(send):
    return lambda prompt="deploy to staging", **fields: send(
        "UserPromptSubmit", **{"prompt": prompt, "session_id": uuid4().hex} | fields
    )


@pytest.fixture
def kept(hooks, root, monkeypatch):
    """Makes sure that the next prompt starts from a look that is kept."""
    monkeypatch.setattr(status, "_SETTLED_SECONDS", 0.05)

    def settle():
        time.sleep(0.1)
        first, second = (hooks(()).sight(assistant_named(None), root) for _ in range(2))
        assert first is second

    return settle


def test_a_prompt_sees_each_change_to_the_files_and_the_settings(ask, kept, root, memory):
    kept()
    write(memory, {"deploys.md": DEPLOYS})
    assert "Friday" in ask()
    kept()
    rewrite_in_place(memory / "deploys.md", "Friday", "Monday")
    assert "Monday" in ask()
    kept()
    write(root, {".claude/memory/staging.md": topic("staging", "Deploy to staging", "Tell the team.\n")})
    assert "Tell the team" in ask()
    kept()
    write(root, {"CLAUDE.md": "@.claude/memory/staging.md\n"})
    assert "Tell the team" not in ask()
    kept()
    write(root, {"memory/.recall/config.toml": 'exclude = ["deploys.md"]\n'})
    assert ask() == ""


def test_a_prompt_sees_the_time_git_s_index_and_the_variables_as_they_are(
    ask, kept, workspace, root, home, monkeypatch
):
    make_repository(root)
    write(root, {".claude/memory/deploys.md": DEPLOYS})
    today, days = workspace.now(), 0
    workspace.now = lambda: today + timedelta(days=days, minutes=1)
    kept()
    assert "(today)" in ask()
    days = 3
    assert "(3 days old)" in ask()
    assert "from the repository" not in ask()
    commit(root, {".claude/memory/deploys.md": DEPLOYS})
    assert "from the repository" in ask()
    write(claude_folder(home / "other", root), {"a.md": topic("staging", "Deploy to staging", "Tell the team.\n")})
    kept()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "other/.claude"))
    assert "Tell the team" in ask()


@pytest.fixture
def read_all(memory, hooks, monkeypatch):
    """A large folder, whose whole reading does not end until this is called."""
    filler = {f"shelf{n}.md": topic(f"shelf{n}", f"Shelf {n} of the cellar", "Plum jam.\n") for n in range(400)}
    write(memory, filler)
    may_end, whole = Event(), answering.candidates_in
    monkeypatch.setattr(answering, "candidates_in", lambda *given: may_end.wait(60) and whole(*given))
    monkeypatch.setattr(answering, "_PATIENCE", 0)
    monkeypatch.setattr(answering.Hook.answer, "__defaults__", (600, answering.settle))

    def end():
        may_end.set()
        monkeypatch.setattr(answering, "_PATIENCE", 1)

    yield end
    end()
    hooks(()).finish()


def test_a_large_folder_answers_by_words_and_triggers_before_it_is_read_and_only_once(ask, send, memory, read_all):
    write(memory, {"shelf200b.md": DEPLOYS})
    write(memory, {"shelf300b.md": triggered("tea", "Green tea", "No sugar.\n", paths=["*.tf"], guards=["make clean"])})
    assert "Never on Friday" in ask(session_id="one")
    assert "No sugar" in send("PostToolUse", tool_name="Read", tool_input={"file_path": "main.tf"})
    read_all()
    assert "Never on Friday" not in ask(session_id="one")
    assert "Never on Friday" in ask()


def test_a_guard_holds_before_a_large_folder_is_read(session, memory, read_all):
    write(memory, {"shelf300b.md": triggered("tea", "Green tea", "No sugar.\n", guards=["make clean"])})
    assert session.use("Bash", command="make clean").startswith("Held.")


def test_a_shortlist_withholds_what_the_whole_would(ask, root, memory, read_all):
    index = "- [Deploys](deploys.md) — superseded by the runbook\n- [Shelf](shelf7.md) — deploy to staging\n"
    write(memory, {"deploys.md": DEPLOYS, "sub/MEMORY.md": "", "MEMORY.md": index})
    write(root, {".claude/memory/shelf201.md": topic("copy", "Deploy to staging", "An old copy.\n")})
    write(root, {".claude/memory/staging.md": topic("staging", "Deploy to staging", "Tell the team.\n")})
    answer = ask()
    assert "Tell the team" in answer
    assert "deploys.md" not in answer
    assert "shelf201.md" not in answer
