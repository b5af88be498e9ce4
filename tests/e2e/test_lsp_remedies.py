"""What a client is told, so that it need not read a message: remedies, and the files that were written."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.editor import until
from tests.support.files import ARCHIVE, INBOX, WORKING, A, B, read, write, write_records
from tests.support.folder import FILES, INDEX, TEA
from tests.support.topics import claude_folder


@pytest.fixture
def folder(home, root):
    return write(claude_folder(home, root), FILES)


async def refusal(client, command, **arguments):
    with pytest.raises(JsonRpcException) as caught:
        await client.command(command, arguments)
    return caught.value.message, [(one["command"], one["arguments"]) for one in caught.value.data["remedies"]]


async def test_an_error_names_its_remedies_as_the_client_does(client, root):
    write(root, {WORKING: f"- a ^{A}\n- b ^{B}\n", INBOX: f"- a ^{A}\n", ARCHIVE: f"- b ^{B}\n"})
    message, remedies = await refusal(client, "recall.review")
    assert message.endswith(f"To finish it, run Demote {A} and Archive {B}.")
    assert remedies == [("demote", [A]), ("archive", [B])]


async def test_a_user_s_text_is_no_remedy(client, root):
    write(root, {WORKING: f"- Run `recall maintain` on Fridays ^{A}\n"})
    write_records(root, A)
    done = await client.command("recall.forget", {"refs": [A], "yes": True})
    assert done["message"] == "Forgot “Run `recall maintain` on Fridays”. Undo takes that back."
    assert done["remedies"] == [{"command": "undo", "arguments": [], "root": str(root)}]


async def test_unsaved_edits_are_saved_or_compared(client, folder):
    tea, archive = folder / "tea.md", {"decisions": [{"id": "tea", "action": "archive"}]}
    client.open(tea)
    client.type(tea, TEA + "Mine.\n")
    assert (await refusal(client, "recall.upkeep", **archive))[1] == [("save", [str(tea)])]
    tea.write_text(TEA.replace("Sencha", "Assam"))
    assert (await refusal(client, "recall.upkeep", **archive))[1] == [("compare", [str(tea)])]


async def test_a_new_server_learns_that_the_disk_changed_under_unsaved_edits(client, folder):
    tea = folder / "tea.md"
    tea.write_text(TEA + "The kettle is descaled in May.\n")
    client.open(tea, TEA.replace("Sencha", "Assam"))
    client.client.protocol.notify("recall/unmodified", {"uri": client.uri(tea), "version": 0, "text": TEA})
    await client.sees(tea, (0, "changed-on-disk"))
    assert (await client.command("recall.search", {"query": "kettle"}))["hits"]
    (notice,) = await until(lambda: client.notices)
    assert [(one.command, one.arguments) for one in notice.remedies] == [("compare", [str(tea)])]


async def test_every_write_is_announced(client, folder):
    client.open(folder / "MEMORY.md")
    await client.command("recall.rename", {"ref": "tea", "name": "chai"})
    assert ("MEMORY.md", "buffer", None) in client.writes
    assert (client.writes[0], client.writes[-1]) == (("sugar.md", "disk", None), ("tea.md", "moved", "chai.md"))
    client.save(folder / "MEMORY.md")
    client.writes.clear()
    await client.command("recall.undo", {"yes": True})
    assert client.writes[0] == ("chai.md", "moved", "tea.md")
    await client.command("recall.forget", {"refs": ["sugar"], "yes": True})
    assert client.writes[-1] == ("sugar.md", "removed", None)


async def test_the_summary_of_tagging_has_what_was_skipped(client, start_editor, root):
    write(root, {WORKING: "- one\n- two ^tr12\n"})
    client.open(WORKING)
    done = await client.command("recall.initIds", {"yes": True})
    assert done["message"] == "Tagged: 1 entry across 1 file. Skipped: 1 entry."
    assert "CLAUDE.local.md:2: skipped." in done["summary"]
    assert "saved" not in done["summary"]
    plain = await start_editor()
    plain.open(WORKING)
    assert "still to be saved: CLAUDE.local.md" in (await plain.command("recall.initIds", {"yes": True}))["summary"]


@pytest.mark.parametrize("name", ["src/cart.py", "Makefile", "my notes/to do.txt"])
@pytest.mark.parametrize("text", ["Prices are in cents.", "def total():\n    return 0"])
@pytest.mark.parametrize("memory", ["topics", "entries"])
async def test_a_remembered_selection_is_found_once_by_its_file(client, home, root, name, text, memory):
    write(root, {name: text})
    if memory == "topics":
        write(claude_folder(home, root), {"MEMORY.md": INDEX})
    else:
        write(root, {WORKING: f"- one ^{A}\n"})
        write_records(root, A)
    done = await client.command("recall.remember", {"text": text, "from": str(root / name)})
    (hit,) = (await client.command("recall.about", {"path": str(root / name)}))["hits"]
    assert (hit["path"], hit["project"]) == (done["path"], "project")
    assert hit["excerpt"].startswith(text.splitlines()[0])
    assert text.splitlines()[0] in read(root, done["path"])


async def test_rename_goes_by_the_editor_s_text_when_the_disk_has_changed(client, folder):
    index = folder / "MEMORY.md"
    client.open(index)
    client.type(index, f"{INDEX}- mine\n")
    await client.command("recall.memory", {})
    index.write_text(f"- theirs\n{INDEX}")
    await client.sees(index, (0, "changed-on-disk"))
    at = {"text_document": client.identifier(index), "position": types.Position(1, 10)}
    assert (
        await client.client.text_document_prepare_rename_async(types.PrepareRenameParams(**at))
    ).placeholder == "tea"
    with pytest.raises(JsonRpcException, match=r"^MEMORY\.md has unsaved edits") as caught:
        await client.client.text_document_rename_async(types.RenameParams(**at, new_name="chai"))
    assert caught.value.data["remedies"][0]["command"] == "compare"
