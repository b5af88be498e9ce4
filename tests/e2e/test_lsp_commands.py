import json
import os

import pytest
from lsprotocol import types as t
from pygls.exceptions import JsonRpcException, JsonRpcRequestCancelled

from tests.support.files import ID, METADATA, WORKING, A, read, records, tree, write, write_records

PEOPLE = "memory/registers/people.md"
DEPLOYS = "---\ntopic: Deploys\ndescription: How we ship to staging\n---\nAsk first.\n"


async def test_search_and_topic_give_the_json_of_the_cli(editor, recall, root, home):
    write(root, {WORKING: f"# Work\n- We deploy to staging on Tuesdays ^{A}\n- Tea is green\n"})
    write(home, {".clacky/memories/deploys.md": DEPLOYS})
    for name in "search", "topic":
        answer = await editor.command(f"recall.{name}", {"query": "staging deploys"})
        assert (answer.pop("provisional"), bool(answer.pop("notice"))) == (False, name == "topic")
        places = [(hit.pop("name"), hit.pop("project")) for hit in answer.get("hits", ())]
        assert name == "topic" or set(places) == {(WORKING, "project"), ("deploys.md", "Clacky")}
        assert answer == json.loads(recall(name, "staging deploys", "--json").stdout)
    assert [topic["topic"] for topic in answer["topics"]] == ["Deploys"]
    assert [hit["id"] for hit in answer["entries"]] == [A]


