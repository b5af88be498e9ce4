import pytest

from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.memory.claims.reading import claims_of
from recall_ls.core.memory.claims.releases import is_later
from tests.support.files import write
from tests.support.markers import expect
from tests.support.stores import check
from tests.support.topics import claude_folder, commit, git, make_repository, topic

NOTE = ".serena/memories/note.md"
FILES = {"package.json": '{"name": "@shop/kiln", "version": "2.1.0"}', "ops/undo.sh": "undo\n", "ops/empty.sh": ""}


def say(folder, *messages):
    for message in messages:
        git(folder, "commit", "--allow-empty", "-m", message)


def outdated(root):
    return [one for _, one in check(root) if one.code == "outdated-claim"]


def judged(root, texts, end="\n"):
    """Those with a finding. Each has a file of its own."""
    write(root, {f".serena/memories/{at}.md": f"{text}\n".replace("\n", end).encode() for at, text in enumerate(texts)})
    names = {path.stem for path, one in check(root) if one.code == "outdated-claim"}
    return [text for at, text in enumerate(texts) if str(at) in names]


@pytest.fixture
def project(root):
    make_repository(root)
    git(root, "remote", "add", "origin", "git@example.com:shop/kiln.git")
    commit(root, FILES | {".gitignore": "made.txt\n", ".env": "A=1\n"})
    write(root, {"made.txt": "Made here.\n"})
    say(root, "Fire hotter (#141)", "Merge pull request #142 from shop/lid")
    say(root, "Merge branch 'lid' into 'main'\n\nSee merge request shop/kiln!7")
    return root


