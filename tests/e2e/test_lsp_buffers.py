"""An open document is not always the truth: another program writes to its file, and the editor does not reload it."""

import asyncio
import json

import pytest
from lsprotocol import types as t
from pygls.exceptions import JsonRpcException

from recall_ls.disk.lock import locked
from tests.support.editor import IDLING, until
from tests.support.files import ARCHIVE, WORKING, A, B, C, read, records, tree, write, write_records
from tests.support.topics import topic

PEOPLE = "memory/registers/people.md"
INDEX = ".claude/memory/MEMORY.md"


@pytest.fixture(params=["visual-studio-code", "neovim"])
async def editor(request, start_editor):
    return await start_editor(request.param, prelude=IDLING)


async def warnings(editor):
    await editor.idle()
    return editor.messages


async def opened(editor, name, text=None):
    """Returns once the server has seen the document beside its file."""
    editor.open(name, text)
    await until(lambda: editor.uri(name) in editor.client.diagnostics)


async def found(editor, query):
    return [hit["text"] for hit in (await editor.command("recall.search", {"query": query}))["hits"]]


def upkeep(editor, action, id_):
    return editor.command("recall.upkeep", {"decisions": [{"id": id_, "action": action}]})


@pytest.mark.parametrize("offered", ["before", "after"])
async def test_a_move_from_an_outdated_document_is_planned_on_the_disk(editor, root, offered):
    write(root, {WORKING: f"- Budget is 4k ^{A}\n"})
    write_records(root, A, B, C)
    await opened(editor, WORKING)
    actions = await editor.actions(WORKING, 0)
    write(root, {WORKING: f"- Above it ^{B}\n- Budget is 5k ^{A}\n- Below it ^{C}\n"})
    if offered == "after":
        actions = await editor.actions(WORKING, 0)
    await editor.run(actions["Archive this entry"])
    assert read(root, ARCHIVE) == f"# Archive\n\n- Budget is 5k ^{A}\n"
    assert (read(root, WORKING), editor.edits) == (f"- Above it ^{B}\n- Below it ^{C}\n", [])


async def test_no_action_is_offered_on_a_line_that_the_disk_no_longer_has(editor, root):
    write(root, {WORKING: "- old\n"})
    await opened(editor, WORKING)
    write(root, {WORKING: "- new\n"})
    assert await editor.actions(WORKING, 0) == {}


async def test_an_index_in_a_background_tab_gives_the_findings_of_the_command_line(editor, recall, root):
    write(root, {INDEX: "- [Tea](tea.md)\n", ".claude/memory/tea.md": topic("tea", "Drinks")})
    await opened(editor, INDEX)
    write(root, {".claude/memory/lunch.md": topic("lunch", "Food")})
    write(root, {INDEX: "- [Tea](tea.md)\n- [Lunch](lunch.md)\n- [Gone](gone.md)\n"})
    await editor.sees(INDEX, (2, "broken-link"))
    assert not editor.client.diagnostics.get(editor.uri(".claude/memory/lunch.md"))
    assert [one["code"] for one in json.loads(recall("check", "--format", "json").stdout)["findings"]] == [
        "broken-link"
    ]


async def test_a_renamed_file_counts_as_gone(editor, root):
    write(root, {PEOPLE: f"- Ana ^{A}\n- Bo\n"})
    write_records(root, A)
    await opened(editor, PEOPLE)
    (root / PEOPLE).rename(root / "memory/registers/team.md")
    await editor.sees(PEOPLE)
    await editor.sees("memory/registers/team.md", (1, "untagged-entry"))
    await upkeep(editor, "pin", A)
    await editor.command("recall.initIds", {"yes": True})
    assert (len(records(root)), records(root)[A]["pinned"], editor.edits) == (2, True, [])
    assert not (root / PEOPLE).exists()


async def test_a_link_to_a_deleted_file_is_broken_though_it_is_open(editor, root):
    write(root, {INDEX: "- [Tea](tea.md)\n", ".claude/memory/tea.md": topic("tea", "Drinks")})
    await opened(editor, ".claude/memory/tea.md")
    (root / ".claude/memory/tea.md").unlink()
    await editor.sees(INDEX, (0, "broken-link"))
    assert await found(editor, "words") == []


