"""When triggers fire, and what a guard holds. The topics share no word with what sets them off."""

import json
import os
import re

import pytest

from recall_ls.core.text.measure import utf16_units
from tests.support.files import write
from tests.support.topics import TOKEN, commit, git, make_repository, triggered

FACT, UP = "Green, without sugar.", "docker compose up --build -d"
TRIGGERS = {
    "paths": ["deploy/**", "*.tf", "!deploy/README.md"],
    "commands": ["git status"],
    "errors": ["no space left"],
    "words": ["ship", "release day"],
    "guards": ["compose up --build"],
}
TEA = triggered("tea", "Which tea the user drinks", f"{FACT}\n", **TRIGGERS)


@pytest.fixture(autouse=True)
def tea(memory, root):
    write(root, {"deploy/web.yml": ""})
    return write(memory, {"tea.md": TEA})


STEPS = {
    "read": (True, lambda it, root: it.use("Read", file_path=str(root / "deploy/a/web.yml"))),
    "edit": (True, lambda it, root: it.use("Edit", file_path="infra/main.tf", new_string="x")),
    "patch": (True, lambda it, root: it.use("apply_patch", command="*** Begin Patch\n*** Add File: a.tf\n+x\n")),
    "cat": (True, lambda it, root: it.use("Bash", command="cat deploy/web.yml")),
    "cd": (True, lambda it, root: it.use("Bash", command="cd deploy && sed -i s/a/b/ web.yml")),
    "cd up": (True, lambda it, root: it.use("Bash", command="cd a/b && cd ../.. && cat deploy/web.yml")),
    "glob": (True, lambda it, root: it.use("Bash", command="rm deploy/*.json")),
    "quoted": (True, lambda it, root: it.use("Bash", command=f'echo x >>"{root.as_posix()}/deploy/a b.txt"')),
    "colour": (True, lambda it, root: it.use("Bash", "\x1b[31mNo\x1b[0m space left", command="make")),
    "route": (True, lambda it, root: it.prompt("/login returns 500: no space left")),
    "mention": (True, lambda it, root: it.prompt("look at @deploy/web.yml")),
    "command": (True, lambda it, root: it.use("Bash", command="cd a && git status -s")),
    "error": (True, lambda it, root: it.use("Bash", f"{'ok ' * 9000}No space left{' ok' * 9000}", command="make")),
    "pasted error": (True, lambda it, root: it.prompt("why?\n```\nwrite: No space left on device\n```")),
    "prompt": (True, lambda it, root: it.prompt("ok, ship it")),
    "slash command": (True, lambda it, root: it.prompt("/ship")),
    "reply": (True, lambda it, root: it.reply("I will wait for release day.") or it.use("Bash", command="ls")),
    "task": (True, lambda it, root: it.subagent("Prepare for release day.")[1]),
    "left out": (False, lambda it, root: it.use("Read", file_path=str(root / "deploy/README.md"))),
    "outside": (False, lambda it, root: it.use("Read", file_path=str(root.parent / "other/main.tf"))),
    "branch": (False, lambda it, root: it.use("Bash", command="git push origin deploy/fix")),
    "command in a prompt": (False, lambda it, root: it.prompt("what does git status do?")),
    "error in a command": (False, lambda it, root: it.use("Bash", command="grep 'no space left' a.log")),
    "word in an error": (False, lambda it, root: it.use("Bash", "cannot ship", command="make")),
    "word in a word": (False, lambda it, root: it.prompt("add the relationship")),
    "word of the host": (False, lambda it, root: it.prompt("<task-notification>ship</task-notification>")),
}


@pytest.mark.parametrize(("fires", "step"), STEPS.values(), ids=STEPS)
def test_a_trigger_fires_at_its_own_kind_of_step(session, root, fires, step):
    text = step(session, root)
    assert FACT in text if fires else text == ""


def test_paths_start_at_the_top_of_each_worktree(begin, root, tmp_path):
    make_repository(root)
    for number, checkout in enumerate([tmp_path / "sibling", root / ".claude/worktrees/inner"]):
        git(root, "worktree", "add", checkout)
        assert FACT in begin(str(number)).use("Read", file_path=str(checkout / "deploy/web.yml"))


def test_many_that_fire_at_once_all_come_in_time_and_within_bounds(session, memory):
    write(memory, {f"{n}.md": triggered(f"n{n}", "Words " * 90, f"{n} words " * 900, paths=["*.tf"]) for n in range(8)})
    texts = [session.use("Read", file_path="a.tf") for _ in range(4)]
    assert re.findall(r"(?m)^(File|See):", texts[0]) == ["File"] * 3 + ["See"] * 3
    assert max(map(utf16_units, texts)) <= 3000
    assert len(re.findall(r"(?m)^File: ", "\n".join(texts))) == 9
    assert texts[-1] == ""


