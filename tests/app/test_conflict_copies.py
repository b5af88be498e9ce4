"""`check --fix` on a sync program's conflict copies."""

import json
import os
from pathlib import Path

import pytest

from tests.support.files import ARCHIVE, METADATA, WORKING, A, B, C, tree, write, write_records
from tests.support.folder import INDEX, Project, memory

MARK = ".sync-conflict-20260304-101500-K3M7Q2Z"
COPY, RECORDS = f"tea{MARK}.md", ".recall/topics.json"
BODY = "Sencha at seventy degrees.\n\n- Rinse the pot\n- Wait two minutes\n"


def tea(body=BODY, **fields):
    return memory("tea", body, **fields)


def fix(project):
    return project.run("check", "--fix", "--yes").stdout


def leaves_alone(project):
    before = tree(project.folder), tree(project.root)
    output = fix(project)
    assert (tree(project.folder), tree(project.root)) == before
    return output


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        (BODY, BODY, BODY),
        (BODY + "- Pour\n", BODY, BODY + "- Pour\n"),
        (BODY, BODY + "- Pour\n", BODY + "- Pour\n"),
        (BODY + "- Pour\n", BODY + "- Serve hot\n", BODY + "- Pour\n- Serve hot\n"),
        (BODY + "\nNo milk.\n", BODY + "\nAssam in winter.\n", BODY + "\nNo milk.\n\nAssam in winter.\n"),
        (BODY + "No milk.\n", BODY + "Assam in winter.\n", BODY + "No milk.\nAssam in winter.\n"),
        (BODY + "\n## A\n\nOne.\n", BODY + "\n## B\n\nTwo.\n", BODY + "\n## A\n\nOne.\n\n## B\n\nTwo.\n"),
        (BODY + "\n## Cups\n- Blue\n", BODY + "- Pour\n", BODY + "- Pour\n\n## Cups\n- Blue\n"),
        (BODY + "- Pour\n", "First this.\n\n" + BODY, "First this.\n\n" + BODY + "- Pour\n"),
        (BODY, BODY + "\n```\na\n\nb\n```", BODY + "\n```\na\n\nb\n```\n"),
        ("- One\n- Two\n", "- Two\n- One\n", "- One\n- Two\n"),
    ],
)
def test_what_a_copy_adds_is_merged_and_undo_takes_that_back(project, ours, theirs, result):
    before = tree(write(project.folder, {"tea.md": tea(ours), COPY: tea(theirs)}))
    for _ in range(2):
        assert "(+):\n    " in fix(project)
        assert project.text("tea.md").rstrip("\n") == tea(result).rstrip("\n")
        assert project.codes() == []
        project.do("undo", "--yes")
        assert tree(project.folder) == before


@pytest.mark.parametrize(
    "theirs",
    [
        tea(BODY.replace("seventy", "eighty")),
        tea(BODY.replace("two minutes", "one minute")),
        tea(BODY.replace("Sencha at seventy degrees.", "Only coffee now.")),
        tea("Something else.\n"),
        tea(description="Green tea"),
        tea(kind="user"),
    ],
)
def test_two_versions_of_a_line_or_a_field_are_left_to_the_user(project, theirs):
    write(project.folder, {"tea.md": tea(), COPY: theirs})
    output = leaves_alone(project)
    assert "two versions of the text at tea.md:" in output
    assert all(f"+ {line}" in output for line in theirs.splitlines() if line not in tea())


def test_the_preview_shows_what_each_side_has_alone(project):
    before = tree(write(project.folder, {"tea.md": tea(BODY + "- Pour\n"), COPY: tea(BODY + "- Serve hot\n")}))
    assert "    - - Pour\n    + - Serve hot\n" in project.run("check", "--fix", "--dry-run").stdout
    assert tree(project.folder) == before


def test_the_original_keeps_its_encoding_and_line_ends(project):
    saved = "\ufeff" + tea().replace("\n", "\r\n")
    write(project.folder, {"tea.md": saved.encode(), COPY: tea(BODY + "- Pour\n").encode("utf-16")})
    fix(project)
    assert project.text("tea.md") == saved + "- Pour\r\n"


