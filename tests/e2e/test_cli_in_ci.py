"""`recall check` under pre-commit and in GitHub Actions."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.files import WORKING, tree, write
from tests.support.topics import git, make_repository, topic

BROKEN = topic("A", "b: c")
DASHED = ["-notes.md", "--fix.md", "-y.md", "--memories=x.md"]


@pytest.mark.slow
@pytest.mark.parametrize("args", [[], ["--memories", "notes"], ["--memories", "notes", "--"]])
def test_pre_commit_may_pass_names_that_start_with_a_dash(root, args):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    hook |= {"language": "system"} | ({"args": args} if args else {})  # It would install us from the network.
    config = json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
    make_repository(root)

    def commit(files):
        git(write(root, files), "add", ".")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        command = [sys.executable, "-m", "pre_commit", "run"]
        return subprocess.run(command, cwd=root, env=os.environ | {"PATH": path}, capture_output=True, text=True)

    clean = {".pre-commit-config.yaml": config, "notes/a.md": topic("A", "b"), **dict.fromkeys(DASHED, "Words.\n")}
    assert re.search(r"recall check\.+Passed", commit(clean).stdout)
    faulty = "notes/b.md" if args else ".claude/memory/b.md"
    report = commit({faulty: BROKEN}).stdout
    assert "exit code: 1" in report
    assert f"{faulty}:" in report


def test_a_dashed_name_is_a_path_only_if_it_exists_and_is_no_option(recall, root):
    folder = write(root / ".claude/memory", {"-notes.md": BROKEN, "--format": "", "--": ""})
    before = tree(root)
    result = recall("check", "--format", "json", "-notes.md", cwd=folder)
    assert {one["path"] for one in json.loads(result.stdout)["findings"]} == {str(folder / "-notes.md")}
    assert "No such option" in recall("check", "-gone.md", cwd=folder).stderr
    assert tree(root) == before


def test_annotations_name_files_from_the_top_of_the_repository(recall, root, tmp_path, monkeypatch):
    def files(*arguments, cwd):
        return set(re.findall("file=([^,]*)", recall("check", "--format", "github", *arguments, cwd=cwd).stdout))

    write(root, {f"api/{WORKING}": "- a\n", "api/src/a.py": ""})
    (tmp_path / "link").symlink_to(root)
    for cwd in "api", "api/src":
        assert files(cwd=root / cwd) == {f"api/{WORKING}"}
    assert files(root / "api", cwd=tmp_path) == files(tmp_path / "link/api", cwd=root / "api") == {f"api/{WORKING}"}

    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path / "elsewhere"))
    assert files(cwd=root / "api") == {f"api/{WORKING}"}
    (root / ".git").rmdir()  # A checkout without git has none.
    for workspace in root, tmp_path / "link":
        monkeypatch.setenv("GITHUB_WORKSPACE", str(workspace))
        assert files(cwd=root / "api") == {f"api/{WORKING}"}
