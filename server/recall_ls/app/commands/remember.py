"""`remember`: saves one memory where the project keeps them."""

import secrets
from functools import partial
from pathlib import Path
from typing import Any

from recall_ls.app.recall.results import Hit
from recall_ls.app.recall.service import LONGEST_QUERY, Recall
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change
from recall_ls.app.write.commit import Label
from recall_ls.app.write.destinations import default_home, make_folder, named_home
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Role, Tier
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import overruled
from recall_ls.core.memory.review import Status, topic_status, working_words
from recall_ls.core.operations import CreateFile, Plan
from recall_ls.core.plans.moves import destination
from recall_ls.core.plans.remembering import NewMemory, find_copy, plan_completing, plan_entry, plan_note, plan_topic
from recall_ls.core.plans.tagging import id_source
from recall_ls.core.secrets import find_secrets
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.measure import words
from recall_ls.core.text.wording import is_unicode


class Remembering:
    """`path`, `line` and `is_new` tell of the last plan."""

    def __init__(self, refs: Request, new: NewMemory, to: str | None = None) -> None:
        _check(new)
        self._refs, self._new, self._wants_topic = refs, new, any(new[1:])
        self._to: Path | None = None
        if to:
            self._home, self._to = named_home(refs, to)
        else:
            self._home = default_home(refs, wants_topic=self._wants_topic)
        self.path, self.line, self.is_new = self._home.path, 1, True
        self._id = ""
        self._plan()

    def change(self) -> Change:
        label, begin = (
            Label(f"Remember in {self.path.name}"),
            None if self._home.path.is_dir() else partial(make_folder, self._home),
        )
        return Change(self._refs.workspace, label, {self._home: self._plan}, self._done, begin)

    def closest(self, recall: Recall) -> Hit | None:
        """Of the memories that are there before the change."""
        scope = self._refs.scope._replace(locations=list(dict.fromkeys([self._home, *self._refs.scope.locations])))
        has_any = self.is_new and any(self._refs.workspace.collection(one).files for one in scope.locations)
        return next(iter(recall.search(scope, self._new.text[:LONGEST_QUERY], 1).hits), None) if has_any else None

    def to_json(self, closest: Hit | None) -> dict[str, Any]:
        return {
            "applied": self.is_new,
            "message": self._done(),
            "path": str(self.path),
            "line": self.line,
            "closest": closest and closest.to_json(),
        }

    def _done(self) -> str:
        if not self.is_new:
            return f"That is remembered already, at {self.path}:{self.line}. No second copy was added."
        return f"Remembered in {self.path}{f', as {self._id}' if self._id else ''}."

    def _plan(self) -> Plan:
        workspace, text = self._refs.workspace, self._new.text
        home = workspace.writable(self._home)
        # A copy that only a subagent or another assistant has does not serve this one.
        others = (one for one in self._refs.scope.locations if one != self._home and not self._to)
        near = [workspace.collection(one) for one in others if not (one.host.is_private or one.is_shared)]
        unrecalled = set(overruled([home, *near]))
        for collection in home, *(one for one in near if not one.blocker):
            if copy := find_copy(collection, text, unrecalled):
                _, file, line, entry = copy
                self.path, self.line, self.is_new = file.path, line + 1, False
                return plan_completing(home, file, entry) if collection is home else Plan()
        plan = self._adding(home)
        first = plan.changes[0]
        opening = split_lines(text.strip())[0].removeprefix("- ").strip()
        lines = [number for number, line in enumerate(split_lines(first.texts[1] or ""), 1) if opening in line]
        is_topic = isinstance(first, CreateFile) and not self._id
        self.path, self.line, self.is_new = first.path, 1 if is_topic or not lines else lines[-1], True
        return plan

    def _adding(self, home: Collection) -> Plan:
        path = self._place(home)
        part = home.location.part_of(path)
        if part is None or path.is_dir():
            return plan_topic(home, path, self._new)
        if part.role is Role.TOPIC and path not in home.files:
            return plan_topic(home, path.parent, self._new._replace(name=path.stem))
        if (
            part.role in (Role.INDEX, Role.GENERATED, Role.CONFLICT)
            or part.tier is Tier.ARCHIVE
            or path in home.excluded
        ):
            raise RecallError(f"{path} takes no new memory: it is an index, an archive or excluded. Name another.")
        if path in home.files and topic_status(home, home.files[path]) is Status.SUPERSEDED:
            raise RecallError(f"{path} is superseded, so nothing in it is recalled. Name another.")
        if self._wants_topic:
            raise RecallError(f"A name, a description and a type are for a new topic, and this would go in {path}.")
        if part.role is not Role.ENTRIES:
            return plan_note(home, path, self._new.text)
        self._id = id_source(home, secrets.token_hex)()
        return plan_entry(home, path, self._new.text, self._id)

    def _place(self, home: Collection) -> Path:
        """A file, or the folder for a new topic."""
        if self._to and self._to != home.root and (home.host.has_topics or not self._to.is_dir()):
            return self._to
        if home.host.destinations:
            has_room = working_words(home) + words(self._new.text) <= home.settings.budget
            return destination(home, Tier.WORKING if has_room and self._to in (None, home.root) else Tier.REGISTER)[0]
        first = home.host.layout[0]
        if first.role is Role.NOTES and not self._wants_topic:
            return home.root / first.glob
        return home.root / next(part.glob for part in home.host.layout if part.role is Role.TOPIC).partition("*")[0]


def _check(new: NewMemory) -> None:
    if not new.text.strip().removeprefix("-").strip():
        raise RecallError("There is no text to remember.")
    for text in filter(None, new):
        if not is_unicode(text) or "\0" in text:
            raise RecallError("That is not text: it holds a NUL or half of a character.")
        if found := find_secrets(text):
            raise RecallError(
                f"That seems to hold {found[0].kind}, and memory is sent to a model. Nothing was written. "
                "Say where the secret is kept instead."
            )
