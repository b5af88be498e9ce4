"""A move, while a program that takes no lock writes to its source or its destination."""

import errno
import os

import pytest

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.move_guard import MoveGuard
from recall_ls.core.errors import RecallError
from recall_ls.core.plans.actions import Action, Decision
from tests.faults.jobs import PEOPLE, lay_out, run
from tests.support.disk import at, operations, watched
from tests.support.files import ARCHIVE, METADATA, WORKING, A, B, C, read, records, write
from tests.support.stores import decide

FILES = {WORKING: f"- one ^{A}\n- two ^{B}\n", PEOPLE: f"- three ^{C}\n  wraps\n", ARCHIVE: "# Archive\n"}
ENTRIES = f"- one ^{A}\n", f"- three ^{C}\n  wraps\n"
COMMAND = f"archive {A} {C}"


def write_back_an_old_copy(root):
    write(root, {ARCHIVE: f"{FILES[ARCHIVE]}- theirs"})


def delete(root):
    (root / ARCHIVE).unlink()


def steps(root):
    """The numbers of the operations that change the disk, until the last source is on disk."""
    lay_out(root, FILES)
    seen = operations(root, lambda: run(root, COMMAND))
    last = max(number for number, one in enumerate(seen) if one.name == "fsync" and one.path.name == "registers")
    return [number for number, one in enumerate(seen[: last + 1]) if one.changes_disk]


def try_at_every_step(root, other):
    for number in steps(root):
        lay_out(root, FILES)
        with watched(root, at(number, lambda _: other(root))):
            result = run(root, COMMAND)
        assert result.exit_code == 0, result.output
        assert [(root / ARCHIVE).exists() and read(root, ARCHIVE).count(entry) for entry in ENTRIES] == [1, 1], "lost"
        assert (read(root, WORKING), read(root, PEOPLE)) == (f"- two ^{B}\n", "")
        assert ("- theirs" in read(root, ARCHIVE).split("\n")) == (other is write_back_an_old_copy)


@pytest.mark.parametrize("other", [write_back_an_old_copy, delete])
def test_a_destination_that_loses_an_entry_gets_it_again(root, other):
    try_at_every_step(root, other)


def test_that_a_move_that_trusts_its_destination_is_caught(root, monkeypatch):
    monkeypatch.setattr(MoveGuard, "secure", lambda _: None)
    with pytest.raises(AssertionError, match="lost"):
        try_at_every_step(root, write_back_an_old_copy)


def test_a_source_that_is_rewritten_is_planned_on_again(root):
    def add_on_top(_):
        write(root, {name: f"- theirs\n{read(root, name)}" for name in (WORKING, PEOPLE)})

    for number in steps(root):
        lay_out(root, FILES)
        with watched(root, at(number, add_on_top)):
            assert run(root, COMMAND).exit_code == 0
        assert (read(root, WORKING), read(root, PEOPLE)) == (f"- theirs\n- two ^{B}\n", "- theirs\n")
        assert read(root, ARCHIVE) == f"# Archive\n\n{''.join(ENTRIES)}"
        assert {id_: record["tier"] for id_, record in records(root).items()} == {A: "archive", C: "archive"}


def test_an_entry_that_cannot_be_put_back_is_quoted(root):
    class SlowEditor:
        def check_cancelled(self, *_):
            pass

        begin_writing = wrote = check_cancelled

        def apply(self, *_):
            write_back_an_old_copy(root)

    def fill_up(operation):
        if operation.name == "write" and "theirs" in read(root, ARCHIVE):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    workspace = Workspace()
    workspace.put_buffer(write(root, FILES) / WORKING, root / WORKING, FILES[WORKING])
    with pytest.raises(RecallError, match=rf"no space left.*- one \^{A}"), watched(root, fill_up):
        decide(workspace, root, [Decision(A, Action.ARCHIVE)], editor=SlowEditor())
    assert records(root) == {}


def test_a_record_that_another_program_adds_meanwhile_stays(root):
    def add_record(_):
        write(root, {METADATA: f'{{"{B}": {{"pinned": true}},{read(root, METADATA)[1:]}'})

    files = FILES | {METADATA: f'{{"{C}": {{}}}}\n'}
    lay_out(root, files)
    for number, operation in enumerate(operations(root, lambda: run(root, f"pin {A}"))):
        if operation.changes_disk:
            lay_out(root, files)
            with watched(root, at(number, add_record)):
                run(root, f"pin {A}")
            assert [id_ for id_, record in sorted(records(root).items()) if record.get("pinned")] == [A, B]


def test_a_file_that_never_stops_changing_is_left_alone(root):
    def add_on_top(operation):
        if operation.name == "create" and operation.path.parent == root:
            write(root, {WORKING: f"- theirs\n{read(root, WORKING)}"})

    with watched(write(root, FILES), add_on_top):
        result = run(root, f"archive {A}")
    assert (result.exit_code, "keeps changing" in result.stderr, records(root)) == (2, True, {})
    assert read(root, WORKING).endswith(FILES[WORKING])
