"""No change of ours, and no undo of one, leaves a memory without a copy."""

import os
from pathlib import Path

import pytest

from recall_ls.app.hook.losses import warning
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.claude_code import ASSISTANT
from tests.support.files import INBOX, WORKING, A, B, C, read, tree, write, write_records
from tests.support.folder import FILES, INDEX, SUGAR, TEA, Project, memory
from tests.support.topics import claude_folder

SHARED = "**How to apply:** every time, without asking.\n"
SAFE = memory("safe", f"The safe is behind the zebra.\n\n{SHARED}", description="Where the zebra hides it")
SAFE_LINE = "- [Safe](safe.md) — look for the zebra\n"
CUE = (
    "water at seventy degrees, " + ", ".join(f"step {number} takes a while" for number in range(12)) + ", then a walrus"
)


def journal():
    return b"".join(tree(Path(os.environ["RECALL_STATE_DIR"])).values())


def undo(project, title):
    (change,) = (one for one in project.json("history")["changes"] if one["title"] == title)
    project.do("undo", change["id"], "--yes")


@pytest.fixture
def safe(project):
    write(project.folder, {"safe.md": SAFE, "tea.md": TEA + SHARED, "MEMORY.md": INDEX + SAFE_LINE})
    return project


@pytest.mark.parametrize("between", [[], ["demote safe"], ["archive safe"], ["rename safe vault", "rename vault safe"]])
def test_a_purge_leaves_the_only_copy_of_what_was_forgotten_before(safe, between):
    safe.do("forget", "tea", "--yes")
    for command in between:
        safe.do(*command.split())
    safe.do("forget", "safe", "--purge", "--yes")
    assert b"zebra" not in journal()
    assert b"safe" not in journal()
    undo(safe, "Forget tea.md")
    assert (safe.text("tea.md"), safe.text("MEMORY.md")) == (TEA + SHARED, INDEX)


def test_a_purge_leaves_the_other_half_of_a_change(safe):
    safe.do("archive", "tea", "safe")
    safe.do("forget", "safe", "--purge", "--yes")
    assert b"zebra" not in journal()
    undo(safe, "Archive 2 topics")
    assert (safe.text("tea.md"), safe.text("MEMORY.md")) == (TEA + SHARED, INDEX)


def test_a_purge_reaches_what_the_topic_said_before_it_was_edited(safe):
    safe.do("remember", "A second key is under the giraffe", "--to", "safe.md")
    write(safe.folder, {"safe.md": memory("safe", "Ask.\n"), "MEMORY.md": f"{INDEX}- [Safe](safe.md) — ask\n"})
    safe.do("forget", "safe", "--purge", "--yes")
    assert not any(word in journal() for word in (b"zebra", b"giraffe"))


def test_a_purge_spares_another_topic_that_had_the_name(project):
    project.do("forget", "tea", "--yes")
    write(project.folder, {"tea.md": memory("tea", "The safe is behind the zebra.\n")})
    project.do("forget", "tea", "--purge", "--yes")
    undo(project, "Forget tea.md")
    assert (project.text("tea.md"), project.text("MEMORY.md")) == (TEA, INDEX)


@pytest.mark.parametrize("is_same_project", [True, False])
def test_a_purge_leaves_a_forgotten_namesake_its_own_words(project, home, tmp_path, is_same_project):
    (tmp_path / "other/.git").mkdir(parents=True)
    other = project if is_same_project else Project(home, tmp_path / "other")
    heading, billing = "## Current status and next steps\n", "Billing is half done, and nothing else says so at all.\n"
    write(other.folder, {"status.md": memory("status", heading + billing + SHARED)})
    other.do("forget", "status", "--yes")
    write(project.folder, {"status.md": memory("status", f"{heading}The safe is behind the zebra.\n{SHARED}")})
    project.do("forget", "status", "--purge", "--yes")
    other.do("undo", other.json("history")["changes"][-1]["id"], "--yes")
    assert other.text("status.md") == memory("status", heading + billing + ("" if is_same_project else SHARED))


@pytest.mark.parametrize("command", ["rename safe vault", "archive safe", "forget safe --yes"])
def test_a_purge_reaches_a_change_that_was_taken_back(safe, command):
    safe.do(*command.split())
    safe.do("undo", "--yes")
    safe.do("forget", "safe", "--purge", "--yes")
    assert b"zebra" not in journal()


