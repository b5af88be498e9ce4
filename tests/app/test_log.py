"""`recall log`, how its record follows changes to memory, and muting."""

import json
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from recall_ls.disk.recall_log import Given, record
from recall_ls.disk.recall_log.files import log_folder
from tests.support.files import WORKING, A, B, records, tree, write, write_records
from tests.support.folder import TEA, memory
from tests.support.topics import TOKEN, gave

NOW = datetime.now(UTC).replace(microsecond=0)


def names(project, *options):
    """For each conversation, what it was given and is not forgotten."""
    found = project.json("log", *options)["conversations"]
    return [[row["name"] for row in one["given"] if not row["forgotten"]] for one in found]


def on_record():
    return "".join(file.read_text() for file in log_folder().iterdir())


def give_entries(root):
    write(root, {WORKING: f"- Lunch at noon ^{A}\n- Tea at five ^{B}\n"})
    write_records(root, A, B)
    given = [Given(root / WORKING, line, id_, "text", "prompt", "", 1) for line, id_ in enumerate([A, B], 1)]
    record(root, "codex", "one", "", given, NOW)


def test_with_nothing_on_record_it_says_so(project):
    result = project.run("log")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "No conversation of this project is on record yet" in result.stderr
    assert project.json("log") == {"conversations": [], "total": 0, "unreadable": []}


def test_conversations_come_newest_first_and_each_before_its_subagents(project, tmp_path):
    root, tea, sugar = project.root, project.folder / "tea.md", project.folder / "sugar.md"
    early, late = (datetime(2026, 3, day, 9, 30).astimezone() for day in (2, 3))
    record(root, "codex", "old", "", [], early)
    record(root, "claude-code", "new", "", [Given(tea, None, None, "guard", "command", "guards: boil", 1)], late)
    later = late + timedelta(minutes=1)
    record(root / "src", "claude-code", "new", "a1", [Given(sugar, 6, None, "pointer", "subagent", "", 0.5)], later)
    record(tmp_path / "elsewhere", "codex", "other", "", [], late)
    assert project.do("log").splitlines() == [
        "2026-03-03 09:30  claude-code  new",
        "  09:30  tea.md  guard    command (guards: boil)",
        "",
        "2026-03-03 09:31  claude-code, subagent a1  new",
        "  09:31  sugar.md:6  pointer  subagent",
        "",
        "2026-03-02 09:30  codex  old",
        "  nothing was given",
    ]
    assert "1 of 2 conversations" in project.run("log", "--limit", 1).stderr
    parent, subagent = project.json("log", "--limit", 1)["conversations"]
    at = f"{late.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    row = {"at": at, "path": str(tea), "name": "tea.md", "line": None, "id": None, "form": "guard", "step": "command"}
    row |= {"trigger": "guards: boil", "score": 1, "forgotten": False}
    head = {"assistant": "claude-code", "session": "new", "subagent": None, "project": str(root), "began": at}
    assert (parent, subagent["subagent"]) == (head | {"given": [row]}, "a1")


def test_what_is_on_record_stays_text(project):
    given = Given(project.folder / "a\x1b[2J.md", None, None, "text", "file", f"words: \u202e\n{TOKEN}", 1)
    record(project.root, "codex", "\x1b]0;x\a", "\r", [given], NOW)
    shown = project.do("log")
    assert [part for part in ("\x1b", "\u202e", "\r", "\a", TOKEN) if part in shown] == []
    assert r"a\x1b[2J.md" in shown


@pytest.mark.parametrize("text", ["{", '{"format": 2}'])
def test_a_file_that_cannot_be_read_is_named_and_the_rest_is_listed(project, text):
    gave(project.root, project.folder / "tea.md")
    write(log_folder(), {"other.json": text})
    result = project.run("log")
    assert (result.exit_code, "tea.md" in result.stdout, "other.json" in result.stderr) == (0, True, True)


def test_worktrees_count_together_while_they_share_memory(project, tmp_path):
    worktree = tmp_path.resolve() / "feature"
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-C", project.root]
    for command in ["init"], ["commit", "--allow-empty", "-m", "First"], ["worktree", "add", worktree]:
        subprocess.run([*git, *command], check=True, capture_output=True)
    gave(project.root, session="main", days_ago=2)
    gave(worktree, session="quiet", days_ago=1)
    gave(worktree, project.folder / "tea.md")
    assert names(project) == names(project, "--root", worktree) == [["tea.md"], [], []]
    shutil.rmtree(project.folder)
    assert project.json("log")["total"] == 2


