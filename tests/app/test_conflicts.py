import json

import pytest

from recall_ls.core.errors import RecallError
from tests.faults.jobs import run
from tests.support.files import ARCHIVE, ID, WORKING, A, B, C, read, tree, write, write_records
from tests.support.stores import act, codes, tag
from tests.support.topics import TOKEN, topic


def conflict(ours, theirs, base=None):
    middle = "" if base is None else f"||||||| base\n{base}"
    return f"<<<<<<< HEAD\n{ours}{middle}=======\n{theirs}>>>>>>> other\n"


@pytest.mark.parametrize("name", [WORKING, "memory/daily/2026-03-01.md", ARCHIVE, ".claude/memory/MEMORY.md"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_conflict_is_one_error_in_any_memory_file(root, name, line_end):
    text = "# Notes\n" + conflict(f"- 4k ^{A}\n- [x](gone.md)\n", f"- 5k ^{A}\n", base="- 3k\n")
    write(root, {name: text.replace("\n", line_end)})
    assert codes(root) == [(name, 2, "merge-conflict")]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"```\n{conflict('a', 'b')}```\n", []),
        ("Title\n=======\n\nSee `<<<<<<< HEAD`.\n", []),
        ("<<<<<<<<<<\nA banner\n>>>>>>>>>>\n", []),
        ("text\n>>>>>>> other\n", [2]),
        ("<<<<<<< HEAD\n- a\n=======\n- b\n", [1]),
        (conflict("```sh\n", "```py\n") + "- code\n```\n", [1]),
        (conflict("a\n", "b\n") * 2, [1, 6]),
    ],
)
def test_what_is_a_conflict(root, text, lines):
    assert codes(write(root, {WORKING: text})) == [(WORKING, line, "merge-conflict") for line in lines]


def test_a_secret_in_a_conflict_is_still_reported(root):
    write(root, {WORKING: conflict(f"- {TOKEN}\n", "")})
    assert [code for _, _, code in codes(root)] == ["merge-conflict", "secret"]


def test_only_what_is_outside_is_tagged_and_migrated(root):
    inside = conflict("- ours\n", f"- theirs\n- drifted ^tr-{A[2:]}\n")
    tag(write(root, {WORKING: f"- above\n{inside}- below\n"}))
    assert run(root, "migrate --yes").exit_code == 0
    assert ID.sub(" ^id", read(root, WORKING)) == f"- above ^id\n{inside}- below ^id\n"


def test_a_move_takes_no_marker_and_nothing_from_inside(root):
    inside = conflict(f"- 4k ^{A}\n", "- 5k\n")
    write(root, {WORKING: f"- above ^{B}\n{inside}"})
    with pytest.raises(RecallError, match=r"inside a merge conflict, at CLAUDE.local.md:3"):
        act(root, "archive", A)
    act(root, "archive", B)
    assert (read(root, WORKING), read(root, ARCHIVE)) == (inside, f"# Archive\n\n- above ^{B}\n")


@pytest.mark.parametrize(
    "files",
    [
        {WORKING: f"- claim ^{A}\n" + conflict("", "- **confidence**: low\n")},
        {WORKING: f"- claim ^{A}\n" + conflict("  that wraps\n", "  otherwise\n")},
        {WORKING: f"- claim ^{A}\n", ARCHIVE: "<<<<<<< HEAD\n- a\n=======\n"},
    ],
)
def test_a_move_that_touches_a_conflict_is_refused(root, files):
    before = tree(write(root, files))
    with pytest.raises(RecallError, match="merge conflict"):
        act(root, "archive", A)
    assert tree(root) == before


def test_recall_marks_both_sides_as_unsettled(root):
    sides = conflict(f"- The budget is 4k ^{A}\n", f"- The budget is 5k ^{B}\n")
    write(root, {WORKING: f"{sides}- Plums ^{C}\n", ".claude/memory/b.md": topic("budget", "The budget", sides)})
    write_records(root, A, B, C)
    hits = json.loads(run(root, "search budget --json").stdout)["hits"]
    assert {(hit["text"], hit["status"]) for hit in hits} == {
        ("The budget", "active"),
        *((f"The budget is {n}k", "unsettled") for n in (4, 5)),
    }
    assert run(root, "topic 'the budget'").stdout.count("[unsettled") == 3


def test_an_entry_whose_attributes_are_in_conflict_is_unsettled_with_all_of_them(root):
    text = f"- Rent is 4k ^{A}\n" + conflict("- **confidence**: low\n", "") + "- **evidence**: a letter\n"
    write(root, {WORKING: f"{text}- Plums\n"})
    tag(root)
    assert ID.sub("", read(root, WORKING).removeprefix(text)) == "- Plums\n"
    assert "[unsettled" in run(root, "topic 'rent is 4k'").stdout


def test_the_separator_that_a_hasty_merge_left_is_reported_and_not_moved(root):
    write(root, {WORKING: f"- a ^{A}\n=======\n"})
    act(root, "archive", A)
    assert (read(root, WORKING), read(root, ARCHIVE)) == ("=======\n", f"# Archive\n\n- a ^{A}\n")
    assert codes(write(root, {WORKING: "- b\n=======\n"}))[-1] == (WORKING, 2, "merge-conflict")


def test_neither_side_of_a_header_goes_into_the_index(root):
    header = "---\nname: tea\n" + conflict("description: 5k\n", "description: 4k\n") + "---\n"
    write(root, {".claude/memory/MEMORY.md": "", ".claude/memory/tea.md": header})
    assert "tea.md: it holds a merge conflict" in run(root, "check --fix --yes").stdout
    assert read(root, ".claude/memory/MEMORY.md") == ""
