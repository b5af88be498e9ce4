"""A failure, and separately a kill, at every file operation of every command that writes, the journal's included."""

import json
import os
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from recall_ls.app.write import steps
from recall_ls.core.plans import upkeep
from recall_ls.disk import ages
from tests.faults.jobs import FOLDER, JOBS, PEOPLE, run
from tests.faults.trials import CtrlC, FailOnce, FillUp, Trial, try_failures, try_kills
from tests.support.disk import watched
from tests.support.files import ARCHIVE, METADATA, WORKING, read, tree
from tests.support.folder import SUGAR

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
slow = partial(pytest.param, marks=pytest.mark.slow)

KILLED_ALWAYS = {"demote", "rename"}
"""One job for entries and one for topics."""


@pytest.fixture(autouse=True)
def old_files(monkeypatch):
    """Only a file that is over a second old keeps its time, so a slow run would have more operations."""
    monkeypatch.setattr(ages, "time", SimpleNamespace(time=lambda: time.time() + 30))


@pytest.mark.parametrize("name", JOBS)
def test_a_failure_at_every_operation_that_writes(root, name):
    trial = Trial(root, JOBS[name])
    assert any(operation.name == "write" and operation.path.suffix == ".open" for operation in trial.writes)
    try_failures(trial, FailOnce)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("name", [name if name in KILLED_ALWAYS else slow(name) for name in JOBS])
def test_a_kill_at_every_operation_that_writes(root, name):
    try_kills(Trial(root, JOBS[name]))


@pytest.mark.slow
@pytest.mark.parametrize("name", JOBS)
def test_a_full_disk_and_ctrl_c_at_every_operation_that_writes(root, name):
    trial = Trial(root, JOBS[name])
    try_failures(trial, FillUp)
    try_failures(trial, CtrlC)


@pytest.mark.slow
@pytest.mark.parametrize("name", JOBS)
def test_a_failure_at_every_operation_that_reads(root, name):
    try_failures(Trial(root, JOBS[name]), FailOnce, writes=False)


def test_each_file_is_flushed_before_it_is_renamed_and_its_name_before_the_next_file_changes(root):
    steps = []
    for operation in (one for one in Trial(root, JOBS["archive"]).writes if one.path.is_relative_to(root)):
        if operation.name == "fsync":
            steps.append("draft" if operation.path.suffix == ".tmp" else operation.path.relative_to(root).as_posix())
        elif operation.name in ("rename", "replace", "renameat2") and steps[-1] != "rename":
            steps.append("rename")
    folders = [Path(name).parent.as_posix() for name in (ARCHIVE, WORKING, PEOPLE, METADATA)]
    expected = [step for folder in folders for step in ("draft", "rename", folder)]
    assert steps == [*expected[:3], "memory", *expected[3:]]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("attempt", [try_kills, lambda trial: try_failures(trial, FillUp)], ids=["kill", "full"])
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

    def test_a_journal_that_is_written_after_its_step(self, root, monkeypatch, attempt):
        @contextmanager
        def recorded_late(self, step):
            yield
            self._journal.before(step.inverse())

        monkeypatch.setattr(steps.StepWriter, "_recorded", recorded_late)
        with pytest.raises(AssertionError, match="undo does not"):
            attempt(Trial(root, JOBS["pin"]))


@pytest.mark.slow
def test_a_purge_that_fails_at_any_write_keeps_the_way_back_for_the_rest(root):
    trial = Trial(root, JOBS["purge a topic"]._replace(first="forget sugar --yes"))
    for number in range(len(trial.writes)):
        trial.reset()
        with watched(trial.folders, FailOnce(number)):
            trial.run()
        trial.run()
        assert not any(b"Sencha" in data or b"brew" in data for data in tree(trial.folders[1]).values())
        forgetting = json.loads(run(root, "history --json").stdout)["changes"][-1]
        assert run(root, f"undo {forgetting['id']} --yes").exit_code == 0
        assert read(root, f"{FOLDER}/sugar.md") == SUGAR
