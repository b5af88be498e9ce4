"""Where new memory goes, and where settings are."""

import json

import pytest

from tests.support.files import CONFIG, WORKING, tree, write, write_settings
from tests.support.folder import FILES, Project, memory
from tests.support.topics import claude_folder, commit, git, make_repository

NOTE = "The kiln is fired on Tuesdays"
NAME = "the-kiln-is-fired-on-tuesdays.md"
IN_PROJECT = {f".claude/memory/{name}": text for name, text in FILES.items()}


@pytest.fixture
def new(home, root):
    return Project(home, root, {})


def test_settings_alone_make_no_store(new):
    before = tree(write(new.root, {CONFIG: "budget = 900"}))
    new.do("remember", NOTE)
    assert (tree(new.root), new.json("status")["store"]) == (before, None)
    assert NOTE in new.text(NAME)


@pytest.mark.parametrize("paths", [[], [CONFIG], ["."]])
def test_a_fault_in_the_settings_is_reported_once(project, paths):
    write(project.root, IN_PROJECT | {CONFIG: "budgte = 900"})
    findings = json.loads(project.run("check", *paths, "--format", "json").stdout)["findings"]
    assert [(one["path"], one["code"]) for one in findings] == [(str(project.root / CONFIG), "invalid-config")]


def test_the_users_file_names_folders_and_the_model(project, tmp_path, monkeypatch):
    notes = write(tmp_path / "notes", {"kiln.md": memory("kiln", f"{NOTE}.\n")})
    monkeypatch.delenv("RECALL_MODEL")
    write_settings(f"format = 1\nmemories = ['{notes}']\nmodel = 'off'")
    status = project.json("status")
    assert ([one["path"] for one in status["topic_folders"]], status["model"]["state"]) == ([str(notes)], "off")
    assert NOTE in project.do("hook", "--explain", "when is the kiln fired")
    assert project.json("search", "kiln", "--memories", project.folder)["hits"] == []


@pytest.mark.parametrize("text", ["memories = 'notes'", "memoris = []", "model = ", "format = 2"])
def test_a_fault_in_the_users_file_is_named_and_nothing_is_written(project, text):
    file = write_settings(text)
    assert project.codes() == ["invalid-config"]
    assert f"{file}:1" in project.refuses("remember", NOTE)


def test_a_folder_that_claude_code_does_not_load_is_not_called_loaded_and_gets_no_note(new):
    before = tree(write(new.root, IN_PROJECT))
    status = new.run("status")
    assert "loaded at the start" not in status.stdout
    assert "Claude Code does not load" in status.stderr
    new.do("remember", NOTE)
    assert tree(new.root) == before
    assert NAME in new.text("MEMORY.md")


@pytest.mark.parametrize("way", ["link", "import", "setting"])
def test_a_folder_that_claude_code_is_led_to_is_loaded_and_gets_the_note(new, way):
    folder = write(new.root, IN_PROJECT) / ".claude/memory"
    if way == "link":
        new.folder.parent.mkdir(parents=True)
        new.folder.symlink_to(folder)
    elif way == "import":
        write(new.root, {"CLAUDE.md": "@docs/more.md", "docs/more.md": "See @../.claude/memory/MEMORY.md\n"})
    else:
        write(new.root, {".claude/settings.json": json.dumps({"autoMemoryDirectory": str(folder)})})
    status = new.run("status")
    assert "loaded at the start" in status.stdout
    assert "does not load" not in status.stderr
    new.do("remember", NOTE)
    assert (folder / NAME).exists()


@pytest.mark.parametrize(
    "files", [IN_PROJECT | {"CLAUDE.md": "@.claude/memory/MEMORY.md\n"}, {WORKING: "- Be brief\n"}]
)
def test_a_note_stays_out_of_a_clones_tracked_files(new, files):
    make_repository(new.root)
    commit(new.root, files)
    before = tree(new.root)
    new.do("remember", NOTE)
    assert tree(new.root) == before
    assert NOTE in new.text(NAME)


def test_a_folder_that_the_users_uncommitted_settings_name_is_followed(new, tmp_path):
    make_repository(new.root)
    commit(new.root, {"README.md": ""})
    write(new.root, {".claude/settings.local.json": json.dumps({"autoMemoryDirectory": str(tmp_path / "mine")})})
    new.do("remember", NOTE)
    assert (tmp_path / "mine" / NAME).exists()
    assert new.run("check", tmp_path / "mine" / NAME).stderr.startswith("No findings. Checked 1 file")
    git(new.root, "add", "--force", ".claude")
    assert new.json("search", "kiln")["hits"] == []


def test_a_new_projects_note_goes_where_its_hook_finds_it(new, home):
    clacky = write(home / ".clacky/memories", {"tea.md": "---\ntopic: Tea\ndescription: Green\n---\nSencha.\n"})
    new.do("remember", NOTE)
    assert list(tree(clacky)) == ["tea.md"]
    assert NOTE in new.do("hook", "--explain", "when is the kiln fired")


def test_a_folder_outside_git_has_its_own_memory(home, tmp_path):
    (tmp_path / "clients/b").mkdir(parents=True)
    above, own = Project(home, tmp_path / "clients"), Project(home, tmp_path / "clients/b", {})
    assert own.json("search", "sencha")["hits"] == []
    own.do("remember", NOTE)
    assert (claude_folder(home, own.root) / NAME).exists()
    assert list(tree(above.folder)) == sorted(FILES)
