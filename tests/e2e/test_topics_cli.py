"""Topic folders on the command line: finding them, `check`, `check --fix`, and recall from files with faults."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
import yaml

from tests.support.files import read, tree, write
from tests.support.topics import TOKEN, claude_folder, git, make_repository, topic

DEPLOYS = topic("Deploys", "How to deploy to staging", "Never on Friday.\n")


@pytest.fixture
def memory(home, root):
    return claude_folder(home, root)


@pytest.fixture
def check(recall):
    def run(*arguments, **options):
        result = recall("check", "--format", "json", *arguments, **options)
        findings = json.loads(result.stdout)["findings"]
        assert result.returncode == any(one["severity"] in ("error", "warning") for one in findings)
        return sorted((Path(one["path"]).name, one["line"], one["code"]) for one in findings)

    return run


def index_of(files):
    return "".join(f"- [{name}]({name})\n" for name in files)


def test_well_formed_folders_have_no_findings(check, memory, home):
    files = {
        "top.md": "---\nname: top\ndescription: C# notes\ntype: user\n---\nSee [[nested]].\n",
        "sub/b.md": "---\nname: nested\ndescription: 'a: b'\nmetadata: \n  type: project\n---\n[Up](../top.md)\n",
        "code.md": topic("code", "Links", "`[a](x.md)`\n```\n[[y]]\n```\n[web](https://example.com/z.md)\n"),
        "windows.md": b"\xef\xbb\xbf" + DEPLOYS.replace("\n", "\r\n").encode(),
        "wide.MD": DEPLOYS.encode("utf-16"),
    }
    write(memory, {**files, "MEMORY.md": index_of(files) + "- a fact\n" * 160})
    write(home / ".clacky/memories", {"tea.md": '---\ntopic: Tea\ndescription: Green\nupdated_at: "2026-01-02"\n---\n'})
    assert check() == []


@pytest.mark.parametrize(
    ("index", "line"), [("- a\n" * 201, 201), (("x" * 400 + "\n") * 90, 63)], ids=["lines", "size"]
)
def test_an_index_that_is_cut_is_marked_on_its_first_lost_line(check, memory, index, line):
    write(memory, {"MEMORY.md": index})
    assert check() == [("MEMORY.md", line, "index-overflow")]


def test_a_subfolder_and_a_linked_worktree_find_the_main_checkouts_memory(recall, check, root, memory, tmp_path):
    make_repository(root)
    git(root, "worktree", "add", tmp_path / "branch")
    write(memory, {"deploys.md": DEPLOYS})
    for place in (root / "src", tmp_path / "branch" / "src"):
        place.mkdir()
        assert "Never on Friday." in recall("topic", "deploy to staging", cwd=place).stdout
        assert check(cwd=place) == [("deploys.md", 1, "not-in-index")]
        assert json.dumps(str(memory)) in recall("status", "--json", cwd=place).stdout


def test_a_given_folder_needs_an_index_only_if_it_has_one(check, tmp_path):
    folder = write(tmp_path / "notes", {"deploys.md": DEPLOYS})
    assert check("--memories", folder) == []
    write(folder, {"MEMORY.md": ""})
    assert check("--memories", folder) == [("deploys.md", 1, "not-in-index")]


@pytest.mark.parametrize(
    ("description", "code"),
    [
        ("broke in #4 when we deploy to staging", "cut-value"),
        ("Releases: how to deploy to staging", "invalid-frontmatter"),
        ('"Ship it" means deploy to staging', "invalid-frontmatter"),
    ],
)
def test_a_value_that_needs_quotes_is_still_recalled_and_is_fixed(recall, check, memory, description, code):
    write(memory, {"MEMORY.md": "[a](a.md)", "a.md": topic("Rules", description, "Never on Friday.\n")})
    assert check() == [("a.md", 4, code)]
    assert "Never on Friday." in recall("topic", "deploy to staging").stdout
    assert recall("check", "--fix", "--yes").returncode == 0
    fields = yaml.safe_load(read(memory, "a.md").split("---")[1])
    assert fields == {"name": "Rules", "topic": "Rules", "description": description}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_fix_shows_a_preview_and_keeps_every_other_byte(recall, memory, encoding):
    def saved(index, description):
        files = {"MEMORY.md": index, "a.md": topic("A", description, "Body  "), "b.md": topic("B", "Bees")}
        return {name: text.replace("\n", "\r\n").encode(encoding) for name, text in files.items()}

    before = tree(write(memory, saved("# Index\n- x", "PR #4")))
    assert '+ description: "PR #4"' in recall("check", "--fix", "--dry-run").stdout
    assert recall("check", "--fix", stdin="c\n").returncode == recall("check", "--fix").returncode == 1
    assert tree(memory) == before
    assert recall("check", "--fix", stdin="y\n").returncode == 0
    assert tree(memory) == saved("# Index\n- x\n- [A](a.md) — PR #4\n- [B](b.md) — Bees", '"PR #4"')
    assert "Nothing to fix" in recall("check", "--fix").stdout


def test_fix_starts_an_index_invents_no_text_and_copies_no_secret(recall, check, memory):
    files = {"a.md": "# No header\n", "b.md": topic("B", f"{'word ' * 24}{TOKEN} and more")}
    write(memory, files)
    recall("check", "--fix", "--yes")
    assert {name: read(memory, name) for name in files} == files
    assert TOKEN[4:16] not in read(memory, "MEMORY.md")
    assert check() == [("a.md", 1, "missing-field"), ("b.md", 4, "secret")]


def test_fix_quotes_clackys_dates_and_leaves_its_bom(recall, check, home):
    text = "\ufeff---\ntopic: Tea\ndescription: Green\nupdated_at: 2026-01-02\n---\n"
    folder = write(home / ".clacky/memories", {"tea.md": text})
    recall("check", "--fix", "--yes")
    assert read(folder, "tea.md") == text.replace("2026-01-02", '"2026-01-02"')
    assert check() == [("tea.md", 1, "host-ignores-header")]


def test_a_file_that_clacky_no_longer_lists_is_still_recalled(recall, check, home):
    folder = write(home / ".clacky/memories", {"old.md": DEPLOYS} | {f"{n}.md": topic(n, "Tea") for n in range(20)})
    os.utime(folder / "old.md", (0, 0))
    assert check() == [("old.md", 1, "beyond-host-limit")]
    assert "Never on Friday." in recall("topic", "deploy to staging").stdout


def test_the_pre_commit_hook_sees_the_commits_files_and_never_the_home_folder(recall, root, memory, home):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    for folder in (memory, home / ".clacky/memories"):
        write(folder, {"broken.md": topic("A", "b: c")})

    def commit(files):
        write(root, files)
        return recall(*shlex.split(hook["entry"])[1:], *(name for name in files if re.search(hook["files"], name)))

    clean = {"README.md": "[a](gone.md)", "a.py": "", ".claude/memory/MEMORY.md": "[a](a.md)"}
    assert commit(clean | {".claude/memory/a.md": DEPLOYS}).returncode == 0
    for files in ({".claude/memory/a.md": topic("A", "b: c")}, {"memory/.recall/metadata.json": "{"}):
        assert commit(files).returncode == 1
