"""The editor's server keeps the versions that it sees, and tells our edits from other programs'."""

import shutil

import pytest
from lsprotocol import types as t

from tests.support.editor import IDLING
from tests.support.files import WORKING, A, B, tree, write, write_records
from tests.support.folder import FILES, INDEX, TEA


@pytest.fixture
async def editor(project, root, start_editor):
    write(root, {WORKING: f"- one ^{A}\n- the door code is written here ^{B}\n"})
    write_records(root, A, B)
    write(root / ".claude/memory", {"cups.md": "Upstairs.\n"})
    editor = await start_editor(prelude=IDLING)
    await editor.idle()
    return editor


async def others(editor):
    await editor.idle()
    return [one for one in (await editor.command("recall.history", {}))["changes"] if one["by"] != "recall-ls"]


async def test_a_deletion_is_in_the_view_and_comes_back(editor, project):
    (project.folder / "tea.md").unlink()
    await editor.idle()
    (change,) = (await editor.command("recall.memory", {}))["projects"][0]["changes"]
    assert change["title"] == "Another program deleted tea.md"
    assert "    - Sencha at seventy" in (await editor.command("recall.history", {"change": change["id"]}))["page"]
    shown = await editor.command("recall.restore", {"ref": change["id"], "dryRun": True})
    assert "tea.md (new)" in shown["preview"]
    await editor.command("recall.restore", {"plan": shown["plan"], "yes": True})
    assert tree(project.folder) == {name: text.encode() for name, text in FILES.items()}
    assert len(await others(editor)) == 1


async def test_a_folder_that_vanishes_is_in_the_view(editor, root):
    shutil.rmtree(root / ".claude")
    await editor.idle()
    (change,) = (await editor.command("recall.memory", {}))["projects"][0]["changes"]
    await editor.command("recall.restore", {"ref": "cups", "change": change["id"], "yes": True})
    assert tree(root / ".claude/memory") == {"cups.md": b"Upstairs.\n"}


@pytest.mark.parametrize("typed", ["", "before", "after"])
async def test_of_a_late_save_only_what_was_typed_is_another_program_s(editor, project, typed):
    editor.open(index := project.folder / "MEMORY.md")
    if typed == "before":
        editor.type(index, f"{INDEX}- Typed\n")
    await editor.command("recall.upkeep", {"decisions": [{"id": "tea", "action": "demote"}]})
    assert await others(editor) == []
    if typed == "after":
        editor.type(index, f"{editor.text(index)}- Typed\n")
    editor.save(index)
    lines = [line for change in await others(editor) for file in change["differences"] for line in file["lines"]]
    assert lines == ["+ - Typed"] * bool(typed)


async def test_an_edit_of_ours_that_is_discarded_is_no_change(editor, project):
    editor.open(index := project.folder / "MEMORY.md")
    await editor.command("recall.upkeep", {"decisions": [{"id": "tea", "action": "demote"}]})
    editor.close(index)
    write(project.folder, {"MEMORY.md": f"{INDEX}- A note\n"})
    assert [one["differences"][0]["lines"] for one in await others(editor)] == [["+ - A note"]]


async def test_a_rename_that_the_editor_makes_for_us_is_ours(editor, project):
    editor.open(tea := project.folder / "tea.md")
    edit = await editor.client.text_document_rename_async(
        t.RenameParams(editor.identifier(tea), t.Position(1, 7), "chai")
    )
    assert await others(editor) == []
    editor.apply_and_save(edit)
    assert project.text("chai.md") == TEA.replace("name: tea", "name: chai")
    assert await others(editor) == []


async def test_a_purge_that_is_saved_late_leaves_no_copy(editor, home):
    editor.open(WORKING)
    await editor.command("recall.forget", {"refs": [B], "purge": True, "yes": True})
    assert await others(editor) == []
    editor.save(WORKING)
    assert await others(editor) == []
    assert [name for name, data in tree(home).items() if b"door" in data] == []
