"""`recall setup` and `recall doctor` with the real assistants, none of which has `recall` on its PATH."""

import json
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.assistants import REPOSITORY
from tests.support.files import tree, write
from tests.support.topics import claude_folder, git, topic

pytestmark = pytest.mark.slow

FACT = "Run the migrations by hand first"
DEPLOY = "deploy the shop to staging"
DEPLOYS = topic("deploys", "How to deploy to staging", f"{FACT}.\n")
SETTINGS = {
    "claude-code": (".claude/settings.json", '{"theme": "dark"}', '"theme": "dark"'),
    "codex": (".codex/config.toml", '# Mine\r\nfile_opener = "none"\r\n', "# Mine"),
    "gemini-cli": (".gemini/settings.json", '{\n  // Mine\n  "ui": {"hideTips": true}\n}', "// Mine"),
    "qwen-code": (".qwen/settings.json", '{\n  // Mine\n  "ui": {"hideTips": true}\n}', "// Mine"),
}


def doctor(machine, assistant):
    found = json.loads(machine.recall("doctor", "--json", check=False).output)
    return next(one for one in found["assistants"] if one["id"] == assistant)


def problems(machine, assistant):
    return [one["problem"] for one in doctor(machine, assistant)["faults"] if "trust" not in one["problem"]]


def another_installation(folder):
    """Its Python, which has the packages of this one."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    write(packages, {"ours.pth": "\n".join([str(REPOSITORY / "server"), *sys.path])})
    return folder / "bin/python"


@pytest.mark.parametrize("assistant", SETTINGS)
def test_an_assistant_is_connected_mended_and_disconnected(machine, root, home, tmp_path, assistant):
    name, text, kept = SETTINGS[assistant]
    git(write(root, {".claude/memory/deploys.md": DEPLOYS}), "init")
    write(root, {"recall_ls/__init__.py": "raise SystemExit('The project was imported.')"})
    before = tree(write(home, {name: text}))
    python = another_installation(tmp_path / "it's a $place")

    def setup(*flags):
        return machine.run(python, "-P", "-m", "recall_ls", "setup", assistant, *flags).output

    setup("--dry-run")
    assert tree(home) == before
    assert ("trust the hooks" in setup("--yes")) == (assistant == "codex")
    connected = tree(home)
    assert kept in connected[name].decode()
    assert str(root) not in connected.get(".gemini/trustedFolders.json", b"").decode()
    assert "Nothing needs to change" in setup("--yes")
    assert tree(home) == connected

    (shown,) = machine.ask(assistant, DEPLOY).shown
    assert (shown.count(FACT), "tidy-memory" in shown) == (1, True)

    shutil.rmtree(root / "recall_ls")
    shutil.rmtree(python.parents[1])
    found = doctor(machine, assistant)
    assert (found["connected"], found["hook_ran_lately"]) == (True, True)
    assert found["sent"] == [{"path": str(root / ".claude/memory"), "host": "claude-code", "files": 1}]
    assert found["faults"][0] == {
        "problem": f"The plugin starts {python}, which cannot be found.",
        "remedy": f"Run `recall setup {assistant}`.",
    }
    machine.recall("setup", assistant, "--yes")
    assert problems(machine, assistant) == []

    shutil.rmtree(home / ".local/state")
    machine.recall("setup", "--remove", "--yes")
    assert not doctor(machine, assistant)["connected"]
    assert not list(home.glob(".local/state/recall-ls/plugins/*"))
    assert kept in (home / name).read_text()
    assert "recall" not in (home / name).read_text()


@pytest.mark.parametrize(
    ("assistant", "program", "verb"), [("claude-code", "claude", "install"), ("codex", "codex", "add")]
)
def test_the_plugin_of_a_clone_works_and_is_replaced_once_it_is_old(machine, root, home, assistant, program, verb):
    git(write(root, {".claude/memory/deploys.md": DEPLOYS}), "init")
    machine.put_on_path()
    machine.run(program, "plugin", "marketplace", "add", REPOSITORY)
    machine.run(program, "plugin", verb, "recall@recall-ls")
    result = machine.ask(assistant, DEPLOY)
    assert (result.shown[0].count(FACT), "Failed" in result.output, problems(machine, assistant)) == (1, False, [])

    (skill,) = home.glob(f".{program}/plugins/cache/**/tidy-memory/SKILL.md")
    skill.write_text("An earlier text.\n")
    assert ["out of date" in one for one in problems(machine, assistant)] == [True]
    machine.recall("setup", assistant, "--yes")
    assert problems(machine, assistant) == []
    assert str(REPOSITORY) not in (home / SETTINGS[assistant][0]).read_text()


def test_codex_gets_claude_code_s_memory_only_while_it_is_shared(machine, root, home):
    git(root, "init")
    folder = write(claude_folder(home, root), {"deploys.md": DEPLOYS})
    assert "run `recall setup codex --share claude-code`" in machine.recall("setup", "codex", "--yes").output
    assert doctor(machine, "codex")["withheld"] == [{"path": str(folder), "host": "claude-code", "can_be_shared": True}]
    machine.recall("setup", "codex", "--share", "claude-code", "--yes")
    assert FACT in machine.ask("codex", DEPLOY).shown[0]
    machine.recall("setup", "codex", "--share", "claude-code", "--remove", "--yes")
    assert FACT not in machine.ask("codex", DEPLOY).shown[0]
    assert doctor(machine, "codex")["connected"]


def test_doctor_names_what_the_user_has_turned_off(machine, home):
    machine.recall("setup", "claude-code", "qwen-code", "--yes")
    machine.run("claude", "plugin", "disable", "recall@recall-ls")
    machine.run("qwen", "extensions", "disable", "recall")
    write(home, {".qwen/settings.json": '{"disableAllHooks": true}'})
    project = write(home, {"shop/README.md": ""}) / "shop"
    report = machine.recall("doctor", "--root", project, check=False)
    assert (report.code, "3 faults found" in report.output) == (1, True)
    for remedy in "claude plugin enable recall@recall-ls", "qwen extensions enable recall", "disableAllHooks":
        assert f"`{remedy}`" in report.output
