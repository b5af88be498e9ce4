"""Other programs' changes: how they are seen, listed, announced, restored and purged."""

import json
import os
import re
import shutil
import time
from pathlib import Path

import pytest

from recall_ls.app.commands import restore
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.registry import ASSISTANTS
from recall_ls.core.errors import RecallError
from recall_ls.disk.journal import files as journal
from recall_ls.disk.lock import locked
from tests.support.files import CONFIG, METADATA, WORKING, A, B, C, read, records, tree, write, write_records
from tests.support.folder import FILES, INDEX, SUGAR, TEA, memory
from tests.support.topics import TOKEN

OTHER = "another program"


@pytest.fixture
def start(project, send):
    def begin(**fields):
        return send("SessionStart", source="startup", **fields)

    assert begin() == ""
    return begin


def changes(project):
    return project.json("history")["changes"]


def titles(project):
    return [one["title"] for one in changes(project)]


def state():
    return Path(os.environ["RECALL_STATE_DIR"])


def kept(*words):
    return [name for name, data in tree(state()).items() if any(word.encode() in data for word in words)]


def delete(project, *names):
    """As an assistant does it, with their lines."""
    for name in names:
        (project.folder / name).unlink()
    lines = project.text("MEMORY.md").splitlines(keepends=True)
    write(project.folder, {"MEMORY.md": "".join(one for one in lines if not any(f"({n})" in one for n in names))})


def command_in(line):
    return re.search("`recall (restore.*?)`", line)[1].split()


def test_the_first_sight_is_no_change_and_is_private(project, start):
    assert (changes(project), start()) == ([], "")
    assert tree(project.folder) == {name: text.encode() for name, text in FILES.items()}
    if os.name == "posix":
        assert {path.stat().st_mode & 0o077 for path in [state(), *state().rglob("*")]} == {0}


def test_a_clean_up_is_announced_once_and_comes_back_to_the_byte(project, start):
    names = [f"tópico {n}.md" for n in range(23)]
    saved = ["utf-8", "utf-8-sig", "utf-16"]
    write(project.folder, {n: memory(n, f"Fact {n}\r\nmore").encode(saved[at % 3]) for at, n in enumerate(names)})
    lines = "".join(f"- [T]({name.replace(' ', '%20')}) — cue\n" for name in names)
    write(project.folder, {"MEMORY.md": f"{INDEX}\n## Old\n{lines}"})
    (project.folder / names[0]).chmod(0o600)
    os.utime(project.folder / names[0], (1e9, 1e9))
    start()
    before = tree(project.folder)
    for name in names:
        (project.folder / name).unlink()
    write(project.folder, {"MEMORY.md": INDEX})
    cleaned, line = tree(project.folder), start()
    assert re.fullmatch(f"recall: 23 topics have vanished .*{names[0]}.* and 18 more.*", line)
    assert start() == ""
    assert titles(project)[0] == "Another program deleted 23 files and edited MEMORY.md"
    assert "Dry run" in project.do(*command_in(line), "--dry-run")
    assert tree(project.folder) == cleaned
    assert "Restored 23 files" in project.do(*command_in(line), "--yes")
    assert tree(project.folder) == before
    assert (project.folder / names[0]).stat().st_mtime == 1e9
    assert os.name != "posix" or (project.folder / names[0]).stat().st_mode & 0o777 == 0o600
    assert "Nothing to restore" in project.refuses(*command_in(line), "--yes")
    project.do("undo", "--yes")
    assert (tree(project.folder), start()) == (cleaned, "")


def test_deletions_that_were_seen_one_by_one_come_back_together(project, start):
    before = tree(project.folder)
    for name in "tea.md", "sugar.md":
        delete(project, name)
        changes(project)
    project.do(*command_in(start()), "--yes")
    assert tree(project.folder) == before


