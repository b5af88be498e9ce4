"""Runs a job with a fault at each of its file operations in turn, and checks what is left each time."""

import errno
import os
import re
import signal
import stat
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tests.faults.jobs import lay_out, run, state
from tests.support.disk import operations, watched
from tests.support.files import METADATA, A, C, write


class Trial:
    """One job, what it starts from and ends in when nothing goes wrong, and the operations between."""

    def __init__(self, root, job):
        self.root, self.job = root, job
        self._undone, self._finished = [], []  # Many faults leave the same state, which is recovered from once.
        self.folders = [root, Path(os.environ["RECALL_STATE_DIR"])]
        lay_out(root, job.files)
        self._laid_out = _files(root)
        if job.first:
            assert run(root, job.first).exit_code == 0
        write(root, dict(job.then))
        self._laid_out |= {root / name: _files(root)[root / name] for name, _ in job.then}
        self._start = self._contents()
        self.before = state(root)
        self._between = []
        for stdin in job.stages:
            assert run(root, job.command, stdin).exit_code == 0
            self._between.append(_parts(state(root)))
            self.reset()
        self.writes = [one for one in operations(self.folders, self.run) if one.changes_disk]
        self.after = state(root)
        assert self.after != self.before

    def run(self):
        return run(self.root, self.job.command, self.job.stdin)

    def reset(self):
        self._restore(self._start)

    def _contents(self):
        return _contents(self.folders[0]) | _contents(self.folders[1])

    def _restore(self, wanted):
        now = self._contents()
        for path in reversed([path for path in now if now[path] != wanted.get(path)]):
            path.rmdir() if now[path].is_folder else path.unlink()
        for path, one in ((path, one) for path, one in wanted.items() if one != now.get(path)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.mkdir() if one.is_folder else path.write_bytes(one.content)
            path.chmod(one.mode)

    def assert_safe(self, now, where):
        old, new, found = map(_parts, (self.before, self.after, now))
        # A topic's text changes before its file moves.
        moving = [part for parts in (old, new) for name, part in parts.items() if not (name in old and name in new)]
        for name in old.keys() | new.keys():
            is_moving = name.lower().endswith(".md") and not (name in old and name in new) and found.get(name) in moving
            whole = [parts.get(name) for parts in (old, *self._between, new)]
            assert is_moving or found.get(name) in whole, f"{name} is not whole {where}"
        assert len(found) >= min(len(old), len(new)), f"a record is lost {where}"
        assert _lines(self.before) & _lines(self.after) <= _lines(now), f"an entry is lost {where}"
        cut_short = self._contents()
        if (left := (now, _journal(self.folders[1]))) not in self._undone:
            self._undone.append(left)
            self._undo(where)
        if now not in self._finished:
            self._finished.append(now)
            self._restore(cut_short)
            self._finish(where)

    def _undo(self, where):
        """All that the history holds, so also what the job started from."""
        cut_short = _files(self.root)
        for _ in range(4):
            if "Took back" not in (result := run(self.root, "undo --yes")).output:
                break
        if "--purge" in self.job.command:
            assert re.search("left no copy|Nothing to undo", result.output), f"{result.output} {where}"
            assert _files(self.root) == cut_short
        else:
            assert "Nothing to undo" in result.output, f"undo does not work {where}: {result.output}"
            assert _files(self.root) == self._laid_out, f"undo does not give back every byte {where}"

    def _finish(self, where):
        if self.job.command == "maintain" and not self.job.stages:
            self._finish_review()
        else:
            result = self.run()
            is_done = re.search("already|not in working|No (topic|entry) in|not an index line whose", result.stderr)
            assert result.exit_code == 0 or is_done, result.output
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


class _Item(NamedTuple):
    mode: int
    content: bytes | Path | None

    @property
    def is_folder(self):
        return self.content is None


def _contents(top):
    """Each folder, empty ones included, comes before what it holds."""
    found = {}
    for folder, _, names in os.walk(top):
        found[Path(folder)] = _Item(Path(folder).stat().st_mode, None)
        for path in (Path(folder, name) for name in names):
            mode = path.lstat().st_mode
            found[path] = _Item(mode, path.readlink() if stat.S_ISLNK(mode) else path.read_bytes())
    return found


def _files(root):
    """Without the drafts that a kill left."""
    return {path: one for path, one in _contents(root).items() if not one.is_folder and path.suffix != ".tmp"}


def _journal(folder):
    """Its IDs and times differ from run to run. This is how far each file got, and whether its last line is whole."""
    files = ((path, path.read_bytes()) for path in sorted(folder.glob("journal/*")))
    return [(path.suffix, data.count(b"\n"), data[-1:] in b"\n") for path, data in files]


def _parts(files):
    """What must be either old or new: each file, and each record, since those follow the files that landed."""
    mode, records = files.get(METADATA, (0, None))
    if not isinstance(records, dict):
        return files
    return files | {METADATA: mode} | records


def _lines(files):
    return {line for name, (_, text) in files.items() if name.lower().endswith(".md") for line in text.splitlines()}


class Fault:
    """Strikes at one of the operations that write, or at one of those that read, counted from 0."""

    def __init__(self, number, *, writes=True):
        self._to_pass, self._writes, self.struck = number, writes, None

    def __call__(self, operation):
        if self.struck:
            self.linger(operation)
        elif operation.changes_disk == self._writes:
            self._to_pass -= 1
            if self._to_pass < 0:
                self.struck = operation
                self.strike(operation)

    def linger(self, operation):
        pass


class FailOnce(Fault):
    def strike(self, _):
        raise OSError(errno.EIO, os.strerror(errno.EIO))


class FillUp(Fault):
    """The disk fills up in the middle of one operation, and stays full."""

    def strike(self, operation):
        if operation.changes_disk and operation.name not in ("unlink", "rmdir"):
            operation.halfway()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    linger = strike


class CtrlC(Fault):
    def strike(self, _):
        signal.raise_signal(signal.SIGINT)


class Kill(Fault):
    def strike(self, operation):
        operation.halfway()
        os.kill(os.getpid(), signal.SIGKILL)


def try_failures(trial, kind, *, writes=True):
    """How often a job reads depends on how old the files are, so this goes on until a run ends without the fault."""
    for number in count():
        trial.reset()
        with watched(trial.folders, fault := kind(number, writes=writes)):
            result = trial.run()
        if not fault.struck:
            break
        now, where = state(trial.root), f"after {kind.__name__} at operation {number}, {fault.struck}"
        strays = now.keys() - trial.before.keys() - trial.after.keys()
        assert not strays or fault.struck.name == "unlink", f"{strays} left {where}"
        if {name: now[name] for name in now.keys() - strays} != trial.after:
            # `check --fix` ends with a fresh look at what is left to do.
            told = re.search(r"(?i)input/output error|no space left|interrupted|found \d", result.output)
            assert told, f"the job is not done, and no cause is given {where}: {result.output}"
        trial.assert_safe(now, where)
    assert number == len(trial.writes) if writes else number > 0


def try_kills(trial):
    """A kill before an operation that only reads is like one before the next."""
    for number, operation in enumerate(trial.writes):
        trial.reset()
        if not (child := os.fork()):
            try:
                with watched(trial.folders, Kill(number)):
                    trial.run()
            finally:
                os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        trial.assert_safe(state(trial.root), f"after a kill at operation {number}, {operation}")
