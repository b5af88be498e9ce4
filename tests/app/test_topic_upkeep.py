"""The actions of upkeep on topics, renaming, and their review."""

import json
import os
import sys

import pytest

from recall_ls.disk.paths import from_home
from tests.support.files import WORKING, A, read, records, tree, write, write_records
from tests.support.folder import FILES, INDEX, SUGAR, TEA, memory
from tests.support.topics import commit, make_repository


@pytest.mark.parametrize("ref", ["tea", "tea.md", "TEA", "Green tea", "path", "relative"])
def test_a_topic_is_named_by_its_path_its_file_or_its_name(project, ref):
    write(project.folder, {"tea.md": TEA.replace("name: tea", "name: Green tea")})
    path = project.folder / "tea.md"
    project.do("pin", {"path": path, "relative": os.path.relpath(path, project.root)}.get(ref, ref))
    stored = json.loads(project.text(".recall/topics.json"))
    assert (stored["format"], list(stored["topics"]), stored["topics"]["tea.md"]["pinned"]) == (1, ["tea.md"], True)
    assert sorted(tree(project.folder)) == [".recall/topics.json", "MEMORY.md", "sugar.md", "tea.md"]


def test_a_ref_that_is_unknown_or_ambiguous_refuses_them_all(project):
    assert "Did you mean sugar.md?" in project.refuses("archive", "tea", "sugarr")
    assert "is not a topic" in project.refuses("archive", "MEMORY.md")
    write(project.root, {".serena/memories/tea.md": "Black.\n"})
    message = project.refuses("archive", "tea")
    assert str(project.folder / "tea.md") in message
    assert str(project.root / ".serena" / "memories" / "tea.md") in message


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_demoted_topic_is_recalled_and_no_finding_and_promote_gives_its_line_back(project, line_end):
    write(project.folder, {"MEMORY.md": (index := INDEX.replace("\n", line_end))})
    project.do("demote", "tea")
    assert project.text("MEMORY.md") == f"# Index{line_end}- [Sugar](sugar.md) — who takes it{line_end}"
    write(project.folder, {"sugar.md": memory("sugar", "Only for guests.\n")})
    assert project.codes() == []
    assert "Nothing to fix" in project.do("check", "--fix", "--yes")
    assert "seventy" in project.do("topic", "sencha tea degrees")
    project.do("promote", "tea")
    assert project.text("MEMORY.md") == index


def test_lines_come_back_to_their_places_in_any_order(project):
    index = INDEX.replace("# Index\n", "# Index\n\n") + "\n## Notes\n- Cups are upstairs\n"
    write(project.folder, {"MEMORY.md": index})
    project.do("demote", "tea", "sugar")
    project.do("promote", "sugar", "tea")
    assert project.text("MEMORY.md") == index


@pytest.mark.parametrize(
    ("index", "refs", "after"),
    [
        ("- [T](tea.md) — hot; [S](sugar.md) — sweet\n", "tea", "- [S](sugar.md) — sweet\n"),
        ("- [T](tea.md) — hot; [S](sugar.md) — sweet\n", "sugar", "- [T](tea.md) — hot\n"),
        ("- Pantry: [T](tea.md), [S](sugar.md) — on the shelf\n", "sugar", "- Pantry: [T](tea.md) — on the shelf\n"),
        ("- Pantry: [T](tea.md), [S](sugar.md)\n", "tea sugar", "- Pantry: \n"),
        ("## [Tea](tea.md)\nAsk before [[sugar|sweetening]] it.\n", "tea sugar", "## Tea\nAsk before sweetening it.\n"),
        ("- [S](sugar.md)\n- [T](tea.md)\n  - green only\n", "tea", "- [S](sugar.md)\n"),
        ("- [Tea](tea.md)\n  - [S](sugar.md)\n", "tea", "- Tea\n  - [S](sugar.md)\n"),
        ("- [T](tea.md) — no [S](sugar.md)\n- [S](sugar.md)\n", "sugar tea", ""),
    ],
)
def test_an_untidy_index_stays_readable(project, index, refs, after):
    write(project.folder, {"MEMORY.md": index})
    project.do("demote", *refs.split())
    assert project.text("MEMORY.md") == after
    project.do("promote", *refs.split())
    assert project.codes() == []


@pytest.mark.parametrize("index", ["Ask Sam, and see tea.md.\n", "- [Tea][t]\n\n[t]: tea.md\n"])
def test_a_topic_with_no_line_of_its_own_is_not_demoted(project, index):
    write(project.folder, {"MEMORY.md": index})
    assert "Edit MEMORY.md:" in project.refuses("demote", "tea")


