"""The quick fixes of a conflict copy."""

import json

import pytest
from pygls.exceptions import JsonRpcException

from tests.support.files import tree, write
from tests.support.folder import TEA

NAME = "tea (conflicted copy 2026-03-04).md"
RIVAL = TEA.replace("seventy", "eighty")
MERGE, DROP, COMPARE = "Merge this copy into tea.md…", "Drop this copy…", "Compare with tea.md"


async def offers(editor, project, text, name=NAME):
    copy = write(project.folder, {name: text}) / name
    editor.open(project.folder / "MEMORY.md" if name.endswith(".json") else copy)
    return await editor.actions(copy, 0, only=["quickfix"])


async def settle(editor, action):
    """As our clients do. Returns the preview."""
    [arguments] = action.command.arguments
    shown = await editor.command(action.command.command, arguments | {"dryRun": True})
    await editor.command(action.command.command, arguments | {"yes": True, "plan": shown["plan"]})
    return shown["preview"]


async def test_a_merge_shows_the_difference_and_can_be_undone(editor, project):
    editor.open(project.folder / "tea.md")
    found = await offers(editor, project, TEA + "\nAssam in winter.\n")
    before = tree(project.folder)
    assert list(found) == [MERGE, "Replace tea.md with this copy…", DROP, COMPARE]
    assert "+ Assam in winter." in await settle(editor, found[MERGE])
    assert (project.text("tea.md"), (project.folder / NAME).exists()) == (TEA + "\nAssam in winter.\n", False)
    editor.close(project.folder / "tea.md")
    editor.close(project.folder / NAME)
    await editor.command("recall.undo", {"yes": True})
    assert tree(project.folder) == before


@pytest.mark.parametrize(
    ("title", "words"),
    [
        (DROP, ["seventy"]),
        ("Replace tea.md with this copy…", ["eighty"]),
        ("Merge this copy into tea.md, with conflict markers…", ["seventy", "eighty", "======="]),
    ],
)
async def test_the_user_settles_a_true_conflict(client, project, title, words):
    client.open(project.folder / "tea.md")
    found = await offers(client, project, RIVAL)
    assert not any(one.is_preferred for one in found.values())
    await settle(client, found[title])
    assert [word for word in ("seventy", "eighty", "=======") if word in project.text("tea.md")] == words
    assert not (project.folder / NAME).exists()


@pytest.mark.parametrize("unsaved", ["tea.md", NAME])
async def test_no_copy_goes_while_text_is_only_in_a_buffer(client, project, unsaved):
    client.open(project.folder / "tea.md")
    await offers(client, project, TEA + "More.\n" * (unsaved != NAME))
    client.type(project.folder / unsaved, TEA + "More.\n")
    before, found = tree(project.folder), await client.actions(project.folder / NAME, 0, only=["quickfix"])
    with pytest.raises(JsonRpcException, match="unsaved"):
        await settle(client, next(iter(found.values())))
    assert tree(project.folder) == before


async def test_a_copy_takes_the_place_of_an_original_that_is_gone(client, project):
    (project.folder / "tea.md").unlink()
    await settle(client, (await offers(client, project, RIVAL))["Rename this copy to tea.md…"])
    assert project.text("tea.md") == RIVAL


async def test_a_merge_can_leave_out_what_was_deleted(client, project):
    for text in TEA + "- Rinse the pot\n", TEA:
        write(project.folder, {"tea.md": text})
        project.keep_versions()
    found = await offers(client, project, TEA + "- Rinse the pot\n- Serve hot\n")
    await settle(client, found["Merge this copy into tea.md, without what was deleted there…"])
    assert project.text("tea.md") == TEA + "- Serve hot\n"


async def test_a_copy_of_the_records_has_fixes_though_it_is_no_document(client, project):
    def records(**fields):
        return json.dumps({"format": 1, "topics": {"tea.md": fields}})

    write(project.folder, {".recall/topics.json": records(pinned=False, muted=True)})
    found = await offers(client, project, records(pinned=True, muted=False), ".recall/topics 2.json")
    await settle(client, found["Merge this copy into .recall/topics.json…"])
    assert project.text(".recall/topics.json") == records(pinned=True, muted=True)
