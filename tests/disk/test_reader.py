import errno
import os
import time

import pytest

from recall_ls.disk.discovery import Discovery
from recall_ls.disk.reader import MARKDOWN_LIMIT, FileCache
from tests.support.disk import operations, watched
from tests.support.files import WORKING, write
from tests.support.stores import store_at
from tests.support.systems import WINDOWS, on_windows
from tests.support.topics import rewrite_in_place


def failing(name):
    def before(operation):
        if operation.name == name:
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    return before


def settled_cache():
    return FileCache(clock=lambda: time.time() + 3600)


@pytest.mark.skipif(WINDOWS, reason="Windows reports no time of the last change, so a file is always read")
def test_a_file_is_read_again_only_once_it_has_changed(root):
    path, cache = write(root, {WORKING: "- one\n"}) / WORKING, settled_cache()
    cache.read(path, MARKDOWN_LIMIT)
    assert "read" not in [one.name for one in operations(root, lambda: cache.read(path, MARKDOWN_LIMIT))]
    changed = path.stat().st_ctime_ns
    while path.stat().st_ctime_ns == changed:
        rewrite_in_place(path, "one", "two")
    assert cache.read(path, MARKDOWN_LIMIT).text == "- two\n"


@on_windows
def test_a_change_that_no_time_shows_is_seen(root):
    path, cache = write(root, {WORKING: "- one\n"}) / WORKING, settled_cache()
    assert cache.read(path, MARKDOWN_LIMIT) is cache.read(path, MARKDOWN_LIMIT)
    rewrite_in_place(path, "one", "two")
    assert cache.read(path, MARKDOWN_LIMIT).text == "- two\n"


def test_a_failure_to_read_is_not_remembered(root):
    path, cache = write(root, {WORKING: "- one\n"}) / WORKING, settled_cache()
    with watched(root, failing("read")):
        assert cache.read(path, MARKDOWN_LIMIT).problem == "cannot be read: input/output error"
    assert cache.read(path, MARKDOWN_LIMIT).text == "- one\n"


def test_a_folder_that_cannot_be_listed_is_not_taken_for_an_empty_one(root):
    assert Discovery().listing(store_at(write(root, {"memory/daily": "a file"}))).unreadable == {}
    with watched(root / "memory/registers", failing("scandir")):
        assert list(Discovery().listing(store_at(root)).unreadable) == [root / "memory/registers"]
