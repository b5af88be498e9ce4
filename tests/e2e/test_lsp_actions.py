from lsprotocol import types as t

from tests.support.editor import capabilities_of, until
from tests.support.files import ID, METADATA, WORKING, A, B, read, records, tree, write, write_records

PEOPLE = "memory/registers/people.md"


async def test_tag_one_entry_through_the_editor(editor, root):
    write(root, {WORKING: "- 😀 first  \r\n- second"})
    editor.open(WORKING)
    actions = await editor.actions(WORKING, 0)
    assert list(actions) == ["Tag this entry", "Tag all entries in this file", "Tag all entries in the store…"]
    assert [action.is_preferred for action in actions.values()] == [True, None, None]
    assert all(action.edit is None for action in actions.values())

    assert (await editor.run(actions["Tag this entry"]))["applied"] is True
    [id_] = records(root)
    assert editor.text(WORKING) == f"- 😀 first   ^{id_}\r\n- second"
    assert records(root)[id_]["tier"] == "working"
    assert read(root, WORKING) == "- 😀 first  \r\n- second"
    await editor.sees(WORKING, (1, "untagged-entry"))


async def test_tag_the_file_and_no_other(editor, root):
    write(root, {WORKING: "- a\n- b ^oops\n- c\n", PEOPLE: "- d\n"})
    editor.open(WORKING)
    await editor.do(WORKING, 0, "Tag all entries in this file")
    assert ID.sub(" +", editor.text(WORKING)) == "- a +\n- b ^oops\n- c +\n"
    assert sorted(ID.findall(editor.text(WORKING))) == list(records(root))
    assert read(root, PEOPLE) == "- d\n"


async def test_tag_the_store_after_its_preview(editor, root):
    write(root, {WORKING: "- a\n", PEOPLE: "- b\n"})
    editor.open(WORKING)
    editor.answer = "Cancel"
    await editor.do(WORKING, 0, "Tag all entries in the store…")
    assert (editor.edits, read(root, PEOPLE), records(root)) == ([], "- b\n", {})

    editor.answer = "Apply"
    await editor.do(WORKING, 0, "Tag all entries in the store…")
    question = editor.questions[-1]
    assert [action.title for action in question.actions] == ["Apply", "Cancel"]
    assert "Will be tagged: 2" in question.message
    assert editor.text(WORKING).strip() in question.message
    assert read(root, PEOPLE).strip() in question.message
    assert len(editor.edits) == 1
    assert len(records(root)) == 2
    assert editor.messages[-1] == "Tagged: 2 entries across 2 files"


async def test_the_other_quick_fixes(editor, root):
    write(root, {WORKING: f"- tabs ^{A} in Go\n- copy ^{B}\n- long\n  thought\n* star\n", PEOPLE: f"- original ^{B}\n"})
    editor.open(WORKING)
    await editor.do(WORKING, 0, "Move the ID to the end")
    await editor.do(WORKING, 1, "Add the record")
    await editor.do(WORKING, 1, "Give this copy a new ID")
    await editor.do(WORKING, 3, "Tag this entry anyway")
    await editor.do(WORKING, 4, "Make it a `- ` entry")
    moved, renewed, added = ID.findall(editor.text(WORKING))
    assert editor.text(WORKING) == f"- tabs in Go ^{A}\n- copy ^{renewed}\n- long ^{added}\n  thought\n- star\n"
    assert sorted([moved, renewed, added, B]) == list(records(root))
    await editor.sees(WORKING, (4, "untagged-entry"))


async def test_an_id_of_another_entry_stays_as_a_reference(editor, root):
    write(root, {WORKING: f"- old ^{A}\n- replaces ^{A} since May\n"})
    editor.open(WORKING)
    [action] = (await editor.actions(WORKING, 1)).values()
    await editor.run(action)
    [id_] = records(root)
    assert editor.text(WORKING) == f"- old ^{A}\n- replaces ^{A} since May ^{id_}\n"


async def test_only_a_drifted_id_is_offered_a_repair(editor, root):
    write(root, {WORKING: "- react ^18.2\n- tabs ^tr-0A1B2C3D4E\n"})
    editor.open(WORKING)
    assert await editor.actions(WORKING, 0) == {}
    await editor.do(WORKING, 1, "Migrate the store's drifted IDs…")
    assert "Preview for project: Respell 1 drifted ID" in editor.questions[0].message
    assert editor.text(WORKING) == f"- react ^18.2\n- tabs ^{A}\n"


async def test_a_stale_action_finds_its_entry_again(editor, root):
    editor.open(WORKING, "- same\n- same\n")
    action = (await editor.actions(WORKING, 1))["Tag this entry"]
    editor.type(WORKING, "# Typed above\n- same\n- other\n- same\n")
    await editor.run(action)
    assert ID.sub(" +", editor.text(WORKING)) == "# Typed above\n- same\n- other\n- same +\n"


async def test_a_stale_action_whose_entry_changed_does_nothing(editor, root):
    editor.open(WORKING, "- entry\n")
    action = (await editor.actions(WORKING, 0))["Tag this entry"]
    for text in "- entry, longer\n", "```\n- entry\n```\n", "- entry\n- entry\n", "- entry\n  wraps\n", "":
        editor.type(WORKING, text)
        assert (await editor.run(action))["applied"] is False
    assert (editor.edits, records(root)) == ([], {})
    assert "has changed" in editor.messages[-1]


