import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from recall_ls import __version__
from tests.support.files import (
    ARCHIVE,
    ID,
    INBOX,
    METADATA,
    WORKING,
    A,
    B,
    C,
    D,
    read,
    record,
    records,
    tree,
    write,
    write_records,
)
from tests.support.systems import native, needs_any_file_name

PEOPLE = "memory/registers/people.md"


def found(result):
    return [
        (Path(one["path"]).as_posix().split("project/")[1], one["code"])
        for one in json.loads(result.stdout)["findings"]
    ]


def test_version_and_help(recall):
    assert recall("--version").stdout == f"recall-ls {__version__}\n"
    assert "recall init-ids" in recall("--help").stdout
    assert "untagged-entry" in recall("rules").stdout


def test_check_in_each_format(recall, root):
    write(root, {WORKING: "* a\n- b\n", "src/deep/main.py": ""})
    text = recall("check")
    assert text.returncode == 1
    assert re.fullmatch(r".*:1:1: hint: .*\nCLAUDE.local.md:2:1: warning: .* \[untagged-entry\]\n", text.stdout)
    finding = json.loads(recall("check", "--format", "json", cwd=root / "src/deep").stdout)["findings"][1]
    assert (
        finding.items()
        >= {"path": str(root / WORKING), "line": 2, "code": "untagged-entry", "severity": "warning"}.items()
    )
    assert [line.split(",col")[0] for line in recall("check", "--format", "github").stdout.splitlines()] == [
        f"::notice file={WORKING},line=1",
        f"::warning file={WORKING},line=2",
    ]
    write(root, {WORKING: "* a\n"})
    assert recall("check").returncode == 0


def test_check_with_paths_reports_only_what_is_there(recall, root, home):
    write(root, {WORKING: f"- a ^{A}\n", PEOPLE: f"- b ^{A}\n", "api/CLAUDE.local.md": "- c\n", "README.md": "- d\n"})
    write(home, {".clacky/memories/broken.md": "---\ntopic: a: b\n---\n"})
    write_records(root, A)
    as_json = "check", "--format", "json"
    assert found(recall(*as_json, "README.md", WORKING, WORKING)) == [(WORKING, "duplicate-id")]
    assert found(recall(*as_json, "memory")) == [(PEOPLE, "duplicate-id")]
    assert [path for path, _ in found(recall(*as_json, "."))] == [WORKING, PEOPLE, "api/CLAUDE.local.md"]
    assert recall("check", "README.md").returncode == 0


@pytest.mark.parametrize(
    "command", [["check"], ["init-ids"], ["migrate"], ["maintain"], ["pin", A], ["check", "nowhere"]]
)
def test_no_store_is_exit_2_and_none_is_sought_above_the_git_top(recall, root, command):
    write(root.parent, {WORKING: f"- above ^{A}\n"})
    result = recall(*command)
    assert (result.returncode, result.stdout) == (2, "")
    assert str(root) in result.stderr


@needs_any_file_name
def test_memory_and_file_names_cannot_steer_the_terminal_or_github(recall, root):
    escapes = "\x1b]0;owned\x07\x9b31m\u202e"
    write(root, {"memory/registers/a\n::error::forged,x.md": f"# H{escapes}\n- tea {escapes}\n- b ^x{escapes}%0A\n"})
    for command in ["check"], ["init-ids", "--dry-run"], ["search", "tea"], ["topic", "tea"], ["status"]:
        result = recall(*command)
        assert result.stdout
        assert not re.search("[\x1b\x07\x9b\u202e]|^::", result.stdout + result.stderr, re.MULTILINE)
    annotations = recall("check", "--format", "github").stdout.splitlines()
    assert [line.split(",line")[0] for line in annotations] == [
        "::warning file=memory/registers/a%0A%3A%3Aerror%3A%3Aforged%2Cx.md"
    ] * 2


@pytest.mark.parametrize("text", ["# Nothing\n", '- a "é"\n- b\n' * 600], ids=["none", "several batches"])
def test_check_prints_its_json_in_pieces_that_make_the_usual_whole(recall, root, text):
    write(root, {WORKING: text})
    printed = recall("check", "--format", "json").stdout
    report = json.loads(printed)
    assert printed == json.dumps(report, indent=2) + "\n"
    assert list(report) == ["findings", "files", "unchecked", "notes"]
    assert sum(one["code"] == "untagged-entry" for one in report["findings"]) == text.count("- ")