def test_a_line_that_has_left_the_index_is_found_and_follows_renames(project):
    write(project.folder, {"MEMORY.md": (index := INDEX.replace("how to brew it", "kyusu, no [S](sugar.md)"))})
    for command in "demote sugar", "demote tea", "rename tea chai", "archive chai", "rename sugar honey":
        project.do(*command.split())
    assert project.text("MEMORY.md") == "# Index\n"
    assert "chai.md" in project.json("search", "kyusu")["hits"][0]["path"]
    project.do("promote", "chai")
    project.do("promote", "honey")
    expected = index.replace("tea.md", "chai.md").replace("sugar.md", "honey.md")
    assert sorted(project.text("MEMORY.md").splitlines()) == sorted(expected.splitlines())


def test_a_note_that_cites_an_archived_topic_stays(project):
    lines = "- How we make it in this house: [t](tea.md)\n- Never brew on a Friday (see [why](tea.md))\n"
    write(project.folder, {"MEMORY.md": INDEX + lines})
    project.do("archive", "tea")
    assert project.text("MEMORY.md").endswith("it\n- Never brew on a Friday (see [why](.recall/archive/tea.md))\n")


def test_links_from_the_projects_other_memory_follow(project):
    write(
        project.root,
        {".claude/memory/cups.md": memory("cups", "Upstairs.\n"), WORKING: "See [c](.claude/memory/cups.md)\n"},
    )
    write(project.root, {".claude/agent-memory/cook/MEMORY.md": "- [c](../../memory/cups.md)\n"})
    before = tree(project.root)
    assert f"{WORKING}:1" in project.do("forget", "cups", "--dry-run")
    project.do("rename", "cups", "mugs")
    project.do("archive", "mugs")
    assert read(project.root, WORKING) == "See [c](.claude/memory/.recall/archive/mugs.md)\n"
    assert "broken-link" not in project.codes()
    project.do("undo", "--yes")
    project.do("undo", "--yes")
    assert tree(project.root) == before


def test_rename_names_what_it_left(project):
    write(project.folder, {"a.md": '![[tea]]\n<a href="tea.md">\ngreen-tea.md\n', "b.md": "é".encode("latin-1")})
    assert "old name, at a.md:2, b.md (which cannot be read), sugar.md:6." in project.do("rename", "tea", "chai")


def test_a_file_that_a_folder_is_known_by_stays(project):
    write(project.root, {"memory-bank/projectbrief.md": "A shop.\n", "memory-bank/notes.md": "Notes.\n"})
    assert "must stay" in project.refuses("archive", "projectbrief")


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_topic_with_a_second_name_stays(project):
    (project.folder / "alias.md").symlink_to("tea.md")
    assert "alias.md is a link" in project.refuses("rename", "tea", "chai")


def test_an_archived_topic_keeps_its_links_is_searched_and_never_recalled(project):
    project.do("archive", "tea")
    assert "tea" not in project.text("MEMORY.md")
    assert "[green](.recall/archive/tea.md#water), but not `[x](tea.md)`" in project.text("sugar.md")
    assert project.codes() == []
    (hit,) = project.json("search", "sencha")["hits"]
    assert (hit["tier"], hit["status"]) == ("archive", "archived")
    assert "seventy" not in project.do("topic", "sencha tea degrees")
    assert "archive already" in project.refuses("archive", "tea")
    project.do("promote", "tea")
    assert {name: project.text(name) for name in FILES} == FILES


def test_a_superseded_topic_is_not_recalled_and_comes_up_for_the_archive(project):
    project.do("supersede", "tea")
    assert "seventy" not in project.do("topic", "sencha tea degrees")
    assert [(one["name"], one["actions"][0]) for one in project.json("maintain")["topics"]] == [("tea.md", "archive")]


def test_entries_and_topics_are_one_change(project):
    write(project.root, {WORKING: f"- Lunch is at noon ^{A}\n"})
    write_records(project.root, A)
    before = tree(project.root), tree(project.folder)
    assert "in working memory already" in project.refuses("promote", "tea", A)
    project.do("demote", "tea", A)
    project.do("promote", A)
    assert f"- Lunch is at noon ^{A}" in read(project.root, WORKING)
    assert records(project.root)[A]["tier"] == "working"
    project.do("undo", "--yes")
    project.do("undo", "--yes")
    assert (tree(project.root), tree(project.folder)) == before


@pytest.mark.parametrize("command", ["archive tea", "demote tea", "pin tea", "rename tea chai", "remember Milk"])
def test_a_dry_run_shows_the_change_and_writes_nothing(project, home, command):
    before = tree(home)
    assert f"Claude Code, in {from_home(project.folder)}:" in project.do(*command.split(), "--dry-run")
    assert tree(home) == before


def test_an_index_that_its_host_writes_is_never_written(project):
    write(
        project.root, {".qwen/memory/MEMORY.md": "- [Chai](chai.md)\n", ".qwen/memory/chai.md": memory("chai", "Hot.")}
    )
    assert "writes its index itself" in project.refuses("demote", "chai")
    project.do("rename", "chai", "masala")
    project.do("remember", "Cups are upstairs", "--to", ".qwen/memory")
    assert read(project.root, ".qwen/memory/MEMORY.md") == "- [Chai](chai.md)\n"


