"""Changes on disk that the editor says nothing of, and a disk that does not answer."""

import asyncio
import shutil
import sys

import pytest
from lsprotocol import types as t

from tests.support.editor import until
from tests.support.files import CONFIG, METADATA, WORKING, A, record, write, write_records
from tests.support.systems import WINE
from tests.support.topics import claude_folder, topic

PEOPLE = "memory/registers/people.md"
UNTAGGED = (0, "untagged-entry")
NO_RECHECKS = "from recall_ls.lsp import follower; follower.RECHECK_SECONDS = 3600, 3600"
QUIET_SECONDS = 1.5


@pytest.fixture
def start(start_editor, tmp_path):
    """A server that only the watcher can wake. `editor.quiet()` waits until it has stopped looking at the disk."""
    looks = tmp_path / "elsewhere" / "looks"
    write(looks.parent, {looks.name: ""})
    counting = f"""
import sys
log = open({str(looks)!r}, "ab", buffering=0)
sys.addaudithook(lambda event, _: event == "os.scandir" and log.write(b"."))
"""

    async def quiet():
        await until(lambda: looks.stat().st_size)
        async with asyncio.timeout(30):
            size = 0
            while size != (size := looks.stat().st_size):
                await asyncio.sleep(QUIET_SECONDS)
        return size

    async def start(prelude=""):
        editor = await start_editor(prelude=f"{NO_RECHECKS}\n{counting}\n{prelude}")
        editor.quiet = quiet
        await quiet()
        return editor

    return start


@pytest.fixture(params=[False, True], ids=["by folder", "by tree"])
async def watching(request, start, root):
    """With a store, under each way of watching."""
    write(root, {WORKING: f"- One ^{A}\n", PEOPLE: "- Two\n"})
    write_records(root, A)
    editor = await start(f"from recall_ls.disk import watcher; watcher.WATCHES_TREES |= {request.param}")
    await editor.sees(PEOPLE, UNTAGGED)
    return editor


async def test_files_records_and_settings_are_watched(watching, root):
    write(root, {PEOPLE: "\n- Two\n"})
    await watching.sees(PEOPLE, (1, "untagged-entry"))
    await watching.quiet()
    (root / METADATA).unlink()
    await watching.sees(WORKING, (0, "missing-metadata"))
    await watching.quiet()
    write(root, {CONFIG: '[severity]\nuntagged-entry = "off"\n'})
    await watching.sees(PEOPLE)


async def test_new_folders_are_watched(watching, root):
    deep = "memory/archive/2025/old.md"
    write(root, {deep: "<<<<<<< ours\n"})
    await watching.sees(deep, (0, "merge-conflict"))
    await watching.quiet()
    (root / deep).unlink()
    await watching.sees(deep)


@pytest.mark.xfail(WINE, reason="under Wine, a change in the new folder now and then goes unreported", strict=False)
@pytest.mark.parametrize("way", ["deleted", "moved"])
async def test_a_folder_that_is_replaced_is_watched_again(watching, root, way):
    write(root, {"next/registers/people.md": "\n- Two\n"})
    shutil.rmtree(root / "memory") if way == "deleted" else (root / "memory").rename(root / "old")
    (root / "next").rename(root / "memory")
    await watching.sees(PEOPLE, (1, "untagged-entry"))
    await watching.quiet()
    write(root, {PEOPLE: "\n\n- Two\n"})
    await watching.sees(PEOPLE, (2, "untagged-entry"))


async def test_what_is_no_memory_brings_on_no_look(watching, root):
    before = await watching.quiet()
    write(root, {"main.py": "", "src/notes.md": "- Three\n", ".git/index": ""})
    assert await watching.quiet() == before


async def test_memory_is_found_where_there_was_none(start, root, home):
    editor, folder = await start(), claude_folder(home, root)
    write(folder, {"MEMORY.md": "- [Tea](tea.md)\n- [Plan](docs/plan.md)\n"})
    await editor.sees(folder / "MEMORY.md", (0, "broken-link"), (1, "broken-link"))
    await editor.quiet()
    write(folder, {"tea.md": topic("Tea", "Which tea to serve")})
    await editor.sees(folder / "MEMORY.md", (1, "broken-link"))
    await editor.quiet()
    write(root, {"docs/plan.md": ""})
    await editor.sees(folder / "MEMORY.md")
    await editor.quiet()
    write(root, {PEOPLE: "- Two\n"})
    await editor.sees(PEOPLE, UNTAGGED)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
async def test_the_target_of_a_link_is_watched(start, root, home):
    write(home, {"shared/people.md": "- Two\n"})
    (root / PEOPLE).parent.mkdir(parents=True)
    (root / PEOPLE).symlink_to(home / "shared/people.md")
    editor = await start()
    await editor.sees(PEOPLE, UNTAGGED)
    write(home, {"shared/people.md": "\n- Two\n"})
    await editor.sees(PEOPLE, (1, "untagged-entry"))


async def test_what_no_watcher_reports_is_found_later(start_editor, root):
    write(root, {PEOPLE: "- Two\n"})
    deaf = "from recall_ls.disk.watcher import Watcher; Watcher.follow = lambda *_: None"
    editor = await start_editor(prelude=f"{deaf}\n{NO_RECHECKS.replace('3600', '1')}")
    await editor.sees(PEOPLE, UNTAGGED)
    write(root, {PEOPLE: "\n- Two\n"})
    await editor.sees(PEOPLE, (1, "untagged-entry"))


HANGING = """
import os, time
def hanging(call):
    def ask(path=".", *more, **named):
        if str(path).endswith({ending!r}) and os.access({switch!r}, os.F_OK):
            open({switch!r} + ".hit", "w").close()
            while os.access({switch!r}, os.F_OK):
                time.sleep(0.01)
        return call(path, *more, **named)
    return ask
os.stat, os.lstat, os.scandir = map(hanging, (os.stat, os.lstat, os.scandir))
"""


@pytest.mark.parametrize("ending", ["", "registers", "metadata.json", WORKING], ids=lambda ending: ending or "all")
async def test_hover_and_hints_answer_while_the_disk_hangs(start, root, tmp_path, ending):
    write(root, {WORKING: f"- One ^{A}\n", PEOPLE: "- Two\n"})
    write_records(root, **{A: record(pinned=True)})
    switch = tmp_path / "elsewhere" / "hang"
    editor = await start(HANGING.format(ending=ending, switch=str(switch)))
    editor.open(WORKING)
    await editor.sees(WORKING)
    await editor.quiet()
    client, document, line = editor.client, editor.identifier(WORKING), t.Range(t.Position(0, 3), t.Position(0, 4))
    switch.touch()
    try:
        client.workspace_did_change_watched_files(t.DidChangeWatchedFilesParams([]))
        await until(switch.with_suffix(".hit").exists)
        async with asyncio.timeout(20):
            hover = await client.text_document_hover_async(t.HoverParams(document, line.start))
            [hint] = await client.text_document_inlay_hint_async(t.InlayHintParams(document, line))
    finally:
        switch.unlink()
    assert ("pinned" in hover.contents.value, hint.label) == (True, "pinned")
