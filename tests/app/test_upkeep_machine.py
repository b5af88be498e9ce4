"""Tagging, every action, undo and another program's edits in any order, against a model of where each entry is."""

import json
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from recall_ls.app.commands import init_ids, undo
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.plans.actions import Action, Decision
from tests.support.files import ARCHIVE, ID, INBOX, METADATA, WORKING, read, records, tree, write
from tests.support.stores import decide

FILES = [WORKING, "memory/registers/people.md", INBOX, ARCHIVE]
SHAPES = [
    "- <{}>",
    "- <{}> 😀  ",
    "- <{}>\n- **due**: May",
    "- <{}>\n\n- **due**: May",
    "- **status**: <{}>",
    "- <{}>\n  wraps\n\n  - child",
]
NOT_IN_ARCHIVE = (Action.ARCHIVE, Action.SNOOZE, Action.SUPERSEDE)
OF_TOPICS_AND_PARTS = (Action.TRIM, Action.REMOVE, Action.EXTRACT, Action.MERGE, Action.OPEN)
OF_ENTRIES = [action for action in Action if action not in OF_TOPICS_AND_PARTS]
MOVES = {Action.DEMOTE: INBOX, Action.ARCHIVE: ARCHIVE, Action.PROMOTE: WORKING}
EFFECTS = {
    Action.PROMOTE: {"tier": "working"},
    Action.PIN: {"pinned": True},
    Action.UNPIN: {"pinned": False},
    Action.MUTE: {"muted": True},
    Action.UNMUTE: {"muted": False},
    Action.SUPERSEDE: {"status": "superseded"},
    Action.DEMOTE: {"tier": "register"},
    Action.ARCHIVE: {"tier": "archive", "status": "archived"},
}


def is_refused(action, file):
    is_misplaced = {Action.DEMOTE: file != WORKING, Action.PROMOTE: file == WORKING}
    return is_misplaced.get(action, action in NOT_IN_ARCHIVE and file == ARCHIVE)


@dataclass
class Modelled:
    text: str
    file: str
    id: str | None = None
    fields: dict = field(default_factory=dict)


class Upkeep(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = write(Path(tempfile.mkdtemp()).resolve(), {WORKING: ""})
        self.workspace = Workspace()
        self.entries = []
        self.previewed = None

    def teardown(self):
        shutil.rmtree(self.root)

    def text(self, name):
        return read(self.root, name) if (self.root / name).exists() else ""

    @property
    def tagged(self):
        return [entry for entry in self.entries if entry.id]

    @rule(
        file=st.sampled_from(FILES),
        shape=st.sampled_from(SHAPES),
        end=st.sampled_from(["\n", "\r\n"]),
        last=st.booleans(),
    )
    def another_program_adds_an_entry(self, file, shape, end, last):
        entry = Modelled(shape.format(len(self.entries)), file)
        self.entries.append(entry)
        heading = "# Apart\n" if "status" in shape else ""  # Below an entry, it would be an attribute.
        new = f"{heading}{entry.text}".replace("\n", end)
        write(self.root, {file: f"{self.text(file)}{end * 2}{new}" if last else f"{new}{end * 2}{self.text(file)}"})

    @precondition(lambda self: self.tagged)
    @rule(data=st.data(), value=st.integers() | st.text(max_size=3))
    def another_program_adds_a_field(self, data, value):
        entry, current = data.draw(st.sampled_from(self.tagged)), records(self.root)
        entry.fields["theirs"] = current[entry.id]["theirs"] = value
        write(self.root, {METADATA: json.dumps(current)})

    @rule()
    def preview_tagging(self):
        self.previewed = (
            init_ids.plan(Request(self.workspace, self.root)).preview().change,
            [e for e in self.entries if "wraps" not in e.text],
        )

    @precondition(lambda self: self.previewed)
    @rule()
    def apply_tagging(self):
        (change, entries), self.previewed = self.previewed, None
        if not change.idle:
            assert not change.make().failures
        for entry in entries:
            id_ = re.search(re.escape(entry.text.split("\n")[0]) + ID.pattern, self.text(entry.file))[1]
            assert entry.id in (None, id_)
            entry.id = id_

    @precondition(lambda self: self.tagged)
    @rule(data=st.data())
    def act(self, data):
        chosen = data.draw(st.lists(st.sampled_from(self.tagged), min_size=1, max_size=3, unique_by=id))
        pairs = [(entry, data.draw(st.sampled_from(OF_ENTRIES))) for entry in chosen]
        decisions = [Decision(entry.id, action) for entry, action in pairs]
        if any(is_refused(action, entry.file) for entry, action in pairs):
            before = tree(self.root)
            with pytest.raises(RecallError):
                decide(self.workspace, self.root, decisions)
            assert tree(self.root) == before
            return
        decide(self.workspace, self.root, decisions)
        for entry, action in pairs:
            if action is Action.PROMOTE and entry.file == ARCHIVE:
                entry.fields.pop("status", None)
            entry.fields |= EFFECTS.get(action, {})
            entry.file = MOVES.get(action, entry.file)

    @precondition(lambda self: self.tagged)
    @rule(data=st.data(), action=st.sampled_from(OF_ENTRIES), is_written_to=st.booleans())
    def act_and_undo(self, data, action, is_written_to):
        entry, before = data.draw(st.sampled_from(self.tagged)), tree(self.root)
        if not is_refused(action, entry.file):
            decide(self.workspace, self.root, [Decision(entry.id, action)])
            if tree(self.root) != before:
                if is_written_to:
                    self.another_program_adds_an_entry(MOVES.get(action, entry.file), SHAPES[0], "\n", last=True)
                undo.plan(Request(self.workspace, self.root)).make()
                assert is_written_to or tree(self.root) == before

    @invariant()
    def every_entry_stands_whole_once_and_in_its_file(self):
        texts = {name: ID.sub("", self.text(name)).replace("\r\n", "\n") for name in FILES}
        for entry in self.entries:
            assert {name: n for name, text in texts.items() if (n := text.count(entry.text))} == {entry.file: 1}

    @invariant()
    def records_hold_what_was_put_in_them(self):
        current = records(self.root)
        assert current.keys() == {entry.id for entry in self.tagged}
        for entry in self.tagged:
            assert current[entry.id].items() >= entry.fields.items()


TestUpkeep = Upkeep.TestCase
TestUpkeep.settings = settings(max_examples=settings.default.max_examples // 2, stateful_step_count=30)
