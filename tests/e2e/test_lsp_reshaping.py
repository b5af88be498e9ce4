"""Merging and extracting, as commands and as a code action."""

import pytest
from pygls.exceptions import JsonRpcException

from tests.support.files import tree, write
from tests.support.folder import INDEX, SUGAR

NOTES = f"{INDEX}\n## Shops\nThe corner one.\n- Closed on Mondays\n"


async def test_the_commands_and_undoing_each(start_editor, project):
    write(project.folder, {"MEMORY.md": NOTES})
    editor, before, index = await start_editor(), tree(project.folder), project.folder / "MEMORY.md"
    preview = await editor.command(
        "recall.extract", {"path": index.as_uri(), "line": 5, "name": "stores", "dryRun": True}
    )
    assert ("stores.md (new)" in preview["preview"], tree(project.folder)) == (True, before)
    made = await editor.command("recall.extract", {"plan": preview["plan"], "yes": True})
    merged = await editor.command("recall.merge", {"refs": [made["path"], "tea"], "into": "sugar", "yes": True})
    assert merged["path"] == str(project.folder / "sugar.md")
    assert "Closed on Mondays" in project.text("sugar.md")
    for _ in range(2):
        await editor.command("recall.undo", {"yes": True})
    assert tree(project.folder) == before
    with pytest.raises(JsonRpcException, match="Lines count from 1"):
        await editor.command("recall.extract", {"path": str(index), "line": 0, "yes": True})


async def test_the_code_action_follows_its_line_in_an_unsaved_buffer(editor, project):
    index = write(project.folder, {"MEMORY.md": NOTES}) / "MEMORY.md"
    editor.open(index)
    offers = [await editor.actions(index, line, only=["refactor.extract"]) for line in (1, 3, 4, 5, 6)]
    titles = [f"Extract this {part} to a topic…" for part in ("section", "paragraph", "list item")]
    assert [title for some in offers for title in some] == titles
    [arguments] = offers[2][titles[0]].command.arguments
    editor.type(index, f"New.\n\n{NOTES}")
    await editor.command("recall.extract", arguments | {"yes": True})
    assert editor.text(index) == f"New.\n\n{INDEX}\n- [Shops](shops.md) — Shops: The corner one.\n"
    with pytest.raises(JsonRpcException, match="has changed since"):
        await editor.command("recall.extract", arguments | {"yes": True})


async def test_no_topic_is_removed_while_its_text_is_only_in_a_buffer(editor, project):
    sugar, before = project.folder / "sugar.md", tree(project.folder)
    editor.open(sugar)
    editor.type(sugar, SUGAR + "More.\n")
    with pytest.raises(JsonRpcException, match="unsaved"):
        await editor.command("recall.merge", {"refs": ["tea"], "into": "sugar", "yes": True})
    assert tree(project.folder) == before
