"""What the assistant's own steps bring in a folder without triggers, and what a conversation is not given twice."""

import json
import os
import re
import shutil
import time

import pytest

from recall_ls.core.assistants import claude_code
from recall_ls.disk import reader, status, transcripts
from recall_ls.disk.user_folders import settings_file
from tests.support.files import write
from tests.support.topics import TOKEN, rewrite_in_place, topic

TOPICS = {
    "deploys": ("How to deploy to staging", "Run the migrations by hand first."),
    "invoice-rounding": ("Totals are rounded once", "In `src/billing/totals.py`, never round each line."),
    "full-disk": ("The builder's disk fills up", "`ENOSPC: no space left on device` means old layers. Prune them."),
    "flaky-basket-test": ("The basket test races the price update", "Wait for the total to change."),
    "tea": ("Which tea the user drinks", "Green, without sugar."),
}
DEPLOY, FACT = "deploy the shop to staging", "migrations by hand"


@pytest.fixture(autouse=True, params=["feedback", "project"])
def topics(memory, request):
    write(
        memory,
        {
            f"{name}.md": topic(name, f"{about}\ntype: {request.param}", f"{body}\n")
            for name, (about, body) in TOPICS.items()
        },
    )


def names(text):
    return re.findall(r"(?m)^(?:File|See): .*[/\\](.+?)\.md", text)


@pytest.fixture(params=["keywords", "model"])
def mode(request, monkeypatch):
    if request.param == "model":
        monkeypatch.delenv("RECALL_MODEL")


def test_a_file_a_command_an_error_and_a_reply_each_bring_their_memory(mode, session, root):
    assert session.prompt("have a look at ticket 7") == ""
    edit = {"file_path": str(root / "src/billing/totals.py"), "old_string": "a", "new_string": "b"}
    assert names(session.use("Edit", **edit)) == ["invoice-rounding"]
    assert names(session.use("Bash", "Exit code 1\nENOSPC: no space left on device", command="make")) == ["full-disk"]
    assert names(session.use("Bash", command="./deploy.sh staging")) == ["deploys"]
    session.reply("One more thing fails: the basket test is flaky.")
    assert names(session.prompt("ok, fix it")) == ["flaky-basket-test"]


def test_ordinary_steps_bring_nothing(mode, session, root):
    added = [session.prompt("rename the variable in parser.py"), session.use("Grep", pattern="tokenize")]
    added += [
        session.use("Read", file_path=str(root / name))
        for name in ("src/parser.py", "README.md", "tests/test_parser.py")
    ]
    added += [session.use("Bash", command=one) for one in ("ls -la", "git status", "npm test", "git diff", "pytest -q")]
    added += [session.use("Bash", "Exit code 1\nTypeError: x is not a function", command="node a.js")]
    session.reply("The variable is renamed, and the tests pass.")
    added += map(session.prompt, ["thanks", "still broken", "continue"])
    assert [text for text in added if text] == []


def test_entries_and_topics_are_ranked_together(session, root):
    write(
        root,
        {"memory/registers/ops.md": "- Restart `queue-worker.service` only with the drain script\n- Lunch is at 1\n"},
    )
    text = session.use("Bash", command="systemctl restart queue-worker.service")
    assert names(text) == ["ops"]
    assert "only with the drain script" in text


def test_fair_evidence_gets_one_line_and_strong_evidence_the_text_once(session, memory):
    write(
        memory, {"deploys.md": topic("deploys", "How to deploy to staging", f"Run the {FACT} first. See `run.sh`.\n")}
    )
    line = f"See: {memory / 'deploys.md'} (today): How to deploy to staging"
    assert session.use("Read", file_path="tools/ci/run.sh").splitlines()[2:] == [line]
    assert FACT in session.use("Bash", command="./deploy.sh staging")
    assert session.use("Bash", command="./deploy.sh staging") == ""