def test_check_loads_no_protocol_and_no_model(root):
    write(root, {WORKING: "- a\n"})
    command = [sys.executable, "-X", "importtime", "-m", "recall_ls", "check"]
    imported = set(re.findall(r"\| +(\w+)", subprocess.run(command, cwd=root, capture_output=True, text=True).stderr))
    assert "click" in imported
    assert not imported & {"pygls", "lsprotocol", "mcp", "numpy", "onnxruntime", "rich", "yaml"}


def test_init_ids_from_preview_to_summary(recall, root):
    write(root, {WORKING: f"- a\n- b ^{A}\n- c ^oops\n- d\n  wraps\n", PEOPLE: "- e\n- **due**: May\n"})
    result = recall("init-ids", stdin="y\n")
    first, _, second = [*ID.findall(read(root, WORKING)), *ID.findall(read(root, PEOPLE))]
    assert result.returncode == 0
    assert result.stdout.split("\n") == [
        "recall-init-ids — preview",
        "━━━━━━━━━━━━━━━━━━━━━━━━━",
        "",
        "Files scanned: 2",
        "Entries found: 5 total",
        "  Already tagged: 1",
        "  Will be tagged: 2",
        "  Skipped (malformed): 1",
        "  Skipped (multi-line): 1",
        "Attribute lines left untagged: 1",
        "Metadata records to add: 1",
        "",
        "Examples:",
        "",
        "  CLAUDE.local.md:",
        "    Before: - a",
        f"    After:  - a ^{first}",
        "",
        "  registers/people.md:",
        "    Before: - e",
        f"    After:  - e ^{second}",
        "",
        "Apply? [y]es / [c]ancel ",
        "",
        "recall-init-ids — complete",
        "━━━━━━━━━━━━━━━━━━━━━━━━━━",
        "",
        "Tagged: 2 entries across 2 files",
        "Metadata: 3 entries in memory/.recall/metadata.json",
        "",
        "Files modified:",
        "  CLAUDE.local.md      1 entry tagged",
        "  registers/people.md  1 entry tagged",
        "",
        "Next: `recall maintain`, or Total Recall's /recall-maintain.",
        "",
        "1 attribute line left untagged, as part of the entry above. Total Recall's /recall-maintain may want an ID on "
        "every bullet: `recall init-ids --every-bullet` gives them one.",
        "",
    ]
    assert re.findall(r"warning: (\S+): skipped", result.stderr) == [f"{WORKING}:3", f"{WORKING}:4"]

    again = recall("init-ids")
    assert (again.returncode, again.stderr) == (0, result.stderr)
    assert "Apply?" not in again.stdout
    assert "--every-bullet" in again.stdout
    assert "Tagged: 1 entry" in recall("init-ids", "--yes", "--every-bullet").stdout


@pytest.mark.parametrize(
    ("flags", "stdin", "code"), [([], "", 1), ([], "c\n", 1), ([], "\n", 1), (["--dry-run", "--yes"], "y\n", 0)]
)
@pytest.mark.parametrize("command", ["init-ids", "migrate"])
def test_nothing_is_written_without_a_yes(recall, root, command, flags, stdin, code):
    before = tree(write(root, {WORKING: f"- a\n- b ^{A.upper()}\n"}))
    assert recall(command, *flags, stdin=stdin).returncode == code
    assert tree(root) == before


def test_init_ids_on_one_file_and_with_nothing_to_do(recall, root):
    write(root, {WORKING: "- a\n", PEOPLE: "- b\n- c\n"})
    recall("init-ids", PEOPLE, "--yes")
    assert (read(root, WORKING), len(records(root))) == ("- a\n", 2)
    recall("init-ids", "memory", "--yes")
    assert recall("init-ids").stdout == "All 3 entries already have IDs. Nothing to do.\n"


def test_a_read_only_file_is_exit_2(recall, root):
    write(root, {WORKING: "- a\n", PEOPLE: "- b\n"})
    (root / WORKING).chmod(0o444)
    for _ in "with other work", "alone":
        result = recall("init-ids", "--yes")
        assert (result.returncode, result.stderr) == (2, f"error: {root / WORKING} is read-only.\n")


