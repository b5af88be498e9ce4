import json
from pathlib import Path

import pytest

from recall_ls.core.hosts import vscode
from recall_ls.disk.discovery import Discovery
from recall_ls.disk.footprint import recording
from recall_ls.disk.system import LocalSystem
from tests.faults.jobs import run
from tests.support.files import write
from tests.support.hosts import copilot_repo_folder, copilot_user_folder, findings, folders, hits, vscode_folder

NOTE = {"plums.md": "- Plums keep for a week\n"}


def lines(count):
    return "".join(f"- Fact {number}\n" for number in range(count))


@pytest.fixture
def user(home):
    return vscode_folder(home)


def test_this_workspace_s_memory_is_found_and_no_chat_s(root, user):
    own, shared = copilot_repo_folder(user, root, NOTE), copilot_user_folder(user, {"figs.md": "- Figs spoil\n"})
    copilot_repo_folder(user, root.parent / "other" / root.name, {"a.md": "- Plums of a namesake\n"}, "2e")
    write(own.parent, {"Y2hhdA/plan.md": "- Plums in a chat\n"})
    write(root, {"src/a.py": ""})
    assert folders(root) == folders(root / "src") == [own, shared]
    assert [text for text in hits(root, "plums") if "Plums" in text] == ["Plums keep for a week"]
    assert "no known memory folder" in run(root, ["check", str(own.parent / "Y2hhdA/plan.md")]).stderr


def test_a_name_is_decoded_and_a_workspace_of_several_folders_serves_each(root, user):
    write(
        root.parent,
        {"my café/a": "", "all.code-workspace": '{"folders": [{"path": "project"}, /* */ {"path": "my café"},]}'},
    )
    one = copilot_repo_folder(user, root.parent / "my café", NOTE)
    both = copilot_repo_folder(user, root.parent / "all.code-workspace", NOTE, "2e")
    assert (folders(root), folders(root.parent / "my café")) == ([both], [one, both])


@pytest.mark.parametrize(
    "label",
    [
        "",
        "[]",
        '{"folder": 1}',
        '{"folder": "vscode-remote://ssh-remote%2BboxROOT"}',
        '{"folder": "file:///%00/project"}',
    ],
)
def test_a_storage_of_no_local_folder_is_passed_over(root, user, label):
    write(copilot_repo_folder(user, root, NOTE).parents[3], {"workspace.json": label.replace("ROOT", root.as_posix())})
    assert folders(root) == []


@pytest.mark.parametrize(
    ("platform", "variable", "data"),
    [
        ("linux", "", ".config/Code"),
        ("linux", "", ".vscode-server/data"),
        ("linux", "XDG_CONFIG_HOME", "moved/Code - Insiders"),
        ("linux", "VSCODE_PORTABLE", "moved/user-data"),
        ("darwin", "", "Library/Application Support/Code"),
        ("darwin", "VSCODE_APPDATA", "moved/Code"),
        ("win32", "", "AppData/Roaming/Code"),
        ("win32", "APPDATA", "moved/Code"),
    ],
)
def test_each_system_has_its_place(home, monkeypatch, platform, variable, data):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setenv(variable or "VSCODE_PID", str(home / "moved"))
    (home / data / "User").mkdir(parents=True)
    system = LocalSystem()
    system.platform = platform
    assert vscode.user_folders(system) == [home / data / "User"]


def test_a_windows_drive_is_read_from_its_uri(home):
    system = LocalSystem()
    system.platform = "win32"
    write(home, {"workspace.json": '{"folder": "file:///c%3A/My%20Work/shop"}'})
    assert vscode.folders_of(system, home) == [Path("c:/My Work/shop")]


@pytest.mark.parametrize(
    ("files", "lost"),
    [
        ({"a.md": lines(199)}, []),
        ({"a.md": lines(200)}, [("a.md", 200)]),
        ({"a.md": lines(100), "b.md": lines(97)}, []),
        ({"a.md": lines(100), "b.md": lines(98), "c.md": "- One", "d.md": ""}, [("b.md", 98), ("c.md", 1)]),
        ({"a.md": lines(100).replace("\n", "\r\n"), "b.md": lines(98)}, [("b.md", 98)]),
        ({"a.md": lines(100).rstrip(), "b.md": lines(98)}, []),
        ({"a.txt": lines(100), "b.md": lines(98)}, [("b.md", 98)]),
        ({".a.md": lines(300), "a/deep.md": lines(300), "b.md": lines(199)}, []),
    ],
)
def test_the_user_s_files_are_cut_at_200_lines_in_all(root, user, files, lost):
    copilot_user_folder(user, files)
    copilot_repo_folder(user, root, {"long.md": lines(300)})
    assert [one[:2] for one in findings(root) if one[2] == "index-overflow"] == lost


def test_a_project_s_note_does_not_go_to_the_user_s_memory(root, user):
    shared = copilot_user_folder(user, NOTE)
    assert str(shared) not in run(root, "remember 'Figs keep for a day'").stdout
    assert [file.name for file in shared.iterdir()] == ["plums.md"]


def test_projects_lists_a_workspace_s_memory(root, user):
    copilot_repo_folder(user, root, NOTE)
    assert [row["project"] for row in json.loads(run(root, "projects --json").stdout)["projects"]] == [str(root)]


def test_other_workspaces_add_nothing_that_must_be_watched(root, user):
    def watched():
        with recording() as footprint:
            Discovery().scope(root)
        return footprint

    copilot_repo_folder(user, root, NOTE)
    before = watched()
    for number in range(20):
        copilot_repo_folder(user, root.parent / f"other-{number}", NOTE, str(number))
    assert watched() == before