@pytest.mark.parametrize("stored", ["{", '{"format": 2, "topics": {}}', '{"format": 1, "topics": []}'])
def test_records_that_cannot_be_read_are_never_replaced(project, stored):
    write(project.folder, {".recall/topics.json": stored})
    assert "topics.json" in project.refuses("pin", "tea")


@pytest.mark.parametrize("command", ["rename tea chai", "archive tea", "forget tea --yes", "demote tea"])
def test_a_topic_stays_while_its_index_cannot_be_read(project, command):
    write(project.folder, {"MEMORY.md": INDEX.encode("cp1252")})
    assert "MEMORY.md" in project.refuses(*command.split())


def test_rename_changes_the_file_its_name_its_record_and_its_links_but_no_code(project):
    write(project.folder, {"sugar.md": SUGAR + "```\n[[tea]]\n```\n"})
    project.do("pin", "tea")
    project.do("rename", "tea", "Зелёный чай")
    assert project.text("зелёный-чай.md") == TEA.replace("name: tea", "name: зелёный-чай")
    assert project.text("MEMORY.md") == INDEX.replace("tea.md", "зелёный-чай.md")
    assert project.text("sugar.md").endswith(
        "See [[зелёный-чай]] and [green](зелёный-чай.md#water), but not `[x](tea.md)`.\n```\n[[tea]]\n```\n"
    )
    assert list(json.loads(project.text(".recall/topics.json"))["topics"]) == ["зелёный-чай.md"]
    assert project.codes() == []


@pytest.mark.parametrize("name", ["sugar", "SUGAR.md", "../tea", "/tmp/tea", "a/../../b", "MEMORY", ".tea", "", "nul"])
def test_a_name_that_is_taken_or_unsound_is_refused(project, name):
    assert "name" in project.refuses("rename", "tea", name)


def full_index(project, count=190):
    files = {f"t{n}.md": memory(f"t{n}", f"Fact {n}.\n") for n in range(count)}
    lines = [f"- [T{n}](t{n}.md) — fact {n}" for n in range(count)]
    lines[5] += ", shipped and closed"
    write(project.folder, files | {"MEMORY.md": INDEX + "\n".join(lines) + "\n"})
    for number in range(count):
        os.utime(project.folder / f"t{number}.md", (1e9 - number * 1e5,) * 2)


def test_maintain_slims_a_full_index_and_undo_gives_back_every_byte(project):
    full_index(project)
    project.do("pin", "t189")
    before, due = tree(project.folder), project.json("maintain")["topics"]
    assert [(one["name"], one["reason"]) for one in due[:2]] == [("t5.md", "finished"), ("t188.md", "oldest")]
    assert project.run("maintain", stdin="d\nf\nc\n").exit_code == 1
    assert tree(project.folder) == before
    project.do("maintain", stdin="d\nf\ny\n")
    assert project.text("MEMORY.md").count("\n") == 140
    assert (project.codes(), project.json("maintain")["topics"]) == ([], [])
    project.do("undo", "--yes")
    assert tree(project.folder) == before


def test_a_long_line_is_trimmed_and_its_words_move_to_the_topic(project):
    cue = "brewing. " + " ".join(f"word{n}" for n in range(2600))
    write(project.folder, {"MEMORY.md": INDEX.replace("how to brew it", cue)})
    assert project.json("maintain")["topics"][0]["reason"] == "long-line"
    project.do("maintain", stdin="t\ny\n")
    assert len(project.text("MEMORY.md")) < 300
    assert project.text("tea.md") == f"{TEA}\n{cue}\n"


def test_maintain_proposes_copies_and_stale_paths_until_they_are_reviewed(project):
    make_repository(project.root)
    commit(project.root, {"src/kettle.py": "boil"})
    commit(project.root, removed=["src/kettle.py"])
    body = " ".join(f"Step {n} of the ceremony takes a while." for n in range(9))
    files = {"a.md": memory("a", body), "b.md": memory("b", body), "tea.md": TEA + "Boil with `src/kettle.py`.\n"}
    write(project.folder, files)
    due = project.json("maintain")["topics"]
    assert [one["reason"] for one in due] == ["stale-path", "near-copy"]
    project.do("snooze", due[0]["id"])
    project.do("keep", due[1]["id"])
    assert project.json("maintain")["topics"] == []


@pytest.mark.parametrize(("answer", "tagged"), [("y", 1), ("c", 0)])
def test_maintain_offers_to_tag_and_goes_on(project, answer, tagged):
    write(project.root, {WORKING: "- Lunch is at noon\n"})
    assert project.json("maintain")["untagged"] == 1
    assert "Nothing to review" in project.do("maintain", stdin=f"{answer}\n")
    assert len(records(project.root)) == tagged


def test_trim_says_when_there_is_nothing_to_cut(project):
    assert project.do("trim", "tea") == "There was nothing to cut from the index line of tea.md.\n"