def test_a_purge_reaches_a_topic_that_was_renamed_by_hand(project):
    project.do("remember", "The safe is behind the zebra", "--name", "safe")
    (project.folder / "safe.md").rename(project.folder / "vault.md")
    write(project.folder, {"vault.md": project.text("vault.md") + "More.\n", "MEMORY.md": INDEX})
    project.do("forget", "vault", "--purge", "--yes")
    assert b"zebra" not in journal()


def test_a_purge_of_an_entry_leaves_the_others(project):
    lunch, other = f"- Lunch at noon ^{A}\n- **status**: open\n", f"- Tea at four ^{C}\n"
    write(project.root, {WORKING: f"{lunch}- The safe is behind the zebra ^{B}\n- **status**: open\n{other}"})
    write_records(project.root, A, B, C)
    project.do("forget", A, "--yes")
    project.do("demote", B)
    project.do("forget", B, "--purge", "--yes")
    assert b"zebra" not in journal()
    undo(project, "Forget “Lunch at noon”")
    assert read(project.root, WORKING) == lunch + other


def test_a_purge_removes_a_damaged_change_that_holds_the_text(safe):
    safe.do("forget", "tea", "--yes")
    (file,) = Path(os.environ["RECALL_STATE_DIR"], "journal").iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    safe.do("forget", "safe", "--purge", "--yes")
    assert b"zebra" not in journal()


def test_a_purge_names_an_archived_copy(safe):
    safe.do("archive", "safe")
    write(safe.folder, {"safe.md": memory("safe", "It has moved to the cellar.\n")})
    done = safe.do("forget", "safe", "--purge", "--yes").splitlines()[-1]
    assert str(safe.folder / ".recall/archive/safe.md") in done
    assert safe.text(".recall/archive/safe.md") == SAFE


@pytest.mark.parametrize("is_keyed", [True, False])
def test_a_purge_names_the_folder_that_the_topic_was_adopted_from(project, home, tmp_path, is_keyed):
    old = claude_folder(home, tmp_path / "old") if is_keyed else tmp_path / "old"
    project.do("adopt", write(old, {"safe.md": SAFE, "MEMORY.md": SAFE_LINE}), "--yes")
    project.do("rename", "safe", "vault")
    assert str(old / "safe.md") in project.do("forget", "vault", "--purge", "--yes").splitlines()[-1]
    assert b"zebra" not in journal()


LINES = [f"- [{name}]({name}.md) — about {name}\n" for name in ("d", "a", "c", "e", "b")]
LETTERS = {"MEMORY.md": "".join(LINES)} | {f"{name}.md": memory(name, f"About {name}.\n") for name in "abcde"}


@pytest.mark.parametrize("command", ["forget c --yes", "archive c", "demote c", "supersede c", "rename c f"])
@pytest.mark.parametrize(
    "rewrite",
    [
        sorted,
        reversed,
        lambda lines: ["# Index\n", "\n", *sorted(lines), "- A new note\n"],
        lambda lines: [line.replace("\n", "\r\n") for line in sorted(lines)],
        lambda lines: sorted(LINES),
    ],
)
def test_undo_finds_its_way_in_an_index_that_was_rewritten(home, root, command, rewrite):
    project = Project(home, root, LETTERS)
    project.do(*command.split())
    rewritten = "".join(rewrite(project.text("MEMORY.md").splitlines(keepends=True)))
    write(project.folder, {"MEMORY.md": rewritten})
    project.do("undo", "--yes")
    others = [line for line in rewritten.splitlines() if "[c]" not in line]
    assert project.text("c.md") == LETTERS["c.md"]
    assert sorted(project.text("MEMORY.md").splitlines()) == sorted([*others, LINES[2].strip()])
    assert project.text("MEMORY.md").count("\r") in (0, len(others) + 1)


@pytest.mark.parametrize("index", [None, "", "# Reworded\n- [Sweet](sugar.md) — for guests"])
def test_a_forgotten_topic_comes_back_whatever_became_of_the_index(project, index):
    project.do("forget", "tea", "--yes")
    (project.folder / "MEMORY.md").unlink() if index is None else write(project.folder, {"MEMORY.md": index})
    project.do("undo", "--yes")
    assert project.text("tea.md") == TEA
    assert sorted(project.text("MEMORY.md").splitlines()) == sorted([*(index or "").splitlines(), INDEX.split("\n")[1]])