def test_upkeep_commands(recall, root, tmp_path):
    write(root, {WORKING: f"- a ^{A}\n- b ^{B}\n"})
    assert recall("snooze", A, B, "--days", 3, "--root", root, cwd=tmp_path).stdout == "Snoozed 2 entries for 3 days.\n"
    assert recall("demote", A).stdout == "Demoted “a” to registers/_inbox.md.\n"
    assert read(root, INBOX) == f"# Inbox\n\n- a ^{A}\n"
    assert [recall(*bad).returncode for bad in (["pin", C], ["demote", A], ["snooze", A, "--days", 0])] == [2, 2, 2]


@pytest.fixture
def due(root):
    write(root, {WORKING: f"- old [superseded] ^{A}\n", PEOPLE: f"- b ^{B}\n- c ^{C}\n- d ^{D}\n"})
    write_records(root, A, **{id_: record(40, tier="register") for id_ in (B, C, D)})


@pytest.mark.usefixtures("due")
def test_maintain_takes_a_key_for_each_and_one_for_the_rest_of_a_file(recall, root):
    result = recall("maintain", stdin="?\na\np\nf\ny\n")
    assert "2/4  registers/people.md:1  it is stale, 1 word, reviewed 40 days ago\n  b\n" in result.stdout
    assert result.stdout.endswith("Archived “old [superseded]” in archive/ARCHIVE.md. Pinned “b”. Kept 2 entries.\n")
    assert A in read(root, ARCHIVE)
    assert "Nothing to review." in recall("maintain").stdout


@pytest.mark.usefixtures("due")
def test_quitting_maintain_offers_the_decisions_so_far(recall, root):
    before = tree(root)
    for stdin in "n\np\nq\nc\n", "n\np\n", "q\n":
        recall("maintain", stdin=stdin)
        assert tree(root) == before
    recall("maintain", stdin="n\np\nq\ny\n")
    assert [id_ for id_, one in records(root).items() if one["pinned"]] == [B]


@pytest.mark.usefixtures("due")
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_in_a_terminal_a_key_needs_no_enter_and_ctrl_c_writes_nothing(root):
    import os
    import pty
    import termios
    import time

    before, (ours, theirs) = tree(root), pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "recall_ls", "maintain"], cwd=root, stdin=theirs, stdout=theirs
    ) as process:
        for prompt, key in (b"1/4", b"a"), (b"2/4", b"\x03"):
            screen = b""
            while prompt not in screen or b"[q]uit" not in screen:
                screen += os.read(ours, 4096)
            while termios.tcgetattr(theirs)[3] & termios.ICANON:
                time.sleep(0.01)
            os.write(ours, key)
        assert process.wait(60) == 130
    os.close(ours)
    os.close(theirs)
    assert tree(root) == before


@pytest.mark.usefixtures("due")
def test_status(recall, root, home):
    status = json.loads(recall("status", "--json").stdout)
    assert status["store"]["entries"]["register"].items() >= {"total": 3, "tagged": 3, "stale": 3}.items()
    assert (status["store"]["working_words"], status["store"]["file_words"]) == (2, 4)
    assert status["topic_folders"][-1] == {
        "path": str(home / ".clacky/memories"),
        "host": "clacky",
        "exists": False,
        "files": 0,
    }
    write(root, {METADATA: "{"})
    text = recall("status")
    assert f"2 of 1,500 words {'░' * 30} (4 in the whole file)" in text.stdout
    assert native(METADATA) in text.stderr


def test_a_projects_topic_folder_has_that_projects_settings_from_anywhere(recall, root):
    private = {"api/.claude/memory/private.md": "---\nname: health\ndescription: Note: private\n---\n"}
    before = tree(write(root, {WORKING: "", "api/memory/.recall/config.toml": 'exclude = ["private.md"]'} | private))
    assert recall("check", "api", "--fix", "--yes").returncode == 0
    assert tree(root) == before


def test_commands_work_from_within_an_assistants_folder(recall, home):
    folder = write(home / ".claude/projects/-shop/memory", {"MEMORY.md": "- [Gone](gone.md)\n"})
    assert "[broken-link]" in recall("check", cwd=folder).stdout


def test_a_store_within_an_archive_is_reported_once_and_one_behind_a_link_is_found(recall, root, tmp_path):
    write(root, {"memory/archive/old/CLAUDE.local.md": "- a\n", "src/main.py": ""})
    assert len(found(recall("check", ".", "--format", "json"))) == 1
    (tmp_path / "shortcut").symlink_to(root / "src")
    assert "Will be tagged: 1" in recall("init-ids", tmp_path / "shortcut", "--dry-run").stdout