def test_quotes_and_claude_codes_stamps_make_no_conflict(project):
    header = "---\nname: tea\ndescription: {}\nmetadata:\n  type: user\n  modified: {}\n{}---\n".format
    theirs = header('"Green"', 2, "paths: pots\n") + BODY + "- Pour\n"
    write(project.folder, {"tea.md": header("Green", 1, "") + BODY, COPY: theirs})
    fix(project)
    assert project.text("tea.md") == header("Green", 1, "paths: pots\n") + BODY + "- Pour\n"


def test_several_copies_are_each_held_against_the_merged_text(project):
    copies = {"a": "- Pour slowly\n", "b": "- Pour slowly\n- Serve\n", "c": "- Pour quickly\n"}
    write(project.folder, {f"tea (conflicted copy {name}).md": tea(BODY + more) for name, more in copies.items()})
    write(project.folder, {"tea.md": tea()})
    fix(project)
    assert project.text("tea.md") == tea(BODY + "- Pour slowly\n- Serve\n")
    assert [path.name for path in project.folder.glob("tea *")] == ["tea (conflicted copy c).md"]


def test_a_copy_of_a_copy_goes_too(project):
    write(project.folder, dict.fromkeys(["tea.md", "tea 2.md", "tea 2 (conflicted copy).md"], tea()))
    fix(project)
    assert (project.text("tea.md"), project.codes()) == (tea(), [])


def test_a_line_that_was_deleted_does_not_come_back(project):
    for body in BODY, BODY.replace("- Rinse the pot\n", ""):
        write(project.folder, {"tea.md": tea(body)})
        project.keep_versions()
    write(project.folder, {COPY: tea(BODY + "- Pour\n")})
    assert "deleted on purpose" in leaves_alone(project)


def test_our_last_version_is_merged_when_the_sync_program_has_moved_it_aside(project):
    for body in BODY, BODY + "- Pour\n":
        write(project.folder, {"tea.md": tea(body)})
        project.keep_versions()
    write(project.folder, {"tea.md": tea(BODY + "- Serve hot\n"), COPY: tea(BODY + "- Pour\n")})
    fix(project)
    assert project.text("tea.md") == tea(BODY + "- Serve hot\n- Pour\n")


def test_the_journal_tells_a_rewritten_last_line_from_two_new_ones(project):
    for body in BODY, "First this.\n\n" + BODY:
        write(project.folder, {"tea.md": tea(body)})
        project.keep_versions()
    write(project.folder, {COPY: tea(BODY.replace("Wait two minutes", "Pour at once"))})
    assert "two versions" in leaves_alone(project)


def test_a_purge_takes_the_removed_copies_out_of_the_journal(project):
    line = "- [Tea](tea.md) — look for the zebra\n"
    files = {"tea.md": tea(), COPY: tea(BODY + "- Zebra\n"), "tea 2.md": tea()}
    write(project.folder, files | {"MEMORY.md": line + INDEX.splitlines()[-1], f"MEMORY{MARK}.md": line})
    fix(project)
    assert project.codes() == []
    project.do("forget", "tea", "--purge", "--yes")
    journal = b"".join(tree(Path(os.environ["RECALL_STATE_DIR"])).values()).lower()
    assert (b"zebra" in journal, b"sencha" in journal) == (False, False)


def test_a_superseded_topic_is_not_brought_back_to_life(project):
    write(project.folder, {"tea.md": tea(), COPY: tea(BODY + "- Pour\n")})
    project.do("supersede", "tea.md")
    assert "marked as superseded" in leaves_alone(project)


def test_a_copy_whose_original_is_gone_stays(project):
    write(project.folder, {f"cups{MARK}.md": memory("cups", "Upstairs.\n")})
    assert "cups.md is gone" in leaves_alone(project)


@pytest.mark.parametrize("name", [f"MEMORY{MARK}.md", "MEMORY 2.md"])
def test_an_index_gains_lines_but_none_for_a_demoted_topic(project, name):
    line = "- [Cups](cups.md) — upstairs\n"
    project.do("demote", "sugar")
    before = project.text("MEMORY.md")
    write(project.folder, {name: INDEX + line, "cups.md": memory("cups", "Upstairs.\n")})
    fix(project)
    assert (project.text("MEMORY.md"), project.codes()) == (before + line, [])


def test_two_index_lines_for_one_topic_conflict_wherever_they_stand(project):
    write(
        project.folder,
        {f"MEMORY{MARK}.md": INDEX.partition("- ")[0] + "- [Sugar](sugar.md) — who takes it\n- [Chai](tea.md)\n"},
    )
    assert "two versions" in leaves_alone(project)