def test_history_has_the_differences_without_secrets(project, start):
    write(project.folder, {"tea.md": TEA.replace("seventy", f"eighty {TOKEN} \x1b[2J"), "cups.md": "Upstairs.\n"})
    (change,) = changes(project)
    assert (change["by"], change["title"]) == (OTHER, "Another program edited tea.md and created cups.md")
    assert [(one["name"], one["change"], len(one["lines"])) for one in change["differences"]] == [
        ("cups.md", "created", 1),
        ("tea.md", "edited", 2),
    ]
    for text in project.do("history"), project.do("history", change["id"]):
        assert "- Sencha at seventy" in text
        assert "+ Sencha at eighty" in text
        assert TOKEN not in text
        assert "\x1b" not in text
    assert "Nothing to undo" in project.do("undo", "--yes")
    assert f"recall restore {change['id']}" in project.refuses("undo", change["id"], "--yes")


def test_the_write_hook_keeps_each_version(project, start, send):
    for word in "eighty", "ninety":
        write(project.folder, {"tea.md": TEA.replace("seventy", word)})
        send("PostToolUse", tool_name="Write", tool_input={"file_path": str(project.folder / "tea.md")})
    second, first = changes(project)
    project.do("restore", "tea", "--yes")
    assert "eighty" in project.text("tea.md")
    assert "restored already" in project.refuses("restore", "tea", "--yes")
    project.do("restore", "tea", first["id"], "--yes")
    assert project.text("tea.md") == TEA
    project.do("undo", "--yes")
    project.do("undo", "--yes")
    assert "ninety" in project.text("tea.md")
    assert [one["id"] for one in changes(project) if one["by"] == OTHER] == [second["id"], first["id"]]


@pytest.mark.parametrize(
    "command", ["forget tea", "forget tea --purge", "rename tea chai", "archive tea", "demote tea", "remember Cups"]
)
def test_our_own_changes_are_not_another_program_s(project, start, command):
    project.do(*command.split(), "--yes")
    assert start() == ""
    project.run("undo", "--yes")
    assert start() == ""
    assert {one["by"] for one in changes(project)} == {"recall-ls"}


def test_a_change_just_before_ours_stands_before_it(project, start):
    write(project.folder, {"tea.md": f"{TEA}Never boil it.\n"})
    project.do("forget", "tea", "--yes")
    assert titles(project) == ["Forget tea.md", "Another program edited tea.md"]


def test_what_another_program_renames_has_not_vanished(project, start):
    (project.folder / "tea.md").unlink()
    write(project.folder, {"chai.md": TEA.replace("name: tea", "name: chai")})
    assert start() == ""
    assert titles(project) == ["Another program edited chai.md and renamed tea.md"]
    assert "it is now chai.md" in project.refuses("restore", "tea", "--yes")
    assert "deleted nothing" in project.refuses("restore", changes(project)[0]["id"], "--yes")


def test_an_unreadable_file_has_not_vanished_and_keeps_its_version(project, start):
    write(project.folder, {"tea.md": b"\xff\x00\xfe"})
    assert "vanished" not in start()
    assert changes(project) == []
    (project.folder / "tea.md").unlink()
    assert "tea.md" in start()
    project.do("restore", "tea", "--yes")
    assert project.text("tea.md") == TEA


@pytest.mark.parametrize("place", ["own", ".claude/memory", "memory-bank"])
def test_a_whole_folder_comes_back(project, start, place):
    folder = project.folder
    if place != "own":
        folder = write(project.root / place, {"projectbrief.md": memory("cups", "Upstairs.\n"), "MEMORY.md": "# I\n"})
    project.do("pin", "tea" if place == "own" else "projectbrief")
    start()
    before = tree(folder)
    shutil.rmtree(folder)
    project.do(*command_in(start()), "--yes")
    assert tree(folder) == before


def test_a_topic_that_is_months_old_comes_back(project, start):
    for path in [*state().rglob("*"), *project.folder.iterdir()]:
        os.utime(path, (time.time() - 200 * 86_400,) * 2)
    journal.prune("none")
    delete(project, "tea.md")
    project.do("restore", "tea", "--yes")
    assert (project.text("tea.md"), project.text("MEMORY.md")) == (TEA, INDEX)