def test_a_guard_holds_a_command_once_in_each_conversation(fire, begin, recall):
    call = {"tool_name": "Bash", "tool_input": {"command": UP}}
    output = fire("PreToolUse", **call)
    assert FACT in output["hookSpecificOutput"].pop("permissionDecisionReason")
    assert output == {
        "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"},
        "systemMessage": "Recalled: tea (the command was held once)",
    }
    assert fire("PreToolUse", **call) == fire("PostToolUse", **call) == {}
    assert fire("PreToolUse", **call, agent_id="a1")
    assert [begin("two").use("Bash", command=one)[:5] for one in ("docker compose up", UP, f"{UP} web")] == [
        "",
        "Held.",
        "",
    ]
    rows = [one for each in json.loads(recall("log", "--json").stdout)["conversations"] for one in each["given"]]
    assert {(one["form"], one["trigger"]) for one in rows} == {("guard", "guards: compose up --build")}


def test_a_guard_holds_unless_the_model_has_seen_the_memory(begin):
    prompted, read, same_round = map(begin, "abc")
    prompted.prompt("ship it")
    read.use("Read", file_path="a.tf")
    assert prompted.use("Bash", command=UP) == read.use("Bash", command=UP) == ""
    same_round.use("Read", file_path="a.tf")
    assert same_round.fire("PreToolUse", tool_name="Bash", tool_input={"command": UP})["permissionDecision"] == "deny"


@pytest.mark.parametrize("has_transcript", [True, False])
def test_an_excerpt_does_not_lift_a_guard_and_each_guard_holds_for_its_own_passage(begin, memory, has_transcript):
    def sections(count):
        return "".join(f"## Part {number}\n\n{f'Filler {number} is dull. ' * 20}\n\n" for number in range(count))

    session = begin("one")
    session.fields |= {} if has_transcript else {"transcript_path": ""}
    bodies = (
        f"{sections(3)}## Danger\n\nIt removes the bucket.\n",
        f"{sections(20)}Never helm uninstall.\n\n{sections(2)}",
    )
    write(memory, {"stack.md": triggered("stack", "Notes", bodies[0], guards=["tf destroy"], words=["walrus"])})
    write(memory, {"long.md": triggered("long", "Notes", bodies[1], guards=["push --force", "helm uninstall"])})
    excerpt = session.prompt("walrus")
    assert ("Filler 0" in excerpt, "bucket" in excerpt) == (True, False)
    held = [session.use("Bash", command=one) for one in ("tf destroy", "git push --force", "helm uninstall x") * 2]
    assert [text.startswith("Held.") for text in held] == [True] * 3 + [False] * 3
    assert "It removes the bucket." in held[0]
    assert "Never helm uninstall." in held[2]


def test_a_guard_holds_again_when_its_reason_was_dropped(session):
    def holds():
        return [session.use("Bash", command=UP).startswith("Held.") for _ in range(2)]

    session.prompt("hello")
    before = session.last
    assert holds() == [True, False]
    session.last = before
    session.prompt("hello again")
    assert holds() == [True, False]
    session.compact("Nothing of note.")
    assert holds() == [True, False]


def test_several_guards_hold_a_command_only_once(session, memory):
    write(
        memory, {f"{n}.md": triggered(f"n{n}", "Words", f"{n} {TOKEN} " * 900, guards=["compose up"]) for n in range(9)}
    )
    first, second = (session.use("Bash", command=UP) for _ in range(2))
    assert (first[:5], TOKEN in first, second[:5] == "Held.") == ("Held.", False, False)
    assert first.endswith("make the same call again.")


def test_a_guard_that_could_not_be_lifted_does_not_hold(fire, monkeypatch):
    call = {"tool_name": "Bash", "tool_input": {"command": UP}}
    assert fire("PreToolUse", **call, session_id="") == {}
    monkeypatch.setenv("RECALL_CACHE_DIR", os.path.join(os.devnull, "cache"))  # noqa: PTH118
    assert fire("PreToolUse", **call) == {}


def test_a_memory_that_came_with_a_clone_has_no_guards(session, root, memory):
    (memory / "tea.md").unlink()
    make_repository(root)
    commit(root, {".claude/memory/tea.md": TEA})
    text = session.use("Bash", command=UP)
    assert text.startswith("These are saved notes")
    assert "from the repository" in text


def test_a_muted_or_archived_memory_neither_comes_nor_holds(begin, recall):
    for action in "mute", "archive":
        recall(action, "tea")
        session = begin(action)
        assert session.prompt("ship the tea that the user drinks") == session.use("Bash", command=UP) == ""
        recall("undo", "--yes")
    assert begin("again").use("Bash", command=UP).startswith("Held.")