async def test_lines_appended_behind_unsaved_edits_are_recalled_and_a_save_is_warned_of(editor, root):
    write(root, {WORKING: f"- Budget is 4k ^{A}\n"})
    write_records(root, A, B, C)
    await opened(editor, WORKING)
    editor.type(WORKING, f"- Budget is 4k ^{A}\n- Typed quince ^{B}\n")
    write(root, {WORKING: f"- Budget is 5k ^{A}\n- Appended quince ^{C}\n"})
    assert sorted(await found(editor, "quince")) == ["Appended quince", "Typed quince"]
    assert await found(editor, "budget") == ["Budget is 5k"]
    await editor.sees(WORKING, (0, "changed-on-disk"))
    assert ["saving would erase" in message for message in await until(lambda: editor.messages)] == [True]

    before = tree(root)
    with pytest.raises(JsonRpcException, match="has unsaved edits, and has changed on disk too"):
        await upkeep(editor, "archive", A)
    assert (tree(root), editor.edits) == (before, [])
    editor.type(WORKING, read(root, WORKING))
    await editor.sees(WORKING)


async def test_typing_on_after_a_save_is_no_change_on_disk(editor, root):
    write(root, {WORKING: "- a\n"})
    await opened(editor, WORKING)
    editor.type(WORKING, "- a\n- b\n")
    with (root / WORKING).open("ab") as file:  # The server must not meet the file half written.
        file.write(b"- b\n")
    editor.type(WORKING, "- a\n- c\n")  # It overtakes the word of the save.
    editor.client.text_document_did_save(t.DidSaveTextDocumentParams(editor.identifier(WORKING)))
    assert (await found(editor, "b"), await found(editor, "c"), await warnings(editor)) == ([], ["c"], [])


async def test_a_save_that_is_seen_on_disk_before_the_editor_tells_of_it_keeps_later_edits(editor, root):
    write(root, {WORKING: "- plum\n"})
    await opened(editor, WORKING)
    editor.type(WORKING, "- pear\n")
    write(root, {WORKING: "- pear\n"})
    assert await found(editor, "pear") == ["pear"]
    editor.type(WORKING, "- quince\n")
    editor.client.text_document_did_save(t.DidSaveTextDocumentParams(editor.identifier(WORKING)))
    assert await found(editor, "quince") == ["quince"]
    editor.type(WORKING, "- quince\n- fig\n")
    await editor.sees(WORKING, (0, "untagged-entry"), (1, "untagged-entry"))
    assert await warnings(editor) == []


async def test_a_file_that_is_appended_to_straight_after_a_save_counts_as_it_is_on_disk(editor, root):
    write(root, {WORKING: "- plum\n"})
    await opened(editor, WORKING)
    editor.type(WORKING, "- pear\n")
    assert await found(editor, "pear") == ["pear"]
    write(root, {WORKING: "- pear\n- quince\n"})
    editor.client.text_document_did_save(t.DidSaveTextDocumentParams(editor.identifier(WORKING)))
    await editor.sees(WORKING, (0, "untagged-entry"), (1, "untagged-entry"))


@pytest.mark.parametrize("added", [f"- **superseded_by**: ^{C}", "  - [superseded] since May", "and some prose"])
async def test_a_line_from_the_disk_does_not_join_an_entry_that_it_is_no_part_of(editor, root, added):
    write(root, {WORKING: f"- Old plum ^{A}\n- Pear ^{B}\n"})
    await opened(editor, WORKING)
    editor.type(WORKING, f"- Old plum ^{A}\n- Pear ^{B}\n- Typed quince\n")
    write(root, {WORKING: f"- Old plum ^{A}\n{added}\n- Pear ^{B}\n"})
    hits = (await editor.command("recall.search", {"query": "quince"}))["hits"]
    assert [(hit["text"], hit["status"]) for hit in hits] == [("Typed quince", "active")]