@pytest.mark.parametrize("command", ["forget c --yes", "archive c"])
def test_a_topic_comes_back_with_a_new_line_if_its_row_was_rewritten(home, root, command):
    project = Project(home, root, LETTERS | {"MEMORY.md": "- [a](a.md) · [b](b.md) · [c](c.md)\n"})
    project.do(*command.split())
    write(project.folder, {"MEMORY.md": "- [b](b.md) · [a](a.md)\n"})
    project.do("undo", "--yes")
    assert project.text("c.md") == LETTERS["c.md"]
    assert project.text("MEMORY.md") == "- [b](b.md) · [a](a.md)\n- [c](c.md) — All about c\n"


def test_a_forgotten_entry_comes_back_whole_into_a_file_that_was_sorted(project):
    lunch, tea, walk = (
        f"- Lunch ^{A}\n- **due**: May\n",
        f"- Tea ^{B}\n- **due**: June\n  and later\n",
        f"- Walk ^{C}\n",
    )
    write(project.root, {WORKING: walk + lunch + tea})
    write_records(project.root, A, B, C)
    project.do("forget", A, "--yes")
    write(project.root, {WORKING: tea + walk})
    project.do("undo", "--yes")
    assert read(project.root, WORKING).replace(lunch, "", 1) == tea + walk


def test_an_entry_that_undo_moved_back_is_missed_where_it_went(project):
    write(project.root, {WORKING: f"- Lunch at noon ^{A}\n- Tea ^{B}\n", INBOX: "# Inbox\n"})
    write_records(project.root, A, B)
    project.do("demote", A)
    project.do("undo", "--yes")
    assert project.codes() == []
    write(project.root, {WORKING: f"- Tea ^{B}\n"})
    (line,) = project.run("check").stdout.splitlines()
    assert line.startswith(WORKING)
    assert line.endswith("[lost-entry]")


@pytest.fixture
def trimmed(project):
    write(project.folder, {"MEMORY.md": INDEX.replace("how to brew it", CUE)})
    project.do("trim", "tea")
    assert project.codes() == []
    return project


@pytest.mark.parametrize("way", ["check --fix --yes", "undo --yes"])
def test_trimmed_words_that_a_rewrite_dropped_are_reported_and_come_back(trimmed, way):
    write(trimmed.folder, {"tea.md": f"{TEA}\nOolong too.\n"})
    assert trimmed.codes() == ["lost-entry"]
    trimmed.do(*way.split())
    assert CUE in trimmed.text("tea.md") + trimmed.text("MEMORY.md")
    assert "Oolong too." in trimmed.text("tea.md")
    assert trimmed.codes() == []


def test_trimmed_words_are_missed_after_a_rename_too_and_the_start_says_so(trimmed):
    trimmed.do("rename", "tea", "chai")
    write(trimmed.folder, {"chai.md": TEA.replace("name: tea", "name: chai")})
    assert trimmed.codes() == ["lost-entry"]
    workspace = Workspace()
    assert "chai.md has lost text" in warning(workspace, AssistantPolicy(workspace, ASSISTANT, trimmed.root, ()))


def test_trimmed_words_can_be_reworded_or_let_go(trimmed):
    write(trimmed.folder, {"tea.md": trimmed.text("tea.md").replace("step 3 takes", "and step 3 needs")})
    assert trimmed.codes() == []
    write(trimmed.folder, {"tea.md": TEA})
    trimmed.do("keep", "tea")
    assert trimmed.codes() == []


@pytest.mark.parametrize("flags", [[], ["--purge"]])
def test_a_new_topic_has_not_lost_the_words_of_a_forgotten_one(trimmed, flags):
    trimmed.do("forget", "tea", "--yes", *flags)
    assert (b"walrus" in journal()) is (not flags)
    write(trimmed.folder, FILES)
    assert trimmed.codes() == []
    assert trimmed.text("sugar.md") == SUGAR


def test_history_quotes_an_entry_without_its_secret_and_no_longer_once_it_is_purged(project):
    write(project.root, {WORKING: f"- Zebra door, password: Xk29fjQp7w ^{A}\n"})
    write_records(project.root, A)
    project.do("pin", A)
    assert project.json("history")["changes"][0]["title"] == "Pin “Zebra door, password: ‹secret›”"
    project.do("forget", A, "--purge", "--yes")
    assert "Zebra" not in project.do("history")
    assert b"Zebra" not in journal()
