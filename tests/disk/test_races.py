"""Another program, which takes no lock, writes at each step of a replacement."""

import errno
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest

from recall_ls.core.errors import RecallError
from recall_ls.disk import other_writers, renaming, writer
from recall_ls.disk.writer import Conflict, write
from tests.support.disk import at, needs_linux_drive, operations, watched

pytestmark = needs_linux_drive

OLD, NEW, THEIRS = "- one\n", "- one ^id\n", "- theirs\n"
RENAMES = ("renameat2", "replace", "rename")


@pytest.fixture
def file(root):
    (root / "notes.md").write_text(OLD)
    return root / "notes.md"


@pytest.fixture
def no_leases(monkeypatch):
    def refuse(*_):
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))

    monkeypatch.setattr("fcntl.fcntl", refuse)


@pytest.fixture
def no_exchange(monkeypatch):
    monkeypatch.setattr(renaming, "_renameat2", lambda *_: False)


@pytest.fixture(params=["leases", "no_leases", "no_exchange"])
def system(request):
    if request.param != "leases":
        request.getfixturevalue(request.param)
    return request.param


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(writer, "WRITER_WAIT_SECONDS", 0.05)


def append(path):
    with path.open("a") as stream:
        stream.write(THEIRS)


def rewrite(path):
    path.write_text(THEIRS + path.read_text())


def rename_over(path):
    path.with_name("theirs").write_text(THEIRS + path.read_text())
    path.with_name("theirs").replace(path)


def just_before_the_swap(act):
    done = []

    def before(operation):
        if operation.name in RENAMES and not done:
            done.append(act())

    return before


def losses(file, other, before=OLD):
    """The operations at which a line from `other` is lost. Ours must be there exactly if `write` says so."""

    def reset():
        file.write_text(OLD) if before else file.unlink(missing_ok=True)

    reset()
    lost = []
    for number, operation in enumerate(operations(file.parent, lambda: write(file, before, NEW))):
        reset()
        expected = before or ""
        with suppress(Conflict), watched(file.parent, at(number, lambda _: other(file))):
            write(file, before, NEW)
            expected = NEW
        assert file.read_text().replace(THEIRS, "", 1) == expected, operation
        assert list(file.parent.glob(".recall-*")) == []
        lost += [] if THEIRS in file.read_text() else [operation.name]
    return lost


@pytest.mark.parametrize("other", [append, rewrite, rename_over])
def test_a_write_at_any_step_is_kept(file, system, other):
    assert losses(file, other) == (["replace"] if (system, other) == ("no_exchange", rename_over) else [])


def test_a_file_created_at_any_step_is_kept(file, system):
    assert losses(file, append, before=None) == (["rename"] if system == "no_exchange" else [])


def test_that_a_writer_that_ignores_late_writes_is_caught(file, monkeypatch):
    monkeypatch.setattr(writer, "_take_over", lambda *_, **__: None)
    assert "renameat2" in losses(file, append)


@pytest.mark.parametrize(
    ("mode", "kept"), [("a", NEW + THEIRS * 2), ("w", THEIRS * 2)], ids=["appending", "emptied to be rewritten"]
)
def test_a_slow_writer_that_opened_the_old_file_is_waited_for(file, system, monkeypatch, mode, kept):
    """It gets one step further each time that we sleep."""
    steps = []

    def start():
        stream = file.open(mode, buffering=1)
        steps.extend([lambda: stream.write(THEIRS), lambda: stream.write(THEIRS), stream.close])

    clock = SimpleNamespace(monotonic=lambda: 0, sleep=lambda _: steps and steps.pop(0)())
    monkeypatch.setattr(writer, "time", clock)
    monkeypatch.setattr(other_writers, "time", clock)
    with suppress(Conflict), watched(file.parent, just_before_the_swap(start)):
        write(file, OLD, NEW)
    assert (file.read_text(), steps) == (kept, [])


def test_a_late_deletion_stands(file):
    with pytest.raises(Conflict), watched(file.parent, just_before_the_swap(lambda: file.write_text(""))):
        write(file, OLD, NEW)
    assert file.read_text() == ""


@pytest.mark.parametrize(("before", "encoding"), [("- one", "utf-8"), (OLD, "utf-16")])
def test_late_text_that_cannot_follow_ours_undoes_our_change(file, before, encoding):
    file.write_text(before, encoding)
    finish = just_before_the_swap(lambda: file.write_text(f"{before} more\n", encoding))
    with pytest.raises(Conflict), watched(file.parent, finish):
        write(file, before, NEW, "utf-8")
    assert file.read_text(encoding) == f"{before} more\n"


