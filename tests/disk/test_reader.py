import errno
import os
import time

from recall_ls.disk.discovery import Discovery
from recall_ls.disk.reader import MARKDOWN_LIMIT, FileCache, open_regular
from tests.support.disk import operations, watched
from tests.support.files import WORKING, tree, write
from tests.support.stores import store_at
from tests.support.topics import rewrite_in_place


def failing(name):
    def before(operation):
        if operation.name == name:
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    return before


def settled_cache():
    return FileCache(clock=lambda: time.time() + 3600)


def test_a_file_is_read_again_only_once_it_has_changed(root):
    path, cache = write(root, {WORKING: "- one\n"}) / WORKING, settled_cache()
    cache.read(path, MARKDOWN_LIMIT)
    assert "read" not in [one.name for one in operations(root, lambda: cache.read(path, MARKDOWN_LIMIT))]
    time.sleep(0.03)  # A file system's clock ticks in steps.
    rewrite_in_place(path, "one", "two")
    assert cache.read(path, MARKDOWN_LIMIT).text == "- two\n"


def test_a_file_that_we_are_reading_can_be_renamed_and_deleted(root):
    path = write(root, {"茶.md": "- one\n"}) / "茶.md"
    with open_regular(path) as file:
        path.rename(root / "other.md").unlink()
        assert file.read() == b"- one\n"
    assert tree(root) == {}


def test_a_failure_to_read_is_not_remembered(root):
    path, cache = write(root, {WORKING: "- one\n"}) / WORKING, settled_cache()
    with watched(root, failing("read")):
        assert cache.read(path, MARKDOWN_LIMIT).problem == "cannot be read: input/output error"
    assert cache.read(path, MARKDOWN_LIMIT).text == "- one\n"


def test_a_folder_that_cannot_be_listed_is_not_taken_for_an_empty_one(root):
    assert Discovery().listing(store_at(write(root, {"memory/daily": "a file"}))).unreadable == {}
    with watched(root / "memory/registers", failing("scandir")):
        assert list(Discovery().listing(store_at(root)).unreadable) == [root / "memory/registers"]
