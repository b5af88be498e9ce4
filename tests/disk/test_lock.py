import errno
import os
import subprocess
import sys

import pytest

from recall_ls.core.errors import RecallError
from recall_ls.disk import lock
from recall_ls.disk.lock import locked
from tests.support.systems import on_windows

HOLDER = """
import pathlib, sys
from recall_ls.disk import lock
if sys.argv[2] == "file":
    lock._lock_folder = lambda *_: False
with lock.locked(pathlib.Path(sys.argv[1])):
    print("held", flush=True)
    sys.stdin.read()
"""


@pytest.fixture(params=["folder", "file"])
def kind(request, monkeypatch):
    """The lock is on the folder itself, or else on a file in the cache."""
    if request.param == "file":
        monkeypatch.setattr(lock, "_lock_folder", lambda *_: False)
    return request.param


def link_to(folder):
    folder.with_name("alias").symlink_to(folder)
    return folder.with_name("alias")


def in_other_case(folder):
    return str(folder).swapcase()


@pytest.mark.parametrize("name_for", [str, link_to, pytest.param(in_other_case, marks=on_windows)])
def test_one_process_at_a_time_by_any_name_and_a_kill_frees_the_lock(root, tmp_path, kind, name_for):
    command = [sys.executable, "-c", HOLDER, name_for(root), kind]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "held\n"
        with pytest.raises(RecallError, match="Another recall process"), locked(root, wait=0.05):
            pass
        with locked(tmp_path, wait=0):
            holder.kill()
    with locked(root, wait=0):
        assert [path.name for path in root.iterdir()] == [".git"]


def test_an_error_frees_the_lock_and_is_passed_on_as_it_is(root, kind):
    with pytest.raises(TimeoutError), locked(root):
        raise TimeoutError
    with locked(root, wait=0), pytest.raises(RecallError, match="Another recall process"), locked(root, wait=0):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="there a folder is never locked itself")
def test_a_drive_that_cannot_lock_a_folder(root, home, monkeypatch):
    import fcntl

    def flock(descriptor, how, plain=fcntl.flock):
        if os.path.samestat(os.fstat(descriptor), root.stat()):
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        plain(descriptor, how)

    monkeypatch.setattr(fcntl, "flock", flock)
    with locked(root):
        assert len(list(home.rglob("*.lock"))) == 1
    (home / "a file").touch()
    monkeypatch.setenv("RECALL_CACHE_DIR", str(home / "a file"))
    with pytest.raises(RecallError, match="cannot be locked for writing"), locked(root):
        pass
