"""What a review proposes, and which entries are due for it."""

from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from recall_ls.core.files.file import Tier
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import Status, days_since_review, stale_lines, working_words
from recall_ls.core.plans.actions import ACTIONS, Action
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import counted, days_ago
from recall_ls.core.upkeep.entry import EntryMemory
from recall_ls.core.upkeep.memory import Memory

UNKNOWN_AGE_DAYS = 365


class Reason(StrEnum):
    """In the order in which topics come up."""

    PRESSURE = "pressure"
    STALE = "stale"
    LONG_LINE = "long-line"
    FINISHED = "finished"
    OLDEST = "oldest"
    SUPERSEDED = "superseded"
    NEAR_COPY = "near-copy"
    STALE_PATH = "stale-path"


_ADVICE = {
    Reason.PRESSURE: (Action.DEMOTE, "working memory is over budget"),
    Reason.STALE: (Action.KEEP, "it is stale"),
    Reason.LONG_LINE: (Action.TRIM, "its index line is long"),
    Reason.FINISHED: (Action.DEMOTE, "it reads like finished work"),
    Reason.OLDEST: (Action.DEMOTE, "it is among the oldest in a full index"),
    Reason.SUPERSEDED: (Action.ARCHIVE, "it is superseded"),
    Reason.NEAR_COPY: (Action.ARCHIVE, "it is a near-copy"),
    Reason.STALE_PATH: (Action.KEEP, "it names a file that is gone"),
}


class Item(NamedTuple):
    memory: Memory
    reason: Reason
    days: int | None
    """Since it was last reviewed, or for a topic changed."""
    evidence: str = ""
    """A topic's index line, or the message of the finding that it is proposed for."""

    @property
    def why(self) -> str:
        return _ADVICE[self.reason][1]

    @property
    def detail(self) -> str:
        return mask_secrets(self.evidence) or self.memory.text

    @property
    def facts(self) -> str:
        done = "changed or reviewed" if self.memory.whole_files else "reviewed"
        return f"{counted(self.memory.words, 'word')}, {done} {days_ago(self.days)}"

    @property
    def actions(self) -> list[Action]:
        """The one that suits its reason comes first."""
        suited, useful = _ADVICE[self.reason][0], [action for action in self.memory.actions if ACTIONS[action].key]
        return list(dict.fromkeys([*([suited] if suited in (*useful, Action.TRIM) else []), *useful]))

    def to_json(self) -> dict[str, Any]:
        memory = self.memory
        return {
            "id": memory.id,
            "path": str(memory.file.path),
            "line": memory.line + 1,
            "name": memory.collection.name(memory.file.path),
            **dict.fromkeys(("text", "description"), memory.text),
            "words": memory.words,
            "reason": self.reason.value,
            "why": self.why,
            "detail": self.detail,
            "days": self.days,
            "actions": [action.value for action in self.actions],
        }


def due_entries(store: Collection, now: datetime) -> list[Item]:
    """Working entries until the rest fit the budget, then superseded entries, then stale ones. Each comes once."""
    movable, superseded, stale = [], [], []
    for file in (file for file in store.files.values() if file.is_live):
        due = set(stale_lines(store, file, now))
        for placed in file.document.entries():
            if placed.node.id is None or placed.node.unsettled:
                continue
            entry = EntryMemory(store, placed.node.id, (file, placed))
            record = entry.record
            days = days_since_review(record, now)
            if file.tier is Tier.WORKING and not record.pinned and not record.is_snoozed(now):
                movable.append(Item(entry, Reason.PRESSURE, days))
            if entry.status is Status.SUPERSEDED:
                superseded.append(Item(entry, Reason.SUPERSEDED, days))
            if placed.line in due:
                stale.append(Item(entry, Reason.STALE, days))

    chosen: dict[Memory, Item] = {}
    excess = working_words(store) - store.settings.budget
    for item in sorted(movable, key=_pressure, reverse=True):
        if excess <= 0:
            break
        chosen[item.memory] = item
        excess -= item.memory.words
    for item in [*superseded, *stale]:
        chosen.setdefault(item.memory, item)
    return list(chosen.values())


def _pressure(item: Item) -> float:
    return item.memory.words + 0.1 * (UNKNOWN_AGE_DAYS if item.days is None else item.days)
