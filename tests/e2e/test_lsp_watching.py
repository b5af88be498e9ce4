"""Changes on disk that the editor says nothing of, and a disk that does not answer."""

import asyncio
import shutil
import sys

import pytest
from lsprotocol import types as t

from tests.support.editor import IDLING, until
from tests.support.files import CONFIG, METADATA, WORKING, A, record, write, write_records
from tests.support.namespace import AS_STRANGER, require_namespaces
from tests.support.systems import WINE
from tests.support.topics import claude_folder, topic

PEOPLE = "memory/registers/people.md"
UNTAGGED = (0, "untagged-entry")
LATE = "Changes on disk may be noticed late"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it takes inotify or a user namespace")
PAUSE_BETWEEN_WATCHES = """
import time
watchfiles.watch = lambda *folders, plain=watchfiles.watch, **options: time.sleep(0.5) or plain(*folders, **options)
"""
"""Wine 8 reports nothing from two folders down once a tree is watched anew, unless all of its watches ended first."""


@pytest.fixture
def start(start_editor):
    """A server that only the watcher can wake, once it is idle."""

    async def start(prelude="", **more):
        prelude = "\n".join([IDLING, PAUSE_BETWEEN_WATCHES if WINE else "", prelude])
        editor = await start_editor(prelude=prelude, **more)
        await editor.idle()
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
    await watching.idle()
    (root / METADATA).unlink()
    await watching.sees(WORKING, (0, "missing-metadata"))
    await watching.idle()
    write(root, {CONFIG: '[severity]\nuntagged-entry = "off"\n'})
    await watching.sees(PEOPLE)


async def test_new_folders_are_watched(watching, root):
    deep = "memory/archive/2025/old.md"
    write(root, {deep: "<<<<<<< ours\n"})
    await watching.sees(deep, (0, "merge-conflict"))
    await watching.idle()
    (root / deep).unlink()
    await watching.sees(deep)


NOTING_TREES = """
from recall_ls.disk import watcher
watcher.WATCHES_TREES = True
def noting(*folders, plain=watchfiles.watch, **options):
    # One string, since the parts that two threads print can mix.
    print("Watching trees" if options["recursive"] else "Watching folders", file=sys.stderr, flush=True)
    return plain(*folders, **options)
watchfiles.watch = noting
"""


async def test_the_watch_on_a_tree_goes_on_when_a_folder_outside_it_is_added(start, root, home, capfd):
    write(root, {PEOPLE: "- Two\n"})
    editor = await start(NOTING_TREES)
    await editor.sees(PEOPLE, UNTAGGED)
    assert capfd.readouterr().err.count("Watching trees") == 1
    write(home, {".recall_config_dir/config.toml": '[severity]\nuntagged-entry = "off"\n'})
    await editor.sees(PEOPLE)
    await editor.idle()
    begun = capfd.readouterr().err
    assert ("Watching folders" in begun, "Watching trees" in begun) == (True, False)


@pytest.mark.parametrize("way", ["deleted", "moved"])
async def test_a_folder_that_is_replaced_is_watched_again(watching, root, way):
    write(root, {"next/registers/people.md": "\n- Two\n"})
    shutil.rmtree(root / "memory") if way == "deleted" else (root / "memory").rename(root / "old")
    (root / "next").rename(root / "memory")
    await watching.sees(PEOPLE, (1, "untagged-entry"))
    await watching.idle()
    write(root, {PEOPLE: "\n\n- Two\n"})
    await watching.sees(PEOPLE, (2, "untagged-entry"))


async def test_what_is_no_memory_brings_on_no_look(watching, root):
    before = await watching.idle()
    write(root, {"main.py": "", "src/notes.md": "- Three\n", ".git/index": ""})
    assert await watching.idle() == before
    write(root, {PEOPLE: "- Three\n"})
    assert await watching.idle() > before