async def test_a_reload_that_the_disk_has_overtaken_is_no_unsaved_edit(editor, root):
    write(root, {WORKING: "- plum\n"})
    await opened(editor, WORKING)
    write(root, {WORKING: "- plum\n- pear\n- fig\n- quince\n"})
    for reloaded in ("- plum\n- pear\n", "- plum\n- pear\n- fig\n"):
        editor.type(WORKING, reloaded)
        assert await found(editor, "quince") == ["quince"]
    await editor.sees(WORKING, *((line, "untagged-entry") for line in range(4)))
    assert await warnings(editor) == []


@pytest.mark.parametrize("typed", ["- plum\n- pear\n\n", "- plum\n- pear\n- f", "- plum\n", "- plum\n- fig\n"])
async def test_the_first_edit_of_an_outdated_document_is_warned_of(editor, root, typed):
    write(root, {WORKING: "- plum\n- pear\n"})
    await opened(editor, WORKING)
    write(root, {WORKING: "- plum\n- pear\n\n- fig\n- quince\n"})
    editor.type(WORKING, typed)
    assert "saving would erase" in (await warnings(editor))[0]


async def test_a_save_that_is_seen_half_written_brings_no_message(editor, root):
    write(root, {WORKING: "- plum\n- pear\n"})
    await opened(editor, WORKING)
    editor.type(WORKING, "- plum\n- pear\n- fig\n")
    write(root, {WORKING: "- pl"})
    shown = editor.client.diagnostics
    await until(lambda: "changed-on-disk" in [one.code for one in shown.get(editor.uri(WORKING), ())])
    editor.save(WORKING)
    assert await warnings(editor) == []


async def test_a_file_that_is_put_back_after_a_save_counts_as_it_is_on_disk(editor, root):
    write(root, {WORKING: "- plum\n"})
    await opened(editor, WORKING)
    editor.type(WORKING, "- quince\n")
    editor.save(WORKING)
    assert await found(editor, "quince") == ["quince"]
    write(root, {WORKING: "- plum\n"})
    assert (await found(editor, "quince"), await found(editor, "plum")) == ([], ["plum"])


async def test_a_client_can_say_that_a_document_was_outdated_before_it_was_sent(editor, root):
    write(root, {WORKING: "- plum\n"})
    await opened(editor, WORKING, "- quince\n")
    assert await found(editor, "plum") == []
    editor.client.protocol.notify("recall/unmodified", {"uri": editor.uri(WORKING), "version": 0})
    assert (await found(editor, "quince"), await found(editor, "plum")) == ([], ["plum"])


def send_archive(editor, id_):
    params = t.ExecuteCommandParams("recall.upkeep", [{"decisions": [{"id": id_, "action": "archive"}]}])
    return asyncio.wrap_future(editor.client.protocol.send_request(t.WORKSPACE_EXECUTE_COMMAND, params, msg_id="x"))


async def test_a_command_that_is_cancelled_while_it_waits_for_the_lock_writes_nothing(editor, root):
    write(root, {WORKING: f"- one ^{A}\n- two ^{B}\n"})
    with locked(root):
        answer = send_archive(editor, A)
        await editor.command("recall.status")
        editor.client.protocol.notify(t.CANCEL_REQUEST, t.CancelParams("x"))
        with pytest.raises(JsonRpcException, match="cancel"):
            await answer
    await upkeep(editor, "pin", B)  # It takes its turn after the cancelled one.
    assert (read(root, WORKING), list(records(root))) == (f"- one ^{A}\n- two ^{B}\n", [B])


async def test_a_command_that_has_begun_to_write_is_finished_and_answered(editor, root):
    write(root, {WORKING: f"- one ^{A}\n"})
    await opened(editor, WORKING)
    editor.on_edit = "skip"
    answer = send_archive(editor, A)
    await until(lambda: editor.edits)
    editor.client.protocol.notify(t.CANCEL_REQUEST, t.CancelParams("x"))
    editor.type(WORKING, "")
    assert (await answer)["applied"] is True
