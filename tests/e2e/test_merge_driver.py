"""The merge driver and its set-up, with the real git."""

import codecs
import json
import subprocess
import sys

import pytest

from recall_ls.app.setup import git as setup
from recall_ls.core.errors import RecallError
from tests.support.files import write
from tests.support.folder import FILES, INDEX
from tests.support.topics import commit, git, make_repository

MEMORY = ".claude/memory"
X, Y = "- [X](x.md) — one\n", "- [Y](y.md) — two\n"
MARKED = f"{INDEX}<<<<<<< ours\n{X}=======\n{Y}>>>>>>> theirs\n"


def ask(folder, *arguments):
    identity = "-c", "user.name=test", "-c", "user.email=test@example.com"
    return subprocess.run(["git", *identity, *arguments], cwd=folder, capture_output=True, encoding="utf-8")


def set_up(folder, remove=False):
    steps = setup.steps(folder, remove=remove)
    for step in steps:
        step.take()
    assert setup.steps(folder, remove=remove) == []
    return "\n".join(step.preview for step in steps)


def driver_of(folder, path):
    return ask(folder, "check-attr", "merge", "--", path).stdout.split()[-1]


def merge(folder, path, base=INDEX, ours=INDEX + X, theirs=INDEX + Y):
    """Git's result, and the file's bytes."""
    commit(folder, {path: base})
    git(folder, "checkout", "-b", "other")
    commit(folder, {path: theirs})
    git(folder, "checkout", "-")
    commit(folder, {path: ours})
    return ask(folder, "merge", "other"), (folder / path).read_bytes()


@pytest.fixture
def repository(tmp_path):
    (folder := tmp_path.resolve() / "it's 100% one").mkdir()
    make_repository(folder)
    return folder


@pytest.fixture
def machines(repository, recall):
    """Gives two clones that start with these files and then ran those commands."""

    def make(files, first, second):
        commit(repository, files)
        git(repository.parent, "clone", repository, clone := repository.with_name("two"))
        for folder, commands in (repository, first), (clone, second):
            for command in commands:
                done = recall(*command.split("|"), "--yes", cwd=folder)
                assert done.returncode == 0, done.stderr
            git(folder, "add", "--all")
            git(folder, "commit", "-m", "Remember")
        set_up(clone)
        return clone

    return make


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_two_machines_add_and_review_topics(machines, how):
    clone = machines(
        {f"{MEMORY}/{name}": text for name, text in FILES.items()},
        [f"remember|Releases go out on Tuesdays|--name|releases|--to|{MEMORY}", "pin|tea", "archive|sugar"],
        [f"remember|Ask before a force push|--name|pushing|--to|{MEMORY}", "keep|tea", "snooze|pushing"],
    )
    git(clone, "pull", how)
    lines = (clone / MEMORY / "MEMORY.md").read_text(encoding="utf-8").splitlines()
    assert sorted(line.partition("](")[2].partition(")")[0] for line in lines[1:]) == [
        "pushing.md",
        "releases.md",
        "tea.md",
    ]
    topics = json.loads((clone / MEMORY / ".recall/topics.json").read_bytes())["topics"]
    assert topics["tea.md"]["pinned"]
    assert topics["pushing.md"]["snoozed_until"]
    assert topics[".recall/archive/sugar.md"]["index_line"].endswith("who takes it")
    assert ask(clone, "status", "--porcelain").stdout == ""


def test_two_machines_add_and_archive_entries(machines, recall):
    ids = "tr0000000001", "tr0000000002"
    files = {
        "CLAUDE.local.md": f"# Working memory\n\n- Tea at five ^{ids[0]}\n- No sugar ^{ids[1]}\n",
        "memory/.recall/metadata.json": json.dumps({id_: {"tier": "working"} for id_ in ids}),
    }
    clone = machines(
        files,
        ["remember|Releases go out on Tuesdays|--to|CLAUDE.local.md", f"archive|{ids[0]}"],
        ["remember|Ask before a force push|--to|CLAUDE.local.md", f"archive|{ids[1]}"],
    )
    git(clone, "pull", "--no-rebase")
    working, archive = (
        [line.partition(" ^")[0] for line in (clone / name).read_text().splitlines()]
        for name in ("CLAUDE.local.md", "memory/archive/ARCHIVE.md")
    )
    assert working == ["# Working memory", "", "- Ask before a force push", "- Releases go out on Tuesdays"]
    assert archive == ["# Archive", "", "- No sugar", "- Tea at five"]
    assert len(json.loads((clone / "memory/.recall/metadata.json").read_bytes())) == 4
    assert json.loads(recall("check", "--format", "json", cwd=clone).stdout)["findings"] == []


def test_a_conflict_of_records_is_named_and_then_found_by_check(repository, recall):
    set_up(repository)
    base, ours, theirs = (json.dumps({"tr0000000001": {"tier": one}}, indent=1) for one in ("a", "b", "c"))
    done, data = merge(repository, "memory/.recall/metadata.json", base, ours, theirs)
    assert done.returncode == 1
    assert "memory/.recall/metadata.json: `tier` of `tr0000000001` was set in two ways." in done.stderr
    assert b'<<<<<<< ours\n  "tier": "b"\n=======\n  "tier": "c"\n>>>>>>> theirs\n' in data
    assert "has a git merge conflict" in recall("check", cwd=repository).stdout


