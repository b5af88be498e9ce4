"""The hook in the real Codex, Gemini CLI and Qwen Code."""

import json
import re

import pytest

from tests.support.files import write
from tests.support.topics import git, topic, triggered

pytestmark = pytest.mark.slow

SETTINGS = {"codex": ".codex/hooks.json", "gemini-cli": ".gemini/settings.json", "qwen-code": ".qwen/settings.json"}
UNASKED = {"codex": ["--sandbox", "danger-full-access"], "gemini-cli": ["--yolo"], "qwen-code": ["--yolo"]}
RESUMED = {"codex": ["resume", "--last"], "gemini-cli": ["--resume", "latest"], "qwen-code": ["--continue"]}
TRIGGERS = {"words": "ship", "paths": "*.tf", "commands": "git status", "errors": "no space left", "guards": "tee -a"}
FAULTY = "---\nname: bad\ndescription: [unclosed\n---\nText.\n"


@pytest.fixture
def memory(root):
    """A topic for each kind of trigger, which shares no word with it. Git does not track them, so the guard holds."""
    git(root, "init")
    write(root, {"infra/main.tf": "x\n", "notes.txt": "We ship soon.\n"})
    git(root, "add", ".")
    topics = {f"{k}.md": triggered(k, "Notes", f"Mind the {k}.\n", **{k: [text]}) for k, text in TRIGGERS.items()}
    return write(root / ".claude/memory", topics)


@pytest.fixture
def ask(machine, assistant, memory):
    """Connects the assistant, and gives its sessions."""
    machine.recall("setup", assistant, "--yes")
    return lambda prompt, *flags, calls=(): machine.ask(assistant, prompt, *UNASKED[assistant], *flags, calls=calls)


def in_codex(tool, argument):
    return "exec", f"text(await tools.{tool}({json.dumps(argument)}))"


def command(assistant, line):
    return in_codex("exec_command", {"cmd": line}) if assistant == "codex" else ("run_shell_command", {"command": line})


def read(assistant, file):
    return command(assistant, f"cat {file}") if assistant == "codex" else ("read_file", {"file_path": str(file)})


def save(assistant, file, content):
    lines = "".join(f"+{line}\n" for line in content.splitlines())
    patch = in_codex("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n{lines}*** End Patch\n")
    return patch if assistant == "codex" else ("write_file", {"file_path": str(file), "content": content})


def minded(result):
    """The topics that the model has, for each of its turns."""
    return [" ".join(re.findall(r"Mind the (\w+)", shown)) for shown in result.shown]


@pytest.mark.parametrize("assistant", SETTINGS)
def test_each_step_brings_its_memory_once_and_a_guard_and_a_bad_write_are_heeded(ask, assistant, root, memory):
    write(memory, {"tea.md": topic("tea", "Which tea the user drinks", "<<<<<<< a\nGreen\n=======\nRed\n>>>>>>> b\n")})
    guarded = command(assistant, "echo ran | tee -a count")
    calls = [
        read(assistant, root / "infra/main.tf"),
        command(assistant, "git status -s"),
        command(assistant, "echo No space' 'left"),
        command(assistant, "echo No space' 'left; exit 3"),
        guarded,
        guarded,
        save(assistant, memory / "bad.md", FAULTY),
    ]
    result = ask("ok, ship it", calls=calls)
    kinds = list(TRIGGERS)
    assert minded(result) == [" ".join(kinds[:count]) for count in (1, 2, 3, 3, 4, 5, 5, 5)]
    assert (root / "count").read_text() == "ran\n"
    assert f"{memory / 'bad.md'}:" in result.shown[-1].partition("This write left")[2]
    told = "Recalled: words", "Recalled: guards (the command was held once)", "tea.md has a git merge conflict"
    assert not any(line in result.shown[-1] for line in told)
    if assistant != "codex":  # It shows a hook's messages only in a terminal.
        assert [line for line in told if line not in result.output] == []
    assert minded(ask("ship it again", *RESUMED[assistant], calls=calls[:2])) == [" ".join(kinds)] * 3


@pytest.mark.parametrize("assistant", ["gemini-cli", "qwen-code"])
def test_a_subagent_gets_what_its_task_and_its_steps_need_apart_from_its_parent(ask, assistant):
    status, ship = command(assistant, "git status"), ("run_shell_command", {"command": "ls", "description": "Ship"})
    if assistant == "gemini-cli":
        start, first = ("invoke_agent", {"agent_name": "generalist", "prompt": "Ship it."}), "words"
        end = "complete_task", {"result": {"response": "Done."}}
    else:
        task = {"description": "Help", "prompt": "Ship it.", "subagent_type": "general-purpose"}
        start, first, end = ("agent", task | {"run_in_background": False}), "", None
    result = ask("look at @notes.txt", calls=[start, status, ship, end, status])
    assert "We ship soon" in result.shown[0]
    child = [{*first.split()}, {"words", "commands"}, {"words", "commands"}]
    assert [sorted(one.split()) for one in minded(result)] == list(map(sorted, [(), *child, (), ["commands"]]))


@pytest.mark.parametrize("assistant", ["gemini-cli"])
def test_memory_comes_again_after_a_compression_that_no_event_tells_of(ask, assistant, home):
    status = command(assistant, "git status")
    assert minded(ask("hello" + " there" * 5000, calls=[status])) == ["", "commands"]
    file = home / SETTINGS[assistant]
    settings = json.loads(file.read_text()) if file.exists() else {}
    file.write_text(json.dumps(settings | {"model": {"compressionThreshold": 0.005}}))
    assert minded(ask("go on", *RESUMED[assistant], calls=[status, status])) == ["", "commands", "commands"]


@pytest.mark.parametrize("assistant", SETTINGS)
def test_hooks_that_are_written_by_hand_for_prompts_and_writes_work_too(machine, assistant, memory, home):
    matchers = {
        "codex": {"UserPromptSubmit": "", "PostToolUse": "apply_patch"},
        "gemini-cli": {"PreCompress": "", "BeforeAgent": "", "AfterTool": "write_file|replace"},
        "qwen-code": {"UserPromptSubmit": "", "PostToolUse": "^(write_file|edit)$"},
    }[assistant] | {"SessionStart": ""}
    hook = {"hooks": [{"type": "command", "command": f"recall hook --host {assistant}"}]}
    hooks = {event: [hook | ({"matcher": matcher} if matcher else {})] for event, matcher in matchers.items()}
    write(home, {SETTINGS[assistant]: json.dumps({"hooks": hooks})})
    machine.put_on_path()
    calls = [save(assistant, memory.parents[1] / name, "x\n") for name in ("a.tf", "b.tf")]
    result = machine.ask(assistant, "ok, ship it", *UNASKED[assistant], calls=calls)
    assert minded(result) == ["words", "words paths", "words paths"]