OPEN = [
    "PR #141 is open.",
    "**PR #141 OPEN** since Monday",
    "Pull request #141 (hotter firing) is still pending.",
    "PR 141 is awaiting review",
    "PR#141: hotter firing, not yet merged",
    "PR #141 hasn't been merged.",
    "Opened PR #141 for the kiln; waiting for Ann's approval.",
    "PR #141 makes it hotter. Awaiting review.",
    "The change is in PR #141,\nready to merge.",
    "PR #140 merged, PR #141 still open",
    "PRs #141 and #900 are open",
    "Open PRs: #900 (lid), #141 (heat)",
    "## Open pull requests\n\n- #141 hotter firing",
    "**Awaiting review:**\n- #141 hotter firing",
    "| PR | What | State |\n| --- | --- | --- |\n| #141 | Heat | open |",
    "Glazing is blocked on PR #141.",
    "Next: merge PR #141, then deploy.",
    "- [ ] Review and merge #141",
    "Once PR #141 is merged, fire the rest.",
    "The fix is in draft PR #141.",
    "[PR #141](https://example.com/shop/kiln/pull/141) is in review",
    "https://example.com/shop/kiln/pull/141 (open)",
    "shop/kiln#141 needs review",
    "PR #141 on `feat/heat` is open",
    "#142 is still open",
    "MR !7 is open",
    "- PR #141 is not yet\n  merged",
    "PR #141 (fixes #12) is up, waiting on CI",
    "PR #141 makes it hotter. It is still open.",
    "## In flight\n- PR #141 heat",
    "Merge request !7 awaits approval",
    "PR #141 ist noch offen.",
    "PR #141 待合并",
]
NOT_OPEN = [
    "PR #900 is open.",
    "PR #141 was open, and is now merged.",
    "PR #141 is open.\n\nLater: #141 merged.",
    "PR #141 is open.\n\n## Merged\n- #141",
    "PR #141 is open.\n\nShipped in PRs #140 and #141.",
    "~~PR #141 is open~~",
    "Opened PR #141 on Monday.",
    "PR #141 is no longer open.",
    "PR #141 was open for a week.",
    "PR #141 adds a pending state.",
    "PR #141: open the lid first",
    "PR #141 stops the crash when the lid is open.",
    "Fixed in PR #141 (pending a restart)",
    "PR #141 helped, but issue #900 is open",
    "After PR #141 merged, it cracked.",
    "Issue #142 is open",
    "PR #141 cracked it; the fix is pending",
    "See PR #141. The glaze is awaiting review.",
    "The crack from PR #141 is still open",
    "Caught in review of PR #141",
    "## Pending\n- A sequel to PR #141",
    "## Open issues\n- #142 is open",
    "Question #142 is open",
    "#141 is still open",
    "PR #7 is open",
    "The form of Apr 142 is still pending",
    "Step MR7 is pending, and MR 7 is open",
    "Shipped 2026-03-01 as draft PR #141",
    "other/wheel#141 is awaiting review",
    "[PR #141](https://example.com/other/wheel/pull/141) is open",
    "[#142](https://example.com/shop/kiln/issues/142) is open",
    "Upstream PR #141 is open",
    "PR #141 in wheel is open",
    "PR #141 is open in the wheel repo",
    "```\nPR #141 is open\n```",
    "- Say:\n  ```\n  PR #141 is open\n  ```",
    "<!--\n\nPR #141 is open\n\n-->",
]
CURRENT = [
    "Current version: 2.0.0",
    "- **Version:** v2.0.3",
    "The current version is `1.9`.",
    "The project is currently at v2.0.0.",
    "We're on version 2.0.0",
    "Latest release: v2.0.0 (2026-03-01)",
    "Kiln is at v2.0.0",
    "The latest version of kiln is 2.0.0",
    "2.0.0 is the current version.",
    "## Status (2026-03-01)\n\nCurrent version: 2.1.0-rc.1",
    "| Version | 2.0.0 |",
    "Aktuelle Version: 2.0.0",
    "当前版本：2.0.0",
]
NOT_CURRENT = [
    "Current version: 2.1.0",
    "Current version: 2.1",
    "Current version: 10.0.0",
    "Fixed in version 2.0.0.",
    "The latest published release is v2.0.0; package.json is bumped ahead of it.",
    "Version 2.0.0 added the lid.",
    "Wheel version: 1.2.0",
    "The current version of wheel is 1.2.0",
    "Wheel is now at v1.2.0",
    "## Wheel\n- Version: 1.2.0",
    "## Dependencies\n- Current version: 1.2.0",
    "Uses wheel, currently at v1.2.0",
    "Minimum version: 1.2.0",
    "**Version**: 2.0.0 (hypothetical)",
    "Version: 2.0.0 (planned)",
    "Version: 1.2.0 or later",
    "Version: >=1.2.0",
    "It is at 1.0.0.13",
    "The score is now at 1.5",
    "- 2026-03-01: current version is 2.0.0",
    "## 2026-03-01\n\nCurrent version: 2.0.0",
    "Current version: 2.0.0\n\nBumped from 2.0.0 since.",
    "```yaml\nversion: 2.0.0\n```",
]
PLANNED = [
    "Create `ops/undo.sh`.",
    "- **Step two** — build `ops/undo.sh` that takes a deploy back",
    "We still need to write ops/undo.sh for the rollbacks.",
    "Next: add a rollback script at `ops/undo.sh`",
    "- [ ] Implement `undo.sh`",
    "- [ ] `ops/undo.sh` — takes a deploy back",
    "TODO: write `ops/undo.sh`",
    "`ops/undo.sh` does not exist yet.",
    "Rollbacks: `ops/undo.sh` (not yet written)",
    "`ops/undo.sh` still needs to be created",
    "There is no `ops/undo.sh` yet.",
    "## Files to create\n- `ops/undo.sh`: rollbacks",
    "Haven't written `ops/undo.sh` yet",
    "Criar `ops/undo.sh`",
]
NOT_PLANNED = [
    "Create `ops/other.sh`.",
    "Write `ops/empty.sh`.",
    "Created `ops/undo.sh`.",
    "- [x] Create `ops/undo.sh`",
    "Create `ops/undo.sh` — done",
    "Create `ops/undo.sh`.\n\nLater: wrote `ops/undo.sh`.",
    "## Done\n- Create `ops/undo.sh`",
    "Always create `ops/undo.sh`.",
    "Do not create `ops/undo.sh`.",
    "Copy the example and create `.env`.",
    "Create `made.txt`.",
    "## Setup\n1. Create `ops/undo.sh`",
    "To roll back, create `ops/undo.sh`.",
    "If it is missing, create `ops/undo.sh`.",
    "The first run will create `ops/undo.sh`.",
    "Add `ops/undo.sh` to the archive.",
    "Run the generator to create `ops/undo.sh`.",
    "The generator will create `ops/undo.sh`.",
    "No need to create `ops/undo.sh`.",
    "It can read and write `ops/undo.sh`.",
    "Add a flag to `ops/undo.sh`.",
    "Write `ops/undo.sh` comments in English.",
    "Build: `ops/undo.sh`",
    "Build `ops/undo.sh` with make.",
    "- [ ] Fix `ops/undo.sh`",
    "- [ ] `ops/undo.sh`: fix the quoting",
    "The flag of `ops/undo.sh` does not exist yet.",
    "```sh\ncreate ops/undo.sh\n```",
]


@pytest.mark.parametrize(("true", "false"), [(OPEN, NOT_OPEN), (CURRENT, NOT_CURRENT), (PLANNED, NOT_PLANNED)])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_what_is_a_claim(project, true, false, end):
    found = judged(project, true + false, end)
    assert [text for text in true + false if (text in found) != (text in true)] == []