async def test_memory_is_found_where_there_was_none(start, root, home):
    editor, folder = await start(), claude_folder(home, root)
    write(folder, {"MEMORY.md": "- [Tea](tea.md)\n- [Plan](docs/plan.md)\n"})
    await editor.sees(folder / "MEMORY.md", (0, "broken-link"), (1, "broken-link"))
    await editor.idle()
    write(folder, {"tea.md": topic("Tea", "Which tea to serve")})
    await editor.sees(folder / "MEMORY.md", (1, "broken-link"))
    await editor.idle()
    write(root, {"docs/plan.md": ""})
    await editor.sees(folder / "MEMORY.md")
    await editor.idle()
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
    editor = await start_editor(prelude=f"{deaf}\nfrom recall_ls.lsp import follower; follower.RECHECK_SECONDS = 1, 1")
    await editor.sees(PEOPLE, UNTAGGED)
    write(root, {PEOPLE: "\n- Two\n"})
    await editor.sees(PEOPLE, (1, "untagged-entry"))


VANISHING = """
def vanishing(*folders, plain=watchfiles.watch, gone={{{folder!r}}}, **options):
    asked = [f"{{one}}.gone" if one in gone else one for one in folders]
    gone -= set(folders)
    return plain(*asked, **options)
watchfiles.watch = vanishing
"""
"""The system does not find this folder the first time that it is asked to watch it."""


@on_linux
async def test_a_folder_that_is_gone_just_as_watching_begins_is_watched_once_it_is_back(start, root, capfd):
    write(root, {PEOPLE: "- Two\n"})
    editor = await start(VANISHING.format(folder=str((root / PEOPLE).parent)))
    write(root, {PEOPLE: "\n- Two\n"})
    await editor.sees(PEOPLE, (1, "untagged-entry"))
    assert LATE not in capfd.readouterr().err


@on_linux
async def test_a_closed_folder_keeps_no_other_from_being_watched(start, root, capfd):
    require_namespaces()
    write(root, {PEOPLE: "- Two\n", "memory/archive/old.md": ""})
    (root / "memory/archive").chmod(0)
    try:
        editor = await start(inside=AS_STRANGER)
        write(root, {PEOPLE: "\n- Two\n"})
        await editor.sees(PEOPLE, (1, "untagged-entry"))
    finally:
        (root / "memory/archive").chmod(0o700)
    assert LATE not in capfd.readouterr().err


LIMITED = """
from pathlib import Path
from recall_ls.lsp import follower
def limit(count):
    Path("/proc/sys/user/max_inotify_{what}").write_text(str(count))
def look(self, *more, plain=follower.Follower._round):
    limit(1000 if Path({switch!r}).exists() else {count})
    return plain(self, *more)
follower.Follower._round = look
"""
"""Each user namespace has limits of its own, so the system's stay as they are."""


@on_linux
@pytest.mark.parametrize(("what", "count"), [("watches", 2), ("instances", 0)])
@pytest.mark.slow
async def test_a_spent_limit_is_logged_once_and_tried_again_with_each_look(start, root, home, capfd, what, count):
    require_namespaces()
    write(root, {PEOPLE: "- Two\n"})
    prelude = LIMITED.format(what=what, count=count, switch=str(home / "raised"))
    editor = await start(prelude, inside=["unshare", "--map-root-user"])
    for line in 1, 2, 3:
        write(root, {PEOPLE: "\n" * line + "- Two\n"})
        write(home, {"raised": ""} if line == 3 else {})
        editor.client.workspace_did_change_watched_files(t.DidChangeWatchedFilesParams([]))  # It looks at everything.
        await editor.sees(PEOPLE, (line, "untagged-entry"))
        await editor.idle()
    write(root, {PEOPLE: "- Two\n"})
    await editor.sees(PEOPLE, UNTAGGED)
    assert capfd.readouterr().err.count(LATE) == 1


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
    switch.parent.mkdir()
    editor = await start(HANGING.format(ending=ending, switch=str(switch)))
    editor.open(WORKING)
    await editor.sees(WORKING)
    await editor.idle()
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
