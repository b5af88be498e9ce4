"""The server says whether it is needed, which project is meant, and what a moved project left behind."""

import json
from pathlib import Path

import pytest

from tests.support.editor import until
from tests.support.files import CONFIG, WORKING, A, write, write_records
from tests.support.folder import FILES
from tests.support.topics import claude_folder, topic


@pytest.fixture
def other(tmp_path, home, root):
    """A second project. Both have Claude Code's memory."""
    folder = write(tmp_path / "other", {"main.py": ""})
    for project in root, folder:
        write(claude_folder(home, project), FILES)
    return folder


async def meant(client, command, path=None):
    """The name of the project that is meant, or else those of the choices."""
    found = await client.command("recall.project", {"command": f"recall.{command}", "path": path and str(path)})
    return found["project"]["name"] if found["project"] else [one["name"] for one in found["choices"]]


async def test_the_project_is_that_of_what_is_in_hand_or_a_choice(client, home, root, other):
    client.add_folder(other)
    shared = write(home / ".clacky/memories", {"tea.md": topic("tea", "Tea")})
    assert await meant(client, "remember") == ["project", "other"]
    for path in other, other / "main.py", claude_folder(home, other), claude_folder(home, other) / "tea.md":
        assert await meant(client, "remember", path) == "other"
    assert await meant(client, "remember", shared / "tea.md") == ["project", "other"]
    assert await meant(client, "search", other / "main.py") == []


async def test_undo_never_strays_into_another_project(client, root, other):
    client.add_folder(other)
    await client.command("recall.upkeep", {"root": str(other), "decisions": [{"id": "tea", "action": "pin"}]})
    assert await meant(client, "undo") == "other"
    assert await meant(client, "undo", root / "main.py") == "project"
    nothing = await client.command("recall.undo", {"root": str(root), "dryRun": True})
    assert (nothing["pending"], nothing["message"]) == (False, "Nothing to undo.")
    preview = await client.command("recall.undo", {"root": str(other), "dryRun": True})
    assert preview["title"] == "Undo in other"
    assert preview["preview"].startswith("Preview for other: Undo: Pin tea.md")
    assert (await client.command("recall.history", {"root": str(other)}))["project"] == "other"


async def test_a_store_below_a_folder_stands_for_it_but_not_for_another_folder(client, root, other):
    write(root, {f"api/{WORKING}": "- one\n"})
    client.add_folder(other)
    assert await meant(client, "initIds", root / "main.py") == "project/api"
    assert await meant(client, "initIds", other / "main.py") == ["project/api"]
    assert await meant(client, "remember", root / "api/main.py") == "project/api"
    assert await meant(client, "remember", root / "main.py") == "project"


async def test_memory_from_outside_the_workspace_has_its_own_project(client, home, other):
    assert await meant(client, "search", claude_folder(home, other) / "tea.md") == "other"
    assert await meant(client, "undo", claude_folder(home, other) / "tea.md") == "other"


async def test_a_file_outside_the_workspace_has_its_own_project_if_that_has_memory(client, other, tmp_path):
    assert await meant(client, "remember", other / "main.py") == "other"
    assert await meant(client, "remember", write(tmp_path / "bare", {"main.py": ""}) / "main.py") == "project"


async def test_a_part_of_a_checkout_is_no_second_project(client, root):
    client.add_folder(write(root / "src", {"main.py": ""}))
    assert await meant(client, "remember") == "project"
    write(root / "src", {".serena/memories/tea.md": "Green.\n"})
    assert await meant(client, "remember") == ["project", "project/src"]


async def test_a_message_names_a_file_by_its_project(client, other):
    client.add_folder(other)
    await client.command("recall.memory", {})
    done = await client.command("recall.remember", {"root": str(other), "text": "Milk is cold"})
    assert done["message"] == "Remembered in other’s milk-is-cold.md."


async def test_folders_of_one_name_are_told_apart(client, tmp_path):
    client.add_folder(write(tmp_path / "old/project", {"main.py": ""}))
    assert await meant(client, "remember") == [f"{tmp_path.name}/project", "old/project"]


async def test_the_overview_names_projects_and_puts_findings_first(client, home, root, other):
    client.add_folder(other)
    index = FILES["MEMORY.md"] + "- [z](a.md)\n"
    write(
        claude_folder(home, other),
        {"MEMORY.md": index, "a.md": topic("zinc", "On zinc"), "z.md": topic("yam", "On yams")},
    )
    overview = await client.command("recall.memory", {})
    assert [(one["project_name"], one["root"]) for one in overview["folders"]] == [
        ("project", str(root)),
        ("other", str(other)),
    ]
    assert [one["label"] for one in overview["folders"][1]["files"]] == ["MEMORY.md", "yam", "sugar", "tea", "zinc"]


