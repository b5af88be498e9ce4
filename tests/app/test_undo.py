"""The journal, as `undo` and `history` show it."""

import os
import stat
import sys
import time
from pathlib import Path

import pytest

from recall_ls.disk.journal import files
from tests.faults.jobs import JOBS, lay_out, run
from tests.support.files import ARCHIVE, WORKING, A, B, read, tree, write, write_records
from tests.support.folder import FILES, INDEX, TEA, Project


def journal():
    return sorted(Path(os.environ["RECALL_STATE_DIR"], "journal").iterdir())


def titles(project):
    return [(one["title"], one["undone"]) for one in project.json("history")["changes"]]


@pytest.mark.parametrize("name", [name for name, job in JOBS.items() if not job.first and "purge" not in name])
def test_every_command_is_taken_back_to_the_byte(root, name):
    def everything():
        return tree(root), {path: path.stat().st_mode for path in root.rglob("*")}

    lay_out(root, JOBS[name].files)
    before = everything()
    assert run(root, JOBS[name].command, JOBS[name].stdin).exit_code == 0
    assert everything() != before
    assert run(root, "undo --yes").exit_code == 0
    assert everything() == before


def test_each_undo_goes_one_change_back_and_an_undo_can_be_taken_back(project):
    start = tree(project.folder)
    project.do("rename", "tea", "chai")
    renamed = tree(project.folder)
    project.do("archive", "sugar")
    assert project.run("undo").exit_code == 1
    project.do("undo", "--dry-run")
    for expected in renamed, start:
        project.do("undo", stdin="y\n")
        assert tree(project.folder) == expected
    assert project.do("undo", "--yes") == "Nothing to undo.\n"
    project.do("undo", project.json("history")["changes"][0]["id"], "--yes")
    assert tree(project.folder) == renamed
    assert titles(project)[-2:] == [("Archive sugar.md", True), ("Rename tea.md to chai.md", False)]
    assert "No change in this project" in project.refuses("undo", "abc")


def test_another_project_has_its_own_history_also_in_a_shared_folder(project, home, tmp_path):
    write(home, {".clacky/memories/cups.md": "---\ntopic: Cups\ndescription: Where they are\n---\nUpstairs.\n"})
    other = Project(home, write(tmp_path.resolve() / "other", {".git/HEAD": ""}))
    project.do("pin", "tea")
    project.do("archive", "cups")
    assert (titles(other), other.do("undo", "--yes")) == ([], "Nothing to undo.\n")
    assert len(other.json("history", "--root", project.root)["changes"]) == 2


def test_lines_that_another_program_wrote_since_are_kept(project):
    project.do("demote", "tea")
    write(project.folder, {"MEMORY.md": project.text("MEMORY.md") + "- [Milk](milk.md) — theirs\n"})
    project.do("undo", "--yes")
    assert project.text("MEMORY.md") == INDEX + "- [Milk](milk.md) — theirs\n"


@pytest.mark.parametrize(
    ("command", "theirs"),
    [
        ("remember Milk --name milk", {"milk.md": "---\nname: milk\n---\nMilk, and oat milk.\n"}),
        ("forget tea --yes", {"tea.md": "Another tea.\n"}),
        ("rename tea chai", {"tea.md": "Another tea.\n"}),
        ("rename tea chai", {"MEMORY.md": INDEX.replace("tea.md) — how", "chai.md) — when")}),
    ],
)
def test_what_cannot_be_kept_refuses_the_undo(project, command, theirs):
    project.do(*command.split())
    write(project.folder, theirs)
    assert "Nothing was written" in project.refuses("undo", "--yes")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"\xff junk",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"brew", b"stew"),
        lambda data: data.replace(b'"format": 1', b'"format": 2', 1),
    ],
    ids=["junk", "cut", "changed", "later"],
)
def test_a_damaged_journal_is_named_and_stops_no_new_change(project, damage):
    project.do("demote", "tea")
    (file,) = journal()
    file.write_bytes(damage(file.read_bytes()))
    assert str(file) in project.refuses("undo", "--yes")
    assert str(file) in project.refuses("history")
    project.do("archive", "sugar")
    project.do("undo", "--yes")
    assert project.text("tea.md") == TEA


def test_nothing_is_written_that_the_journal_cannot_record(project, monkeypatch, home):
    monkeypatch.setenv("RECALL_STATE_DIR", str(write(home, {"file": ""}) / "file"))
    assert "RECALL_STATE_DIR" in project.refuses("demote", "tea")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_the_journal_is_private(project):
    project.do("demote", "tea")
    (file,) = journal()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o600, 0o700]


def test_the_journal_is_bounded_in_age_and_size(project, monkeypatch):
    project.do("pin", "tea")
    os.utime(journal()[0], (time.time() - 31 * 86_400,) * 2)
    project.do("pin", "sugar")
    project.do("unpin", "sugar")
    assert [title for title, _ in titles(project)] == ["Unpin sugar.md", "Pin sugar.md"]
    monkeypatch.setattr(files, "MOST_BYTES", 10)
    project.do("demote", "tea")
    project.do("undo", "--yes")
    assert (len(titles(project)), project.text("MEMORY.md")) == (1, FILES["MEMORY.md"])


def test_a_moved_entry_that_is_in_no_file_is_lost_until_it_is_let_go(project):
    write(project.root, {WORKING: f"- Lunch at noon ^{A}\n- Tea at four ^{B}\n", ARCHIVE: "# Archive\n"})
    write_records(project.root, A, B)
    project.do("archive", A)
    assert "Lunch" in read(project.root, ARCHIVE)
    write(project.root, {ARCHIVE: "# Archive\n"})
    assert "lost-entry" in project.codes()
    project.do("forget", A, "--yes")
    assert project.codes() == []
