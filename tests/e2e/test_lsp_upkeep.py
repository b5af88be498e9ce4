from lsprotocol import types as t

from tests.support.editor import until
from tests.support.files import ARCHIVE, WORKING, A, B, C, read, record, records, tree, write, write_records

PEOPLE = "memory/registers/people.md"
DAILY = "memory/daily/2026-03-01.md"
TWO = f"- one ^{A}\n- two ^{B}\n"


async def hover(editor, name, line, character=0):
    params = t.HoverParams(editor.identifier(name), t.Position(line, character))
    found = await editor.client.text_document_hover_async(params)
    return found and found.contents.value


async def test_only_actions_that_apply_are_offered(editor, root):
    write(root, {WORKING: TWO, ARCHIVE: f"- gone ^{C}\n"})
    write_records(root, A, C, **{B: record(pinned=True)})
    editor.open(WORKING)
    editor.open(ARCHIVE)

    async def verbs(*where):
        return [title.split()[0] for title in await editor.actions(*where)]

    assert await verbs(WORKING, 0) == ["Keep", "Pin", "Snooze", "Demote", "Archive", "Supersede", "Mute"]
    assert await verbs(WORKING, 1) == ["Keep", "Unpin", "Demote", "Archive", "Supersede", "Mute"]
    assert await verbs(ARCHIVE, 0) == []
    assert await editor.actions(WORKING, 0, only=["quickfix"]) == {}
    await editor.run((await editor.actions(WORKING, 0, 1))["Supersede 2 entries"])
    assert [records(root)[id_]["status"] for id_ in (A, B)] == ["superseded"] * 2


async def test_a_move_from_an_unsaved_buffer_reaches_the_disk_first(editor, root):
    write(root, {WORKING: ""})
    editor.open(WORKING, TWO)
    await editor.do(WORKING, 0, "Archive this entry")
    assert editor.text(WORKING) == f"- two ^{B}\n"
    assert read(root, ARCHIVE) == f"# Archive\n\n- one ^{A}\n"
    assert (records(root)[A]["tier"], records(root)[A]["status"]) == ("archive", "archived")


async def test_a_destination_with_unsaved_changes_is_refused(editor, root):
    write(root, {WORKING: TWO, ARCHIVE: "# Archive\n"})
    editor.open(WORKING)
    editor.open(ARCHIVE, "# Archive\nunsaved\n")
    before = tree(root)
    await editor.do(WORKING, 0, "Archive this entry")
    assert "Save or reload it first" in editor.messages[-1]
    assert (tree(root), editor.edits) == (before, [])


async def test_two_moves_into_an_open_destination_that_has_not_reloaded(editor, root):
    write(root, {WORKING: TWO, ARCHIVE: "# Archive"})
    editor.open(WORKING)
    editor.open(ARCHIVE, "# Archive\n")
    await editor.do(WORKING, 0, "Archive this entry")
    await editor.do(WORKING, 0, "Archive this entry")
    assert (read(root, ARCHIVE), editor.text(WORKING)) == (f"# Archive\n\n{TWO}", "")


async def test_a_refused_move_leaves_two_copies_and_is_finished_by_a_second_try(editor, root):
    write(root, {WORKING: TWO})
    write_records(root, A, B)
    editor.open(WORKING)
    archive = (await editor.actions(WORKING, 0))["Archive this entry"]
    editor.on_edit = "refuse"
    assert (await editor.run(archive))["applied"] is False
    assert records(root)[A]["status"] == "active"
    await editor.sees(WORKING, (0, "duplicate-id"))
    editor.on_edit = "apply"
    await editor.run(archive)
    assert (read(root, ARCHIVE), editor.text(WORKING)) == (f"# Archive\n\n- one ^{A}\n", f"- two ^{B}\n")


async def test_undoing_a_move_is_explained_and_mended(editor, root):
    write(root, {WORKING: TWO})
    write_records(root, A, B)
    editor.open(WORKING)
    await editor.do(WORKING, 0, "Archive this entry")
    editor.save(WORKING)
    editor.type(WORKING, TWO)
    [found] = await editor.sees(WORKING, (0, "duplicate-id"))
    assert "move that was undone" in found.message

    keep_here = "Keep it here, and remove the copy in archive/ARCHIVE.md"
    await editor.do(WORKING, 0, keep_here)
    assert A in read(root, ARCHIVE), "the only saved copy must stay"
    editor.save(WORKING)
    await editor.do(WORKING, 0, keep_here)
    assert A not in read(root, ARCHIVE)
    assert (records(root)[A]["tier"], records(root)[A]["status"]) == ("working", "active")
    await editor.sees(WORKING)