async def test_an_open_topic_has_the_settings_of_its_own_project(client, home, root, other):
    write(root, {CONFIG: '[severity]\nbroken-link = "off"\n'})
    client.add_folder(other)
    client.open(tea := claude_folder(home, other) / "tea.md", FILES["tea.md"] + "[gone](gone.md)\n")
    await client.sees(tea, (6, "broken-link"))


async def test_a_hit_names_its_project_even_if_that_is_gone(client, home, tmp_path, other):
    write(claude_folder(home, tmp_path / "gone"), {"tea.md": topic("tea", "Sencha")})
    hits = (await client.command("recall.search", {"query": "sencha", "allProjects": True}))["hits"]
    assert {(hit["name"], hit["project"]) for hit in hits} == {("tea.md", "project"), ("tea.md", "gone")}


async def test_a_moved_project_gets_one_notice(client, start_editor, home, tmp_path):
    old, new = tmp_path / "code/shop", write(tmp_path / "work/shop", {"main.py": ""})
    folder = write(claude_folder(home, old), FILES)
    client.add_folder(new)
    (notice,) = await until(lambda: client.notices)
    assert notice.message.startswith(f"The project {old} is no longer there")
    assert [tuple(one) for one in notice.remedies] == [("adopt", [str(folder)], str(new))]
    (choice,) = (await client.command("recall.stranded", {"root": str(new)}))["choices"]
    assert (choice["folder"], choice["name"]) == (str(folder), str(old))

    write(new, {WORKING: "- one\n"})
    again = await start_editor(folder=new)
    await again.sees(WORKING, (0, "untagged-entry"))
    assert (await again.command("recall.memory", {}))["projects"][0]["stranded"]["name"] == str(old)
    assert (again.messages, len(client.notices)) == ([], 1)


async def test_what_another_project_adopted_is_not_offered(client, recall, home, tmp_path):
    folder = write(claude_folder(home, tmp_path / "code/shop"), FILES)
    first, second = (write(tmp_path / name / "shop", {"main.py": ""}) for name in ("one", "two"))
    assert json.loads(recall("status", "--json", cwd=second).stdout)["notes"]
    recall("adopt", folder, "--yes", cwd=first)
    assert json.loads(recall("status", "--json", cwd=second).stdout)["notes"] == []
    assert (await client.command("recall.stranded", {"root": str(second)}))["choices"] == []


async def test_which_files_are_memory(home, monkeypatch, start_editor):
    paths = json.loads(Path(__file__).with_name("paths.json").read_text(encoding="utf-8"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    write(home, dict.fromkeys(paths["existing"], ""))
    editor = await start_editor()
    for name, expected in (dict.fromkeys(paths["other"]) | paths["memory"]).items():
        found = await editor.command("recall.file", {"path": str(home / name)})
        assert found == {"memory": expected is not None, "ids": bool(expected and expected.get("ids"))}, name


def test_the_probe_tells_whether_a_server_is_needed(recall, home, root, tmp_path, monkeypatch):
    def is_needed(*arguments):
        result = recall("lsp", "--probe", *arguments, cwd=home)
        assert (result.returncode in (0, 1), result.stdout, result.stderr) == (True, "", "")
        return result.returncode == 0

    write(root, {"README.md": "# Shop\n"})
    write(home / ".clacky/memories", {"tea.md": topic("tea", "Tea")})
    claude_folder(home, root).mkdir(parents=True)
    assert not is_needed(root, root / "README.md", tmp_path / "gone")
    assert is_needed(root / "README.md", home / ".clacky/memories/tea.md")
    assert is_needed(root, "--memories", write(tmp_path / "notes", FILES))

    monkeypatch.setenv("QWEN_HOME", str(tmp_path / "qwen"))
    qwen = write(tmp_path / "qwen/projects" / claude_folder(home, root).parent.name / "memory", FILES)
    assert is_needed(root)
    monkeypatch.delenv("QWEN_HOME")
    assert (qwen.exists(), is_needed(root)) == (True, False)
    write(root, {f"api/{WORKING}": f"- one ^{A}\n"})
    write_records(root / "api", A)
    assert is_needed(root)


async def test_a_code_action_is_for_the_project_of_its_file(client, home, other):
    client.add_folder(other)
    index = write(claude_folder(home, other), {"MEMORY.md": FILES["MEMORY.md"] + "- a note\n" * 200}) / "MEMORY.md"
    client.open(index)
    await client.sees(index, (200, "index-overflow"))
    assert (await client.actions(index, 200))["Review memory…"].command.arguments[0] == {"root": str(other)}
