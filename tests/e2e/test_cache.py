"""The cache of analysis: it spares work, changes no answer, and keeps nothing that it should not."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from recall_ls.disk.cache import FEWEST_CHARACTERS, dumps, loads
from tests.support.files import CONFIG, write
from tests.support.folder import memory
from tests.support.program import FRESH
from tests.support.systems import WINDOWS, can_link
from tests.support.topics import claude_folder, git, make_repository, rewrite_in_place

WORDS = "importer gateway auditor retry archive throttle invoices sessions release queue outage contract kopię"
TOKEN = "ghp_" + "a1B2" * 9
PASSWORD = "Tr0ub4dor.xq/zebra"
SETTLED_SECONDS = 2.1
"""A search keeps its index only of files that have been left alone for so long."""
COMMANDS = [
    ("search", "kumquat kopia 2026-03-01", "--json"),
    ("topic", "when are kumquats ordered", "--json"),
    ("check", "--format", "json"),
    ("status", "--json"),
    ("remember", "Kumquats are ordered on Monday.", "--dry-run"),
]


@pytest.fixture
def folder(root):
    """Just enough memory to be cached, with some findings."""
    rng = random.Random(0)
    files = {
        f"topic-{number}.md": memory(
            f"topic-{number}", " ".join(rng.choices(WORDS.split(), k=FEWEST_CHARACTERS // 140))
        )
        for number in range(20)
    }
    files["fruit.md"] = memory("fruit", "Kumquats are ordered on Monday.\n\nSee [[topic-1]] and [[nothing]].\n")
    files["copy.md"] = files["topic-0.md"].replace("name: topic-0", "name: copy: #1")
    files["MEMORY.md"] = "".join(f"- [{name}]({name}) — since 2026-03-01\n" for name in files)
    write(root / ".claude/memory", files)
    return root / ".claude/memory"


@pytest.fixture
def cache():
    return Path(os.environ["RECALL_CACHE_DIR"], "analysis")


@pytest.fixture
def run(root):
    """What a command prints, and which of our modules it imported."""

    def ran(*arguments):
        command = [sys.executable, "-X", "importtime", *FRESH[1:], *arguments]
        ended = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
        assert "Traceback" not in ended.stderr, ended.stderr
        return ended.stdout, {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}

    return ran


@pytest.fixture
def uncached(recall, monkeypatch, tmp_path_factory):
    def ran(*arguments):
        with monkeypatch.context() as patch:
            patch.setenv("RECALL_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
            return recall(*arguments).stdout

    return ran


def stored(cache):
    return b"".join(path.read_bytes() for path in cache.iterdir() if path.is_file()).lower()


def test_a_second_run_answers_alike_without_the_work(folder, run):
    time.sleep(SETTLED_SECONDS)
    first = [run(*command) for command in COMMANDS]
    second = [run(*command) for command in COMMANDS]
    assert all(printed for printed, _ in first)
    assert [printed for printed, _ in first] == [printed for printed, _ in second]
    assert {"yaml", "recall_ls.core.markdown.document"} <= first[0][1]
    assert "recall_ls.core.markdown.document" not in second[0][1]
    assert not any("yaml" in imported for _, imported in second[:4])


def test_an_edit_that_keeps_size_and_time_is_seen(folder, recall, uncached):
    time.sleep(SETTLED_SECONDS)
    before = [recall(*command).stdout for command in COMMANDS]
    rewrite_in_place(folder / "fruit.md", "Monday.\n\nSee [[topic-1]]", "Friday.\n\nSee [[topic-X]]")
    time.sleep(SETTLED_SECONDS)
    after = [recall(*command).stdout for command in COMMANDS]
    assert after == [uncached(*command) for command in COMMANDS]
    assert [old != new for old, new in zip(before, after, strict=True)] == [True, True, True, False, True]


@pytest.mark.slow
def test_all_that_a_search_depends_on_is_seen(folder, root, home, run, recall, uncached, monkeypatch):
    shutil.rmtree(root / ".git")
    make_repository(root)
    other = {"citrus.md": memory("citrus", "A kumquat is no lime.\n")}
    write(home / "elsewhere" / claude_folder(home, root).relative_to(home / ".claude"), other)
    write(root, {"one/lemon.md": memory("lemon", "Kumquat one.\n"), "two/lemon.md": memory("lemon", "Kumquat two.\n")})

    def link_to(name):
        (folder / "lemon.md").unlink(missing_ok=True)
        (folder / "lemon.md").symlink_to(root / name / "lemon.md")

    changes = [
        lambda: write(folder, {"jam.md": memory("jam", "Kumquat jam keeps a year.\n")}),
        lambda: os.utime(folder / "jam.md", (1e9, 1e9)),
        lambda: git(root, "add", folder / "jam.md"),
        lambda: recall("supersede", "jam", "--yes"),
        lambda: write(root, {CONFIG: 'exclude = ["jam.md"]\n'}),
        lambda: write(root, {"CLAUDE.local.md": "- Likes kumquats\n"}),
        lambda: monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere")),
        *([lambda: link_to("one"), lambda: link_to("two")] if can_link() else []),
        lambda: (folder / "fruit.md").unlink(),
    ]
    search = "search", "kumquat", "--json"
    for number, change in enumerate(changes):
        time.sleep(SETTLED_SECONDS)
        before = run(*search)[0]
        assert "recall_ls.core.markdown.document" not in run(*search)[1], number
        change()
        assert before != run(*search)[0] == uncached(*search), number


def test_a_damaged_or_swapped_cache_changes_no_answer(folder, recall, cache):
    time.sleep(SETTLED_SECONDS)
    expected = recall(*COMMANDS[0]).stdout
    one, other = cache.iterdir()
    damages = [
        lambda path: path.write_bytes(path.read_bytes().replace(b"Monday", b"Sunday")),
        lambda path: path.write_bytes(path.read_bytes()[:1000]),
        lambda path: shutil.copy(one, other) if path == one else None,
        lambda path: (path.unlink(), path.mkdir()),
    ]
    for damage in damages:
        damage(one), damage(other)
        assert recall(*COMMANDS[0]).stdout == expected


def test_it_holds_no_secret_and_nothing_that_is_gone_or_purged(folder, recall, cache):
    body = (
        f"Clone with {TOKEN} today.\n\npassword: {PASSWORD}\n\nThe quince is kept cold, so log in with `{PASSWORD}`.\n"
    )
    write(
        folder,
        {
            "keys.md": memory("keys", body, description=f"Use {TOKEN} or {PASSWORD}"),
            "pear.md": memory("pear", "Conference"),
        },
    )
    time.sleep(SETTLED_SECONDS)
    for command in COMMANDS:
        recall(*command)
    assert all(word in stored(cache) for word in (b"quince", b"conference", b"kumquat"))
    assert not any(piece in stored(cache) for piece in (b"a1b2a1b2", b"tr0ub4dor", b"zebra"))

    (folder / "pear.md").unlink()
    recall(*COMMANDS[0])
    assert b"kumquat" in stored(cache)
    assert b"conference" not in stored(cache)

    time.sleep(SETTLED_SECONDS)
    recall(*COMMANDS[0])
    (cache / "stray").mkdir()
    assert "for good" in recall("forget", "fruit", "--purge", "--yes").stdout
    assert b"kumquat" not in stored(cache)


@pytest.mark.skipif(WINDOWS, reason="Windows has no such modes")
def test_it_is_private_and_a_folder_that_others_can_reach_is_not_used(folder, run, cache):
    run("check")
    assert {path.stat().st_mode & 0o777 for path in (cache, *cache.iterdir())} == {0o700, 0o600}
    cache.chmod(0o777)
    write(folder, {"plum.md": memory("plum", "See [[damson]].\n")})
    printed, imported = run("check")
    assert ("damson" in printed, "yaml" in imported) == (True, True)
    assert b"damson" not in stored(cache)


def test_a_search_by_meaning_is_kept_with_its_vectors(folder, run, cache, monkeypatch):
    monkeypatch.delenv("RECALL_MODEL")
    time.sleep(SETTLED_SECONDS)
    search = "search", "which day is citrus bought?", "--json"
    *_, (expected, _) = run(*search), run(*search)  # Each run embeds a part of the bodies.
    shutil.rmtree(cache.with_name("vectors"))
    printed, imported = run(*search)
    assert (printed, json.loads(printed)["mode"]) == (expected, "hybrid")
    assert "Kumquats" in json.loads(printed)["hits"][0]["text"]
    assert "recall_ls.core.markdown.document" not in imported


def test_little_memory_leaves_nothing_in_the_cache(project, run, cache):
    assert "Sencha" in run("search", "sencha")[0]
    assert not cache.exists()


def test_a_stored_value_cannot_name_other_code():
    with pytest.raises(Exception, match="does not belong in the cache"):
        loads(dumps(os.getcwd))
