"""A failure, and separately a kill, at every file operation of every command that writes."""

import errno
import os
import re
import signal
from pathlib import Path

import pytest

from recall_ls.app import steps
from recall_ls.core.plans import upkeep
from tests.faults.jobs import JOBS, PEOPLE, lay_out, run, state
from tests.support.disk import at, operations, watched
from tests.support.files import ARCHIVE, METADATA, WORKING, A, C

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


class Trial:
    """One job, what it starts from and ends in when nothing goes wrong, and the operations between."""

    def __init__(self, root, job):
        self.root, self.job, self._finished = root, job, []
        self.reset()
        self.before = state(root)
        self.operations = operations(root, self.run)
        self.after = state(root)
        assert self.after != self.before

    def reset(self):
        lay_out(self.root, self.job.files)
        if self.job.first:
            assert run(self.root, self.job.first).exit_code == 0

    def run(self):
        return run(self.root, self.job.command, self.job.stdin)

    def points(self, *, changes_only):
        """Sets the store up anew for each operation. A kill before one that only looks is like one before the next."""
        untouched = None
        for number, operation in enumerate(self.operations):
            if operation.changes_disk or not changes_only:
                if self._contents() != untouched:
                    self.reset()
                    untouched = self._contents()
                yield number, f"at operation {number}, {operation}"

    def _contents(self):
        return _contents(self.root), _contents(os.environ["RECALL_STATE_DIR"])

    def assert_safe(self, now, where):
        old, new, found = map(_parts, (self.before, self.after, now))
        # A topic's text changes before its file moves.
        moving = [part for parts in (old, new) for name, part in parts.items() if not (name in old and name in new)]
        for name in old.keys() | new.keys():
            is_moving = name.lower().endswith(".md") and not (name in old and name in new) and found.get(name) in moving
            assert is_moving or found.get(name) in (old.get(name), new.get(name)), f"{name} is not whole {where}"
        assert len(found) >= min(len(old), len(new)), f"a record is lost {where}"
        assert _lines(self.before) & _lines(self.after) <= _lines(now), f"an entry is lost {where}"
        if now not in self._finished:
            self._finished.append(now)
            self._finish(where)

    def _finish(self, where):
        if self.job.command == "maintain":
            self._finish_review()
        else:
            result = self.run()
            assert result.exit_code == 0 or re.search("already|not in working|No (topic|entry) in", result.stderr), (
                result.output
            )
        assert state(self.root) == self.after, f"a second run does not finish the job {where}"

    def _finish_review(self):
        """A review that was cut short names the commands that finish its moves, which also bring records up to date."""
        result = run(self.root, "maintain")
        commands = re.findall(r"`recall (.+?)`", result.stderr)
        assert bool(commands) == (result.exit_code == 2), result.output
        for command in commands:
            assert run(self.root, command).exit_code == 0
        assert run(self.root, "maintain").exit_code == 0
        for command in f"demote {A}", f"archive {C}":
            run(self.root, command)


def _contents(root):
    """Empty folders included."""
    paths = (Path(folder, name) for folder, folders, files in os.walk(root) for name in (*folders, *files))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def _parts(files):
    """What must be either old or new: each file, and each record, since those follow the files that landed."""
    mode, records = files.get(METADATA, (0, None))
    if not isinstance(records, dict):
        return files
    return files | {METADATA: mode} | records


def _lines(files):
    return {line for name, (_, text) in files.items() if name.lower().endswith(".md") for line in text.splitlines()}


def fail_once(number):
    def fail(_):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    return at(number, fail)


def fill_up(number):
    """The disk fills up in the middle of one operation, and stays full."""
    seen = []

    def fail(operation):
        seen.append(operation)
        if len(seen) > number and operation.changes_disk and operation.name != "unlink":
            operation.halfway()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return fail


def press_ctrl_c(number):
    return at(number, lambda _: signal.raise_signal(signal.SIGINT))


def try_failures(trial, fault):
    for number, where in trial.points(changes_only=fault is not fail_once):
        with watched(trial.root, fault(number)):
            result = trial.run()
        now = state(trial.root)
        strays = now.keys() - trial.before.keys() - trial.after.keys()
        assert not strays or trial.operations[number].name == "unlink", f"{strays} left {where}"
        if {name: now[name] for name in now.keys() - strays} != trial.after:
            # `check --fix` ends with a fresh look at what is left to do.
            told = re.search(r"(?i)input/output error|no space left|interrupted|found \d", result.output)
            assert told, f"the job is not done, and no cause is given {where}: {result.output}"
        trial.assert_safe(now, where)


def try_kills(trial):
    def die(operation):
        operation.halfway()
        os.kill(os.getpid(), signal.SIGKILL)

    for number, where in trial.points(changes_only=True):
        if not (child := os.fork()):
            try:
                with watched(trial.root, at(number, die)):
                    trial.run()
            finally:
                os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        trial.assert_safe(state(trial.root), where)


@pytest.mark.parametrize("fault", [fail_once, fill_up, press_ctrl_c])
@pytest.mark.parametrize("name", JOBS)
def test_a_failure_at_every_operation(root, name, fault):
    try_failures(Trial(root, JOBS[name]), fault)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("name", JOBS)
def test_a_kill_at_every_operation(root, name):
    try_kills(Trial(root, JOBS[name]))


def test_each_file_is_flushed_before_it_is_renamed_and_its_name_before_the_next_file_changes(root):
    steps = []
    for operation in Trial(root, JOBS["archive"]).operations:
        if operation.name == "fsync":
            steps.append("draft" if operation.path.suffix == ".tmp" else operation.path.relative_to(root).as_posix())
        elif operation.name in ("rename", "replace", "renameat2") and steps[-1] != "rename":
            steps.append("rename")
    folders = [Path(name).parent.as_posix() for name in (ARCHIVE, WORKING, PEOPLE, METADATA)]
    expected = [step for folder in folders for step in ("draft", "rename", folder)]
    assert steps == [*expected[:3], "memory", *expected[3:]]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("attempt", [try_kills, lambda trial: try_failures(trial, fill_up)], ids=["kill", "full"])
class TestThatTheTrialsCatch:
    def test_a_writer_that_writes_in_place(self, root, monkeypatch, attempt):
        monkeypatch.setattr(steps, "write", lambda path, _, text, *__, **___: path.write_bytes(text.encode()))
        with pytest.raises(AssertionError, match="is not whole"):
            attempt(Trial(root, JOBS["pin"]))

    def test_a_move_that_starts_with_its_source(self, root, monkeypatch, attempt):
        plan = upkeep.plan_moves
        monkeypatch.setattr(upkeep, "plan_moves", lambda *arguments: plan(*arguments)[::-1])
        with pytest.raises(AssertionError, match="an entry is lost"):
            attempt(Trial(root, JOBS["demote"]))