def test_a_memory_that_the_assistant_opened_is_not_given(session, memory):
    write(memory, {"MEMORY.md": "".join(f"- [Notes]({name}.md)\n" for name in TOPICS)})
    assert session.use("Edit", file_path=str(memory / "MEMORY.md"), new_string="Which tea the user drinks") == ""
    assert session.use("Read", file_path=str(memory / "deploys.md")) == ""
    assert session.use("Bash", command="./deploy.sh staging") == ""


def test_a_subagent_gets_what_its_task_needs_apart_from_its_parent(session):
    worker, task = session.subagent(DEPLOY)
    assert task.startswith(f"{DEPLOY}\n\n")
    assert FACT in task
    assert worker.use("Bash", command="./deploy.sh staging") == ""
    assert names(worker.use("Bash", "ENOSPC: no space left on device", command="make")) == ["full-disk"]
    assert FACT in session.prompt(DEPLOY)
    assert names(session.use("Bash", "ENOSPC: no space left on device", command="make")) == ["full-disk"]
    assert FACT in session.subagent(DEPLOY, "a2")[1]


@pytest.mark.parametrize("is_first", [True, False])
def test_after_a_rewind_the_path_comes_at_once_and_the_text_when_the_transcript_shows_it(session, is_first):
    if not is_first:
        session.prompt("hello")
        session.reply("Hello.")
    before = session.last
    assert FACT in session.prompt(DEPLOY)
    session.last = before
    again = session.prompt(DEPLOY)
    assert (names(again), FACT in again) == (["deploys"], False)
    assert [FACT in session.use("Bash", command="ls") for _ in range(3)] == [True, False, False]


def test_calls_that_branch_the_transcript_drop_nothing(session):
    session.prompt("hello")
    before = session.last
    assert FACT in session.use("Bash", command="./deploy.sh staging")
    session.last = before
    assert session.use("Bash", command="./deploy.sh staging") == ""
    assert FACT not in session.prompt(DEPLOY)


@pytest.mark.parametrize("summary", ["The user wants the shop deployed to staging, which is next.", "Work goes on."])
def test_after_a_compaction_what_the_work_still_needs_comes_back(session, summary):
    assert "sugar" in session.prompt("which tea do I drink?")
    session.reply("Green.")
    assert FACT in session.prompt(DEPLOY)
    session.use("Bash", command="ls")
    session.compact(f"This session is being continued from a previous conversation. Summary: {summary}")
    text = session.prompt("continue")
    assert (names(text), FACT in text) == (["deploys"], True)
    assert session.prompt("continue") == ""


@pytest.mark.parametrize("is_copied", [True, False])
def test_a_fork_repeats_nothing(session, begin, is_copied):
    assert FACT in session.prompt(DEPLOY)
    fork = begin("two")
    if is_copied:
        shutil.copy(session.path, fork.path)
    fork.fire("SessionStart", source="fork")
    assert fork.fire("PostToolUse", tool_name="Bash", tool_input={"command": "./deploy.sh staging"}) == {}
    assert FACT not in fork.prompt(DEPLOY)
    assert FACT in begin("three").prompt(DEPLOY)


ODD_LINES = [
    b"\xff\x00",
    b"[" * 100_000,
    b"[]",
    b'{"type": "user", "message": 7}',
    b'{"type": "assistant", "message": {"content": [1, {"input": 2}]}}',
    b'{"type": "us',
]


@pytest.mark.parametrize("data", [*ODD_LINES, None], ids=range(len(ODD_LINES) + 1))
def test_a_transcript_that_is_unknown_or_no_file_costs_only_the_context(session, data):
    session.path.write_bytes(data) if data else getattr(os, "mkfifo", os.mkdir)(session.path)
    assert FACT in session.fire("UserPromptSubmit", prompt=DEPLOY)["additionalContext"]


