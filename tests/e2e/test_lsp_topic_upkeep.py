"""Upkeep of topics, renaming and undo, as code actions, requests and commands."""

import os
import time

import pytest
from lsprotocol import types as t
from pygls.exceptions import JsonRpcException

from tests.support.files import ARCHIVE, WORKING, A, B, read, tree, write, write_records
from tests.support.folder import FILES, INDEX, SUGAR, TEA, memory


async def test_a_topic_and_its_index_line_have_the_actions(editor, project):
    tea, index = project.folder / "tea.md", project.folder / "MEMORY.md"
    editor.open(tea)
    editor.open(index)
    verbs = ["Keep", "Pin", "Snooze", "Demote", "Archive", "Supersede", "Mute", "Forget"]
    for place in (tea, 5), (index, 1):
        assert [title.split()[0] for title in await editor.actions(*place, only=["refactor"])] == verbs
    assert await editor.actions(index, 0, only=["refactor"]) == {}
    await editor.do(index, 1, "Demote this topic (take it out of the index)")
    assert "tea" not in editor.text(index)
    editor.save(index)
    await editor.do(tea, 0, "Promote this topic (bring it back)")
    assert editor.text(index) == INDEX


async def test_the_second_fix_of_an_unindexed_topic_keeps_it_out(editor, project):
    milk = write(project.folder, {"milk.md": memory("milk", "In the door.\n")}) / "milk.md"
    editor.open(milk)
    await editor.sees(milk, (0, "not-in-index"))
    assert list(await editor.actions(milk, 0, only=["quickfix"])) == [
        "Add a line to MEMORY.md",
        "Keep it out of the index",
    ]
    await editor.do(milk, 0, "Keep it out of the index")
    await editor.sees(milk)
    assert project.text("MEMORY.md") == INDEX


async def test_a_topic_with_unsaved_edits_is_neither_moved_nor_removed(editor, project):
    tea, before = project.folder / "tea.md", tree(project.folder)
    editor.open(tea)
    editor.type(tea, TEA + "More.\n")
    await editor.sees(tea)
    with pytest.raises(JsonRpcException, match="unsaved"):
        await editor.command("recall.upkeep", {"decisions": [{"id": tea.as_uri(), "action": "archive"}]})
    with pytest.raises(JsonRpcException, match="unsaved"):
        await editor.command("recall.forget", {"refs": ["tea"], "yes": True})
    assert tree(project.folder) == before


async def test_the_commands_and_undoing_each(start_editor, project, tmp_path):
    editor, before = await start_editor(), tree(project.folder)
    saved = await editor.command("recall.remember", {"text": "Sencha comes in May", "name": "buying"})
    assert (saved["path"], saved["closest"]["path"]) == tuple(str(project.folder / n) for n in ("buying.md", "tea.md"))
    renamed = await editor.command("recall.rename", {"ref": "buying", "name": "orders"})
    assert renamed["path"] == str(project.folder / "orders.md")
    preview = await editor.command("recall.forget", {"refs": ["tea"], "dryRun": True})
    assert (project.folder / "tea.md").exists()
    await editor.command("recall.forget", {"plan": preview["plan"], "yes": True})
    old = write(tmp_path / "old", {"MEMORY.md": "- [Cups](cups.md)\n", "cups.md": memory("cups", "Upstairs.\n")})
    await editor.command("recall.adopt", {"folder": str(old), "yes": True})
    assert sorted(path.stem for path in project.folder.glob("*.md")) == ["MEMORY", "cups", "orders", "sugar"]
    changes = (await editor.command("recall.history"))["changes"]
    assert [one["title"].split()[0] for one in changes] == ["Adopt", "Forget", "Rename", "Remember"]
    assert changes == project.json("history")["changes"]
    for _ in changes:
        assert (await editor.command("recall.undo", {"yes": True}))["applied"]
    assert tree(project.folder) == before


async def test_the_overview_has_the_states_and_actions_of_topics(start_editor, project):
    project.do("archive", "tea")
    project.do("pin", "sugar")
    (folder,) = (await (await start_editor()).command("recall.memory"))["folders"]
    assert [(one["states"], one["actions"][:2]) for one in folder["files"]] == [
        ([], []),
        (["pinned"], ["keep", "unpin"]),
        (["archived"], ["promote", "rename"]),
    ]


@pytest.mark.parametrize(("is_put_back", "states"), [(False, ["demoted"]), (True, [])])
async def test_a_linked_topic_is_demoted_until_the_index_lists_it(start_editor, project, is_put_back, states):
    project.do("demote", "tea")
    if is_put_back:
        write(project.folder, {"MEMORY.md": INDEX})
    (folder,) = (await (await start_editor()).command("recall.memory"))["folders"]
    assert {one["name"]: one["states"] for one in folder["files"]}["tea.md"] == states


def renamed(project):
    return {name: project.text(name) for name in ("MEMORY.md", "chai.md", "sugar.md")} == {
        "MEMORY.md": INDEX.replace("tea.md", "chai.md"),
        "chai.md": TEA.replace("name: tea", "name: chai"),
        "sugar.md": SUGAR.replace("[[tea]]", "[[chai]]").replace("(tea.md#", "(chai.md#"),
    }


async def rename(editor, path, line, column, name):
    return await editor.client.text_document_rename_async(
        t.RenameParams(editor.identifier(path), t.Position(line, column), name)
    )


