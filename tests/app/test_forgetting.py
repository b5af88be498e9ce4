import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from recall_ls.app.commands import forget
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.search.embedding.cache import VectorCache
from recall_ls.search.embedding.purges import FOLDER
from tests.support.files import WORKING, A, B, read, records, tree, write, write_records
from tests.support.folder import SUGAR, TEA


def test_the_preview_names_the_links_and_only_a_yes_removes_the_topic_its_line_and_its_record(project):
    project.do("pin", "tea")
    before = tree(project.folder)
    declined = project.run("forget", "tea")
    assert (declined.exit_code, tree(project.folder)) == (1, before)
    assert "sugar.md:6" in declined.stdout
    project.do("forget", "tea", stdin="y\n")
    assert project.text("sugar.md") == SUGAR
    assert not any(b"tea" in data for name, data in tree(project.folder).items() if name != "sugar.md")
    project.do("undo", "--yes")
    assert tree(project.folder) == before


def test_an_entry_goes_with_its_attributes_and_its_record(project):
    write(project.root, {WORKING: f"- Lunch at noon ^{A}\n- **due**: May\n- After `{A}`, tea ^{B}\n"})
    write_records(project.root, A, B)
    assert f"{WORKING}:3" in project.do("forget", A, "--yes")
    assert (read(project.root, WORKING), list(records(project.root))) == (f"- After `{A}`, tea ^{B}\n", [B])


def test_what_was_written_since_the_preview_is_not_forgotten(project):
    change = forget.plan(Request(Workspace(), project.root), ["tea"]).preview().change
    before = tree(write(project.folder, {"tea.md": f"{TEA}A new fact.\n"}))
    with pytest.raises(RecallError, match="changed since the preview"):
        change.make()
    assert tree(project.folder) == before


@pytest.mark.parametrize("kind", ["topic", "entry"])
def test_purge_leaves_no_copy_and_keeps_the_changes_that_hold_none(project, home, kind):
    write(project.root, {WORKING: "- The safe is behind the zebra\n"})
    if kind == "entry":
        project.do("init-ids", "--yes")
        (ref,) = records(project.root)
    else:
        (project.root / WORKING).unlink()
        project.do("remember", "The safe is behind the zebra", "--name", "safe")
        project.do("rename", "safe", ref := "vault")
    project.do("demote", ref)
    project.do("archive", ref)
    project.do("remember", "Milk goes in last", "--to", "tea.md")
    cache = VectorCache(Path(os.environ["RECALL_CACHE_DIR"], FOLDER), "model")
    cache.put({"The safe is behind the zebra": (b"zebra summary", b"zebra tokens")})
    assert sum(b"zebra" in data for data in tree(home).values()) > 2

    project.do("forget", ref, "--purge", "--yes")
    assert [name for folder in (home, project.root) for name, data in tree(folder).items() if b"zebra" in data] == []
    with closing(sqlite3.connect(cache.path)) as database:
        assert database.execute("SELECT count(*) FROM tokens").fetchone() == (0,)
    assert "cannot be taken back" in project.refuses("undo", "--yes")
    assert "lost-entry" not in project.codes()
    _, kept, *_ = project.json("history")["changes"]
    project.do("undo", kept["id"], "--yes")
    assert project.text("tea.md") == TEA


def test_purge_leaves_no_copy_in_a_neighbours_record_and_says_how_to_purge_late(project):
    project.do("demote", "sugar")
    project.do("forget", "tea", "--yes")
    assert not any(b"brew" in data for data in tree(project.folder).values())
    assert "recall undo" in project.refuses("forget", "tea", "--purge", "--yes")


def test_a_preview_masks_a_password_whose_label_is_on_another_line(project):
    table = "| Host | Password |\n| --- | --- |\n| kiln | Xk9mQ2vLp7 |\n"
    write(project.folder, {"tea.md": TEA + table})
    write(project.root, {WORKING: "## Password\n\n- Zr4tW8nBq1\n"})
    assert "| kiln | ‹secret› |" in project.do("forget", "tea", "--dry-run")
    assert "Before: - ‹secret›" in project.do("init-ids", "--dry-run")
