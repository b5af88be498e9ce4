"""Topic files in the editor. They lie in the home folder, outside the workspace."""

import pytest
from lsprotocol import types as t

from tests.support.files import read, write
from tests.support.systems import WINDOWS
from tests.support.topics import claude_folder, rewrite_in_place, topic

minds_crlf = pytest.mark.skipif(WINDOWS, reason="on Windows, Clacky reads CRLF")
TEA = topic("sencha", "Green tea", "Intro\n\n## Water\n")


@pytest.fixture
def memory(home, root):
    return claude_folder(home, root)


@pytest.fixture
def clacky(home):
    return home / ".clacky" / "memories"


def width(editor, text):
    return len(text.encode()) if editor.encoding == "utf-8" else len(text.encode("utf-16-le")) // 2


async def test_a_broken_link_clears_when_its_file_appears(editor, memory):
    write(memory, {"MEMORY.md": "- 😀 [Tea](tea.md)\n"})
    editor.open(memory / "MEMORY.md")
    (found,) = await editor.sees(memory / "MEMORY.md", (0, "broken-link"))
    assert found.range.start.character == width(editor, "- 😀 [Tea](")
    write(memory, {"tea.md": TEA})
    await editor.sees(memory / "MEMORY.md")


async def test_a_value_is_quoted_in_the_buffer(editor, clacky):
    file = write(clacky, {"a.md": topic("A", "😀 broke in #4")}) / "a.md"
    editor.open(file)
    await editor.sees(file, (3, "cut-value"))
    await editor.do(file, 3, "Quote the value")
    assert editor.text(file) == topic("A", '"😀 broke in #4"')
    await editor.sees(file)


@pytest.mark.parametrize("index", [None, "# Index\n"])
async def test_the_index_line_is_written_to_a_closed_or_new_index(editor, memory, index):
    write(memory, {"tea.md": TEA} | ({"MEMORY.md": index} if index else {}))
    editor.open(memory / "tea.md")
    await editor.sees(memory / "tea.md", (0, "not-in-index"))
    await editor.do(memory / "tea.md", 0, "Add a line to MEMORY.md")
    assert read(memory, "MEMORY.md") == f"{index or ''}- [sencha](tea.md) — Green tea\n"
    await editor.sees(memory / "tea.md")


async def test_typing_a_link_in_the_index_clears_the_topics_finding(editor, memory):
    write(memory, {"tea.md": TEA, "MEMORY.md": ""})
    editor.open(memory / "MEMORY.md")
    await editor.sees(memory / "tea.md", (0, "not-in-index"))
    editor.type(memory / "MEMORY.md", "- [[sencha]]")
    await editor.sees(memory / "tea.md")


@pytest.mark.parametrize(
    ("text", "title"), [("Green tea\n", "Add a header"), ("---\ntopic: tea\n---\nGreen tea\n", "Add `description`")]
)
async def test_the_fix_for_a_missing_field_applied_twice_leaves_one_header(editor, clacky, text, title):
    file = write(clacky, {"tea.md": text}) / "tea.md"
    editor.open(file)
    await editor.sees(file, (0, "missing-field"))
    action = (await editor.actions(file, 0))[title]
    await editor.run(action)
    assert not (await editor.run(action))["applied"]
    assert editor.text(file) == "---\ntopic: tea\ndescription: Green tea\n---\nGreen tea\n"
    editor.type(file, "---\ntopic: tea\n---\n" + editor.text(file))
    await editor.sees(file, (3, "invalid-frontmatter"))


@pytest.mark.parametrize(
    ("encoding", "title", "left"),
    [
        ("utf-8-sig", "Save as UTF-8 without a BOM", TEA.replace("\n", "\r\n")),
        ("utf-16", "Save as UTF-8 without a BOM", TEA.replace("\n", "\r\n")),
        pytest.param("utf-8-sig", "Save with LF line ends", f"\ufeff{TEA}", marks=minds_crlf),
    ],
    ids=["bom", "utf-16", "crlf"],
)
async def test_a_bom_or_crlf_goes_only_by_its_own_fix_and_not_past_unsaved_changes(
    start_editor, clacky, encoding, title, left
):
    editor, text = await start_editor(), TEA.replace("\n", "\r\n")
    file = write(clacky, {"tea.md": text.encode(encoding)}) / "tea.md"
    editor.open(file, f"{text}Unsaved")
    of_crlf = [] if WINDOWS else [(0, "host-ignores-header")]
    await editor.sees(file, (0, "host-ignores-header"), *of_crlf)
    assert "unsaved" in (await editor.do(file, 0, title))["message"]
    assert file.read_bytes() == text.encode(encoding)
    editor.type(file, text)
    await editor.do(file, 0, title)
    assert read(clacky, "tea.md") == left
    await editor.sees(file, *of_crlf)


async def test_the_next_recall_reflects_a_change_that_nothing_announced(start_editor, memory):
    editor = await start_editor()

    async def recalled(task):
        return (await editor.command("recall.topic", {"query": task}))["markdown"]

    assert await recalled("coffee") == "No long-term memories found."
    write(memory, {"drink.md": topic("Order", "coffee", "Black.")})
    assert "Black." in await recalled("coffee")
    rewrite_in_place(memory / "drink.md", "Black", "White")
    assert "White." in await recalled("coffee")
    rewrite_in_place(memory / "drink.md", "coffee", "matcha")
    assert "White." in await recalled("matcha")
    assert "White." not in await recalled("coffee")
    (memory / "drink.md").unlink()
    assert await recalled("matcha") == "No long-term memories found."


async def test_links_can_be_clicked_and_gone_to(editor, memory):
    text = "😀 [Tea](tea.md) [[sencha#Water]] [[gone]] `[[tea]]`"
    write(memory, {"tea.md": TEA, "MEMORY.md": text})
    editor.open(memory / "MEMORY.md")
    document, tea = editor.identifier(memory / "MEMORY.md"), editor.uri(memory / "tea.md")
    links = await editor.client.text_document_document_link_async(t.DocumentLinkParams(document))
    assert [link.target for link in links] == [tea, f"{tea}#L8"]
    assert links[0].range.start.character == width(editor, "😀 [Tea](")

    async def definition(word):
        position = t.Position(0, width(editor, text[: text.index(word)]))
        found = await editor.client.text_document_definition_async(t.DefinitionParams(document, position))
        return [(location.uri, location.range.start.line) for location in found or ()]

    assert [await definition(word) for word in ("Tea", "sencha", "gone")] == [[(tea, 0)], [(tea, 7)], []]


async def test_links_keys_and_types_are_completed_in_topic_files_only(editor, memory, root):
    write(memory, {"tea.md": TEA})

    async def completions(file, text):
        editor.open(file, text)
        position = t.Position(text.count("\n"), width(editor, text.rpartition("\n")[2]))
        items = await editor.client.text_document_completion_async(
            t.CompletionParams(editor.identifier(file), position)
        )
        editor.close(file)
        return {item.text_edit.new_text: item.text_edit.range.start.character for item in items or ()}

    new = memory / "new.md"
    assert await completions(new, "😀 [[se") == {"sencha]]": width(editor, "😀 [[")}
    assert await completions(new, "[Tea](") == {"tea.md)": 6}
    assert "description: " in await completions(new, "---\nname: a\nde")
    assert "feedback" in await completions(new, "---\nmetadata:\n  type: ")
    assert await completions(root / "README.md", "[[") == {}
