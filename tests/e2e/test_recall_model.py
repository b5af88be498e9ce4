"""Recall with the real model, through the real command line and the real server."""

import asyncio
import json
from contextlib import closing

import pytest
from lsprotocol.types import ClientCapabilities

from recall_ls.search.embedding.files import DEFAULT_MODEL, REVISIONS, hub_cache, on_disk
from tests.search.support import Hub
from tests.support.editor import until
from tests.support.files import WORKING, A, B, tree, write

QUESTION = "which day is the release?"
STORE = f"""
=== {WORKING}
# Working Memory
## Facts
- We ship on Tuesdays ^{A}
- Allergic to shellfish ^{B}
=== memory/daily/2026-01-20.md
# Log
- Fixed the importer
=== memory/daily/2026-03-12.md
# Log
- Fixed the importer
=== .claude/memory/invoices.md
---
name: Invoices
description: How customers are billed, VAT and payment reminders
---
Send them on the first.
"""


@pytest.fixture(autouse=True)
def store(root, home, monkeypatch, recall):
    """Recall uses the default model, which is on disk."""
    monkeypatch.delenv("RECALL_MODEL")
    if on_disk(DEFAULT_MODEL) is None:
        recall("search", "download")
    write(root, STORE)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Stands in for the real hub, from which nothing has been downloaded yet."""
    folder = on_disk(DEFAULT_MODEL).tokenizer.parent
    names = ("config.json", "tokenizer.json", "onnx/model_quantized.onnx")
    with closing(Hub({name: (folder / name).read_bytes() for name in names})) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub" / "models"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_TOKEN", raising=False)
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield hub


async def in_hybrid_mode(editor, query):
    async with asyncio.timeout(120):
        while (answer := await editor.command("recall.search", {"query": query}))["mode"] != "hybrid":
            await asyncio.sleep(0.05)
    return answer


def test_search_finds_a_paraphrase_by_default_and_writes_nothing_in_the_store(recall, root):
    before = tree(root)
    result = recall("search", QUESTION, "--json")
    answer = json.loads(result.stdout)
    assert (answer["mode"], answer["hits"][0]["id"], result.stderr) == ("hybrid", A, "")
    assert tree(root) == before


def test_topic_gives_what_is_relevant_or_says_that_nothing_is(recall, root):
    assert recall("topic", "charge a client for last month").stdout == (
        "## Recalled Memories: charge a client for last month\n\n### Invoices\n\n"
        "About: How customers are billed, VAT and payment reminders\n"
        f"File: {root / '.claude/memory/invoices.md'}, today\n\nSend them on the first.\n"
    )
    assert recall("topic", "medieval falconry").stdout == "No relevant memories found for: medieval falconry\n"


def test_a_daily_log_is_dated_by_its_name(recall):
    hits = json.loads(recall("search", "what was fixed on 12 March?", "--json").stdout)["hits"]
    assert hits[0]["path"].endswith("2026-03-12.md")


def test_the_title_of_working_memory_is_no_subject(recall):
    assert json.loads(recall("topic", "memory", "--json").stdout)["entries"] == []


def test_the_first_recall_announces_the_download_and_later_ones_ask_the_network_nothing(recall, hub):
    first = recall("search", QUESTION, "--json")
    assert json.loads(first.stdout)["mode"] == "hybrid"
    assert f"Downloading the model {DEFAULT_MODEL} (23 MB)" in first.stderr
    hub.requests.clear()
    again = recall("search", QUESTION, "--json")
    assert (again.stdout, again.stderr, hub.requests) == (first.stdout, "", [])


def test_only_the_pinned_revision_is_downloaded_and_used_wherever_main_has_gone(recall, hub):
    def mode():
        return json.loads(recall("search", QUESTION, "--json").stdout)["mode"]

    repository = hub_cache() / f"models--{DEFAULT_MODEL.replace('/', '--')}"
    newer = dict.fromkeys((f"snapshots/{'c' * 40}/{name}" for name in hub.files), "{}")
    write(repository, {"refs/main": "c" * 40, **newer})
    assert mode() == "hybrid"
    assert {path.split("/")[4] for path in hub.requests} == {REVISIONS[DEFAULT_MODEL]}
    hub.requests.clear()
    assert (mode(), hub.requests) == ("hybrid", [])


def test_a_mirror_that_answers_with_another_revision_is_refused(recall, hub):
    hub.fault = "only main"
    result = recall("search", "shellfish", "--json")
    assert json.loads(result.stdout)["mode"] == "keyword"
    assert "does not serve its revision" in result.stderr


def test_without_a_network_keywords_answer_and_one_line_says_why(recall, hub):
    hub.close()
    result = recall("search", "shellfish", "--json")
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["mode"], answer["hits"][0]["id"]) == (0, "keyword", B)
    [line] = result.stderr.splitlines()
    assert "keywords only" in line


async def test_the_server_answers_by_keywords_then_by_meaning_and_an_edit_keeps_the_mode(start_editor, hub):
    hub.fault = "silent"  # A model on disk may have loaded by the time that the files are read.
    editor = await start_editor()
    first = await editor.command("recall.search", {"query": "shellfish"})
    assert (first["mode"], first["hits"][0]["id"]) == ("keyword", B)
    hub.speaks.set()
    assert (await in_hybrid_mode(editor, QUESTION))["hits"][0]["id"] == A
    editor.open(WORKING, "- Owns a tabby kitten\n")
    answer = await editor.command("recall.search", {"query": "my cat"})
    assert (answer["mode"], answer["hits"][0]["text"]) == ("hybrid", "Owns a tabby kitten")


async def test_the_first_recall_in_an_editor_waits_for_a_model_on_disk(start_editor, monkeypatch):
    ours = ClientCapabilities(experimental={"recallCommands": {"maintain": "Review"}})
    answer = await (await start_editor(ours)).command("recall.topic", {"query": "charge a client for last month"})
    assert ([one["topic"] for one in answer["topics"]], answer.get("notice")) == (["Invoices"], None)
    monkeypatch.setenv("RECALL_MODEL", "off")
    answer = await (await start_editor(ours)).command("recall.topic", {"query": "charge a client for last month"})
    assert answer["notice"] == "This answer was found by keywords only: the model is turned off."


async def test_the_editor_is_shown_the_download_and_the_indexing(start_editor, hub, root):
    write(root, {"memory/daily/2026-04-01.md": "".join(f"- Moved shelf {number}\n" for number in range(100))})
    # A search indexes beside the background job. On a slow machine, the later of the two would report by the clock.
    editor = await start_editor(prelude="import recall_ls.search.embedding.embedder as e; e._QUIET_SECONDS = 3600")
    await in_hybrid_mode(editor, QUESTION)
    reports = editor.client.progress_reports
    await until(lambda: len(reports) == 2 and all(steps and steps[-1].kind == "end" for steps in reports.values()))
    assert [steps[0].title for steps in reports.values()] == [f"Downloading {DEFAULT_MODEL}", "Indexing memories"]


async def test_a_silent_network_holds_up_neither_edits_nor_recall(start_editor, hub):
    hub.fault = "silent"
    editor = await start_editor()
    await editor.command("recall.search", {"query": "shellfish"})
    await until(lambda: hub.requests)
    editor.open(WORKING, "- Likes otters\n")
    await editor.sees(WORKING, (0, "untagged-entry"))
    answer = await editor.command("recall.search", {"query": "otter"})
    assert (answer["mode"], len(answer["hits"]), editor.messages) == ("keyword", 1, [])


async def test_the_editor_is_told_why_there_is_no_model(start_editor, monkeypatch, tmp_path):
    monkeypatch.setenv("RECALL_MODEL", str(tmp_path))
    editor = await start_editor()
    assert (await editor.command("recall.search", {"query": "shellfish"}))["mode"] == "keyword"
    [message] = await until(lambda: editor.messages)
    assert "holds no model" in message