@pytest.mark.parametrize(("name", "line", "column"), [("tea.md", 1, 7), ("MEMORY.md", 1, 10), ("sugar.md", 5, 24)])
async def test_rename_at_a_header_or_a_link_is_an_edit_that_undo_takes_back(editor, project, name, line, column):
    project.do("pin", "tea")
    path, before = project.folder / name, tree(project.folder)
    editor.open(path)
    params = t.PrepareRenameParams(editor.identifier(path), t.Position(line, column))
    assert (await editor.client.text_document_prepare_rename_async(params)).placeholder == "tea"
    with pytest.raises(JsonRpcException, match="is taken"):
        await rename(editor, path, line, column, "sugar")
    edit = await rename(editor, path, line, column, "chai")
    assert tree(project.folder) == before
    move = t.FileRename(*(editor.uri(project.folder / one) for one in ("tea.md", "chai.md")))
    assert await editor.client.workspace_will_rename_files_async(t.RenameFilesParams([move])) is None
    editor.apply_and_save(edit)
    assert renamed(project)
    assert "chai.md" in project.text(".recall/topics.json")
    project.do("undo", "--yes")
    assert tree(project.folder) == before


async def test_the_server_renames_where_an_editor_would_even_out_line_ends(editor, project):
    write(project.folder, {"milk.md": "[[tea]]\r\nand\nmore\r\n"})
    editor.open(index := project.folder / "MEMORY.md")
    assert not (await rename(editor, index, 1, 10, "chai")).document_changes
    editor.save(index)
    assert renamed(project)
    assert project.text("milk.md") == "[[chai]]\r\nand\nmore\r\n"


@pytest.mark.parametrize("is_in_a_folder", [False, True])
async def test_links_follow_a_file_or_folder_that_is_renamed_in_the_editor(start_editor, project, is_in_a_folder):
    editor = await start_editor()
    if is_in_a_folder:
        project.do("rename", "tea", "hot/tea")
    old, new = (project.folder / name for name in (("hot", "warm") if is_in_a_folder else ("tea.md", "chai.md")))
    params = t.RenameFilesParams([t.FileRename(old.as_uri(), new.as_uri())])
    editor.apply_and_save(await editor.client.workspace_will_rename_files_async(params))
    old.rename(new)
    assert "(warm/tea.md)" in project.text("MEMORY.md") if is_in_a_folder else renamed(project)
    assert project.codes() == []
    project.do("undo", "--yes")
    assert old.exists()
    assert is_in_a_folder or {name: project.text(name) for name in FILES} == FILES


@pytest.mark.parametrize("fix", ["Restore", "Let"])
async def test_an_entry_that_an_undo_in_the_editor_removed_is_restored_or_let_go(editor, root, fix):
    write(root, {WORKING: f"- Lunch at noon ^{A}\n- Tea ^{B}\n", ARCHIVE: "# Archive\n"})
    write_records(root, A, B)
    editor.open(ARCHIVE)
    await editor.command("recall.upkeep", {"decisions": [{"id": A, "action": "archive"}]})
    assert "Lunch" in read(root, ARCHIVE)
    editor.type(ARCHIVE, read(root, ARCHIVE))
    editor.type(ARCHIVE, "# Archive\n")
    editor.save(ARCHIVE)
    await editor.sees(ARCHIVE, (0, "lost-entry"))
    (title,) = (title for title in await editor.actions(ARCHIVE, 0) if title.startswith(fix))
    await editor.do(ARCHIVE, 0, title)
    await editor.sees(ARCHIVE)
    assert (f"- Lunch at noon ^{A}" in editor.text(ARCHIVE)) == (fix == "Restore")


@pytest.mark.parametrize("typed", ["brew it, hot\n", "brew it\nin a pot\n", "brew it\n- [Tea again](tea.md)\n"])
@pytest.mark.parametrize("is_saved", [False, True])
async def test_undo_takes_back_our_change_and_not_the_users_choice_to_discard(start_editor, project, typed, is_saved):
    editor, index, text = await start_editor(), project.folder / "MEMORY.md", INDEX.replace("brew it\n", typed)
    editor.open(index)
    editor.type(index, text)
    await editor.command("recall.upkeep", {"decisions": [{"id": "tea", "action": "demote"}]})
    if is_saved:
        editor.save(index)
    editor.close(index)
    await editor.command("recall.undo", {"yes": True})
    assert project.text("MEMORY.md") == (text if is_saved else INDEX)


async def test_a_rename_that_the_editor_saves_keeps_the_age(start_editor, project):
    editor, tea = await start_editor(), project.folder / "tea.md"
    for path in project.folder.iterdir():
        os.utime(path, (time.time() - 400 * 86_400 - 60,) * 2)
    editor.open(tea)
    edit = await editor.client.text_document_rename_async(
        t.RenameParams(editor.identifier(tea), t.Position(1, 0), "chai")
    )
    editor.apply_and_save(edit)
    assert {hit["age_days"] for hit in project.json("search", "sencha guests")["hits"]} == {400}
    project.do("rename", "chai", "cha")
    assert {hit["age_days"] for hit in project.json("search", "sencha guests")["hits"]} == {400}


async def test_a_dead_import_and_a_stores_findings_share_a_file(start_editor, project):
    write(project.root, {WORKING: "- Lunch\n\n@.claude/memory/cups.md\n", ".claude/memory/MEMORY.md": ""})
    editor = await start_editor()
    await editor.sees(WORKING, (0, "untagged-entry"), (2, "broken-import"))
    write(project.root, {".claude/memory/cups.md": memory("cups", "Upstairs.\n")})
    await editor.sees(WORKING, (0, "untagged-entry"))