def test_a_store_in_the_home_does_not_claim_other_projects_conversations(project, home):
    write(home, {WORKING: "- Lunch\n"})
    gave(project.root, project.folder / "tea.md")
    assert names(project, "--root", home) == []
    assert names(project, "--root", home, "--memories", project.folder) == [["tea.md"]]


def test_it_follows_a_rename_the_archive_and_their_undo(project):
    gave(project.root, project.folder / "tea.md")

    def after(*command):
        project.do(*command, "--yes")
        return project.json("log")["conversations"][0]["given"][0]["path"]

    live, archived = str(project.folder / "chai.md"), str(project.folder / ".recall/archive/chai.md")
    assert after("rename", "tea", "chai") == live
    assert [after("archive", "chai"), after("promote", "chai")] == [archived, live]
    assert [after("undo") for _ in range(3)] == [archived, live, str(project.folder / "tea.md")]


def test_a_forgotten_topic_keeps_its_rows_from_a_later_namesake_and_has_them_again_after_undo(project):
    gave(project.root, project.folder / "tea.md", session="first", days_ago=1)
    project.do("forget", "tea", "--yes")
    assert "tea.md (forgotten)" in project.do("log")
    project.do("remember", "Oolong now", "--name", "tea")
    gave(project.root, project.folder / "tea.md", session="second")
    project.do("rename", "tea", "oolong")
    assert names(project) == [["oolong.md"], []]
    for _ in range(3):
        project.do("undo", "--yes")
    assert (project.text("tea.md"), names(project)) == (TEA, [[], ["tea.md"]])


def test_a_purge_leaves_no_name_or_trigger_of_a_topic_however_it_was_renamed(project):
    folder = write(project.folder, {"salary.md": memory("pay", "A lot.\n")})
    gave(project.root, folder / "salary.md", trigger="words: payday")
    gave(project.root, folder / "sugar.md")
    (folder / "salary.md").rename(folder / "wages.md")
    gave(project.root, folder / "wages.md", trigger="words: payday")
    project.do("rename", "wages.md", "income")
    cut_short = json.dumps({"path": str(folder / "income.md")})[:-1]
    write(log_folder(), {"damaged.json": cut_short, "draft": cut_short})
    project.do("forget", "income", "--purge", "--yes")
    assert [word for word in ("salary", "wages", "income", "payday") if word in on_record()] == []
    assert names(project) == [["sugar.md"]]


def test_an_entry_is_shown_by_its_words_until_a_purge_takes_its_id(project):
    give_entries(project.root)
    assert (names(project), "Lunch" in on_record()) == ([["“Lunch at noon”", "“Tea at five”"]], False)
    project.do("forget", A, "--purge", "--yes")
    assert (names(project), A in on_record()) == ([["“Tea at five”"]], False)


def test_muting_a_topic_is_no_review_and_leaves_it_to_be_found(project):
    before = tree(project.folder)
    assert project.do("mute", "tea").startswith("Muted tea.md")
    assert json.loads(project.text(".recall/topics.json")) == {"format": 1, "topics": {"tea.md": {"muted": True}}}
    assert project.json("search", "sencha")["hits"][0]["path"] == str(project.folder / "tea.md")
    assert "Sencha" in project.do("topic", "sencha tea")
    project.do("unmute", "tea")
    assert json.loads(project.text(".recall/topics.json"))["topics"] == {"tea.md": {"muted": False}}
    project.do("undo", "--yes")
    project.do("undo", "--yes")
    assert tree(project.folder) == before


def test_a_muted_entry_stays_due_and_the_review_offers_no_muting(project):
    write(project.root, {"memory/registers/food.md": f"- Lunch at noon ^{A}\n- Tea at five ^{B}\n"})
    old = {"last_reviewed_at": "2020-01-01T00:00:00Z", "tier": "register"}
    write_records(project.root, **{A: old, B: old})
    project.do("mute", A)
    assert records(project.root) == {A: old | {"muted": True}, B: old}
    offers = [one["actions"] for one in project.json("maintain")["candidates"]]
    assert offers == [["keep", "pin", "snooze", "archive", "supersede"]] * 2