def test_a_burst_pushes_out_neither_our_changes_nor_a_deletion(project, start, monkeypatch):
    monkeypatch.setattr(journal, "MOST_CHANGES", 3)
    project.do("pin", "sugar")
    delete(project, "tea.md")
    for count in range(8):
        changes(project)
        write(project.folder, {"sugar.md": f"{SUGAR}{count}\n"})
    assert len(changes(project)) == 5
    assert "Took back: Pin" in project.do("undo", "--yes")
    project.do("restore", "tea", "--yes")


def test_a_forgotten_topic_comes_back_with_its_line_and_record(project):
    project.do("pin", "tea")
    before = tree(project.folder)
    project.do("forget", "tea", "--yes")
    write(project.folder, {"MEMORY.md": project.text("MEMORY.md") + "- A note\n"})
    project.do("restore", "tea", "--yes")
    assert tree(project.folder) == before | {"MEMORY.md": f"{INDEX}- A note\n".encode()}


def test_a_line_comes_back_from_a_rewritten_index_but_not_for_a_demoted_topic(project, start):
    project.do("demote", "sugar")
    for name in "tea.md", "sugar.md":
        (project.folder / name).unlink()
    start()
    write(project.folder, {"MEMORY.md": "# New\r\n\r\n- A note"})
    project.do("restore", "tea", "--yes")
    project.do("restore", "sugar", "--yes")
    assert sorted(project.text("MEMORY.md").split("\r\n")[:4]) == sorted(
        ["# New", "", "- A note", INDEX.split("\n")[1]]
    )
    assert "sugar" not in project.text("MEMORY.md")


def test_bad_input_changes_nothing(project, start):
    delete(project, "tea.md")
    (deletion,) = changes(project)
    write(project.folder, {"tea.md": memory("tea", "Another one.\n")})
    creation = changes(project)[0]
    for arguments, message in {
        ("coffee",): "no earlier text of `coffee`",
        ("../../etc/passwd",): "no earlier text",
        ("sugar",): "no earlier text",
        ("tea", "f" * 13): "No change in this project has the ID",
        ("f" * 13,): "No change in this project has the ID",
        ("tea", creation["id"]): "has no earlier text of tea.md",
        (creation["id"],): "Nothing to restore",
        ("tea",): "The name tea.md is taken",
        ("tea", deletion["id"]): "The name tea.md is taken",
        (deletion["id"],): "The name tea.md now belongs to another file",
    }.items():
        assert message in project.refuses("restore", *arguments, "--yes")


def test_entries_come_back_in_their_places_with_their_records(project, start, root):
    text = f"# Now\r\n- one ^{A}\r\n- two ^{B}\r\n  and more\r\n- three ^{C}\r\n"
    write(root, {WORKING: text})
    write_records(root, A, B, C)
    project.do("pin", B)
    before = records(root)
    start()
    project.do("forget", B, "--yes")
    project.do("restore", B, "--yes")
    assert (read(root, WORKING), records(root)) == (text, before)
    assert "already" in project.refuses("restore", B, "--yes")
    write(root, {WORKING: f"# Now\r\n- three, reworded ^{C}\r\n"})
    project.do("restore", changes(project)[0]["id"], "--yes")
    assert read(root, WORKING) == text.replace("three", "three, reworded")
    project.do("restore", C, changes(project)[1]["id"], "--yes")
    assert read(root, WORKING) == text


def test_a_purge_leaves_no_version(project, start):
    for words in "Gyokuro is kept for the best of guests.\n", "":
        write(project.folder, {"tea.md": TEA + words, "sugar.md": memory("sugar", f"For guests {len(words)}.\n")})
        start()
    delete(project, "tea.md")
    assert "recall restore" in project.refuses("forget", "tea", "--purge", "--yes")
    project.do("restore", "tea", "--yes")
    write(project.folder, {"tea.md": f"{TEA}An edit that no look has seen yet.\n"})
    project.do("forget", "tea", "--purge", "--yes")
    assert start() == ""
    assert kept("Gyokuro", "Sencha", "brew", "no look") == []
    assert "no earlier text" in project.refuses("restore", "tea", "--yes")
    delete(project, "sugar.md")
    project.do("restore", "sugar", "--yes")


