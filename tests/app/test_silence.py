"""Where nothing is found or done, the answer says so, and is true."""

import json

import pytest

from tests.faults.jobs import run
from tests.support.files import CONFIG, WORKING, A, tree, write, write_records
from tests.support.stores import codes
from tests.support.topics import topic


@pytest.mark.parametrize("block", ["- Plums\n", "# Fruit\n- Plums\n", "Note: fruit\n- Plums\n", "Fruit\n\n- Plums\n"])
def test_what_is_no_yaml_mapping_is_no_header(root, block):
    write(root, {WORKING: f"---\n{block}---\n"})
    assert [code for _, _, code in codes(root)] == ["untagged-entry"]
    assert "Plums" in run(root, "search plums").stdout


def test_bullets_in_place_of_a_topics_header_are_found(root):
    write(root, {".claude/memory/a.md": "---\n- Plums\n---\nText.\n"})
    assert "Plums" in run(root, "search plums").stdout


@pytest.mark.parametrize(
    "files",
    [
        {WORKING: "1. Deploy to staging first\n\nWe drink tea.\n"},
        {"memory/daily/2026-03-01.md": "- Plums\n"},
        {".claude/memory/MEMORY.md": "We drink tea.\n"},
        {WORKING: b"- caf\xe9\n"},
    ],
)
def test_no_memories_is_said_only_when_there_are_none(root, files):
    assert run(root, "topic quince").stdout == "No long-term memories found.\n"
    assert run(write(root, files), "topic quince").stdout == "No relevant memories found for: quince\n"


def test_numbered_items_and_paragraphs_are_recalled(root):
    write(root, {WORKING: "1. Deploy to staging first\n\nWe drink green tea.\n"})
    assert "Deploy to staging first" in run(root, "topic 'deploy to staging'").stdout
    assert "We drink green tea." in run(root, "topic 'green tea'").stdout


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("notes/MEMORY.md", "in no known memory folder. If it is memory, add `--memories"),
        ("--memories projects projects", "holds no memory file. Name a folder such as"),
        ("memory/registers/left.md", "`exclude` leaves it out"),
    ],
)
def test_check_says_what_it_did_not_check_and_why(root, arguments, reason):
    names = "notes/MEMORY.md", "projects/-a/memory/MEMORY.md", "memory/registers/left.md"
    write(root, dict.fromkeys(names, "- [x](gone.md)\n") | {CONFIG: 'exclude = ["left.md"]'})
    result = run(root, f"check {arguments}")
    assert (result.exit_code, reason in result.stderr, result.stderr.splitlines()[-1]) == (
        0,
        True,
        "Nothing was checked.",
    )
    report = json.loads(run(root, f"check {arguments} --format json").stdout)
    assert (report["files"], len(report["unchecked"])) == (0, 1)


def test_a_clean_run_says_how_many_files_it_read(root):
    write(
        root, {WORKING: f"- a ^{A}\n", ".claude/memory/MEMORY.md": "[a](a.md)", ".claude/memory/a.md": topic("a", "b")}
    )
    write_records(root, A)
    assert run(root, "check").stderr == "No findings. Checked 3 files.\n"


@pytest.mark.parametrize("command", ["init-ids", "migrate", "check --fix"])
@pytest.mark.parametrize("flag", ["--dry-run", ""], ids=["dry", "cancelled"])
def test_a_dry_or_cancelled_run_leaves_even_drafts(root, command, flag):
    drafts = {f"{folder}/.recall-0123456789abcdef.tmp": "x" for folder in (".", ".claude/memory")}
    write(root, {WORKING: f"- a\n- b ^TR{A[2:]}\n", ".claude/memory/a.md": topic("a", "b")} | drafts)
    before = tree(root)
    run(root, f"{command} {flag}", stdin="c\n")
    assert tree(root) == before