def test_each_message_has_its_evidence(project):
    write(project, {NOTE: "- PR #141 is open\n- Current version: v2.0.0\n- Create `undo.sh`\n"})
    pull, version, file = outdated(project)
    assert pull.message.startswith("Memory calls pull request #141 open, but #141 was merged on 20")
    assert ", in commit " in pull.message
    assert "gives 2.0.0 as the current version, but `package.json` has version 2.1.0." in version.message
    assert "`undo.sh` is still to be made, but `ops/undo.sh` now exists." in file.message
    assert [tuple(one.span) for one in (pull, version, file)] == [(0, 5, 9), (1, 19, 25), (2, 10, 17)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_descriptions_index_lines_and_entries_are_read(project, home, end):
    files = {
        "MEMORY.md": "- [Heat](heat.md) — PR #141 open\n- [Rule](rule.md)\n",
        "heat.md": topic("heat", '"Firing, with PR #141 pending"', "Hot.\n\n## Open PRs\n\n- #142\n"),
        "rule.md": topic("rule", "Rollbacks\ntype: feedback", "Write `ops/undo.sh`.\n"),
    }
    write(claude_folder(home, project), {name: text.replace("\n", end).encode() for name, text in files.items()})
    write(project, {"CLAUDE.local.md": "- Backups wait for PR #141\n"})
    found = sorted((path.name, one.span.line) for path, one in check(project) if one.code == "outdated-claim")
    assert found == [("CLAUDE.local.md", 0), ("MEMORY.md", 0), ("heat.md", 3), ("heat.md", 9)]


@pytest.mark.parametrize(
    "messages",
    [
        ["Glaze (#9)", 'Revert "Glaze (#9)" (#10)'],
        ["Merge pull request #9 from shop/glaze", "Merge pull request #10 from shop/revert-9-glaze"],
        ["Glaze (#9)", "Take the glaze back (#10)\n\nReverts shop/kiln#9"],
        ["Glaze (#9)\n\nFixes #9"],
        ["Prepare for #9", "Glaze (#9) a little", "Glaze (other/wheel#9)"],
    ],
)
def test_what_is_no_merge(project, messages):
    say(project, *messages)
    assert judged(project, ["PR #9 is open", "PR #141 is open"]) == ["PR #141 is open"]


def test_a_merge_counts_once_it_is_checked_out_and_until_it_is_reverted(project):
    git(project, "checkout", "-b", "side")
    write(project, {"glaze.txt": "Blue.\n"})
    git(project, "add", "glaze.txt")
    say(project, "Merge pull request #9 from shop/glaze")
    git(project, "checkout", "-")
    assert not judged(project, ["PR #9 is open"])
    git(project, "merge", "side")
    assert outdated(project)
    git(project, "revert", "--no-edit", "HEAD")
    assert not outdated(project)


def test_a_shallow_clone_knows_the_merges_that_it_has(project, tmp_path):
    git(tmp_path, "clone", "--depth=2", project.as_uri(), "shallow")
    assert judged(tmp_path / "shallow", ["PR #141 is open", "PR #142 is open"]) == ["PR #142 is open"]


def test_without_git_there_are_still_manifests_and_files(root):
    write(root, FILES)
    expect(
        root,
        f"""
        === {NOTE}
        - PR #141 is open
        - Current version: 2.0.0 << outdated-claim
        - Create `ops/undo.sh` << outdated-claim
        """,
    )


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"pyproject.toml": '[project]\nversion = "2.1.0"\n'}, 1),
        ({"pyproject.toml": '[tool.poetry]\nversion = "2.1.0"\n'}, 1),
        ({"Cargo.toml": '[package]\nversion.workspace = true\n[workspace.package]\nversion = "2.1.0"\n'}, 1),
        ({"Cargo.toml": '[dependencies.wheel]\nversion = "9.0.0"\n'}, 0),
        ({"pyproject.toml": '[project]\nversion = "2.0.0"\n', "package.json": '{"version": "3.0.0"}'}, 0),
        ({"package.json": "[1]", "pyproject.toml": "project = 1", "Cargo.toml": "[", "deno.json": "{"}, 0),
    ],
)
def test_manifests(root, files, count):
    write(root, files | {NOTE: "Current version: 2.0.0\n"})
    assert len(outdated(root)) == count


def test_the_order_of_versions():
    assert all(is_later(*pair) for pair in [("1.10.0", "1.9.0"), ("1.0.0", "1.0.0rc1"), ("1.0-beta.10", "1.0-beta.9")])
    assert not any(is_later(*pair) for pair in [("1.2.5", "1.2"), ("1.3.0-dev.1", "1.2.0"), ("next", "1.2.0")])


def test_chunks_read_as_the_whole_text_does_and_a_daily_log_is_not_read(root):
    text = "## Open PRs\n\n" + "".join(f"- #{number} lid\n" for number in range(1, 200))
    whole, parsed = (MemoryFile(root / "a.md", Tier.TOPIC, Role.NOTES, Content(text)) for _ in range(2))
    assert len(parsed.document.sections) > 3
    assert (len(claims_of(whole)), claims_of(whole), whole.is_parsed) == (199, claims_of(parsed), False)
    assert not claims_of(MemoryFile(root / "a.md", Tier.DAILY, Role.NOTES, Content(text)))


def test_a_pull_request_that_is_named_by_its_number_and_its_url_has_one_finding(project):
    write(project, {NOTE: "PR #141 (https://example.com/shop/kiln/pull/141) is still open.\n"})
    assert len(outdated(project)) == 1
