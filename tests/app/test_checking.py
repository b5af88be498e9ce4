import codecs
import os

import pytest

from tests.support.files import CONFIG, METADATA, WORKING, A, B, C, D, record, write, write_records
from tests.support.markers import expect
from tests.support.stores import check, codes

PEOPLE = "memory/registers/people.md"
TOKEN = "ghp_" + "a1B2" * 9


def test_which_files_are_checked_for_what(root):
    expect(
        root,
        f"""
        === CLAUDE.local.md
        - a << untagged-entry
        === memory/registers/upper.MD
        - b << untagged-entry
        === memory/registers/sub/deep.md
        - c
        === memory/registers/._fork.md
        - d
        === memory/archive/2025/old.md
        - e << untagged-entry
        === memory/daily/2026-03-01.md
        - f ^oops
        * the token is {TOKEN} << secret
        ```
        === memory/SCHEMA.md
        - g
        === README.md
        - {TOKEN}
        """,
    )


def test_ids_in_other_places(root):
    write_records(root, A, B)
    expect(
        root,
        f"""
        === CLAUDE.local.md
        # Title ^{A} << duplicate-id
        - below it << untagged-entry
        - copy ^{A} << duplicate-id
        - old ^{B}
        - **superseded_by**: ^{A}
        - **due**: May ^{C} << missing-metadata
        - [none] ^{B}
        ## Alone ^{D}
        <!-- - hidden ^{B} -->
        <!-- << unclosed-block
        - hidden
        """,
    )


def test_upkeep_findings(root):
    old = {"days_ago": 31, "tier": "register"}
    write_records(
        root, **{A: record(**old), B: record(**old), C: record(**old, pinned=True), D: record(created_at="x")}
    )
    expect(
        root,
        f"""
        === memory/.recall/config.toml
        budget = 5
        === CLAUDE.local.md
        # Not counted << over-budget
        - We ship on Tuesdays, 绿茶很好 ^{D} << duplicate-entry unreadable-date
        === memory/registers/people.md
        - we ship on Tuesdays 绿茶很好 ^{C} << duplicate-entry
        - We ship on Fridays ^{A} << stale-entry
        - We never ship on Fridays ^{B}
        === memory/archive/ARCHIVE.md
        - We ship on Fridays << untagged-entry
        """,
    )
    messages = {one.finding.code: one.finding.message for one in check(root)}
    assert "6 words in entries (11 in the whole file)" in messages["over-budget"]
    assert messages["stale-entry"].startswith("2 entries")


def test_settings_that_cannot_be_used(root):
    expect(
        root,
        """
        === CLAUDE.local.md
        * b
        === memory/.recall/config.toml
        model = "someone/else" << invalid-config
        memories = ["/"] << invalid-config
        budgit = 5 << invalid-config
        stale_days = true << invalid-config
        [severity]
        other-bullet = "off"
        untaged-entry = "off" << invalid-config
        secret = "loud" << invalid-config
        """,
    )
    assert any("Did you mean `untagged-entry`?" in one.finding.message for one in check(root))


def test_a_config_that_does_not_parse(root):
    expect(root, f"=== {WORKING}\n- a << untagged-entry\n=== {CONFIG}\nbudget = 1\nexclude = [* << invalid-config\n")


@pytest.mark.parametrize("pattern", ["people.md", "registers/", "registers/p*.md", "memory/**/people.md", "./memory/"])
def test_exclude(root, pattern):
    write(root, {WORKING: "- a\n", PEOPLE: "- b\n", CONFIG: f'exclude = ["{pattern}", "!", "["]'})
    assert codes(root) == [(WORKING, 1, "untagged-entry")]


def test_entries_are_still_checked_beside_broken_metadata(root):
    expect(root, f"=== {WORKING}\n- a << untagged-entry\n- b ^{A}\n=== {METADATA}\n{{\n,}} << invalid-metadata\n")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "codec"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_every_way_of_saving_gives_the_same_findings(root, bom, codec, line_end):
    files = {
        WORKING: f"---\ntags: x\n---\n- 😀 ^{A}\n```\n- code\n```\n- b\n* c",
        METADATA: f'{{\n"{A}": {{}}\n}}',
        CONFIG: '[severity]\nother-bullet = "off"\n',
    }
    write(root, {name: bom + text.replace("\n", line_end).encode(codec) for name, text in files.items()})
    assert codes(root) == [(WORKING, 8, "untagged-entry")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("- a\n- café\n".encode("latin-1"), "byte 0xe9 on line 2"),
        ("- a\n".encode("utf-16-le"), "NUL"),
        ("- a\n".encode("utf-32"), "NUL"),
        ("- a\n".encode("utf-16")[:-1], "not valid UTF-16"),
        (b"- a\n" * (4 * 1024 * 1024 + 1), "16 MiB"),
    ],
    ids=["latin-1", "utf-16-without-bom", "utf-32", "cut-utf-16", "large"],
)
def test_an_unreadable_file_is_named_and_the_rest_go_on(root, content, cause):
    write(root, {WORKING: content, PEOPLE: "- b\n"})
    assert codes(root) == [(WORKING, 1, "unreadable-file"), (PEOPLE, 1, "untagged-entry")]
    assert cause in check(root)[0].finding.message


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes and links")
def test_pipes_loops_and_links_to_other_kinds_of_file_are_passed_over(root, tmp_path):
    write(root, {PEOPLE: f"- a ^{A}\n", "memory/archive/sub/keep.md": ""})
    write(tmp_path, {"secret.txt": "- b\n", "project/README.md": "- c\n", "settings.json": "{}"})
    registers = (root / PEOPLE).parent
    os.mkfifo(registers / "pipe.md")
    for name, target in {
        "loop": "loop.md",
        "alias": "people.md",
        "text": tmp_path / "secret.txt",
        "zero": "/dev/zero",
    }.items():
        (registers / f"{name}.md").symlink_to(target)
    (root / "memory/archive/sub/up").symlink_to(root)
    (root / "memory/archive/sub/self").symlink_to(".")
    assert codes(root) == [(PEOPLE, 1, "missing-metadata")]

    (root / METADATA).parent.mkdir()
    (root / METADATA).symlink_to(tmp_path / "settings.json")
    assert codes(root) == [(METADATA, 1, "invalid-metadata")]


def test_no_message_repeats_a_secret(root):
    write(root, {WORKING: f"- token ^{TOKEN}\n"})
    assert [one.finding.code for one in check(root)] == ["malformed-id", "secret"]
    assert not any(TOKEN[4:20] in one.finding.message for one in check(root))
