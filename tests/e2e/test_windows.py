"""Where Windows differs: its shells and pipes, the case of its paths, and files that are open."""

import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import quote

import pytest
from lsprotocol import types as t

from recall_ls.core.hosts.claude_projects import project_key
from recall_ls.disk import removal, writer
from tests.support.editor import until
from tests.support.files import ARCHIVE, ID, WORKING, read, records, tree, write, write_records
from tests.support.program import FRESH, PROGRAM
from tests.support.systems import WINE, in_shell, on_windows
from tests.support.topics import claude_folder, topic
from tests.support.wire import Lsp


def test_a_pipe_gets_utf_8(recall, root, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    write(root, {WORKING: "- tea 茶 😀 é\n"})
    assert "tea 茶 😀 é" in recall("search", "tea").stdout


def test_a_reader_that_stops_early_is_no_error(root):
    write(root, {WORKING: "- a\n" * 5000})
    with subprocess.Popen([*FRESH, "check"], cwd=root, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1


def test_input_from_nowhere_ends_a_review(root):
    before = tree(write(root, {WORKING: "- old [superseded] ^tr0a1b2c3d4e\n"}))
    result = subprocess.run([*PROGRAM, "maintain"], cwd=root, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    assert b"1/1" in result.stdout
    assert tree(root) == before


@pytest.mark.parametrize("query", ["*.md", "%HOME%", "$HOME", "~"])
def test_text_in_an_argument_is_not_expanded(recall, root, query):
    write(root, {WORKING: "- a\n"})
    assert recall("topic", query).stdout == f"No relevant memories found for: {query}\n"


@on_windows
def test_check_expands_wildcards_since_the_shell_does_not(recall, root):
    write(root, {WORKING: "- a\n"})
    assert "[untagged-entry]" in recall("check", "*.md").stdout


@on_windows
def test_a_file_that_is_open_is_waited_for_and_then_refused(recall, root):
    before = tree(write(root, {WORKING: "- a\n"}))
    with (root / WORKING).open("rb"):
        result = recall("init-ids", "--yes")
    assert (result.returncode, tree(root)) == (2, before)
    assert f"{root / WORKING} is held open by another program" in result.stderr


@on_windows
@pytest.mark.parametrize(
    ("job", "left"),
    [
        (lambda path: writer.write(path, "- a\n", "- b\n"), {WORKING: b"- b\n"}),
        (lambda path: removal.move(path, path.with_name("b.md")), {"b.md": b"- a\n"}),
        (lambda path: removal.remove(path, b"- a\n"), {}),
    ],
    ids=["replace", "move", "remove"],
)
def test_a_file_that_a_scanner_has_open_for_a_moment_is_waited_for(root, job, left):
    path = write(root, {WORKING: "- a\n"}) / WORKING
    threading.Timer(0.3, path.open("rb").close).start()
    job(path)
    assert tree(root) == left


def test_several_processes_write_to_one_store_at_once(recall, root):
    ids = [f"tr{number:010}" for number in range(6)]
    write(root, {WORKING: "".join(f"- entry {id_[2:]} ^{id_}\n" for id_ in ids)})
    write_records(root, *ids)
    with ThreadPoolExecutor(len(ids)) as pool:
        assert [result.stderr for result in pool.map(partial(recall, "archive"), ids)] == [""] * len(ids)
    assert (read(root, WORKING), sorted(ID.findall(read(root, ARCHIVE)))) == ("", ids)
    assert {record["status"] for record in records(root).values()} == {"archived"}


def test_a_rename_may_change_only_the_letter_case(recall, root, home):
    folder = write(claude_folder(home, root), {"tea.md": topic("tea", "Tea"), "MEMORY.md": "- [Tea](tea.md)\n"})
    before = tree(folder)
    assert recall("rename", "tea", "Tea").returncode == 0
    assert read(folder, "MEMORY.md") == "- [Tea](Tea.md)\n"
    if not WINE:  # Wine 8 reports success for such a rename, and does nothing.
        assert sorted(tree(folder)) == ["MEMORY.md", "Tea.md"]
        assert recall("undo", "--yes").returncode == 0
        assert tree(folder) == before


async def test_the_server_sees_a_change_of_letter_case(start_editor, root, home):
    folder, editor = write(claude_folder(home, root), {"tea.md": topic("tea", "Tea")}), await start_editor()
    for name in "tea.md", "Tea.md":
        next(folder.iterdir()).rename(root / "aside").rename(folder / name)
        assert [file["name"] for file in (await editor.command("recall.memory", {}))["folders"][0]["files"]] == [name]


def as_vs_code(path):
    return f"file:///{path.drive[0].lower()}%3A{quote(path.as_posix()[2:])}"


def in_upper_case(path):
    return f"file:///{quote(path.as_posix().upper(), safe='/:')}"


@on_windows
@pytest.mark.parametrize("spell", [as_vs_code, Path.as_uri, in_upper_case])
async def test_an_open_file_is_known_by_any_spelling_of_its_uri(start_editor, root, spell):
    write(root, {WORKING: "- a\n"})
    editor = await start_editor()
    editor.uri = lambda name: spell(root / name)
    editor.open(WORKING, "- a\n- unsaved\n")
    await editor.sees(WORKING, (0, "untagged-entry"), (1, "untagged-entry"))
    await editor.command("recall.initIds", {"yes": True})
    await until(lambda: len(ID.findall(editor.text(WORKING))) == 2)
    assert read(root, WORKING) == "- a\n"
    assert len(
        await editor.client.text_document_document_symbol_async(t.DocumentSymbolParams(editor.identifier(WORKING)))
    )


@on_windows
def test_answers_spell_the_drive_as_windows_does(root, home):
    write(root, {WORKING: "- tea\n"})
    write(claude_folder(home, root), {"tea.md": topic("tea", "Tea")})
    with Lsp(PROGRAM) as server:
        server.request("initialize", {"capabilities": {}, "rootUri": as_vs_code(root)})
        hits = server.command("recall.search", query="tea")["result"]["hits"]
    assert {hit["path"] for hit in hits} == {str(root / WORKING), str(claude_folder(home, root) / "tea.md")}


def test_the_key_of_a_windows_path():
    assert project_key(r"C:\Users\me\my shop.v2") == "C--Users-me-my-shop-v2"
    assert project_key(r"\\server\share\shop") == "--server-share-shop"


@on_windows
@pytest.mark.parametrize(
    "respell", [str, lambda key: key[0].lower() + key[1:], str.upper], ids=["same", "drive", "all"]
)
def test_a_key_has_the_case_that_claude_code_was_started_with(recall, home, tmp_path, respell):
    old, new = (tmp_path.resolve() / name for name in ("code/shop", "work/shop"))
    for folder in old / ".git", new.parent:
        folder.mkdir(parents=True)
    folder = home / ".claude/projects" / respell(project_key(old)) / "memory"
    write(folder, {"tea.md": topic("tea", "Tea")})
    assert "tea.md" in recall("search", "tea", cwd=old).stdout
    (row,) = json.loads(recall("projects", "--json").stdout)["projects"]
    assert (row["project"], row["project_exists"]) == (str(old), True)

    new.mkdir()
    assert json.loads(recall("status", "--json", cwd=new).stdout)["notes"] == []
    new.rmdir()
    old.rename(new)
    (note,) = json.loads(recall("status", "--json", cwd=new).stdout)["notes"]
    assert f"`recall adopt {in_shell(folder)}`" in note