@pytest.mark.parametrize(
    ("theirs", "line", "is_merged"),
    [
        (tea(BODY + "- Pour\n"), "", True),
        (tea(), "- [More](tea%202.md)\n", False),
        (tea(BODY + "- Pour\n").replace("description: All about tea\n", ""), "", False),
        (tea("- Pour\n- Serve\n- Smile\n"), "", False),
    ],
)
def test_a_name_that_people_give_too_needs_more_signs(project, theirs, line, is_merged):
    write(project.folder, {"tea.md": tea(), "tea 2.md": theirs, "MEMORY.md": INDEX + line})
    fix(project)
    assert ((project.folder / "tea 2.md").exists(), project.text("tea.md") == tea()) == (not is_merged, not is_merged)


@pytest.fixture
def store(home, root):
    write(root, {WORKING: f"- Tea is green ^{A}\n", ARCHIVE: f"# Archive\n\n- Cups are blue ^{B}\n"})
    write_records(root, A, B, C)
    return Project(home, root)


def test_a_store_gains_entries_but_none_that_has_moved(store):
    copy = f"CLAUDE.local{MARK}.md"
    write(store.root, {copy: f"- Tea is green\n- Cups are blue ^{B}\n- Jars are full ^{C}\n"})
    fix(store)
    assert (store.root / WORKING).read_text() == f"- Tea is green ^{A}\n- Jars are full ^{C}\n"
    assert not (store.root / copy).exists()


@pytest.mark.parametrize("entry", [f"- Quite another thing ^{A}", f"- Cups are red ^{B}", f"- Tea is green ^{C}"])
def test_no_id_or_entry_is_doubled(store, entry):
    write(store.root, {f"CLAUDE.local{MARK}.md": f"{entry}\n"})
    assert "version" in leaves_alone(store)


def test_a_stores_records_are_merged(store):
    records = json.loads((store.root / METADATA).read_text())
    write(store.root, {METADATA: json.dumps({A: records[A], B: records[B]})})
    write(store.root, {METADATA.replace(".json", " 2.json"): json.dumps({A: records[A], C: records[C]})})
    fix(store)
    assert json.loads((store.root / METADATA).read_text()) == records
    assert "sync-conflict" not in store.codes()


def topics(**records):
    return json.dumps({"format": 1, "topics": {f"{name}.md": record for name, record in records.items()}})


def test_the_records_of_topics_are_merged_from_several_copies(project):
    copies = {
        f".recall/topics{MARK}.json": topics(tea={"muted": True}),
        ".recall/topics 2.json": topics(sugar={"a": 1}),
    }
    before = tree(write(project.folder, {RECORDS: topics(tea={"pinned": True}), **copies}))
    fix(project)
    assert json.loads(project.text(RECORDS)) == json.loads(topics(tea={"pinned": True, "muted": True}, sugar={"a": 1}))
    assert project.codes() == []
    project.do("undo", "--yes")
    assert tree(project.folder) == before


@pytest.mark.parametrize("theirs", [topics(tea={"pinned": False}), "{", '{"format": 2}', "[]"])
def test_records_that_conflict_or_cannot_be_read_stay(project, theirs):
    write(project.folder, {RECORDS: topics(tea={"pinned": True}), ".recall/topics 2.json": theirs})
    assert "Left out" in leaves_alone(project)


def test_a_mark_that_was_taken_off_does_not_come_back(project):
    project.do("demote", "tea")
    demoted = project.text(RECORDS)
    project.do("promote", "tea")
    write(project.folder, {".recall/topics 2.json": demoted})
    assert "deleted on purpose" in leaves_alone(project)


def test_a_read_only_memory_is_left_alone(home, root):
    files = {"project.yml": "read_only_memory_patterns: [tea]\n", "memories/tea.md": BODY, f"memories/{COPY}": BODY}
    write(root / ".serena", files)
    assert "read-only" in leaves_alone(Project(home, root))


def test_a_copy_stays_if_its_original_changes_after_the_preview(project, monkeypatch):
    write(project.folder, {"tea.md": tea(), COPY: tea()})
    shorter = {"tea.md": tea(BODY.replace("- Rinse the pot\n", ""))}
    monkeypatch.setattr("recall_ls.cli.previews.confirm", lambda: write(project.folder, shorter))
    project.run("check", "--fix")
    assert project.text(COPY) == tea()