def test_a_file_that_is_held_open_is_refused(file, impatient):
    with file.open("a") as stream:
        with pytest.raises(RecallError, match="held open for writing"):
            write(file, OLD, NEW)
        stream.write(THEIRS)
    assert file.read_text() == OLD + THEIRS


def test_a_writer_that_finishes_in_time_is_waited_for(file, monkeypatch):
    monkeypatch.setattr(writer, "WRITER_WAIT_SECONDS", 60)
    stream = file.open("a")
    stream.write(THEIRS)
    threading.Timer(0.05, stream.close).start()
    write(file, OLD, NEW)
    assert file.read_text() == NEW + THEIRS


@pytest.mark.parametrize(("mode", "kept"), [("a", NEW + "- the\n"), ("w", NEW)])
def test_a_late_writer_that_never_finishes_is_reported(file, impatient, mode, kept):
    streams = []

    def start():
        streams.append(file.open(mode, buffering=1))
        streams[0].write("- the\n")

    with pytest.raises(RecallError, match="still holds the old"), watched(file.parent, just_before_the_swap(start)):
        write(file, OLD, NEW)
    streams[0].close()
    assert file.read_text() == kept


@pytest.mark.parametrize("other", [append, rewrite])
def test_late_lines_that_do_not_fit_on_the_disk_are_quoted(file, other):
    late = just_before_the_swap(lambda: other(file))

    def fill_up(operation):
        if operation.name == "write" and file.read_text() == NEW:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        late(operation)

    with (
        pytest.raises(RecallError, match=r"no space left.*these lines if the file lacks them: - theirs$"),
        watched(file.parent, fill_up),
    ):
        write(file, OLD, NEW)
    assert file.read_text() == NEW


def test_a_drive_on_which_every_file_seems_to_have_a_writer(file, monkeypatch):
    def busy(*_):
        raise BlockingIOError

    monkeypatch.setattr("fcntl.fcntl", busy)
    write(file, OLD, NEW)
    assert file.read_text() == NEW


def test_a_program_that_opens_the_file_during_our_lease_neither_hangs_nor_ends_us(file):
    opener = f"for _ in range(3000): open({str(file)!r}, 'a').close()"
    seen = set()
    with file.open("rb") as stream, subprocess.Popen([sys.executable, "-c", opener]) as process:
        while process.poll() is None:
            seen.add(other_writers.has_writer(stream))
            time.sleep(0)
    assert (process.returncode, False in seen, None in seen) == (0, True, False)


class TestAsOnWindows:
    """Where a file that anyone has open cannot be replaced. Only that rule is imitated."""

    @pytest.fixture(autouse=True)
    def windows(self, monkeypatch):
        for module in writer, renaming, other_writers:
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))

    @staticmethod
    def in_use(times, meanwhile=lambda: None):
        refusals = iter(range(times))

        def before(operation):
            if operation.name == "replace" and next(refusals, None) is not None:
                meanwhile()
                raise PermissionError(errno.EACCES, "Access is denied")

        return before

    def test_our_own_handle_is_closed_first(self, file):
        def handles():
            assert str(file) not in [os.path.realpath(entry) for entry in os.scandir("/proc/self/fd")]

        with watched(file.parent, just_before_the_swap(handles)):
            write(file, OLD, NEW)
        assert file.read_text() == NEW

    def test_a_brief_reader_is_waited_for(self, file, monkeypatch):
        monkeypatch.setattr(writer, "WRITER_WAIT_SECONDS", 60)
        with watched(file.parent, self.in_use(2)):
            write(file, OLD, NEW)
        assert file.read_text() == NEW

    def test_a_writer_wins(self, file, monkeypatch):
        monkeypatch.setattr(writer, "WRITER_WAIT_SECONDS", 60)
        with pytest.raises(Conflict), watched(file.parent, self.in_use(1, lambda: append(file))):
            write(file, OLD, NEW)
        assert file.read_text() == OLD + THEIRS

    def test_a_file_that_stays_open_is_refused(self, file, impatient):
        with pytest.raises(RecallError, match="held open"), watched(file.parent, self.in_use(1000)):
            write(file, OLD, NEW)
        assert [path.name for path in file.parent.iterdir() if path.is_file()] == [file.name]