async def test_recall_sees_unsaved_text_and_the_disk_of_that_moment(editor, root):
    async def texts(query):
        return [hit["text"] for hit in (await editor.command("recall.search", {"query": query}))["hits"]]

    write(root, {WORKING: "- saved apples\n", PEOPLE: "- Ana likes plums\n"})
    editor.open(WORKING, "- unsaved apples\n")
    assert await texts("apples") == ["unsaved apples"]
    times = (root / PEOPLE).stat()
    write(root, {PEOPLE: "- Ana likes pears\n"})
    os.utime(root / PEOPLE, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert (await texts("plums"), await texts("pears")) == ([], ["Ana likes pears"])


async def test_root_and_memories_choose_what_is_asked(editor, root, tmp_path):
    write(root, {WORKING: "- staging is here\n", "api/CLAUDE.local.md": "- staging is there\n"})
    write(tmp_path, {"notes/deploys.md": DEPLOYS})
    for place in str(root / "api"), (root / "api" / WORKING).as_uri(), "api":
        answer = await editor.command(
            "recall.topic", {"query": "staging", "root": place, "memories": [str(tmp_path / "notes")]}
        )
        assert [hit["text"] for hit in answer["entries"]] == ["staging is there"]
        assert len(answer["topics"]) == 1


async def test_init_ids_writes_what_its_preview_showed_and_no_more(editor, root):
    write(root, {PEOPLE: "- kept\n- reworded\n"})
    before = tree(root)
    preview = await editor.command("recall.initIds", {"dryRun": True, "yes": True})
    assert (preview["pending"], preview["applied"], tree(root)) == (True, False, before)

    write(root, {PEOPLE: "- new\n- kept\n- reworded since\n"})
    result = await editor.command("recall.initIds", {"yes": True, "plan": preview["plan"]})
    [id_] = records(root)
    assert read(root, PEOPLE) == f"- new\n- kept ^{id_}\n- reworded since\n"
    assert id_ in preview["preview"]
    assert "changed after the preview: 1 entry" in result["summary"]
    assert editor.questions == []


async def test_typing_while_the_question_is_open_is_kept(editor, root):
    write(root, {WORKING: "- entry\n"})
    editor.open(WORKING)
    editor.answer = lambda: editor.type(WORKING, "- typed meanwhile\n- entry\n") or "Apply"
    assert "still to be saved: CLAUDE.local.md" in (await editor.command("recall.initIds", {}))["summary"]
    assert ID.sub(" +", editor.text(WORKING)) == "- typed meanwhile\n- entry +\n"


async def test_a_refused_file_gets_no_records_and_the_others_go_on(editor, root):
    write(root, {WORKING: "- open\n", PEOPLE: "- closed\n"})
    editor.open(WORKING)
    editor.on_edit = "refuse"
    with pytest.raises(JsonRpcException, match=r"did not change .*CLAUDE.* 1 entry across 1 file"):
        await editor.command("recall.initIds", {"yes": True})
    assert list(records(root)) == ID.findall(read(root, PEOPLE)) != []
    assert read(root, WORKING) == "- open\n"


async def test_a_dismissed_question_is_a_no_and_holds_no_live_link(editor, root):
    write(root, {PEOPLE: "- [run](command:workbench.action.quit)\n"})
    editor.answer = None
    assert (await editor.command("recall.initIds"))["applied"] is False
    assert "](" not in editor.questions[0].message
    assert records(root) == {}


async def test_bad_requests_are_explained_and_the_server_stays_up(editor, root):
    for command, arguments, complaint in [
        ("recall.search", [], "needs a string for `query`, not null"),
        ("recall.search", ["tea"], "takes one JSON object"),
        ("recall.search", [{"query": "a"}, {}], "takes one JSON object"),
        ("recall.search", [{"query": 5}], "needs a string for `query`, not 5"),
        ("recall.search", [{"query": "a", "limit": True}], "needs a whole number for `limit`"),
        ("recall.search", [{"query": "a", "limit": 0}], "1 or more"),
        ("recall.search", [{"query": "a" * 10_001}], "limit of 10,000"),
        ("recall.topic", [{"query": "a", "memories": "notes"}], "needs a list for `memories`"),
        ("recall.topic", [{"query": "a", "memories": [1]}], "each of `memories`"),
        ("recall.topic", [{"query": "a", "root": "nowhere"}], "nowhere: "),
        ("recall.topic", [{"query": "a", "root": "a\0"}], "NUL"),
        ("recall.initIds", [{"yes": "false"}], "needs true or false for `yes`"),
        ("recall.initIds", [{"yes": True, "dry_run": True}], 'no argument "dry_run"'),
        ("recall.initIds", [{"yes": True, "plan": "x"}], "expired"),
        ("recall.initIds", [{"yes": True}], f"No memory store found in {root}"),
        ("recall.upkeep", [{"decisions": [{"id": A, "action": ["burn"]}]}], "needs an `id` and an `action`"),
        ("recall.upkeep", [{}], "at least one"),
        ("recall.fix", [{"path": "README.md", "key": "tag"}], "needs a memory file"),
    ]:
        with pytest.raises(JsonRpcException) as raised:
            await editor.command(command, *arguments)
        assert complaint in raised.value.message
    assert (await editor.command("recall.topic", {"query": "a"}))["markdown"] == "No long-term memories found."


async def test_broken_metadata_is_named_with_its_place(editor, root):
    write(root, {PEOPLE: "- entry\n", METADATA: '{\n"a": 1,\n"a": 2}'})
    before = tree(root)
    with pytest.raises(JsonRpcException, match=r'metadata.json:3: .*repeats the key "a"'):
        await editor.command("recall.initIds", {"yes": True})
    assert tree(root) == before


async def test_status_maintain_and_upkeep(editor, recall, root):
    write(root, {PEOPLE: f"- old [superseded] ^{A}\n"})
    write_records(root, A)
    for name in "status", "maintain":
        answer = await editor.command(f"recall.{name}")
        assert answer == json.loads(recall(name, "--json").stdout)
    assert [(one["id"], one["actions"]) for one in answer["candidates"]] == [(A, ["archive"])]
    result = await editor.command("recall.upkeep", {"decisions": [{"id": A, "action": "archive"}]})
    assert (result["applied"], result["message"]) == (True, "Archived “old [superseded]” in archive/ARCHIVE.md.")
    assert read(root, PEOPLE) == ""


async def test_a_document_that_is_merely_open_hides_nothing_from_recall(start_editor, root, home):
    async def recalled():
        return (await editor.command("recall.topic", {"query": "staging"}))["markdown"]

    topic = write(home, {".clacky/memories/deploys.md": DEPLOYS}) / ".clacky/memories/deploys.md"
    write(root, {WORKING: "- tea\n"})
    editor = await start_editor()
    for name in WORKING, topic:
        editor.open(name)
    assert "Ask first." in await recalled()
    write(root, {WORKING: "- tea\n- staging was appended\n"})
    topic.write_text(DEPLOYS.replace("first", "twice"))
    assert "Ask twice.\n\n### CLAUDE.local.md\n\n- staging was appended" in await recalled()
    editor.type(WORKING, "- staging was typed\n")
    assert (await recalled()).endswith("\n\n- staging was typed\n- staging was appended")


async def test_a_cancelled_command_writes_nothing(start_editor, root):
    def cancel_and_apply():
        editor.client.cancel_request(t.CancelParams("tagging"))
        return "Apply"

    write(root, {PEOPLE: "- entry\n"})
    editor = await start_editor()
    editor.answer = cancel_and_apply
    with pytest.raises(JsonRpcRequestCancelled):
        await editor.client.protocol.send_request_async(
            t.WORKSPACE_EXECUTE_COMMAND, t.ExecuteCommandParams("recall.initIds"), msg_id="tagging"
        )
    assert (await editor.command("recall.initIds", {"yes": True}))["message"] == "Tagged: 1 entry across 1 file"
    assert editor.messages == []
