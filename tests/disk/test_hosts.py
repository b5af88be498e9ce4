import json
import re
import shutil
from pathlib import Path

import pytest

from recall_ls.core.hosts import claude_code
from recall_ls.core.hosts.claude_projects import project_key
from recall_ls.disk.discovery import Discovery
from tests.support.topics import git, make_repository

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture(autouse=True)
def policy(tmp_path, monkeypatch):
    monkeypatch.setattr(claude_code, "policy_folder", lambda _: tmp_path / "policy")
    return tmp_path / "policy"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "my_shop.v2" / "src" / "deep").mkdir(parents=True)
    return tmp_path / "my_shop.v2"


def own(config, folder):
    return config / "projects" / re.sub("[^A-Za-z0-9]", "-", str(folder)) / "memory"


def named(location):
    return location and (location.path, location.host.id)


def default_folders(project):
    return [named(location) for location in Discovery().scope(project).locations]


def folder_of(file):
    return named(Discovery().owner(file))


def given_folder(folder):
    return named(Discovery([folder]).given[0])


def paths(project):
    return [path for path, _ in default_folders(project)]


def set_folder(file, value):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"autoMemoryDirectory": str(value)}))


def test_outside_git_the_folder_is_the_project(home, project):
    assert default_folders(project) == [
        (own(home / ".claude", project), "claude-code"),
        (project / ".claude" / "memory", "claude-code"),
        (home / ".clacky" / "memories", "clacky"),
    ]


def test_outside_git_each_folder_has_its_own_memory(home, project):
    own(home / ".claude", project).mkdir(parents=True)
    assert paths(project / "src")[0] == own(home / ".claude", project / "src")
    assert own(home / ".claude", project) not in paths(project / "src")


def test_the_memory_of_the_home_folder_belongs_to_no_project_below_it(home):
    own(home / ".claude", home).mkdir(parents=True)
    (home / "shop").mkdir()
    assert paths(home / "shop")[0] == own(home / ".claude", home / "shop")


@needs_git
def test_a_subfolder_and_a_link_find_the_same_folders(project, tmp_path):
    make_repository(project)
    (tmp_path / "link").symlink_to(project, target_is_directory=True)
    assert paths(project / "src" / "deep") == paths(tmp_path / "link" / "src") == paths(project)


@needs_git
def test_a_linked_worktree_finds_the_main_checkout_first(home, project, tmp_path):
    make_repository(project)
    git(project, "worktree", "add", tmp_path / "branch")
    config = home / ".claude"
    assert paths(tmp_path / "branch")[:2] == [own(config, project), own(config, tmp_path / "branch")]


@needs_git
def test_a_git_file_cannot_claim_another_project(home, project, tmp_path):
    make_repository(project)
    git(project, "worktree", "add", tmp_path / "branch")
    shutil.copytree(tmp_path / "branch", tmp_path / "copy")
    assert own(home / ".claude", project) not in paths(tmp_path / "copy")


@pytest.mark.parametrize("content", [b"", b"gitdir: ../.git/modules/a\n", b"gitdir: \0\xff", b"\xff\xfe"])
def test_any_other_git_file_marks_a_checkout_of_its_own(home, project, content):
    (project / ".git").write_bytes(content)
    assert paths(project / "src")[0] == own(home / ".claude", project)


def test_the_key_counts_as_javascript_does():
    assert project_key(Path("a_é 茶😀e\u0301.b")) == "a------e--b"


def test_a_long_key_ends_in_a_hash_of_the_whole_path():
    deep = "/" + "a" * 200
    assert [project_key(path)[198:] for path in (deep, f"{deep}/b")] == ["aa-b6ymvl", "aa-v6kdmm"]


def test_a_decomposed_path_is_tried_as_it_is_spelled_and_composed(home, tmp_path):
    project = tmp_path / "cafe\u0301"
    project.mkdir()
    own(home / ".claude", tmp_path / "café").mkdir(parents=True)
    assert paths(project)[:2] == [own(home / ".claude", tmp_path / "café"), own(home / ".claude", project)]


def test_the_folder_name_counts_only_with_a_config_folder(home, project, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "shop")
    assert paths(project)[0] == own(home / ".claude", project)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "config"))
    assert paths(project)[0] == tmp_path / "config" / "projects" / "shop" / "memory"
    assert folder_of(paths(project)[0] / "a.md") == default_folders(project)[0]
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "../shop")
    assert paths(project)[0] == own(tmp_path / "config", project)


def test_the_policy_then_the_user_choose_the_folder_and_never_the_project(home, project, policy, tmp_path):
    for name in ("settings.json", "settings.local.json"):
        set_folder(project / ".claude" / name, tmp_path / "by-project")
    assert tmp_path / "by-project" not in paths(project)
    set_folder(home / ".claude" / "settings.json", "~/by-user")
    assert paths(project)[0] == home / "by-user"
    assert folder_of(home / "by-user" / "a.md") == (home / "by-user", "claude-code")
    set_folder(policy / "managed-settings.json", tmp_path / "by-policy")
    assert paths(project)[0] == tmp_path / "by-policy"


@pytest.mark.parametrize("value", ['"relative"', '"~/"', '"/"', '"~/.."', '""', "3", "null", "[", '"/a\\u0000"'])
def test_a_setting_that_names_no_usable_folder_is_passed_over(home, project, value):
    (home / ".claude").mkdir()
    (home / ".claude" / "settings.json").write_text(f'{{"autoMemoryDirectory": {value}}}')
    assert paths(project)[0] == own(home / ".claude", project)


def test_a_folder_linked_into_the_project_is_listed_once(home, project):
    (project / ".claude" / "memory").mkdir(parents=True)
    own(home / ".claude", project).parent.mkdir(parents=True)
    own(home / ".claude", project).symlink_to(project / ".claude" / "memory", target_is_directory=True)
    assert len(paths(project)) == 2


def test_a_given_folder_is_claude_codes_when_it_has_an_index(project):
    assert given_folder(project) == (project, "clacky")
    (project / "MEMORY.md").touch()
    assert given_folder(project / "src" / "..") == (project, "claude-code")


@pytest.mark.parametrize(
    ("file", "folder", "host"),
    [
        (".claude/projects/-a/memory/sub/a.md", ".claude/projects/-a/memory", "claude-code"),
        ("shop/.claude/memory/a.md", "shop/.claude/memory", "claude-code"),
        (".clacky/memories/a.md", ".clacky/memories", "clacky"),
    ],
)
def test_a_file_names_its_folder(home, file, folder, host):
    assert folder_of(home / file) == (home / folder, host)


@pytest.mark.parametrize("file", ["shop/memory/a.md", ".claude/projects/-a/a.md", ".clacky/memories/sub/a.md"])
def test_other_files_have_no_folder(home, file):
    assert folder_of(home / file) is None
