"""The walk through a review: one question for each item. Every front end shows these, and adds no rule."""

from collections import Counter
from collections.abc import Iterator, Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.commands import decisions
from recall_ls.app.commands.maintain import Review
from recall_ls.app.reports.loads import loads_of
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Load, Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import ACTIONS, Action, Decision
from recall_ls.core.plans.supposing import after
from recall_ls.core.upkeep.review import Item, Reason

FOR_ALL, NEXT, BACK, QUIT = "f", "n", "b", "q"
OPEN = ACTIONS[Action.OPEN].key

_RECORDS_ONLY = (Action.KEEP, Action.PIN, Action.UNPIN, Action.SNOOZE)
_ENDS_THE_MATTER = (Action.ARCHIVE, Action.SUPERSEDE, Action.PIN, Action.SNOOZE)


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

    @property
    def sentence(self) -> str:
        collection, path, now, then = self
        sentence = f"{collection.name(path)}: {now.used:,} of {now.limit:,} {now.unit}"
        sentence += f" ({now.used - now.limit:,} over)" if now.share > 1 else ""
        later = f"{then.used:,}" if then.unit == now.unit else f"{then.used:,} of {then.limit:,} {then.unit}"
        return sentence if then[:3] == now[:3] else f"{sentence} now, {later} after these decisions"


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
        item = self.open[0]
        folder, line = item.memory.collection, "" if item.memory.whole_files else f":{item.line + 1}"
        host = f" ({folder.location.label})" if folder.host.has_topics and len(self.review.folders) > 1 else ""
        return f"{folder.name(item.memory.file.path)}{line}{host}"

    @property
    def decisions(self) -> list[Decision]:
        """A topic can come up more than once. The last answer counts, unless it is only to keep it."""
        found: dict[str, Decision] = {}
        for item, action in self._decided:
            if action is not Action.KEEP or item.memory.id not in found:
                found[item.memory.id] = item.decision(action)
        return list(found.values())

    @property
    def tally(self) -> str:
        counts = Counter(one.action for one in self.decisions)
        return ", ".join(f"{action} {count}" for action, count in counts.items())

    @property
    def _decided(self) -> list[tuple[Item, Action]]:
        return [(item, action) for items, action in self._answers if action for item in items]

    def choices(self) -> Iterator[Choice]:
        item, alike = self.open[0], len(self._alike())
        for action in item.actions:
            yield Choice(ACTIONS[action].key, action.capitalize(), item.memory.wording(action).effect)
        if alike > 1 and item.actions[0] is not Action.OPEN:
            which = f"all {alike} in this file" if item.reason is Reason.STALE else f"for all {alike} like it"
            yield Choice(FOR_ALL, f"{item.actions[0].capitalize()} {which}", "they came up for the same reason")
        yield Choice(NEXT, "Skip to next", "decide another time")
        if self._answers:
            yield Choice(BACK, "Back", "change the last answer")
        yield Choice(QUIT, "Quit and confirm" if self._decided else "Quit", "leave the rest for another time")

    def answer(self, key: str) -> None:
        """With the key of one of the choices. To open an item is no answer, and is up to the front end."""
        if key == BACK:
            self._answers.pop()
        elif key == FOR_ALL:
            self._answers.append((self._alike(), self.open[0].actions[0]))
        else:
            action = next((action for action, row in ACTIONS.items() if row.key == key), None)
            self._answers.append((self.open if key == QUIT else self.open[:1], action))
        self._find_open()

    def go_on_with(self, review: Review) -> None:
        """After the user has edited files. An answer stands if its item has come up again, for the same text."""

        def identity(item: Item) -> tuple[object, ...]:
            return item.reason, item.memory.file.path, item.digest or item.memory.id

        now = {identity(item): item for item in review.items}
        carried = (
            ([now[key] for key in map(identity, items) if key in now], action) for items, action in self._answers
        )
        self.review, self._answers = review, [answer for answer in carried if answer[0]]
        self._find_open()

    def _find_open(self) -> None:
        answered = {id(item) for items, _ in self._answers for item in items}
        busy = {path for item, action in self._decided for path in _changed_by(item, action)}
        self.open = [item for item in self.review.items if id(item) not in answered and busy.isdisjoint(item.paths)]

    def gauges(self) -> Iterator[Gauge]:
        plans = self._plans()
        for collection in filter(None, (self.review.store, *self.review.folders)):
            later = loads_of(after(collection, plans[collection.location])) if collection.location in plans else {}
            yield from (
                Gauge(collection, path, now, later.get(path, now)) for path, now in loads_of(collection).items()
            )

    def _alike(self) -> list[Item]:
        """A store that was tagged in one go turns stale in one go, so its entries are kept a file at a time."""

        def kind(item: Item) -> tuple[object, ...]:
            return item.reason, item.memory.noun, item.reason is Reason.STALE and item.memory.file

        first = self.open[0]
        return [item for item in self.open if kind(item) == kind(first) and item.actions[0] is first.actions[0]]

    def _plans(self) -> dict[Location, Plan]:
        """A decision that is refused is reported when it is applied."""
        if moving := [one for one in self.decisions if one.action not in _RECORDS_ONLY]:
            with suppress(RecallError):
                return decisions.plan(self.review.request, moving).plans()
        return {}


def _changed_by(item: Item, action: Action) -> Set[Path]:
    """The topics of which nothing more is asked. What is left to ask comes up in the next review."""
    if action is Action.MERGE:
        return item.paths
    return item.memory.whole_files if action in _ENDS_THE_MATTER else set()