async def test_twins_are_linked_and_one_can_be_archived(editor, root):
    write(root, {WORKING: "- Prefers tabs over spaces\n", PEOPLE: f"- prefers tabs over spaces. ^{A}\n"})
    write_records(root, A)
    editor.open(WORKING)
    editor.configure(severity={"untagged-entry": "off"})
    [found] = await editor.sees(WORKING, (0, "duplicate-entry"))
    assert found.related_information[0].location.uri == editor.uri(PEOPLE)
    await editor.do(WORKING, 0, "Archive this copy")
    assert read(root, ARCHIVE) == "# Archive\n\n- Prefers tabs over spaces\n"
    await editor.sees(PEOPLE)


async def test_hover_tells_the_record_and_keeps_memory_text_inert(editor, root):
    token = "ghp_" + "a1B2" * 9
    hostile = f"![x](https://example.org/x) [y](command:quit) <img> www.example.org {token}"
    write(root, {WORKING: f"# Title ^{C}\n- {hostile} ^{A}\n- bare\n", DAILY: f"😀 see ^{A} today\n"})
    write_records(root, **{A: record(days_ago=12, pinned=True), C: record(status="[z](command:quit)")})
    editor.open(WORKING)
    editor.open(DAILY)
    assert "pinned; reviewed 12 days ago" in await hover(editor, WORKING, 1)
    assert await hover(editor, WORKING, 2) is None
    mentioned = await hover(editor, DAILY, 0, 12)
    assert "CLAUDE.local.md:2" in mentioned
    for text in mentioned, await hover(editor, WORKING, 0):
        assert "quit" in text
        assert not [live for live in ("](", "https://", " <img", "www.", token[4:]) if live in text]


async def test_hints_mark_states_and_are_refreshed_when_records_change(start_editor, root):
    write(root, {WORKING: f"{TWO}- 😀 [superseded] ^{C}\n"})
    write_records(root, A, C, **{B: record(snoozed_until="2999-01-01")})
    editor = await start_editor("neovim")
    editor.open(WORKING)

    async def hints():
        params = t.InlayHintParams(editor.identifier(WORKING), t.Range(t.Position(0, 0), t.Position(9, 0)))
        found = await editor.client.text_document_inlay_hint_async(params)
        return [(hint.position.line, hint.position.character, hint.label) for hint in found]

    assert await hints() == [(1, 19, "snoozed until 2999-01-01"), (2, 33, "superseded")]
    await editor.do(WORKING, 0, "Pin this entry")
    await until(lambda: editor.hint_refreshes)
    assert (await hints())[0] == (0, 19, "pinned")


async def test_symbols(editor, root):
    write(root, {WORKING: f"# Work\n## Tools\n{TWO}## Food\n- tea\n", PEOPLE: "- Ana drinks tea\n"})
    editor.open(WORKING)
    [top] = await editor.client.text_document_document_symbol_async(t.DocumentSymbolParams(editor.identifier(WORKING)))
    nested = [(child.name, [entry.name for entry in child.children], child.range.end.line) for child in top.children]
    assert (top.name, nested) == ("Work", [("Tools", ["one", "two"], 3), ("Food", ["tea"], 5)])
    found = await editor.client.workspace_symbol_async(t.WorkspaceSymbolParams("TEA"))
    assert [(one.name, one.location.uri) for one in found] == [
        ("tea", editor.uri(WORKING)),
        ("Ana drinks tea", editor.uri(PEOPLE)),
    ]


async def test_definition_and_references(editor, root):
    write(root, {WORKING: f"- old ^{B}\n- **superseded_by**: ^{A}\n", PEOPLE: f"\n- new ^{A}\n", DAILY: f"Kept {A}.\n"})
    editor.open(WORKING)
    at = {"text_document": editor.identifier(WORKING), "position": t.Position(1, 25)}

    def places(locations):
        return sorted((one.uri.removeprefix(f"{root.as_uri()}/"), one.range.start.line) for one in locations)

    assert places(await editor.client.text_document_definition_async(t.DefinitionParams(**at))) == [(PEOPLE, 1)]
    for include, expected in (False, []), (True, [(PEOPLE, 1)]):
        found = await editor.client.text_document_references_async(t.ReferenceParams(t.ReferenceContext(include), **at))
        assert places(found) == [(WORKING, 1), (DAILY, 0), *expected]