async def test_an_edit_that_was_refused_or_skipped_leaves_no_record(editor, root):
    write(root, {WORKING: "- entry\n"})
    editor.open(WORKING)
    before = tree(root)
    for editor.on_edit in "refuse", "skip":
        assert (await editor.do(WORKING, 0, "Tag this entry"))["applied"] is False
        assert f"did not change {root / WORKING}" in editor.messages[-1]
    assert tree(root) == before


async def test_edits_carry_the_version_that_they_were_made_for(start_editor):
    editor = await start_editor("visual-studio-code")
    editor.open(WORKING, "")
    editor.type(WORKING, "- entry\n")
    await editor.do(WORKING, 0, "Tag this entry")
    assert [change.text_document.version for change in editor.edits[0].document_changes] == [1]


async def test_tagging_on_save_is_offered_by_name_only(editor):
    editor.open(WORKING, "# Notes\n- a\n- b\n")
    for only in ["source.fixAll"], ["source"], ["source.fixAll.recall"], ["source.organizeImports"]:
        assert await editor.actions(WORKING, 0, 3, only=only) == {}
    [action] = (await editor.actions(WORKING, 0, only=["source.recall.tagAll"])).values()
    await editor.run(action)
    assert ID.sub(" +", editor.text(WORKING)) == "# Notes\n- a +\n- b +\n"
    assert await editor.actions(WORKING, 0, only=["source.recall.tagAll"]) == {}


async def test_broken_metadata_stops_a_fix_before_the_text_changes(editor, root):
    write(root, {WORKING: "- entry\n", METADATA: "[]"})
    editor.open(WORKING)
    await editor.do(WORKING, 0, "Tag this entry")
    assert (editor.edits, read(root, METADATA)) == ([], "[]")
    assert str(root / METADATA) in editor.messages[-1]


async def test_a_bom_in_the_buffer_is_counted(editor, root):
    editor.open(WORKING, "\ufeff- entry\n")
    await editor.do(WORKING, 0, "Tag this entry")
    assert ID.sub(" +", editor.text(WORKING)) == "\ufeff- entry +\n"


async def test_a_file_opened_at_the_far_end_of_a_link_changes_through_the_editor(start_editor, root, tmp_path):
    target = write(tmp_path, {"dotfiles/notes.md": "- entry\n"}) / "dotfiles/notes.md"
    (root / WORKING).symlink_to(target)
    editor = await start_editor()
    editor.open(target)
    await editor.sees(target, (0, "untagged-entry"))
    await editor.do(target, 0, "Tag this entry")
    assert ID.findall(editor.text(target)) == list(records(root))
    assert target.read_text() == "- entry\n"


async def test_a_client_with_few_capabilities_gets_commands_and_unversioned_edits(start_editor, root):
    editor = await start_editor(t.ClientCapabilities(t.WorkspaceClientCapabilities(apply_edit=True)))
    editor.open(WORKING, "- entry\n")
    command = (await editor.actions(WORKING, 0))["Tag this entry"]
    await editor.command(command.command, *command.arguments)
    assert ID.findall(editor.text(WORKING)) == list(records(root)) != []


async def test_a_selection_names_the_line_of_each_fix(start_editor, root):
    write_records(root, A)
    editor = await start_editor(capabilities_of("neovim"))
    editor.open(WORKING, "- a\n- b\n")
    assert list(await editor.actions(WORKING, 0, 1))[:2] == ["Tag this entry (line 1)", "Tag this entry (line 2)"]


async def test_neovim_gets_versions_and_no_edit_below_a_lone_carriage_return(start_editor):
    editor = await start_editor("neovim", name="Neovim")
    editor.open(WORKING, "- a\r\n- b\n")
    await editor.do(WORKING, 1, "Tag this entry")
    editor.type(WORKING, "text\r\r- b\n")
    assert (await editor.do(WORKING, 2, "Tag this entry"))["applied"] is False
    assert [edit.document_changes[0].text_document.version for edit in editor.edits] == [0]


async def test_eglot_is_answered_before_it_syncs_and_the_record_follows(start_editor, root):
    editor = await start_editor(name="Eglot")
    editor.open(WORKING, "- entry\n")
    editor.on_edit = "skip"
    await editor.do(WORKING, 0, "Tag this entry")
    [edit] = await until(lambda: editor.edits)
    assert records(root) == {}
    editor.type(WORKING, f"- entry{edit.document_changes[0].edits[0].new_text}\n")
    assert list(await until(lambda: records(root))) == ID.findall(editor.text(WORKING))


async def test_an_id_that_ends_an_attribute_can_be_kept_as_a_reference(start_editor, root):
    write_records(root, A, B)
    editor = await start_editor()
    editor.open(WORKING, f"- new ^{A}\n- old ^{B}\n- **evidence**: see ^{A}\n")
    [action] = [action for action in (await editor.actions(WORKING, 2)).values() if action.is_preferred]
    await editor.run(action)
    assert f"see ^{A} ^tr" in editor.text(WORKING)
    await editor.sees(WORKING)


async def test_a_file_opened_by_its_second_name_in_the_store_gets_actions(start_editor, root):
    write(root, {PEOPLE: f"- a ^{A} b ^{B} c\n"})
    (root / WORKING).symlink_to(PEOPLE)
    editor = await start_editor()
    editor.open(WORKING)
    titles = [f"Move {A} to the end", f"Move {B} to the end", "Add an ID, and keep this one as a reference"]
    assert list(await editor.actions(WORKING, 0)) == titles