def test_a_purge_reaches_the_files_that_another_program_merged_the_text_into(project, start):
    for text in f"{SUGAR}{TEA.splitlines()[-1]}\nLumps, and never loose.\n", SUGAR:
        write(project.folder, {"sugar.md": text})
        start()
    project.do("forget", "tea", "--purge", "--yes")
    assert kept("Sencha") == []
    project.do("restore", "sugar", "--yes")
    assert project.text("sugar.md") == f"{SUGAR}Lumps, and never loose.\n"


def test_a_purge_reaches_the_versions_of_a_copy(project, start):
    copies = write(project.root / ".claude/memory", {"tea.md": TEA})
    start()
    project.do("forget", project.folder / "tea.md", "--purge", "--yes")
    start()
    assert kept("Sencha") == []
    (copies / "tea.md").unlink()
    assert (start(), kept("Sencha")) == ("", [])
    assert titles(project) == ["Forget 1 memory for good"]


def test_a_purged_entry_leaves_no_version(project, start, root):
    write(root, {WORKING: f"- one ^{A}\n- the door code is written here ^{B}\n"})
    write_records(root, A, B)
    start()
    write(root, {WORKING: f"- uno ^{A}\n- the door code has changed ^{B}\n"})
    project.do("forget", B, "--purge", "--yes")
    start()
    assert kept("door") == []
    assert titles(project)[1:] == [f"Another program edited {WORKING}"]
    assert B not in read(root, METADATA)


def test_excluded_files_are_not_kept(project, start):
    write(project.root, {CONFIG: 'exclude = ["tea.md"]'})
    start()
    assert kept("Sencha") == []
    (project.folder / "tea.md").unlink()
    assert (start(), changes(project)) == ("", [])


def test_a_superseded_topic_goes_without_a_word_and_can_still_come_back(project, start):
    old = memory("old", "Boil the water.", description="SUPERSEDED by tea.md")
    write(project.folder, {"old.md": old})
    start()
    delete(project, "old.md")
    assert start() == ""
    project.do("restore", "old.md", "--yes")
    assert project.text("old.md") == old


def test_an_assistant_is_not_told_of_memory_that_it_may_not_see(project, start):
    delete(project, "tea.md")
    assert start(host="codex") == ""
    assert "tea.md" in start()


def test_an_assistant_restores_only_what_it_may_be_sent(project, start):
    project.do("archive", "sugar")
    shutil.rmtree(project.folder / ".recall/archive")
    delete(project, "tea.md")
    change, workspace = changes(project)[0]["id"], Workspace()

    def restore_as(assistant):
        policy = AssistantPolicy(workspace, ASSISTANTS[assistant], project.root, [])
        return restore.plan(Request(workspace, project.root, scope=policy.scope), change, policy=policy)

    with pytest.raises(RecallError, match="No change in this project"):
        restore_as("codex")
    assert "sugar.md is withheld" in restore_as("claude-code").make().message
    assert [name for name in tree(project.folder) if name.endswith(".md")] == ["MEMORY.md", "tea.md"]


def test_the_hook_does_not_wait_for_a_writer_or_fail_for_the_journal(project, start, monkeypatch):
    delete(project, "tea.md")
    with locked(project.folder):
        assert start() == ""
    assert "tea.md" in start()
    (seen,) = journal.seen_files()
    for damage in b"", b"[]\n", seen.read_bytes()[:-40], json.dumps({"format": 2}).encode():
        seen.write_bytes(damage)
        assert start() == ""
    assert seen.read_bytes() == damage
    monkeypatch.setenv("RECALL_STATE_DIR", str(seen))
    assert start() == ""
