import json
import subprocess

import pytest

from tests.faults.jobs import run
from tests.support.files import write
from tests.support.markers import expect
from tests.support.program import PROGRAM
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


@pytest.mark.parametrize(
    ("agents", "raised"),
    [
        ("list: [{id: 'main', MORE}]", "workspace"),
        ("entries: {ann: {MORE}}", "workspace"),
        ("entries: {ann: {}, bo: {default: true, MORE}}", "workspace"),
        ("entries: {Ann: {MORE}, bo: {default: true}}", "workspace-ann"),
        ("entries: {ann: {MORE}, bo: {}}", "workspace-ann"),
        ("entries: {ann: {MORE, workspace: '~/.openclaw/own'}}", "own"),
        ("entries: {ann: {MORE, workspace: '~/other/workspace'}}", None),
        ("defaults: {workspace: '~/.openclaw/own'}, entries: {bo: {MORE}}", "own"),
        ("defaults: {workspace: '~/.openclaw'}, entries: {own: {MORE}, bo: {default: true}}", "own"),
        ("entries: {ann: 1}, list: [{MORE}]", None),
    ],
)
def test_an_agents_limit_counts_in_its_workspace_alone(home, agents, raised):
    write(home, {".openclaw/openclaw.json": f"{{agents: {{{agents.replace('MORE', 'bootstrapMaxChars: 40000')}}}}}"})
    for name in "workspace", "workspace-ann", "own":
        workspace = write(home / ".openclaw" / name, WORKSPACE | {"MEMORY.md": LONG})
        assert ("index-overflow" not in run(workspace, "check").stdout) == (name == raised), name


def answers(root):
    """What search, topic recall and the hook say of plums."""
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "plums keep", "cwd": str(root)})
    hook = subprocess.run([*PROGRAM, "hook"], cwd=root, input=event, capture_output=True, encoding="utf-8", check=True)
    return [run(root, "search plums").stdout, run(root, "topic 'plums keep'").stdout, hook.stdout]


def marker(name):
    return f"<!-- openclaw:dreaming:{name} -->\n"


GUESS = "- Plums keep for ever\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "staged",
    [
        f"## Light Sleep\n{marker('light:start')}{GUESS}{marker('light:end')}",
        f"## REM Sleep\n\n{marker('rem:start')}### Reflections\n{GUESS}\n## More\n{GUESS}{marker('rem:end')}",
        f"{marker('light:start')}{GUESS}### Reflections\n{GUESS}## Evening\n",
        f"{marker('light:start')}{GUESS}{marker('rem:start')}{GUESS}{marker('rem:end')}",
        "- It writes `<!-- openclaw:dreaming:light:start -->` first\n",
    ],
    ids=["closed", "with headings", "open", "open before another", "mentioned"],
)
def test_what_it_has_only_staged_is_not_recalled(root, staged, line_end):
    text = f"{staged}- Plums keep for a week\n{marker('deep:start')}{GUESS}".replace("\n", line_end)
    write(root, {"SOUL.md": "", "memory/2026-03-10.md": text, "memory/dreaming/light/2026-03-10.md": GUESS})
    assert [("a week" in one, "for ever" in one or "Sleep" in one) for one in answers(root)] == [(True, False)] * 3
    [hit] = json.loads(run(root, "search plums --json").stdout)["hits"]
    assert hit["line"] == staged.count("\n") + 1


def test_a_topic_is_recalled_without_its_staged_part(root):
    write(root, {"SOUL.md": "", "memory/plums.md": f"Plums keep for a week.\n\n{marker('light:start') * 9999}{GUESS}"})
    assert [("a week" in one, "for ever" in one) for one in answers(root)] == [(True, False)] * 3


def test_a_persons_file_that_is_dropped_whole_is_reported(root):
    write(root, WORKSPACE | {"users/ann/USER.md": "x" * 4001, "users/bo/USER.md": "x" * 4000, "users/bo/a.md": LONG})
    [(path, finding)] = (pair for pair in check(root) if pair[1].code == "index-overflow")
    assert (path, finding.span.line) == (root / "users/ann/USER.md", 0)
    assert "loads none of this file" in finding.message


def test_a_persons_file_counts_towards_the_total(root, home):
    write(home, {".openclaw/openclaw.json": "{agents: {defaults: {bootstrapTotalMaxChars: 3000}}}"})
    write(root, WORKSPACE | {"USER.md": "x" * 1000, "users/ann/USER.md": "y" * 2500, "MEMORY.md": "z" * 1000})
    assert [path.parent.name for path, _ in check(root)] == ["ann"]
    write(root, {"users/ann/USER.md": "y" * 1500})
    assert [path.name for path, _ in check(root)] == ["MEMORY.md"]


def test_a_persons_file_is_recalled_for_nobody(root):
    write(root, WORKSPACE | {"users/ann/USER.md": GUESS, "users/bo/USER.md": GUESS})
    assert [("a week" in one, "for ever" in one) for one in answers(root)] == [(True, False)] * 3
    assert check(root) == []
    assert "MEMORY.md" in run(root, "remember 'Plums keep for ever' --yes").stdout
