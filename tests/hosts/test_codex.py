import json

import pytest

from tests.faults.jobs import run
from tests.support.files import tree, write
from tests.support.hosts import CODEX_ON, LONG_SUMMARY, codex_folder, findings, folders, hits, task_group
from tests.support.topics import TOKEN

FILES = {
    "memory_summary.md": "v1\n\n## User Profile\n\nThe user bakes rye.\n",
    "MEMORY.md": task_group("/work/bakery", "Plums keep for a week"),
    "raw_memories.md": "- Plums, raw\n",
    "rollout_summaries/one.md": "- Plums, in a rollout\n",
    "extensions/ad_hoc/instructions.md": "- Plums, in its instructions\n",
    "extensions/ad_hoc/notes/2026-03-10T08-00-00-plums.md": "Plums go in the cellar.\n",
    "skills/oven/SKILL.md": "---\nname: oven\ndescription: Heat the oven\n---\nSet it to 220.\n",
}


def test_a_search_finds_its_memory_and_not_what_that_is_made_from(root, home):
    codex_folder(home, FILES)
    assert sorted(hits(root, "plums")) == ["Plums go in the cellar.", "Plums keep for a week [Task 1]"]
    assert hits(root, "rollout summaries thread") == []
    assert "Set it to 220." in run(root, "topic 'heat the oven'").stdout


def test_its_variable_moves_it_and_an_empty_folder_is_no_memory(root, home, monkeypatch):
    (home / ".codex/memories").mkdir(parents=True)
    assert "Codex" not in run(root, "status").output
    monkeypatch.setenv("CODEX_HOME", str(home / "work"))
    moved = write(home / "work/memories", FILES)
    assert folders(root) == [moved]


@pytest.mark.parametrize(
    ("text", "line", "lost"),
    [
        (LONG_SUMMARY, 102, "lines 102 to 300"),
        (f"\n\n{LONG_SUMMARY}\n\n", 104, "lines 104 to 302"),
        (LONG_SUMMARY.replace(".\n", "\r\n"), 102, "lines 102 to 300"),
        ("v1\n" + "é" * 5000, 2, "part of line 2"),
    ],
    ids=range(4),
)
def test_the_lost_middle_of_the_summary_is_named(root, home, text, line, lost):
    codex_folder(home, {"memory_summary.md": text})
    assert findings(root) == [("memory_summary.md", line, "index-overflow", "information")]
    assert f"drops the middle: {lost}." in run(root, "check").stdout


def test_a_summary_that_just_fits_gets_no_finding(root, home):
    codex_folder(home, {"memory_summary.md": "v1\n" + "a" * 9997 + "\n"})
    assert findings(root) == []


def test_no_finding_fails_a_project_s_check(root, home):
    codex_folder(home, {"memory_summary.md": LONG_SUMMARY, "MEMORY.md": f"- Use {TOKEN}\n- [Gone](gone.md)\n"})
    assert [one[2:] for one in findings(root)] == [("secret", "information"), ("index-overflow", "information")]
    assert run(root, "check").exit_code == 0


@pytest.mark.parametrize(
    "command",
    [
        "remember Figs --memories {0}",
        "remember Figs --name figs --memories {0}",
        "remember Figs --to {0}",
        "remember Figs --to {0}/MEMORY.md",
        "remember Figs --to {0}/extensions/ad_hoc/notes/new.md",
        "remember Figs --to {0}/rollout_summaries",
        "forget {0}/skills/oven/SKILL.md --yes",
        "archive {0}/MEMORY.md",
        "pin one --memories {0}/rollout_summaries",
        "adopt {1} --memories {0} --yes",
        "extract {0}/MEMORY.md:18 --yes",
    ],
)
def test_no_command_writes_there(project, home, command):
    folder = codex_folder(home, FILES)
    before = tree(folder), sorted(folder.rglob("*"))
    result = run(project.root, command.format(folder.as_posix(), project.folder.as_posix()))
    assert (result.exit_code, "Usage" in result.stderr) == (2, False), result.output
    assert (tree(folder), sorted(folder.rglob("*"))) == before


def test_adopt_says_why_it_takes_nothing_from_there(project, home):
    assert "Codex keeps no topics" in project.refuses("adopt", codex_folder(home, FILES))


def test_a_link_does_not_lead_a_write_there(project, home):
    folder = codex_folder(home, FILES)
    (project.folder / "linked.md").symlink_to(folder / "MEMORY.md")
    assert "is read-only" in project.refuses("remember", "Figs", "--to", project.folder / "linked.md")


def test_of_the_named_folders_a_note_goes_to_one_that_can_take_it(project, home):
    named = "--memories", codex_folder(home, FILES), "--memories", project.folder
    assert str(project.folder) in project.do("remember", "Figs keep for a day", *named)


def test_a_note_is_saved_elsewhere_even_if_there_is_no_other_memory(root, home):
    before = tree(folder := codex_folder(home, FILES))
    assert run(root, "remember 'Figs keep for a day'").exit_code == 0
    assert tree(folder) == before


@pytest.mark.parametrize(
    ("users", "projects", "cause"),
    [
        (CODEX_ON, "", None),
        ("features.memory_tool = true", "", None),
        ("", "", "features.memories"),
        ("features = [", "", "features.memories"),
        (f"{CODEX_ON}[memories]\nuse_memories = false", "", "memories.use_memories"),
        (f"{CODEX_ON}[memories]\nversion = 'v2'", "", "memories.version"),
        ("", CODEX_ON, "features.memories"),
        ("TRUST", CODEX_ON, None),
        (f"{CODEX_ON}TRUST", "features.memories = false", "features.memories"),
    ],
)
def test_status_says_why_it_is_off(root, home, users, projects, cause):
    codex_folder(home, FILES, users.replace("TRUST", f"[projects.'{root}']\ntrust_level = 'trusted'"))
    write(root, {".codex/config.toml": projects})
    notes = json.loads(run(root, "status --json").stdout)["notes"]
    assert [note.split("`")[1] for note in notes] == ([cause] if cause else [])
    assert hits(root, "rye")
