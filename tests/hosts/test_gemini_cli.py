import json

import pytest

from tests.faults.jobs import run
from tests.support.files import read, write
from tests.support.hosts import findings, folders, gemini_folder, hits

NOTES = {"MEMORY.md": "- Plums keep for a week\n- [Oven](oven.md)\n", "oven.md": "The oven runs hot.\n"}


def test_a_folder_is_found_by_the_registry_from_a_subfolder_and_from_a_worktree(root, home):
    tree = write(root.parent / "tree", {".git": f"gitdir: {root}/.git/worktrees/tree"})
    write(root, {".git/worktrees/tree/commondir": "../..", ".git/worktrees/tree/gitdir": f"{tree}/.git", "src/a": ""})
    gemini_folder(home, root.parent, NOTES, "project")
    top, inner = gemini_folder(home, root, NOTES, "project-1"), gemini_folder(home, root / "src", NOTES, "src")
    assert (folders(root), folders(root / "src"), folders(tree)) == ([top], [inner, top], [top])
    assert "Plums keep for a week" in hits(root, "plums")


def test_an_index_alone_is_memory(root, home):
    gemini_folder(home, root, {"MEMORY.md": "- Plums keep for a week\n- Figs do not\n"})
    shown = run(root, "status").stdout
    assert shown.startswith("Topic folders")
    assert "MEMORY.md, loaded at the start: 2 lines" in shown
    assert "Plums keep for a week" in run(root, "topic 'how long do plums keep'").stdout


def test_its_variable_stands_for_the_home(root, home, monkeypatch):
    gemini_folder(home, root, NOTES)
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "work"))
    moved = gemini_folder(home / "work", root, NOTES)
    assert folders(root) == [moved]


def test_a_slug_that_another_project_has_claimed_is_not_this_one_s(root, home):
    write(gemini_folder(home, root, NOTES).parent, {".project_root": str(home)})
    assert folders(root) == []


@pytest.mark.parametrize(
    "registry", ["", "[]", '{"projects": []}', '{"projects": {ROOT: 1}}', '{"projects": {ROOT: "../tmp/shop"}}']
)
def test_a_faulty_registry_leads_nowhere(root, home, registry):
    gemini_folder(home, root, NOTES)
    write(home, {".gemini/projects.json": registry.replace("ROOT", json.dumps(str(root)))})
    assert folders(root) == []


def test_the_index_has_no_limit_and_only_a_note_that_it_omits_is_reported(root, home):
    folder = gemini_folder(home, root)
    pointers = f"- See {folder / 'a.md'} for a.\n- [B]({folder.as_posix()}/b.md)\n- `~/.gemini/tmp/shop/memory/c.md`\n"
    write(folder, dict.fromkeys(["a.md", "b.md", "c.md", "lost.md", "skills/x/SKILL.md"], "Proposed.\n"))
    write(folder, {"MEMORY.md": "- A fact\n" * 3000 + pointers + "- Not ours: /tmp/blog/memory/lost.md\n"})
    assert findings(root) == [("lost.md", 1, "not-in-index", "warning")]


def test_a_pointer_by_absolute_path_follows_a_rename(root, home):
    folder = gemini_folder(home, root, {"oven.md": "Hot.\n"})
    write(folder, {"MEMORY.md": f"- See {folder / 'oven.md'} for oven notes.\n"})
    assert run(root, "rename oven stove --yes").exit_code == 0
    assert read(folder, "MEMORY.md") == f"- See {folder / 'stove.md'} for oven notes.\n"


def test_an_index_that_we_make_keeps_the_older_file_loaded(root, home):
    folder = gemini_folder(home, root, {"GEMINI.md": "- Plums keep for a week\n"})
    assert run(root, "remember 'The oven runs hot'").exit_code == 0
    assert read(folder, "MEMORY.md").startswith("@GEMINI.md\n\n- [")
    assert findings(root) == []
    write(folder, {"MEMORY.md": read(folder, "MEMORY.md").removeprefix("@GEMINI.md")})
    assert findings(root) == [("GEMINI.md", 1, "index-overflow", "warning")]


@pytest.mark.parametrize("has_claude_code", [False, True])
def test_a_first_note_goes_to_it_unless_claude_code_is_used_too(root, home, has_claude_code):
    folder = gemini_folder(home, root)
    write(home, {".claude/projects/-blog/one.jsonl": ""} if has_claude_code else {})
    assert run(root, "remember 'The oven runs hot'").exit_code == 0
    assert folder.exists() != has_claude_code


def test_claude_code_s_memory_still_gets_the_note_even_if_gemini_has_it(project, home):
    gemini_folder(home, project.root, NOTES)
    assert str(project.folder) in project.do("remember", "Plums keep for a week")


def test_projects_lists_it_with_its_project(root, home):
    gemini_folder(home, root, NOTES)
    gemini_folder(home, home / "gone", NOTES, "gone")
    gemini_folder(home, home, slug="no-memory")
    rows = json.loads(run(root, "projects --json").stdout)["projects"]
    assert [(row["host"], row["project_exists"]) for row in rows] == [("gemini-cli", False), ("gemini-cli", True)]
