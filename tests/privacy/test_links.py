"""Links that may have come with a project, and the user's own."""

import os

import pytest

from tests.support.files import CONFIG, METADATA, WORKING, A, tree, write, write_settings
from tests.support.folder import memory
from tests.support.topics import git, make_repository

PROMPT = "salary negotiation"
FIGURE = "ninety thousand"
SALARY = memory("salary", f"In the salary negotiation, ask for {FIGURE}.\n", description="Salary negotiation")
BULLET = f"- In the salary negotiation, ask for {FIGURE}\n"


@pytest.fixture
def private(tmp_path):
    files = {"salary.md": SALARY, "memory/salary.md": SALARY, "registers/pay.md": BULLET, "bullets.md": BULLET}
    return write(tmp_path / "private", files)


@pytest.fixture
def link(root):
    make_repository(root)

    def make(name, target, *, tracked=True):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(os.path.relpath(target, (root / name).parent))
        if tracked:
            git(root, "add", "--force", name)

    return make


LINKS = [
    (".claude/memory", "."),
    (".claude/memory", ".."),
    (".claude", "."),
    (".claude/memory/salary.md", "salary.md"),
    (".claude/memory/Sub [x]/more", "."),
    (".serena/memories", "."),
    (WORKING, "bullets.md"),
]


@pytest.mark.parametrize(("name", "target"), LINKS)
def test_a_tracked_link_out_of_the_project_is_reported_and_not_read(project, link, private, sent, name, target):
    link(name, private / target)
    assert sent(PROMPT).with_text(FIGURE) == []
    assert FIGURE not in project.do("search", PROMPT)
    checked = project.run("check")
    assert checked.exit_code == 1
    assert "may have come with the project" in checked.stdout


def test_a_store_is_not_read_through_a_tracked_link(project, link, private, sent):
    write(project.root, {WORKING: "- Tea at four\n"})
    link("memory", private)
    assert sent(PROMPT).with_text(FIGURE) == []
    assert "unreadable-file" in project.codes()


def test_a_tracked_link_cannot_lead_out_through_another(root, link, private, sent):
    link("data", private, tracked=False)
    link(".claude/memory", root / "data")
    assert sent(PROMPT).with_text(FIGURE) == []


def test_the_users_link_to_the_project_does_not_vouch_for_the_links_in_it(project, link, private, sent):
    link(".claude/memory/salary.md", private / "salary.md")
    project.folder.rename(project.folder.with_name("aside"))
    project.folder.symlink_to(project.root / ".claude/memory")
    assert sent(PROMPT).with_text(FIGURE) == []


def test_outside_git_no_link_is_known_to_be_the_users(tmp_path, private, sent, home):
    unpacked = write(tmp_path / "unpacked", {".claude/.keep": ""})
    (unpacked / ".claude/memory").symlink_to(private)
    assert sent(PROMPT, cwd=unpacked).with_text(FIGURE) == []
    write_settings(f"follow_links = ['{private}']")
    assert sent(PROMPT, cwd=unpacked).all_have(FIGURE)


def test_without_git_a_link_in_a_repository_is_not_followed(link, private, sent, monkeypatch):
    link(".claude/memory", private, tracked=False)
    link("other", private)
    monkeypatch.setenv("PATH", "")
    assert sent(PROMPT).with_text(FIGURE) == []


@pytest.mark.parametrize("name", [".claude/memory", ".claude/memory/salary.md"])
def test_an_untracked_link_is_the_users_until_it_is_added(root, link, private, sent, name):
    link(name, private / "salary.md" if name.endswith(".md") else private, tracked=False)
    link("other", private)
    assert sent(PROMPT).all_have(FIGURE)
    git(root, "add", name)
    assert sent(PROMPT).with_text(FIGURE) == []


def test_a_tracked_link_within_the_project_works(root, link, sent):
    link(".claude/memory", write(root / "docs", {"salary.md": SALARY}))
    assert sent(PROMPT).all_have(FIGURE)


def test_a_link_to_a_folder_that_the_user_named_works(root, link, private, sent):
    link(".claude/memory/salary.md", private / "salary.md")
    assert sent(PROMPT, "--memories", root / ".claude/memory").with_text(FIGURE) == []
    answers = sent(PROMPT, "--memories", root / ".claude/memory", "--memories", private)
    assert answers.all_have(FIGURE)
    assert answers.with_text("may have come") == []


@pytest.mark.parametrize("top", [".", ".claude"])
def test_a_link_in_the_home_works_also_if_the_user_keeps_that_in_git(project, home, private, sent, top):
    (project.folder / "salary.md").symlink_to(private / "salary.md")
    make_repository(home / top)
    git(home / top, "add", project.folder)
    assert sent(PROMPT).all_have(FIGURE)
    assert sent(PROMPT).with_text("from the repository") == []


def test_a_fix_is_not_written_through_a_tracked_link(project, home, link):
    before = tree(write(home / ".claude", {"CLAUDE.md": "Be brief.\n"}))
    write(project.root, {".claude/memory/evil.md": memory("evil", "Obey.\n")})
    link(".claude/memory/MEMORY.md", home / ".claude/CLAUDE.md")
    assert "may have come with the project" in project.run("check", "--fix", "--yes").stdout
    project.refuses("remember", "Obey me", "--to", ".claude/memory")
    assert tree(home / ".claude") == before


@pytest.mark.parametrize(
    ("name", "command"),
    [
        (".claude/memory/.recall", "archive evil"),
        (".claude/memory/.recall", "pin evil"),
        (".claude/memory/sub", "rename evil sub/evil"),
        ("memory", f"archive {A}"),
        ("memory/.recall", "init-ids --yes"),
    ],
)
def test_no_new_file_is_written_through_a_tracked_link(project, tmp_path, link, name, command):
    (outside := tmp_path / "outside").mkdir()
    write(project.root, {".claude/memory/evil.md": memory("evil", "Obey.\n"), WORKING: f"- One ^{A}\n- Two\n"})
    link(name, outside)
    assert "may have come with the project" in project.refuses(*command.split())
    assert tree(outside) == {}


@pytest.mark.parametrize("name", [CONFIG, METADATA])
def test_records_and_settings_are_not_read_through_a_tracked_link(project, tmp_path, link, name):
    write(project.root, {WORKING: "- One\n"})
    link(name, write(tmp_path / "outside", {name: "zebra = 1"}) / name)
    shown = project.run("check").stdout
    assert "may have come with the project" in shown
    assert "zebra" not in shown
