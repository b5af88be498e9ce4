"""The record of what the hook gave: private, bounded, and never in the hook's way."""

import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from recall_ls.disk.lock import locked
from recall_ls.disk.recall_log import Given, record, recording
from recall_ls.disk.recall_log.files import log_folder

NOW = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)


def give(root, *names, session="one", now=NOW):
    given = [Given(root / name, None, None, "text", "file", "paths: deploy/**", 0.91234) for name in names]
    record(root, "claude-code", session, "", given, now)


def stored():
    return {(one := json.loads(file.read_bytes()))["session"]: one for file in log_folder().iterdir()}


def test_a_conversation_is_one_private_file(root):
    give(root)
    give(root, "tea.md", now=NOW + timedelta(minutes=1))
    row = {"at": "2026-03-02T09:31:00Z", "path": str(root / "tea.md"), "line": None, "id": None, "form": "text"}
    row |= {"step": "file", "trigger": "paths: deploy/**", "score": 0.912, "forgotten": ""}
    head = {"format": 1, "project": str(root), "assistant": "claude-code", "session": "one", "subagent": ""}
    assert stored() == {"one": head | {"began": "2026-03-02T09:30:00Z", "given": [row]}}
    if sys.platform != "win32":
        paths = [log_folder().parent, log_folder(), *log_folder().iterdir()]
        assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o700, 0o600]


def test_a_known_conversation_with_nothing_given_loads_no_parser_and_writes_nothing(root):
    give(root)
    (file,) = log_folder().iterdir()
    before = file.stat()
    code = (
        "import sys, datetime, pathlib; from recall_ls.disk.recall_log import record;"
        "record(pathlib.Path(sys.argv[1]), 'claude-code', 'one', '', [], datetime.datetime.now());"
        "print([name for name in sys.modules if 'markdown' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", code, root], text=True).strip() == "[]"
    assert (file.stat().st_ino, file.stat().st_mtime) == (before.st_ino, before.st_mtime)


def test_calls_at_once_lose_nothing(root, monkeypatch):
    monkeypatch.setattr(recording, "_WAIT_SECONDS", 60)
    names = [f"{number}.md" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: give(root, name), names))
    assert sorted(row["path"] for row in stored()["one"]["given"]) == sorted(str(root / name) for name in names)


def test_a_held_lock_costs_only_that_call(root):
    give(root, "a.md")
    with locked(log_folder()):
        give(root, "b.md")
    give(root, "c.md")
    assert [row["path"][-4:] for row in stored()["one"]["given"]] == ["a.md", "c.md"]


def test_a_state_folder_that_cannot_be_made_is_no_error(root, monkeypatch):
    (root / "file").write_text("")
    monkeypatch.setenv("RECALL_STATE_DIR", str(root / "file" / "state"))
    give(root, "a.md")
    assert sorted(os.listdir(root)) == [".git", "file"]  # noqa: PTH208


@pytest.mark.parametrize("damage", [b"", b'{"format": 1', b"[]", b"\xff\0", b'{"format": 1, "given": 3}', b"[" * 9999])
def test_a_damaged_file_starts_again(root, damage):
    give(root, "a.md")
    next(log_folder().iterdir()).write_bytes(damage)
    give(root, "b.md")
    assert [row["path"] for row in stored()["one"]["given"]] == [str(root / "b.md")]


def test_a_later_format_is_neither_overwritten_nor_pruned(root):
    give(root)
    (file,) = log_folder().iterdir()
    file.write_text('{"format": 2}')
    os.utime(file, (1, 1))
    give(root, "a.md")
    give(root, session="two")
    assert file.read_text() == '{"format": 2}'


@pytest.mark.parametrize(("bound", "value"), [("MOST_FILES", 2), ("KEEP_DAYS", 1), ("MOST_BYTES", None)])
def test_the_oldest_conversations_go(root, monkeypatch, bound, value):
    give(root, session="0")
    monkeypatch.setattr(recording, bound, value or 2 * next(log_folder().iterdir()).stat().st_size)
    for day in 1, 2, 3:
        give(root, session=str(day), now=NOW + timedelta(days=day))
    assert sorted(stored()) == ["2", "3"]


def test_a_conversation_keeps_its_last_rows(root):
    give(root, *(f"{number}.md" for number in range(recording.MOST_ROWS + 1)))
    rows = stored()["one"]["given"]
    assert (len(rows), rows[0]["path"]) == (recording.MOST_ROWS, str(root / "1.md"))
