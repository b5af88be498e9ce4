"""Hover, references, symbols and the project's paths in topics."""

import os
import time

import pytest
from lsprotocol import types as t

from tests.support.files import write
from tests.support.topics import claude_folder, commit, make_repository, topic


@pytest.fixture
def memory(home, root):
    files = {
        "MEMORY.md": "- [Tea](tea.md)\n" + "- note\n" * 200 + "- [Cups](cups.md)\n",
        "tea.md": "---\nname: sencha\ndescription: Green *tea*\ntype: user\n---\nIn `src/pot.py`, not `src/cup.py`.\n",
        "cups.md": topic("cups", "Small ones", "For [[sencha]].\n"),
        "loose.md": "No header.\n",
    }
    folder = write(claude_folder(home, root), files)
    os.utime(folder / "tea.md", (time.time() - 3.5 * 86_400,) * 2)
    return folder


def at(editor, file, line, column):
    return {"text_document": editor.identifier(file), "position": t.Position(line, column)}


async def test_hover_references_and_symbols(start_editor, memory):
    editor = await start_editor()
    client, index, tea = editor.client, memory / "MEMORY.md", memory / "tea.md"

    async def hover(*place):
        found = await client.text_document_hover_async(t.HoverParams(**at(editor, *place)))
        return found and found.contents.value

    async def symbols(query):
        return [one.name for one in await client.workspace_symbol_async(t.WorkspaceSymbolParams(query))]

    assert (await symbols("green"), await symbols("loose")) == (["sencha"], ["loose"])
    for file in index, tea, memory / "loose.md":
        editor.open(file)
    expected = (
        "`tea.md` · sencha\n\n> Green \\*tea\\*\n\ntype user; changed 3 days ago; Claude Code loads its line in "
        "MEMORY.md at the start, and reads the file when it is needed; linked from MEMORY.md, cups.md"
    )
    assert [await hover(index, 0, 4), await hover(tea, 1, 0), await hover(tea, 5, 0)] == [expected, expected, None]
    assert "is beyond what Claude Code loads" in await hover(index, 201, 4)
    assert "starts without knowing of it; nothing links here" in await hover(memory / "loose.md", 0, 0)
    for place in (index, 0, 4), (tea, 1, 0):
        params = t.ReferenceParams(context=t.ReferenceContext(False), **at(editor, *place))
        found = await client.text_document_references_async(params)
        assert [(one.uri, one.range.start.line) for one in found] == [
            (index.as_uri(), 0),
            ((memory / "cups.md").as_uri(), 5),
        ]
    (symbol,) = await client.text_document_document_symbol_async(t.DocumentSymbolParams(editor.identifier(tea)))
    assert (symbol.name, symbol.detail, symbol.range.end.line) == ("sencha", "Green *tea*", 4)


async def test_a_live_path_is_clickable_and_a_moved_one_is_mended(start_editor, memory, root):
    make_repository(root)
    commit(root, {"app/src/pot.py": "pot\n", "app/src/cup.py": "cup\n"})
    commit(root, {"app/src/mug.py": "cup\n"}, removed=["app/src/cup.py"])
    editor, tea, pot = await start_editor(), memory / "tea.md", (root / "app/src/pot.py").as_uri()
    editor.open(tea)
    (link,) = await editor.client.text_document_document_link_async(t.DocumentLinkParams(editor.identifier(tea)))
    assert (link.target, link.range.start, link.range.end) == (pot, t.Position(5, 4), t.Position(5, 14))
    (place,) = await editor.client.text_document_definition_async(t.DefinitionParams(**at(editor, tea, 5, 6)))
    assert place.uri == pot
    await editor.sees(tea, (5, "stale-path"))
    await editor.do(tea, 5, "Write src/mug.py")
    assert editor.text(tea).endswith("In `src/pot.py`, not `src/mug.py`.\n")
    await editor.sees(tea)


async def test_the_commands_for_all_projects(start_editor, home, tmp_path):
    folder = write(claude_folder(home, tmp_path / "other"), {"a.md": topic("a", "Fruit", "Pears bruise.\n")})
    editor = await start_editor()
    assert [row["path"] for row in (await editor.command("recall.projects"))["projects"]] == [str(folder)]
    for flag in False, True:
        assert bool((await editor.command("recall.search", {"query": "pears", "allProjects": flag}))["hits"]) == flag
