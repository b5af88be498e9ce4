"""`recall mcp`, through the SDK's own client over stdio."""

import json
import os
import socket
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from recall_ls.core.text.measure import tokens
from tests.support.files import A, tree, write
from tests.support.program import FRESH, PROGRAM, program
from tests.support.systems import needs_any_file_name
from tests.support.topics import TOKEN, rewrite_in_place, topic
from tests.support.wire import Mcp

MOST_TOKENS = 7000
"""As docs/reference/hooks-and-mcp.md promises."""
FILES = {
    "CLAUDE.local.md": f"# Tools\n- Postgres backups run nightly with {TOKEN} ^{A}\n",
    ".claude/memory/MEMORY.md": "- [Deploys](deploys.md)\n- [Gone](gone.md)\n",
    ".claude/memory/deploys.md": topic("Deploys", "How to deploy to staging", f"Never on Friday. Use {TOKEN}.\n"),
}


@asynccontextmanager
async def connected(root, *arguments, mode="auto", program=PROGRAM):
    command, *rest = *program, "mcp", *map(str, arguments)
    server = StdioServerParameters(command=command, args=rest, cwd=root, env=dict(os.environ))
    async with Client(server, mode=mode, read_timeout_seconds=120) as client:
        yield client


async def call(client, tool, **arguments):
    """The text and the data of an answer. The client checks the data against the tool's schema."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text, result.structured_content


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_tools_say_when_to_call_them_and_which_of_them_write(root, mode):
    async with connected(root, mode=mode, program=FRESH) as client:
        tools = (await client.list_tools()).tools
    arguments = {tool.name: list(tool.input_schema["properties"]) for tool in tools}
    assert arguments.pop("recall_hook")[0] == "hook_event_name"
    assert arguments.pop("recall_triggers") == ["topics", "dry_run", "offset"]
    assert (arguments["recall_topic"], arguments["recall_search"]) == (["task"], ["query", "limit"])
    writing = {f"recall_{name}" for name in ("triggers", "remember", "fix", "change", "undo")}
    assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == writing
    assert {tool.name for tool in tools if "dry_run" in tool.input_schema["properties"]} == writing
    assert {tool.name for tool in tools if tool.annotations.destructive_hint} == {"recall_change", "recall_undo"}
    once = {f"recall_{name}" for name in ("hook", "remember", "change", "undo")}
    assert {tool.name for tool in tools if not tool.annotations.idempotent_hint} == once
    for tool in tools:
        assert "idempotent" not in tool.description
        assert "purge" not in json.dumps(tool.input_schema)
        assert "Call it" in tool.description
        assert tool.name == "recall_hook" or tool.output_schema["required"]


async def test_the_tools_answer_as_the_command_line_does_mask_secrets_and_write_nothing(root, recall):
    before = tree(write(root, FILES))
    async with connected(root / ".claude") as client:
        recalled = await call(client, "recall_topic", task="deploy to staging")
        found = await call(client, "recall_search", query="postgres backups", limit=1)
        checked = await call(client, "recall_check")
    assert recalled[0] == recalled[1]["markdown"] == recall("topic", "deploy to staging").stdout.rstrip("\n")
    assert "Never on Friday" in recalled[0]
    assert [one["path"] for one in recalled[1]["topics"]] == [str(root / ".claude/memory/deploys.md")]
    assert [(hit["line"], hit["id"], hit["heading"]) for hit in found[1]["hits"]] == [(2, A, "Tools")]
    assert f"{root / 'CLAUDE.local.md'}:2" in found[0]
    assert [one["code"] for one in checked[1]["findings"]] == ["secret", "secret", "broken-link", "missing-metadata"]
    assert TOKEN[-20:] not in str([recalled, found, checked])
    assert tree(root) == before


async def test_each_call_sees_the_disk_as_it_is(root, home):
    file = home / ".clacky/memories/drink.md"
    async with connected(root) as client:
        assert (await call(client, "recall_topic", task="coffee"))[0] == "No long-term memories found."
        write(file.parent, {file.name: topic("Coffee", "Coffee order", "Black.")})
        assert "Black." in (await call(client, "recall_topic", task="coffee order"))[0]
        rewrite_in_place(file, "Black", "White")
        assert "White." in (await call(client, "recall_topic", task="coffee order"))[0]
        file.unlink()
        assert (await call(client, "recall_search", query="white"))[0] == "No hits."


async def test_answers_are_bounded_however_large_the_memory(root, tmp_path):
    words = "deploy staging " * 3000
    write(root, {"CLAUDE.local.md": f"# {words}\n" + "".join(f"- {words} {n}\n" for n in range(60))})
    write(tmp_path / "topics", {f"{n}.md": topic(f"{n} {words}", "deploy staging", words) for n in range(8)})
    async with connected(tmp_path, "--root", root, "--memories", tmp_path / "topics") as client:
        recalled = await call(client, "recall_topic", task="deploy staging")
        found = await call(client, "recall_search", query="deploy staging", limit=100_000)
        checked = await call(client, "recall_check")
    assert (len(recalled[1]["topics"]), recalled[1]["omitted"]) == (5, 3)
    assert len(found[1]["hits"]) == 30
    assert len(checked[1]["findings"]) == 50
    assert f"{checked[1]['omitted']} more findings" in checked[0]
    assert all(tokens(str(part)) <= MOST_TOKENS for part in (*recalled, *found, *checked))


async def test_a_request_that_cannot_be_met_says_why_and_the_server_goes_on(root):
    requests = [
        ("recall_topic", {"task": "x" * 10_001}, "10,000"),
        ("recall_search", {"query": "x", "limit": 0}, "limit"),
        ("recall_search", {}, "query"),
        ("recall_check", {}, "No memory store"),
    ]
    async with connected(root) as client:
        for tool, arguments, cause in requests:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert cause in result.content[0].text


def test_a_faulty_message_is_refused_and_the_server_goes_on(root):
    request = {"jsonrpc": "2.0", "id": 7, "method": "tools/call"}
    stateless = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}}
    with Mcp(PROGRAM, cwd=root) as server:
        assert server.request("tools/list")["error"]["code"] == -32602
        assert server.request("tools/list", stateless)["error"]["data"]["supported"] == ["2026-07-28"]
        for asked, spoken in ("2024-11-05", "2024-11-05"), ("2099-01-01", "2025-11-25"):
            assert server.request("initialize", {"protocolVersion": asked})["result"]["protocolVersion"] == spoken
        for message, id_, code in [
            (b"{\xff", None, -32700),
            (b"[" * 100_000, None, -32700),
            ([], None, -32600),
            ({"id": 7}, 7, -32600),
            (request | {"id": [7]}, None, -32600),
            (request | {"method": "tools/delete"}, 7, -32601),
            (request | {"params": 1}, 7, -32602),
            (request | {"params": {"name": "recall_check", "arguments": [1]}}, 7, -32602),
        ]:
            server.send(message)
            assert ((answer := server.receive())["id"], answer["error"]["code"]) == (id_, code)
        server.send({"jsonrpc": "2.0", "id": 8, "result": {}})
        server.notify("notifications/cancelled", {"requestId": [7]})
        assert server.request("ping")["result"] == {}
        assert server.request("prompts/list")["result"] == {"prompts": []}


async def test_a_list_may_come_as_json_text_stays_text_and_no_error_quotes_an_argument(root):
    write(root, {name: text for name, text in FILES.items() if name != "CLAUDE.local.md"})
    async with connected(root) as client:
        changes = json.dumps([{"id": "deploys.md", "action": "pin"}])
        assert "Dry run" in (await call(client, "recall_change", changes=changes, dry_run=True))[0]
        assert '"null"' in (await call(client, "recall_remember", text="[1]", description="null", dry_run=True))[0]
        refused = await client.call_tool("recall_search", {"query": "x", "limit": "hunter2"})
    assert refused.is_error
    assert "hunter2" not in refused.content[0].text


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
async def test_a_file_name_that_is_no_unicode_is_spelled_out(root, home):
    write(home / ".clacky/memories", {"caf\udce9.md": "# Coffee\nBlack coffee.\n"})
    async with connected(root) as client:
        assert "caf\\udce9.md" in (await call(client, "recall_check"))[0]
        assert "caf\\udce9.md" in (await call(client, "recall_search", query="black"))[0]
        assert "Black" in (await call(client, "recall_topic", task="coffee"))[0]


@pytest.mark.parametrize(("tool", "argument"), [("recall_topic", "task"), ("recall_search", "query")])
async def test_a_first_call_waits_for_a_model_that_is_on_disk(root, recall, monkeypatch, tool, argument):
    write(root, FILES)
    monkeypatch.delenv("RECALL_MODEL")
    recall("hook", "--index")
    write(root, {"memory/registers/a.md": "".join(f"- Shelf {n} holds spare cables\n" for n in range(300))})
    patient = program("from recall_ls.mcp import server; server._MODEL_SECONDS = 100")
    async with connected(root, program=patient) as client:
        assert (await call(client, tool, **{argument: "deploy to staging"}))[1]["mode"] == "hybrid"


async def test_a_download_that_hangs_leaves_recall_to_keywords(root, tmp_path, monkeypatch):
    write(root, FILES)
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent_hub.getsockname()[1]}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "models"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("RECALL_MODEL")
        async with connected(root) as client:
            text, data = await call(client, "recall_topic", task="deploy to staging")
    assert "Never on Friday" in text
    assert data["mode"] == "keyword"


@needs_any_file_name
async def test_escape_and_direction_characters_are_spelled_out_everywhere(root):
    unseen, spelled = "\x1b\x9b\u202e\u200f\U000e0041", r"\x1b\x9b\u202e\u200f\U000e0041"
    persian = "چای می\u200cخواهم\u200f!"
    entries = f"# H{unseen}\n- tea {unseen}\n- b ^x{unseen}\n- tea {persian}\n- tea {unseen * 3000}\n"
    write(root, {f"memory/registers/a\n{unseen}.md": entries})
    write(root, {f".claude/memory/t{unseen}.md": topic("Tea \u202e", "tea", f"Green {unseen}\nand hot")})
    async with connected(root) as client:
        recalled = await call(client, "recall_topic", task="tea")
        found = await call(client, "recall_search", query="tea")
        checked = await call(client, "recall_check")
        errors = [await client.call_tool(unseen, {})]
    (root.parent / unseen / ".git").mkdir(parents=True)
    async with connected(root.parent / unseen) as client:
        errors.append(await client.call_tool("recall_check", {}))
    parts = [part for text, data in (recalled, found, checked) for part in (text, json.dumps(data, ensure_ascii=False))]
    for part in (*parts, *(error.content[0].text for error in errors)):
        assert not set(part.replace(persian, "")) & set(unseen)
        assert spelled in part.replace("\\\\", "\\")
        assert "\\u001b" not in part
        assert tokens(part) <= MOST_TOKENS
    assert f"Green {spelled}\nand hot" in recalled[0]
    assert f"a\\n{spelled}.md:2" in found[0]
    assert persian in found[0]


@pytest.mark.parametrize("words", ["deploy staging ", "部署预发环境，"])
async def test_each_part_of_a_result_is_whole_and_within_the_bound(root, words):
    text = words * 600
    files = {f".claude/memory/{n}.md": topic(f"{n} {words}", text, text) for n in range(12)}
    entries = "".join(f"## {n} {text}\n- {text} {n}\n" for n in range(40))
    write(root, {**files, "CLAUDE.local.md": entries, ".claude/memory/bad.md": b"\xe9"})
    async with connected(root) as client:
        recalled = await call(client, "recall_topic", task=words)
        found = await call(client, "recall_search", query=words, limit=30)
    for text, data in recalled, found:
        assert max(tokens(text), tokens(json.dumps(data, ensure_ascii=False))) <= MOST_TOKENS
        assert "bad.md" in data["warnings"][0]
        assert data["warnings"][0] in text
    text, data = recalled
    assert len(data["related"]) == 5
    assert all(part in text for part in [data["markdown"], *(one["path"] for one in data["related"]), "7 more"])