def test_a_transcript_is_read_from_its_end_and_again_when_it_is_rewritten(session, monkeypatch):
    def said():
        lines = transcripts.last_lines(session.path, claude_code.ASSISTANT.read_line)
        return [step.said for line in lines for step in line.steps]

    monkeypatch.setattr(transcripts, "MOST_BYTES", 1000)
    for number in range(40):
        session.reply(str(number))
        assert number % 13 or said()[-1] == str(number)
    assert 3 < len(last := said()) < 10
    assert last == list(map(str, range(40)))[-len(last) :]
    session.path.write_text(session.path.read_text().replace('"39"', '"no"'))
    assert said()[-2:] == ["38", "no"]


def test_a_step_sees_each_change_on_disk_also_while_it_keeps_its_look(begin, memory, root, monkeypatch):
    def added():
        counter.append(0)
        return begin(str(len(counter))).use("Bash", command="./deploy.sh staging")

    def settled():
        time.sleep(0.02)  # The file system's clock is coarse.
        return [added() for _ in range(3)][-1]

    counter, listings = [], []
    monkeypatch.setattr(status, "_SETTLED_SECONDS", 0.01)
    assert FACT in settled()
    monkeypatch.setattr(reader.FileCache, "retain", lambda *arguments: listings.append(arguments))
    assert (FACT in added(), listings) == (True, [])
    rewrite_in_place(memory / "deploys.md", "hand", "foot")
    assert "by foot" in added()
    changes = [
        (memory / ".recall/topics.json", json.dumps({"format": 1, "topics": {"deploys.md": {"muted": True}}})),
        (root / "memory/.recall/config.toml", 'exclude = ["deploys.md"]'),
        (root / ".claude/settings.json", '{"autoMemoryEnabled": false}'),
        (root / "CLAUDE.md", f"@{memory / 'deploys.md'}"),
        (settings_file(), 'exclude = ["deploys.md"]'),
    ]
    for path, text in changes:
        assert settled()
        write(path.parent, {path.name: text})
        assert added() == "", path
        path.unlink()


def test_the_user_is_told_what_was_added_and_the_log_says_why(fire, recall):
    step = {"tool_name": "Bash", "tool_input": {"command": f"TOKEN={TOKEN} ./deploy.sh staging"}}
    assert fire("PostToolUse", **step)["systemMessage"] == "Recalled: deploys"
    assert "systemMessage" not in fire("UserPromptSubmit", prompt=DEPLOY)
    write(settings_file().parent, {"config.toml": "show_recalled = false"})
    assert list(fire("UserPromptSubmit", prompt="which tea do I drink?")) == ["hookSpecificOutput"]
    (conversation,) = json.loads(recall("log", "--json").stdout)["conversations"]
    rows = [(one["name"], one["form"], one["step"]) for one in conversation["given"]]
    assert rows == [("deploys.md", "text", "command"), ("tea.md", "text", "prompt")]


def test_no_prompt_command_or_output_is_stored(session, home, tmp_path):
    session.prompt(f"{DEPLOY} walrus")
    session.use("Bash", "ENOSPC: no space left on device, walrus", command="make walrus")
    files = [path for path in {*home.rglob("*"), *tmp_path.rglob("*")} if path.is_file()]
    assert sum("conversations" in path.parts or "log" in path.parts for path in files) == 2
    assert [path for path in files if b"walrus" in path.read_bytes()] == [session.path]


def test_a_reply_is_judged_once_however_many_calls_follow_it(session):
    session.prompt("hello")
    session.reply("Next I will deploy the shop to staging.")
    for name in "abc":
        session.line(
            "assistant", message={"content": [{"type": "tool_use", "name": "Read", "input": {"file_path": name}}]}
        )
    assert [names(session.use("Bash", command="ls")) for _ in range(2)] == [["deploys"], []]


def test_a_subagent_s_compaction_shows_only_in_its_transcript(session):
    worker, _ = session.subagent(DEPLOY)
    assert names(worker.use("Read", file_path="src/billing/totals.py")) == ["invoice-rounding"]
    worker.line("user", message={"content": "Work goes on."}, isCompactSummary=True)
    assert sorted(names(worker.use("Bash", command="ls"))) == ["deploys", "invoice-rounding"]
