"""The walk through a review: one question for each item. Every front end shows these, and adds no rule."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.commands.maintain import Review
from recall_ls.app.reports.loads import loads_of
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Load
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import EditFile
from recall_ls.core.plans.actions import ACTIONS, SNOOZE_DAYS, Action, Decision
from recall_ls.core.upkeep.memory import Memory
from recall_ls.core.upkeep.review import Item, Reason

FOR_ALL, NEXT, BACK, QUIT = "f", "n", "b", "q"

_RECORDS_ONLY = (Action.KEEP, Action.PIN, Action.UNPIN, Action.SNOOZE)


class Choice(NamedTuple):
    key: str
    label: str
    description: str = ""


class Gauge(NamedTuple):
    """Of a file that is loaded up to a limit."""

    collection: Collection
    path: Path
    now: Load
    after: Load
    """With the decisions so far."""


class Walk:
    def __init__(self, review: Review) -> None:
        self.review = review
        self._answers: list[tuple[list[Item], Action | None]] = []
        self.open = review.items
        """The items that have no answer yet. The first is the one to ask about."""

    @property
    def number(self) -> int:
        """Of the item to ask about, from 1."""
        return len(self.review.items) - len(self.open) + 1

    @property
    def place(self) -> str:
        """Of the item to ask about. Its host is named where there are several folders."""
        memory = self.open[0].memory
        folder, line = memory.collection, "" if memory.whole_files else f":{memory.line + 1}"
        host = f" ({folder.location.label})" if memory.whole_files and len(self.review.folders) > 1 else ""
        return f"{folder.name(memory.file.path)}{line}{host}"

    @property
    def actions(self) -> dict[Memory, Action]:
        return {item.memory: action for items, action in self._answers if action for item in items}

    @property
    def decisions(self) -> list[Decision]:
        return [Decision(memory.id, action) for memory, action in self.actions.items()]

    @property
    def tally(self) -> str:
        return ", ".join(f"{action} {count}" for action, count in Counter(self.actions.values()).items())

    def choices(self) -> Iterator[Choice]:
        item, alike = self.open[0], len(self._alike())
        for action in item.actions:
            yield Choice(ACTIONS[action].key, action.capitalize(), item.memory.wording(action).effect)
        if alike > 1:
            which = f"all {alike} in this file" if item.reason is Reason.STALE else f"for all {alike} like it"
            yield Choice(FOR_ALL, f"{item.actions[0].capitalize()} {which}", "they came up for the same reason")
        yield Choice(NEXT, "Skip to next", "decide another time")
        if self._answers:
            yield Choice(BACK, "Back", "change the last answer")
        yield Choice(QUIT, "Quit and confirm" if self.actions else "Quit", "leave the rest for another time")

    def answer(self, key: str) -> None:
        """With the key of one of the choices."""
        if key == BACK:
            self._answers.pop()
        elif key == FOR_ALL:
            self._answers.append((self._alike(), self.open[0].actions[0]))
        else:
            action = next((action for action, row in ACTIONS.items() if row.key == key), None)
            self._answers.append((self.open if key == QUIT else self.open[:1], action))
        answered = {id(item) for items, _ in self._answers for item in items}
        self.open = [item for item in self.review.items if id(item) not in answered]

    def gauges(self) -> Iterator[Gauge]:
        for collection in filter(None, (self.review.store, *self.review.folders)):
            after = loads_of(self._decided(collection))
            yield from (
                Gauge(collection, path, now, after.get(path, now)) for path, now in loads_of(collection).items()
            )

    def _alike(self) -> list[Item]:
        """A store that was tagged in one go turns stale in one go, so its entries are kept a file at a time."""

        def kind(item: Item) -> tuple[object, ...]:
            return item.reason, item.memory.noun, item.reason is Reason.STALE and item.memory.file

        first = self.open[0]
        return [item for item in self.open if kind(item) == kind(first) and item.actions[0] is first.actions[0]]

    def _decided(self, collection: Collection) -> Collection:
        """With the text that the decisions would leave. A decision that is refused is reported when it is applied."""
        here = {one: it for one, it in self.actions.items() if one.collection is collection and it not in _RECORDS_ONLY}
        if not here:
            return collection
        with suppress(RecallError):
            plan = next(iter(here)).plan_upkeep(collection, here, self.review.now, SNOOZE_DAYS, tuple)
            texts = {step.path: step.after for step in plan.changes if isinstance(step, EditFile)}
            files = (file.with_text(texts[file.path]) for file in collection.files.values() if file.path in texts)
            return collection.revised(files, collection.duplicates)
        return collection
