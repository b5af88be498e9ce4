import pytest
from lsprotocol import types as t

from tests.support.editor import capabilities_of, until
from tests.support.files import CONFIG, METADATA, WORKING, A, B, C, write, write_records

PEOPLE = "memory/registers/people.md"


async def test_each_finding_of_a_file(editor, root):
    text = f"- new\n- bad ^18.2\n- typed ^{C} after\n- known ^{A}\n- unknown ^{B}\n- long\n  thought\n* star\n\n```\n"
    write(root, {WORKING: text})
    write_records(root, A)
    editor.open(WORKING)
    found = await editor.sees(
        WORKING,
        (0, "untagged-entry"),
        (1, "malformed-id"),
        (2, "misplaced-id"),
        (4, "missing-metadata"),
        (5, "multi-line-entry"),
        (7, "other-bullet"),
        (9, "unclosed-block"),
    )
    assert [one.severity for one in found] == [2, 2, 2, 3, 4, 4, 2]
    assert {one.source for one in found} == {"recall"}


async def test_columns_after_an_emoji_are_in_the_editors_units(editor):
    editor.open(WORKING, "a\u2028b\x0cc\n- 😀 é ^oops\n")
    [found] = await editor.sees(WORKING, (1, "malformed-id"))
    start = {"utf-16": 7, "utf-8": 10}[editor.encoding]
    assert found.range == t.Range(t.Position(1, start), t.Position(1, start + 5))


async def test_findings_follow_unsaved_text_and_then_the_disk(editor, root):
    write(root, {WORKING: "- saved\n"})
    editor.open(WORKING)
    await editor.sees(WORKING, (0, "untagged-entry"))
    editor.type(WORKING, "# Notes\n\n- typed ^x\n")
    await editor.sees(WORKING, (2, "malformed-id"))
    editor.close(WORKING)
    await editor.sees(WORKING, (0, "untagged-entry"))


async def test_duplicates_are_linked_across_files_and_follow_both(editor, root):
    write(root, {WORKING: f"- one ^{A}\n", PEOPLE: f"# People\n- two ^{A}\n"})
    write_records(root, A)
    editor.open(WORKING)
    [here] = await editor.sees(WORKING, (0, "duplicate-id"))
    [there] = await editor.sees(PEOPLE, (1, "duplicate-id"))
    assert here.related_information[0].location == t.Location(editor.uri(PEOPLE), there.range)
    editor.type(WORKING, "")
    await editor.sees(PEOPLE)


async def test_changes_on_disk_are_noticed_without_a_watcher(editor, root):
    write(root, {WORKING: f"- one ^{A}\n"})
    editor.open(WORKING)
    await editor.sees(WORKING, (0, "missing-metadata"))
    write_records(root, A)
    await editor.sees(WORKING)
    write(root, {PEOPLE: "- new\n", METADATA: '{\n  "a": 1\n  "b": 2}'})
    await editor.sees(PEOPLE, (0, "untagged-entry"))
    await editor.sees(METADATA, (2, "invalid-metadata"))
    (root / PEOPLE).unlink()
    await editor.sees(PEOPLE)


async def test_a_workspace_store_is_checked_with_nothing_open(start_editor, root):
    write(root, {PEOPLE: b"- caf\xe9\n"})
    editor = await start_editor()
    [found] = await editor.sees(PEOPLE, (0, "unreadable-file"))
    assert "0xe9 on line 1" in found.message


async def test_the_editors_settings_win_over_the_projects(start_editor, root):
    write(root, {WORKING: "- a\n- **mood**: fine\n* b\n", CONFIG: '[severity]\nother-bullet = "off"\n'})
    editor = await start_editor(options={"attribute_labels": ["mood"]})
    editor.open(WORKING)
    await editor.sees(WORKING, (0, "untagged-entry"))
    editor.configure(severity={"other-bullet": "error", "untagged-entry": "off"}, budget="lots")
    [found] = await editor.sees(WORKING, (2, "other-bullet"))
    assert found.severity == t.DiagnosticSeverity.Error
    assert "`budget` must be" in editor.messages[0]
    editor.client.workspace_did_change_configuration(t.DidChangeConfigurationParams({"python": {"x": 1}}))
    editor.type(WORKING, "* b\n")
    await editor.sees(WORKING, (0, "other-bullet"))


