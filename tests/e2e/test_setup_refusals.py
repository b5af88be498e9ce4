"""What `recall setup` and `recall doctor` do where an assistant cannot be connected. Scripts play the assistants."""

import json
import re
import shutil
import sys

import pytest

from tests.support.files import tree, write
from tests.support.namespace import AS_STRANGER, run_isolated, user_environment
from tests.support.topics import git

PROGRAMS = {"claude-code": "claude", "codex": "codex", "gemini-cli": "gemini", "qwen-code": "qwen"}


@pytest.fixture
def programs(tmp_path):
    """Puts an assistant on PATH that says its version, and otherwise runs `script`."""

    def put(name, version="99.0.0", script="touch ~/ran"):
        text = f'#!/bin/sh\nPATH=/usr/bin:/bin\n[ "$1" = --version ] && exec echo "{name} {version}"\n{script}\n'
        write(tmp_path, {f"bin/{name}": text}).joinpath("bin", name).chmod(0o755)

    return put


@pytest.fixture
def recall(root, home, tmp_path):
    def run(*arguments, as_user=(), **variables):
        command = [*as_user, "env", f"PATH={tmp_path / 'bin'}", sys.executable, "-m", "recall_ls", *arguments]
        outcome = run_isolated(command, cwd=root, env=user_environment(home, **{"RECALL_MODEL": "off"} | variables))
        assert "Traceback" not in outcome.stderr, outcome.stderr
        return outcome

    return run


def refused(recall, home, *arguments, **options):
    before = tree(home), sorted(home.rglob("*"))
    outcome = recall("setup", *arguments, "--yes", **options)
    assert (outcome.returncode, outcome.stdout, outcome.names) == (2, "", [])
    assert (tree(home), sorted(home.rglob("*"))) == before
    assert outcome.stderr.endswith("Nothing was changed.\n")
    return outcome.stderr


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".claude/settings.json", '{\n// Mine\n"model": "opus"}', "line 2"),
        (".claude/plugins/installed_plugins.json", "[]", "does not hold a JSON object"),
        (".codex/config.toml", "model = 1\n[hooks\n", "line 2"),
        (".gemini/settings.json", '/* Two\nlines */ {"a": 1,\n"b"}', "line 3"),
        (".qwen/settings.json", b'{"a": "\xff\x00\xfe"}', ""),
    ],
)
def test_a_file_that_does_not_parse_stops_everything(recall, programs, home, name, text, cause):
    for program in PROGRAMS.values():
        programs(program)
    write(home, {name: text})
    message = refused(recall, home, RECALL_MODEL="")
    assert str(home / name) in message
    assert cause in message
    faults = [fault for one in json.loads(recall("doctor", "--json").stdout)["assistants"] for fault in one["faults"]]
    assert [str(home / name) in fault["problem"] for fault in faults] == [True]


def test_an_absent_or_old_assistant_is_refused_by_name_and_otherwise_left_out(recall, programs, home):
    assert "none of `claude`, `codex`, `gemini`, `qwen` is on PATH" in refused(recall, home)
    programs("qwen", "0.9.12")
    assert "Qwen Code 0.9.12 is too old" in refused(recall, home)
    programs("claude")
    assert "Qwen Code 0.9.12 is too old" in refused(recall, home, "claude-code", "qwen-code")
    assert "there is no `codex` on PATH" in refused(recall, home, "claude-code", "codex")
    preview = recall("setup", "--dry-run")
    assert (preview.returncode, "too old" in preview.stderr, "qwen" in preview.stdout) == (0, True, False)
    assert "Run `claude plugin install recall@recall-ls`" in preview.stdout


@pytest.mark.parametrize("closed", ["", ".claude", ".claude/settings.json"])
def test_a_read_only_home_is_refused(recall, programs, home, closed):
    programs("claude")
    write(home, {".claude/settings.json": "{}"}).joinpath(closed).chmod(0o555)
    assert "read-only" in refused(recall, home, as_user=AS_STRANGER)


