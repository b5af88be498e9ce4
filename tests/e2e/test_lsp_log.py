"""How often a topic was given and whether it is muted, in the overview and the hover of the real server."""

import pytest
from lsprotocol import types as t

from tests.support.editor import IDLING, capabilities_of, until
from tests.support.files import WORKING, A, write, write_records
from tests.support.topics import gave


async def hover(editor, path):
    found = await editor.client.text_document_hover_async(t.HoverParams(editor.identifier(path), t.Position(0, 0)))
    return found.contents.value


async def rows(editor):
    (folder,) = (await editor.command("recall.memory"))["folders"]
    return {one["name"]: one for one in folder["files"]}


async def test_the_view_and_the_hover_follow_what_the_hook_gives(start_editor, project):
    capabilities, tea = capabilities_of("visual-studio-code"), project.folder / "tea.md"
    capabilities.experimental = {"recallMemoryChanged": True}
    editor = await start_editor(capabilities, prelude=IDLING)
    editor.open(tea)
    await editor.idle()
    assert ((await rows(editor))["tea.md"]["given"], "given" in await hover(editor, tea)) == (None, False)

    for session, subagent, days, text in [
        ("one", "", 5, "given in 1 conversation, last 5 days ago"),
        ("two", "", 3, "given in 2 conversations, last 3 days ago"),
        ("two", "a1", 2, "given in 2 conversations, last 2 days ago"),
    ]:
        told = editor.memory_changes
        gave(project.root, tea, session=session, subagent=subagent, days_ago=days)
        await until(lambda told=told: editor.memory_changes > told)
        assert text in await hover(editor, tea)
        assert (await rows(editor))["tea.md"]["given"]["text"] == text
    assert (await rows(editor))["tea.md"]["given"]["brief"] == "given 2×, 2 days ago"


@pytest.mark.parametrize("is_by_f2", [False, True])
async def test_the_counts_follow_a_rename_in_the_editor(start_editor, project, is_by_f2):
    editor, tea, chai = await start_editor(), project.folder / "tea.md", project.folder / "chai.md"
    gave(project.root, tea)
    if is_by_f2:
        editor.open(tea)
        params = t.RenameParams(editor.identifier(tea), t.Position(1, 0), "chai")
        editor.apply_and_save(await editor.client.text_document_rename_async(params))
    else:
        moves = t.RenameFilesParams([t.FileRename(tea.as_uri(), chai.as_uri())])
        editor.apply_and_save(await editor.client.workspace_will_rename_files_async(moves))
        tea.rename(chai)
    assert (await rows(editor))["chai.md"]["given"]["conversations"] == 1
    await editor.command("recall.undo", {"yes": True})
    assert (await rows(editor))["tea.md"]["given"]["conversations"] == 1


@pytest.mark.parametrize("noun", ["topic", "entry"])
async def test_code_actions_mute_and_unmute(start_editor, project, noun):
    write(project.root, {WORKING: f"- Lunch at noon ^{A}\n"})
    write_records(project.root, A)
    editor, path = await start_editor(), project.folder / "tea.md" if noun == "topic" else project.root / WORKING
    editor.open(path)
    await editor.do(path, 0, f"Mute this {noun} (never add it unasked)")
    assert "muted" in await hover(editor, path)
    await editor.do(path, 0, f"Unmute this {noun} (add it when it fits)")
    assert "muted" not in await hover(editor, path)
