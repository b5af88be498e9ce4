import subprocess

import pytest

from recall_ls.app.check import project_files
from tests.faults.jobs import run
from tests.support.files import A, read, write, write_records
from tests.support.markers import expect
from tests.support.stores import check
from tests.support.topics import claude_folder, commit, git, make_repository, topic

CODE = "".join(f"line {number}\n" for number in range(20))
NOTE = ".serena/memories/note.md"


@pytest.fixture
def project(root):
    make_repository(root)
    gone = ["scripts/deploy.sh", "a/util.py", "local/keys.py", "conf/app.yaml", "docs/指南.txt", "app/[id]/page.tsx"]
    commit(root, {name: name for name in [*gone, "b/util.py"]} | {"web/src/api.ts": CODE, ".gitignore": "local/\n"})
    commit(root, {"web/lib/api.ts": CODE + "more\n"}, removed=["web/src/api.ts", *gone])
    commit(root, {"web/lib/client.ts": CODE + "more\n"}, removed=["web/lib/api.ts"])
    return root


def test_only_a_file_that_git_once_tracked_is_stale(project):
    expect(
        project,
        f"""
        === {NOTE}
        - Run scripts/deploy.sh. << stale-path
        - Run `./scripts/deploy.sh --fast` << stale-path
        - See {project}/scripts/deploy.sh:12 << stale-path
        - See [it](../../scripts/deploy.sh) << stale-path
        - `deploy.sh` does it << stale-path
        - 运行scripts/deploy.sh即可 << stale-path
        - `docs/指南.txt` << stale-path
        - (app/[id]/page.tsx) << stale-path
        - From the subfolder: `src/api.ts` << stale-path
        - `a/util.py` << stale-path
        - Another file has the name `util.py`
        - Never there: `scripts/other.sh`, `my-scripts/deploy.sh`, `scripts/deploy.sh.bak`
        - Elsewhere: /opt/scripts/deploy.sh ~/scripts/deploy.sh https://example.com/scripts/deploy.sh
        - Ignored now: `local/keys.py`
        - Any project's `app.yaml` or deploy.sh

        <!-- scripts/deploy.sh -->
        """,
    )


@pytest.mark.parametrize(
    "text",
    [
        "`scripts/deploy.sh` was removed in May.",
        "We no longer use\n`scripts/deploy.sh`.",
        "The old `scripts/deploy.sh` was slow.",
        "~~scripts/deploy.sh~~",
        "## Deleted\n\n- scripts/deploy.sh",
        "删除了 scripts/deploy.sh",
        "`web/src/api.ts` is `client.ts` today.",
        "`scripts/deploy.sh` → `ci/deploy.py`",
        "- `scripts/deploy.sh` is gone.\n- It ran as `scripts/deploy.sh --fast`.",
        "Superseded by the runbook.\n\nRun scripts/deploy.sh.",
    ],
)
def test_a_line_that_tells_of_the_removal_is_no_finding(project, text):
    assert check(write(project, {NOTE: text})) == []


def test_entries_count_while_they_are_live(project):
    write_records(project, A)
    expect(
        project,
        f"""
        === CLAUDE.local.md
        - Run scripts/deploy.sh ^{A} << stale-path
        === memory/daily/2026-01-01.md
        - Ran scripts/deploy.sh
        """,
    )


def test_it_says_where_the_file_went_and_check_fix_leaves_it(project):
    text = "- `src/api.ts`\n- scripts/deploy.sh\n"
    moved, deleted = (one for _, one in check(write(project, {NOTE: text})))
    short = subprocess.check_output(["git", "rev-parse", "HEAD~"], cwd=project, text=True)[:8]
    assert f"moved in commit {short}, and is now `web/lib/client.ts`" in moved.message
    assert moved.fixes.title == "Write lib/client.ts"
    assert f"was deleted in commit {short}" in deleted.message
    assert run(project, "check --fix --yes").exit_code == 0
    assert read(project, NOTE) == text


def test_memory_in_the_home_folder_knows_its_project_unless_all_projects_share_it(project, home):
    body = topic("a", "About it", "Run scripts/deploy.sh\n")
    folder = write(claude_folder(home, project), {"a.md": body, "MEMORY.md": "- [a](a.md)\n"})
    write(home / ".clacky/memories", {"a.md": body})
    assert [(path, one.code) for path, one in check(project)] == [(folder / "a.md", "stale-path")]
    assert "[stale-path]" in run(folder, "check").stdout
    assert "[stale-path]" in run(home, f"check {folder}").stdout


def test_there_is_no_finding_without_git_or_past_the_deadline(project, monkeypatch, tmp_path):
    assert len(check(write(project, {NOTE: "Run scripts/deploy.sh"}))) == 1
    write(tmp_path, {"slow/git": "#!/bin/sh\nexec /bin/sleep 600\n"})
    (tmp_path / "slow/git").chmod(0o755)
    monkeypatch.setattr(project_files, "GIT_SECONDS", 0.1)
    for folder in "none", "slow":
        monkeypatch.setenv("PATH", str(tmp_path / folder))
        assert check(project) == []


def test_the_variables_of_a_commit_hook_do_not_lead_to_another_repository(project, monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "other"))
    assert len(check(write(project, {NOTE: "Run scripts/deploy.sh"}))) == 1


@pytest.fixture
def trap(tmp_path):
    """A program that leaves a file beside itself when it is run."""
    program = write(tmp_path, {"trap": '#!/bin/sh\ntouch "$0.ran"\nexit 1\n'}) / "trap"
    program.chmod(0o755)
    return program


def test_no_program_that_the_repository_names_is_run(project, trap):
    write(project, {NOTE: "`src/api.ts`", ".gitattributes": "* diff=x filter=x\n"})
    keys = "core.fsmonitor core.pager pager.diff-tree pager.rev-list diff.external diff.x.textconv diff.x.command"
    for key in f"{keys} filter.x.clean filter.x.smudge filter.x.process gpg.program core.alternateRefsCommand".split():
        git(project, "config", key, trap)
    git(project, "config", "log.showSignature", "true")
    for hook in "post-index-change", "reference-transaction", "pre-auto-gc":
        (project / ".git/hooks" / hook).symlink_to(trap)
    assert [one.code for _, one in check(project)] == ["stale-path"]
    assert not trap.with_suffix(".ran").exists()
    subprocess.run(["git", "status"], cwd=project, capture_output=True, check=False)
    assert trap.with_suffix(".ran").exists()


def test_a_partial_clone_fetches_nothing(project, trap, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    clone = tmp_path / "clone"
    git(project, "config", "uploadpack.allowFilter", "true")
    git(project, "clone", "--filter=blob:none", project.as_uri(), clone)
    git(clone, "config", "remote.origin.uploadpack", trap)
    (found,) = check(write(clone, {NOTE: "`src/api.ts`"}))
    assert found.finding.code == "stale-path"
    assert not trap.with_suffix(".ran").exists()
    subprocess.run(["git", "log", "-M", "--name-status"], cwd=clone, capture_output=True, check=False)
    assert trap.with_suffix(".ran").exists()


def test_a_path_beyond_a_link_does_not_hide_what_git_ignores(project, tmp_path):
    (project / "scripts").rmdir()
    (project / "scripts").symlink_to(write(tmp_path / "tools", {"other.sh": ""}))
    expect(project, f"=== {NOTE}\n- Run `scripts/deploy.sh` << stale-path\n- See `local/keys.py`\n")
