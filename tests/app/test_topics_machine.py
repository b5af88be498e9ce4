"""Every change to topics, undo and another program's appends in any order, against a model of the folder."""

import copy
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.versions import keep_versions
from tests.support.files import tree, write
from tests.support.folder import Project, memory


@dataclass
class Modelled:
    name: str
    place: str = "indexed"
    merged: tuple = ()
    """The facts that it has taken in."""
    is_linked: bool = False


def said(data):
    """In any of the encodings, and without the labels of links, which may repeat the first words of their topic."""
    return re.sub(rb"\[[^\]\n]*\]\(", b"[](", data.replace(b"\0", b""))


class Topics(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = write(Path(tempfile.mkdtemp()).resolve(), {".git/HEAD": ""})
        self.topics, self.past, self.notes, self.count = {}, [], [], 3

    @initialize(end=st.sampled_from(["\n", "\r\n"]), encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    def start(self, end, encoding):
        self.topics = {f"<{n}>": Modelled(f"t{n}", is_linked=True) for n in range(3)}
        files = {f"t{n}.md": memory(f"t{n}", f"<{n}> [[t{(n + 1) % 3}]] [x](t{(n + 2) % 3}.md)\n") for n in range(3)}
        saved = {name: text.replace("\n", end).encode(encoding) for name, text in files.items()}
        index = "".join(f"- [T](t{n}.md) — cue{end}" for n in range(3))
        self.project, self.end = Project(Path.home(), self.root, saved | {"MEMORY.md": f"# Index{end}{index}"}), end
        workspace = Workspace()
        for location in workspace.scope(self.root).locations:
            keep_versions(workspace, location, begin=True)
        self.others_changes = 0

    def others(self):
        return sum(one["by"] != "recall-ls" for one in self.project.json("history", "--limit", 1000)["changes"])

    def teardown(self):
        shutil.rmtree(self.root)

    def pick(self, data, *places):
        chosen = [item for item in self.topics.items() if item[1].place in places or not places]
        return data.draw(st.sampled_from(chosen)) if chosen else (None, None)

    def change(self, *arguments):
        before = tree(self.project.folder)
        self.project.do(*arguments, "--yes")
        if tree(self.project.folder) != before:
            self.past.append((copy.deepcopy(self.topics), before, len(self.notes)))

    def new_name(self):
        self.count += 1
        return f"t{self.count}"

    @rule()
    def remember(self):
        self.change("remember", f"<{self.count + 1}>", "--name", name := self.new_name(), "--description", "A new one")
        self.topics[f"<{self.count}>"] = Modelled(name)

    @rule(data=st.data(), action=st.sampled_from(["keep", "pin", "unpin", "snooze", "demote", "archive"]))
    def act(self, data, action):
        if topic := self.pick(data, "indexed", "demoted")[1]:
            self.change(action, topic.name)
            topic.place = {"demote": "demoted", "archive": "archived"}.get(action, topic.place)

    @rule(data=st.data())
    def promote(self, data):
        if topic := self.pick(data, "demoted", "archived")[1]:
            self.change("promote", topic.name)
            topic.place = "indexed"

    @rule(data=st.data())
    def rename(self, data):
        if topic := self.pick(data)[1]:
            self.change("rename", topic.name, name := self.new_name())
            topic.name = name

    @rule(data=st.data())
    def merge(self, data):
        (fact, source), (_, into) = (self.pick(data, "indexed", "demoted") for _ in range(2))
        if source is not into:
            self.change("merge", source.name, "--into", into.name)
            into.merged += (fact, *source.merged)
            into.is_linked |= source.is_linked
            del self.topics[fact]

    @rule(data=st.data())
    def extract_a_fact_that_was_merged(self, data):
        source = self.pick(data, "indexed", "demoted")[1]
        if source and source.merged:
            fact = source.merged[0]
            saved = said((self.project.folder / f"{source.name}.md").read_bytes())
            line = saved[: saved.index(fact.encode())].count(b"\n") + 1
            self.change("extract", f"{source.name}:{line}", "--name", name := self.new_name(), "--description", "Part")
            source.merged, self.topics[fact] = source.merged[1:], Modelled(name, is_linked=True)

    @precondition(lambda self: self.topics and not list(self.topics.values())[-1].is_linked)
    @rule()
    def forget_one_that_nothing_links_to(self):
        fact = list(self.topics)[-1]
        self.change("forget", self.topics[fact].name)
        del self.topics[fact]

    @rule()
    def another_program_adds_a_note(self):
        self.notes.append(f"- note {len(self.notes)}{self.end}")
        write(self.project.folder, {"MEMORY.md": self.project.text("MEMORY.md") + self.notes[-1]})
        self.others_changes += 1

    @rule(data=st.data(), by_us=st.booleans())
    def lose_and_restore(self, data, by_us):
        if topic := self.pick(data, "indexed", "demoted")[1]:
            before = tree(self.project.folder)
            if by_us:
                self.project.do("forget", topic.name, "--yes")
            else:
                (self.project.folder / f"{topic.name}.md").unlink()
                self.others_changes += 1
            self.project.do("restore", topic.name, "--yes")
            assert tree(self.project.folder) == before
            self.past.clear()  # The next undo would lose it again.

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        self.topics, before, notes = self.past.pop()
        self.project.do("undo", "--yes")
        now = tree(self.project.folder)
        if notes < len(self.notes):
            for files in now, before:
                files["MEMORY.md"] = sorted(line for line in files["MEMORY.md"].splitlines() if b"note" not in line)
        assert now == before

    @invariant()
    def every_topic_stands_once_in_its_place_and_every_link_works(self):
        if not self.topics:
            return
        files = {name: said(data) for name, data in tree(self.project.folder).items()}
        index = files.pop("MEMORY.md").decode()
        for fact, topic in self.topics.items():
            folder = ".recall/archive/" if topic.place == "archived" else ""
            for one in fact, *topic.merged:
                assert [name for name, data in files.items() if one.encode() in data] == [f"{folder}{topic.name}.md"]
            assert index.count(f"{topic.name}.md)") == (topic.place == "indexed")
        assert self.others() == self.others_changes
        assert all(note in index for note in self.notes)
        assert not {"broken-link", "not-in-index"} & set(self.project.codes())


TestTopics = pytest.mark.slow(Topics.TestCase)
TestTopics.settings = settings(max_examples=settings.default.max_examples // 4, stateful_step_count=20)