async def test_settings_are_pulled_where_the_editor_offers_that(start_editor):
    editor = await start_editor()
    editor.open(WORKING, "- a\n")
    await editor.sees(WORKING, (0, "untagged-entry"))
    editor.client.set_configuration({"exclude": [WORKING]}, section="recall")
    editor.client.workspace_did_change_configuration(t.DidChangeConfigurationParams(None))
    await editor.sees(WORKING)


async def test_a_late_answer_does_not_undo_newer_settings(start_editor):
    def answer(_):
        editor.configure(severity={"untagged-entry": "off"})
        asked.append(True)
        return [{"severity": {"other-bullet": "off"}}]

    asked, editor = [], await start_editor()
    editor.open(WORKING, "- a\n* b\n")
    await editor.sees(WORKING, (0, "untagged-entry"), (1, "other-bullet"))
    editor.client.protocol.fm.features[t.WORKSPACE_CONFIGURATION] = answer
    editor.client.workspace_did_change_configuration(t.DidChangeConfigurationParams(None))
    await until(lambda: asked)
    await editor.command("recall.status")
    editor.type(WORKING, "- a\n* b\n\n")
    await editor.sees(WORKING, (1, "other-bullet"))


async def test_each_file_belongs_to_its_own_store_and_other_markdown_to_none(start_editor, root, tmp_path):
    editor = await start_editor()
    names = ["api/CLAUDE.local.md", "web/memory/archive/2025/old.MD", tmp_path / "alone" / WORKING]
    for name in ["README.md", "memory/registers/sub/deep.md", *names]:
        editor.open(name, f"- entry ^{A}\n")
    editor.open("memory/daily/2026-03-01.md", "- never tagged\n")
    for name in names:
        await editor.sees(name, (0, "missing-metadata"))
    await editor.sees("memory/daily/2026-03-01.md")
    assert editor.uri("README.md") not in editor.client.diagnostics
    await editor.sees("memory/registers/sub/deep.md")


async def test_replies_use_the_uri_as_the_editor_spelled_it(start_editor, root):
    editor = await start_editor()
    uri = f"{root.as_uri()}/memory/registers/c%2b%2b%20(n%C3%B6tes).md"
    editor.client.text_document_did_open(t.DidOpenTextDocumentParams(t.TextDocumentItem(uri, "markdown", 1, "- a\n")))
    assert len(await until(lambda: editor.client.diagnostics.get(uri))) == 1


async def test_at_most_a_thousand_diagnostics_and_the_gravest_first(start_editor, root):
    write_records(root, A)
    editor = await start_editor()
    editor.open(PEOPLE, "".join(f"- entry {n}\n" for n in range(1200)) + f"- one ^{A}\n- two ^{A}\n")
    found = await until(lambda: editor.client.diagnostics.get(editor.uri(PEOPLE)))
    assert len(found) == 1000
    assert [one.code for one in found[:3]] == ["duplicate-id", "duplicate-id", "untagged-entry"]
    assert "202 more findings" in found[0].message


async def test_a_burst_of_edits_is_not_checked_version_by_version(start_editor):
    editor = await start_editor()
    versions = []
    editor.client.protocol.fm.features[t.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = lambda params: versions.append(
        params.version
    )
    editor.open(WORKING, "")
    for count in range(1, 301):
        editor.type(WORKING, "- entry\n" * count)
    await until(lambda: 300 in versions)
    assert versions == sorted(versions)
    assert len(set(versions)) < 300


@pytest.mark.parametrize("wanted", [True, False])
async def test_the_status_goes_to_clients_that_ask_for_it(start_editor, root, wanted):
    write(root, {PEOPLE: "- a\n- b\n"})
    capabilities = capabilities_of("neovim")
    capabilities.experimental = {"recallStatus": wanted}
    editor = await start_editor(capabilities)
    await editor.sees(PEOPLE, (0, "untagged-entry"), (1, "untagged-entry"))
    await until(lambda: editor.statuses or not wanted)  # It follows the diagnostics, once the round has ended.
    await editor.command("recall.status")
    seen = [(status.stores[0].untagged, status.mode, status.model) for status in editor.statuses]
    assert seen == ([(2, "keyword", "off")] if wanted else [])
