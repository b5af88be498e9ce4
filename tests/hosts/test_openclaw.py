import json

import pytest

from tests.faults.jobs import run
from tests.support.files import write
from tests.support.markers import expect
from tests.support.stores import check

WORKSPACE = {"SOUL.md": "Be kind.\n", "MEMORY.md": "- Plums keep for a week\n"}
LONG = "".join(f"{number:<99}\n" for number in range(1, 301))


def test_a_workspace_is_read_only_from_within_or_by_name(root, home):
    workspace = write(home / ".openclaw/workspace", {"MEMORY.md": "- Plums keep for a week\n", "memory/a.md": ""})
    places = (
        (root, ""),
        (workspace / "memory", ""),
        (root, f"--memories {workspace.as_posix()}"),
        (root, f"--memories {workspace.as_posix()}/memory"),
    )
    assert ["a week" in run(at, f"topic 'plums keep' {flag}").stdout for at, flag in places] == [
        False,
        True,
        True,
        True,
    ]


def test_other_projects_with_such_files_are_no_workspace(root):
    write(root, {"MEMORY.md": LONG, "AGENTS.md": "", "memory/2026-03-10.md": "- a\n"})
    assert "OpenClaw" not in run(root, "status").stdout


def test_nothing_is_asked_of_headers_ids_or_an_index(root):
    expect(
        root,
        """
        === SOUL.md
        === MEMORY.md
        - No ID, and [[reply_to_current]]
        === memory/archive/old.md
        - Not Total Recall's
        === memory/projects/shop.md
        No header.
        """,
    )


def test_daily_notes_are_dated(root):
    write(
        root, WORKSPACE | {f"memory/2026-03-{day}.md": f"- The oven broke, {day}\n" for day in ("10-oven", "20", "02")}
    )
    first = json.loads(run(root, "search 'what broke on 2026-03-10' --json").stdout)["hits"][0]
    assert (first["text"], first["tier"]) == ("The oven broke, 10-oven", "daily")


@pytest.mark.parametrize(("name", "lost"), [("MEMORY.md", (150, 250)), ("USER.md", (30, 290))])
def test_the_lines_that_are_dropped_from_the_middle_are_named(root, name, lost):
    [(path, finding)] = check(write(root, WORKSPACE | {name: LONG}))
    assert (path.name, finding.code, finding.span.line + 1) == (name, "index-overflow", lost[0])
    assert "lines {} to {}".format(*lost) in finding.message


def test_the_users_limit_counts(root, home):
    write(home, {".openclaw/openclaw.json": "{agents: {defaults: {bootstrapMaxChars: 40000,}}} // JSON5"})
    assert check(write(root, WORKSPACE | {"MEMORY.md": LONG})) == []
    assert len(check(write(root, {"SOUL.md": "x" * 35_000}))) == 1, "the files before it have used up the total"