def test_a_true_conflict_keeps_its_markers(repository):
    set_up(repository)
    other = X.replace("one", "another")
    done, data = merge(repository, "-a 'b' %A $c/MEMORY.md", theirs=INDEX + other + Y)
    assert (done.returncode, data.decode()) == (1, MARKED.replace(Y, other) + Y)
    assert "-a 'b' %A $c/MEMORY.md: The line for `x.md` was added in two ways." in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_and_line_ends_are_kept(repository, encoding):
    set_up(repository)
    *sides, both = ((INDEX + more).replace("\n", "\r\n").encode(encoding) for more in ("", X, Y, X + Y))
    done, data = merge(repository, "MEMORY.md", *sides)
    assert (done.returncode, data) == (0, both)


@pytest.mark.parametrize("path", ["MEMORY.md", ".recall/topics.json"])
def test_a_file_that_is_not_text_loses_no_byte(repository, path):
    set_up(repository)
    done, data = merge(repository, path, b"a\n", b"a\n\xe9\n", b"a\nb\n")
    assert (done.returncode, data) == (1, b"a\n<<<<<<< ours\n\xe9\n=======\nb\n>>>>>>> theirs\n")
    assert "is not valid UTF-8" in done.stderr


@pytest.mark.parametrize("crash", [None, "raise ValueError", "import os; os.kill(os.getpid(), 9)"])
def test_a_program_that_is_gone_or_crashes_leaves_markers(repository, monkeypatch, crash):
    gone = repository / "python"
    monkeypatch.setattr(setup, "PROGRAM", (sys.executable, "-c", crash) if crash else (str(gone),))
    set_up(repository)
    assert setup.missing_program(repository) == (None if crash else gone)
    done, data = merge(repository, "MEMORY.md")
    assert (done.returncode, data.decode()) == (1, MARKED)
    assert "recall-ls did not merge MEMORY.md" in done.stderr


def test_a_linked_worktree_and_a_program_with_an_odd_path(repository, monkeypatch):
    write(repository.parent, {"%A 'b' $c/start.py": "from recall_ls.__main__ import main; main()"})
    monkeypatch.setattr(setup, "PROGRAM", (sys.executable, str(repository.parent / "%A 'b' $c/start.py")))
    git(repository, "worktree", "add", linked := repository.with_name("linked"))
    set_up(linked)
    assert setup.is_registered(repository)
    done, data = merge(linked, f"{MEMORY}/MEMORY.md")
    assert (done.returncode, data.decode()) == (0, INDEX + X + Y)


def test_it_gets_memory_wherever_that_comes_and_no_other_file(repository):
    (repository / "sub").mkdir()
    set_up(repository / "sub")
    memory = "MEMORY.md", "projects/-a/memory/.recall/topics.json", ".claude/agent-memory/a/MEMORY.md"
    store = "CLAUDE.local.md", "app/memory/registers/a.md", "memory/daily/2026-03-01.md"
    assert {driver_of(repository, path) for path in (*memory, *store)} == {"recall"}
    others = "README.md", "metadata.json", "registers/a.md", f"{MEMORY}/tea.md"
    assert {driver_of(repository, path) for path in others} == {"unspecified"}
    write(repository, {".recall/metadata.json": "{}"})
    set_up(repository)
    assert driver_of(repository, "registers/a.md") == "recall"


@pytest.mark.parametrize("attributes", [None, codecs.BOM_UTF8 + b"*.png -diff\r\n\r\n*.sh text"])
def test_planning_changes_nothing_and_removing_restores_each_byte(repository, attributes):
    write(repository, {".git/info/attributes": attributes} if attributes else {})
    files = lambda: {path: path.read_bytes() for path in repository.rglob("*") if path.is_file()}  # noqa: E731
    before = files()
    assert (len(setup.steps(repository, remove=False)), setup.is_registered(repository), files()) == (2, False, before)
    set_up(repository)
    assert (setup.is_registered(repository), driver_of(repository, "MEMORY.md")) == (True, "recall")
    set_up(repository, remove=True)
    assert (setup.is_registered(repository), files()) == (False, before)


def test_the_users_own_attributes_stay_in_force(repository):
    odd = "é [1]/MEMORY.md"
    write(repository, {".git/info/attributes": "CLAUDE.local.md merge=ours\n"})
    commit(repository, {".gitattributes": f"{MEMORY}/*.md merge=union\n", odd: INDEX})
    preview = set_up(repository)
    assert f"`merge=ours` for `**/CLAUDE.local.md`, `merge=union` for `{MEMORY}/MEMORY.md`" in preview
    write(repository, {"é [1]/.gitattributes": "* binary\n"})
    assert f"`-merge` for `{odd}`" in set_up(repository)
    paths = "CLAUDE.local.md", f"{MEMORY}/MEMORY.md", odd, "MEMORY.md"
    assert [driver_of(repository, path) for path in paths] == ["ours", "union", "unset", "recall"]


def test_what_cannot_be_set_up_is_refused(repository, monkeypatch):
    (repository / ".git/config").chmod(0o444)
    with pytest.raises(RecallError, match="config is read-only"):
        setup.steps(repository, remove=False)
    with pytest.raises(RecallError, match="needs a git repository"):
        setup.steps(repository.parent, remove=False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(RecallError, match="Git is not installed"):
        setup.steps(repository, remove=False)
    assert (setup.is_registered(repository), setup.missing_program(repository)) == (False, None)
