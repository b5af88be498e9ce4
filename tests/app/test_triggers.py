"""`recall triggers`, and the triggers of `recall remember`."""

import json
import os
from pathlib import Path

import pytest

from tests.support.files import WORKING, A, tree, write, write_records
from tests.support.folder import TEA, memory
from tests.support.topics import TOKEN, commit, make_repository


def triggers(project, *ref):
    return {Path(row["path"]).name: row["triggers"] for row in project.json("triggers", *ref)["topics"]}


def test_flags_add_and_clear_replaces(project):
    project.do("triggers", "tea", "--path", "pots/**", "--word", "brew", "--guard", "--no-verify now")
    project.do("triggers", "tea", "--word", "green  tea", "--word", "brew", "--command", "boil", "--error", "too hot")
    assert triggers(project, "tea")["tea.md"] == {
        "paths": ["pots/**"],
        "commands": ["boil"],
        "errors": ["too hot"],
        "words": ["brew", "green tea"],
        "guards": ["--no-verify now"],
    }
    assert "set already" in project.do("triggers", "tea", "--word", "brew")
    project.do("triggers", "tea", "--clear", "--word", "steep")
    assert list(triggers(project).items()) == [("sugar.md", {}), ("tea.md", {"words": ["steep"]})]
    assert project.do("triggers").endswith('tea.md\n  words: ["steep"]\n\n1 of 2 topics with triggers.\n')
    project.do("triggers", "tea", "--clear")
    assert project.text("tea.md") == TEA


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_folder_is_one_change_that_keeps_bytes_and_ages(project, encoding):
    tea, text = project.folder / "tea.md", TEA.replace("\n", "\r\n")
    write(project.folder, {"tea.md": text.encode(encoding), "bare.md": "No header.\n"})
    os.utime(tea, (1e9, 1e9))
    before, given = tree(project.folder), {"tea.md": {"words": ["чай"]}, "bare": ["plain"], "sugar": {}}
    write(project.root, {"given.json": json.dumps(given)})
    preview = project.do("triggers", "--from", "-", "--dry-run", stdin=json.dumps(given))
    assert "Change the triggers of 2 topics" in preview
    assert '+   words: ["чай"]' in preview
    assert project.run("triggers", "--from", "given.json", stdin="n\n").exit_code == 1
    assert tree(project.folder) == before
    project.do("triggers", "--from", "given.json", stdin="y\n")
    assert tea.read_bytes() == text.replace("\n---", '\ntriggers:\r\n  words: ["чай"]\r\n---').encode(encoding)
    assert tea.stat().st_mtime < 1e9 + 5
    assert triggers(project)["bare.md"] == {"words": ["plain"]}
    project.do("undo", "--yes")
    assert tree(project.folder) == before


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"tea": {"files": ["a"]}}, "tea.md: `files` is not a kind of trigger. Did you mean `paths`?"),
        ({"tea": {"words": [" "]}}, "tea.md: each trigger in `words` must be text"),
        ({"tea": {"words": [["a"]]}}, "tea.md: each trigger in `words` must be text"),
        ({"tea": 1}, "tea.md: give the triggers as one list for each kind"),
        ({"tea": {"commands": [f"login {TOKEN}"]}}, "tea.md: a trigger in `commands` seems to hold a GitHub token"),
        ({"tea": {"errors": ["no.*space"]}}, "tea.md: `no.*space` is written as a regular expression"),
        ({"tea": [f"word{n}" for n in range(65)]}, "tea.md would have 65 triggers"),
        ({"tea": ["a"], "tea.md": ["b"]}, "tea.md is named twice"),
        ({"torn": ["word"]}, "torn.md:6 is in a merge conflict"),
        (
            {"plums": ["word"]},
            "plums.md cannot have triggers: they are kept in a header, and Serena's files have no header",
        ),
        ({A: ["word"]}, f"{A} is the ID of an entry"),
        ({"coffee": ["word"]}, "is called `coffee`"),
    ],
)
def test_one_refusal_leaves_every_topic_as_it_is(project, given, cause):
    write(project.folder, {"torn.md": memory("torn", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")})
    write(project.root, {".serena/memories/plums.md": "Ripe.\n", WORKING: f"- one ^{A}\n"})
    write_records(project.root, A)
    write(project.root, {"given.json": json.dumps({"sugar": ["guests"]} | given)})
    message = project.refuses("triggers", "--from", "given.json", "--yes")
    assert cause in message
    assert TOKEN not in message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--word a", "Name the topic"),
        ("--from -", "--dry-run or --yes"),
        ("--from - --yes", "is not JSON"),
        ("tea --from - --yes", "give no REF or other triggers"),
        ("tea --clear --json", "--json only lists triggers"),
    ],
)
def test_flags_that_do_not_go_together(project, arguments, cause):
    assert cause in project.refuses("triggers", *arguments.split())


def test_adding_does_not_drop_what_cannot_be_read(project):
    write(project.folder, {"tea.md": TEA.replace("type:", "triggers:\n  files: [a]\ntype:")})
    assert "cannot be read" in project.refuses("triggers", "tea", "--word", "brew")


def test_a_write_tells_of_doubtful_triggers(project):
    make_repository(project.root)
    commit(project.root, {"pots/iron.py": ""})
    said = project.do("triggers", "tea", "--path", "pots/", "--path", "pans/", "--command", "git")
    assert ("`pans/` fits no file" in said, "`git` is too short or too common" in said, "pots" in said) == (
        True,
        True,
        False,
    )


def test_remember_saves_a_topic_with_triggers(project):
    write(project.root, {WORKING: "- one\n"})
    project.do("remember", "Rinse the pot first", "--name", "rinse", "--path", "*.pot", "--guard", "--force it")
    assert triggers(project, "rinse") == {"rinse.md": {"paths": ["*.pot"], "guards": ["--force it"]}}
    assert "recall triggers" in project.do("remember", "Rinse the pot first", "--word", "rinse")
    assert "only a new topic can be given" in project.refuses("remember", "Other", "--word", "pot", "--to", "tea.md")
    assert "GitHub token" in project.refuses("remember", "Other", "--word", TOKEN)
    write(project.root, {".serena/memories/plums.md": "Ripe.\n"})
    assert "Serena's files have no header" in project.refuses(
        "remember", "Other", "--word", "pot", "--to", ".serena/memories"
    )