def test_sharing_is_never_assumed(recall, programs, home):
    programs("codex")
    assert "--share needs the assistant" in refused(recall, home, "--share", "claude-code")
    assert "with itself" in refused(recall, home, "codex", "--share", "codex")
    assert "vendor" not in recall("setup", "--dry-run").stdout
    preview = recall("setup", "codex", "--share", "claude-code", "--share", "qwen-code", "--yes").stdout
    assert "Let Codex read and save the memory of Claude Code, Qwen Code in every project" in preview
    assert "another vendor" in preview
    preview = recall("setup", "codex", "--share", "qwen-code", "--remove", "--dry-run").stdout
    assert "Stop sharing the memory of Qwen Code with Codex" in preview
    assert "vendor" not in preview


def test_nothing_happens_without_a_yes(recall, programs, home):
    programs("claude")
    outcome = recall("setup", RECALL_MODEL="")
    assert "Download Xenova/all-MiniLM-L6-v2" in outcome.stdout
    assert (outcome.returncode, outcome.names, list(home.iterdir())) == (1, [], [])


def test_a_command_that_fails_is_quoted_and_the_other_assistants_go_on(recall, programs, home):
    programs("claude", script="echo Blocked by policy >&2; exit 3")
    programs("codex")
    outcome = recall("setup", "--yes")
    assert "failed with exit code 3. Blocked by policy" in outcome.stderr
    assert (outcome.returncode, "Claude Code: connected" in outcome.stdout, (home / "ran").exists()) == (2, False, True)


def test_a_model_that_cannot_be_fetched_does_not_stop_the_set_up(recall, programs, home):
    programs("claude")
    outcome = recall("setup", "--yes", RECALL_MODEL="")
    assert (outcome.returncode, outcome.names, (home / "ran").exists()) == (0, ["huggingface.co"], True)
    assert "goes by keywords" in outcome.stderr


def test_hook_lines_of_the_user_s_own_get_no_plugin_beside_them(recall, programs, home):
    programs("gemini")
    lines = {"BeforeAgent": [{"hooks": [{"type": "command", "command": "/opt/bin/recall hook --host gemini-cli"}]}]}
    before = tree(write(home, {".gemini/settings.json": f'\ufeff// Mine\r\n{{"hooks": {json.dumps(lines)}}}'}))
    outcome = recall("setup", "--yes")
    assert f"{home / '.gemini/settings.json'} has hook lines for recall-ls" in outcome.stdout
    assert (outcome.returncode, tree(home)) == (0, before)
    assert recall("doctor").returncode == 0
    outcome = recall("setup", "--remove", "--yes")
    assert "Take them out yourself" in outcome.stderr
    assert (outcome.stdout.strip(), tree(home)) == ("Nothing was changed.", before)


def test_doctor_counts_only_the_files_that_can_be_sent(recall, root):
    def sent():
        folders = json.loads(recall("doctor", "--json").stdout)["assistants"][0]["sent"]
        return {one["host"]: one["files"] for one in folders}

    topics = {f".claude/memory/{name}.md": f"About {name}.\n" for name in ("tea", "coffee", "milk")}
    write(root, topics | {"CLAUDE.local.md": "- We ship weekly\n", "memory/archive/ARCHIVE.md": "- We ship daily\n"})
    assert sent() == {"claude-code": 3, "total-recall": 1}
    assert recall("archive", "coffee").returncode == recall("supersede", "milk").returncode == 0
    assert sent() == {"claude-code": 1, "total-recall": 1}
    write(root, {".claude/memory/.recall/topics.json": "{"})
    assert sent() == {"total-recall": 1}


def test_doctor_says_what_to_run_when_nothing_is_connected(recall, programs):
    programs("codex")
    outcome = recall("doctor")
    assert outcome.returncode == 1
    assert "`recall setup codex` connects it" in outcome.stdout


def test_git_is_set_up_only_by_name_and_in_a_repository(recall, programs, root, home, tmp_path):
    programs("claude")
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    assert re.search(r"needs a git repository.*\. Nothing was changed", refused(recall, home, "git"))
    git(root, "init")
    before = tree(root)
    assert (recall("setup", "--yes").returncode, tree(root)) == (0, before)
    outcome = recall("setup", "git", "--yes", RECALL_MODEL="")
    assert (outcome.returncode, outcome.names) == (0, [])
    assert json.loads(recall("doctor", "--json").stdout)["merge_driver"]
    git(root, "config", "merge.recall.driver", "/gone/python -m recall_ls")
    assert "The merge driver starts /gone/python" in recall("doctor").stdout
    assert (recall("setup", "git", "--remove", "--yes").returncode, tree(root)) == (0, before)
