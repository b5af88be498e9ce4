"""Claude Code as it behaves: what it counts, what its settings move, and which findings its owner has a use for."""

import json

import pytest

from recall_ls.core.text.edits import apply_edits
from tests.core.topics.folders import check, findings_in, folder_with, placed
from tests.faults.jobs import run
from tests.support.files import METADATA, A, read, write
from tests.support.markers import expect
from tests.support.stores import codes
from tests.support.systems import in_shell, needs_long_paths
from tests.support.topics import claude_folder, topic

MEMORY = ".claude/memory"


def lines(count):
    return "- a fact\n" * count


@pytest.mark.parametrize(
    ("index", "first_lost"),
    [
        (lines(100) + "  <!-- under a bullet -->\n" + lines(100), 201),
        ("text\n <!-- in a paragraph -->\n" + lines(199), 201),
        (lines(100) + "<!-- top -->\n\n\n" + lines(100), None),
        (lines(100) + "\n<!-- top -->\n\n" + lines(100), 203),
        ("---\na: b\n...\n" + lines(198), 201),
        ("---\n- no mapping\n---\n" + lines(200), None),
        (lines(300).replace("\n", "\r"), None),
        ("<!-- c -->\r" + lines(201).replace("\n", "\r"), 202),
    ],
    ids=["indented", "in a paragraph", "blanks below", "a blank above", "dots", "list", "CR", "CR and a comment"],
)
def test_the_index_is_counted_as_the_client_counts_it(index, first_lost):
    found = placed(findings_in(folder_with({"MEMORY.md": index}), "MEMORY.md"))
    assert [one for one in found if one != ("index-near-limit", 1)] == (
        [("index-overflow", first_lost)] if first_lost else []
    )


def test_what_is_no_fault_gives_no_warning(root):
    write(root, {"docs/design/router.md": "", "docs/guide.md": ""})
    expect(
        root,
        f"""
        === {MEMORY}/MEMORY.md
        - [A](a_b.md), [Mocks](sub/mocks.md), `old-plan`, and [the guide](docs/guide.md)
        - See router.md, ~/.claude/notes.md, feedback_*.md and https://example.com/x.md
        - See `gone.md` << broken-link:information
        - [Gone](gone.md) << broken-link
        - [[gone]] << broken-link
        === {MEMORY}/a_b.md
        ---
        name: first
        description: A
        ---
        [[Never mock the DB]] [[./old-plan]] [[Second title]]
        [[not-written-yet]] << broken-link:information
        [elsewhere](../../../other/x.md) << broken-link:information
        [here](x.md) << broken-link
        === {MEMORY}/sub/mocks.md
        ---
        name: never-mock-the-db
        topic: Second title
        description: Mocks
        ---
        [[a-b]] [[../old-plan]] {"word " * 2000}
        === {MEMORY}/old-plan.md
        ---
        name: x
        description: Old
        ---
        === {MEMORY}/README.md
        These are [notes](gone.md).
        === {MEMORY}/CLAUDE.md
        Be brief.
        """,
    )


def test_a_header_below_many_comments_is_a_header():
    (finding,) = check("<!-- a -->\n" * 5 + "<!--\nb\n-->\n" + topic("tea", "Green"))
    assert (finding.code, finding.span.line) == ("host-ignores-header", 8)


def test_fix_mends_a_link_with_one_candidate_and_adds_no_second_line(root):
    files = {
        name: topic(name[:-3], "A") for name in ("deploys.md", "feedback_no_mocks.md", "project_x.md", "user_x.md")
    }
    files["deploys.md"] += "[[no-mocks]] [[x]] [[deplyos]]\n"
    index = "- [D](deploy.md)\n- [[project_x]] [[user_x]]\n"
    write(root / MEMORY, files | {"MEMORY.md": index})
    run(root, "check --fix --yes")
    assert read(root / MEMORY, "MEMORY.md").startswith(index.replace("deploy.md", "deploys.md"))
    assert read(root / MEMORY, "MEMORY.md").count("deploys.md") == 1
    assert read(root / MEMORY, "deploys.md").endswith("[[feedback_no_mocks]] [[x]] [[deplyos]]\n")


@pytest.mark.parametrize(
    ("index", "results"),
    [
        ("- a\r\n- [G](gone.md) — b\r\n- c", [("- a\r\n- c", False)]),
        ("- [G](gone.md), [T](phase-1.md)", []),
        ("- [P](phase-2.md)", [("", False)]),
        ("- [P](phsae-1.md)", [("- [P](phase-1.md)", False), ("", False)]),
        ("- [P](Phase_1.md#a)", [("- [P](phase-1.md#a)", True), ("", False)]),
    ],
)
def test_the_fixes_of_a_dead_index_line(index, results):
    (finding,) = findings_in(folder_with({"MEMORY.md": index, "phase-1.md": topic("p", "P")}), "MEMORY.md")
    assert [(apply_edits(index, fix.edits), fix.automatic) for fix in finding.fixes] == results


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
def test_a_projects_settings_are_told_of_and_not_followed(root, tmp_path, name):
    moved = write(tmp_path / "my notes", {"MEMORY.md": "[a](gone.md)"})
    write(root, {f".claude/{name}": json.dumps({"autoMemoryDirectory": str(moved), "autoMemoryEnabled": False})})
    for command in "status", "check":
        said = run(root, command).stderr
        assert f"--memories {in_shell(moved)}" in said
        assert "turns Claude Code's memory off" in said
        assert "gone.md" not in said
    assert len(json.loads(run(root, "status --json").stdout)["notes"]) == 2


@needs_long_paths
def test_two_projects_with_a_long_common_start_keep_their_own_memory(root, home):
    one, other = (root / ("x" * 200) / name for name in "ab")
    for project in one, other:
        (project / ".git").mkdir(parents=True)
    write(claude_folder(home, one), {"a.md": topic("a", "Plums", "Plums\n")})
    assert ["Plums" in run(project, "search plums").stdout for project in (one, other)] == [True, False]


def test_its_folder_is_its_own_without_an_index(root):
    write(root / MEMORY, {"a.md": "---\nname: a\ndescription: b\n---\n"})
    assert run(root, f"check --memories {MEMORY}").stdout.endswith("[not-in-index]\n")


@pytest.mark.parametrize(
    ("marks", "expected"),
    [({}, {"missing-field", "not-in-index"}), ({METADATA: f'{{"{A}": {{}}}}'}, {"untagged-entry"})],
)
def test_a_file_that_two_hosts_would_read_has_one_owner(root, marks, expected):
    write(root / ".claude", {"memory/registers/x.md": "- a\n", "memory/MEMORY.md": ""} | marks)
    for paths in "", f"{MEMORY}/registers/x.md", MEMORY, ".":
        assert {
            one["code"] for one in json.loads(run(root, f"check {paths} --format json").stdout)["findings"]
        } == expected


def test_notes_in_other_subfolders_are_searched_or_named(root, home):
    names = "memory/registers/pottery/a.md", "memory/daily/2026/b.md", "memory/ideas/c.md"
    write(root, dict.fromkeys(names, "- Plums\n"))
    write(home, {".clacky/memories/old/d.md": "Plums\n"})
    hits = json.loads(run(root, "search plums --json").stdout)["hits"]
    assert (sorted(hit["tier"] for hit in hits), codes(root)) == (["daily", "register"], [])
    notes = json.loads(run(root, "status --json").stdout)["notes"]
    assert [note.split()[0] for note in notes] == [str(root / "memory/ideas"), str(home / ".clacky/memories/old")]
