"""What a review proposes, and which entries are due for it."""

from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import days_since_review, stale_lines, working_words
from recall_ls.core.plans.actions import ACTIONS, Action, Decision
from recall_ls.core.plans.merging import require_mergeable
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import counted, days_ago
from recall_ls.core.upkeep.entry import EntryMemory
from recall_ls.core.upkeep.memory import Memory
from recall_ls.core.upkeep.part import Part
from recall_ls.core.upkeep.statements import Statement

UNKNOWN_AGE_DAYS = 365


class Reason(StrEnum):
    """In the order in which topics come up."""

    PRESSURE = "pressure"
    STALE = "stale"
    DEAD_LINE = "dead-line"
    LOOSE_NOTE = "loose-note"
    SUPERSEDED = "superseded"
    FINISHED = "finished"
    OUTDATED = "outdated"
    STALE_PATH = "stale-path"
    NEAR_COPY = "near-copy"
    OVERLAP = "overlap"
    OVERSIZED = "oversized"
    UNUSED = "unused"
    LONG_LINE = "long-line"
    OLDEST = "oldest"


_ADVICE = {
    Reason.PRESSURE: ([Action.DEMOTE], "working memory is over budget"),
    Reason.STALE: ([Action.KEEP], "it is stale"),
    Reason.DEAD_LINE: ([Action.REMOVE], "its topic is gone"),
    Reason.LOOSE_NOTE: ([Action.EXTRACT, Action.OPEN], "these notes fill an index that is near its limit"),
    Reason.SUPERSEDED: ([Action.ARCHIVE], "it is superseded"),
    Reason.FINISHED: ([Action.ARCHIVE, Action.OPEN], "it reads like finished work"),
    Reason.OUTDATED: ([Action.OPEN, Action.ARCHIVE], "it may no longer be true"),
    Reason.STALE_PATH: ([Action.KEEP, Action.OPEN], "it names a file that is gone"),
    Reason.NEAR_COPY: ([Action.ARCHIVE, Action.MERGE], "it is a near-copy"),
    Reason.OVERLAP: ([Action.OPEN, Action.MERGE], "it may repeat or contradict another text"),
    Reason.OVERSIZED: ([Action.EXTRACT, Action.OPEN], "it is long, and has several subjects"),
    Reason.UNUSED: ([Action.DEMOTE], "it is never added to a conversation"),
    Reason.LONG_LINE: ([Action.TRIM], "its index line is long"),
    Reason.OLDEST: ([Action.DEMOTE], "it is among the oldest in a full index"),
}
"""The actions that suit each reason, and the reason in words."""


class Item(NamedTuple):
    memory: Memory | Part
    reason: Reason
    days: int | None
    """Since it was last reviewed, or for a topic changed."""
    evidence: str = ""
    """What it is proposed for: an index line, a finding's message, or two passages."""
    digest: str = ""
    """Of the texts that make it a candidate. Once it is kept, it does not come back with the same digest."""
    at: int | None = None
    """The line of the evidence."""
    other: Statement | None = None
    """In the second text of a pair."""

    @property
    def line(self) -> int:
        return self.at or self.memory.line

    @property
    def places(self) -> list[tuple[Path, int]]:
        return [(self.memory.file.path, self.line), *([self.other[:2]] if self.other else [])]

    @property
    def paths(self) -> frozenset[Path]:
        return frozenset(path for path, _ in self.places)

    @property
    def why(self) -> str:
        return _ADVICE[self.reason][1]

    @property
    def detail(self) -> str:
        return mask_secrets(self.evidence) or self.memory.text

    @property
    def facts(self) -> str:
        if isinstance(self.memory, Part):
            return f"{counted(len(self.memory.rows), 'line')}, {counted(self.memory.words, 'word')}"
        done = "changed or reviewed" if self.memory.whole_files else "reviewed"
        return f"{counted(self.memory.words, 'word')}, {done} {days_ago(self.days)}"

    @property
    def actions(self) -> list[Action]:
        """Those that suit its reason come first."""
        useful = [action for action in self.memory.actions if ACTIONS[action].key]
        possible = [*useful, Action.TRIM, Action.REMOVE, Action.EXTRACT, Action.OPEN, *[Action.MERGE] * self._can_merge]
        return list(dict.fromkeys([*(one for one in _ADVICE[self.reason][0] if one in possible), *useful]))

    def decision(self, action: Action) -> Decision:
        return Decision(self.memory.id, action, str(self.other.path) if self.other and action is Action.MERGE else None)

    @property
    def _can_merge(self) -> bool:
        folder = self.memory.collection
        if self.other and (target := folder.files.get(self.other.path)):
            with suppress(RecallError):
                require_mergeable(folder, [self.memory.file], target)
                return True
        return False

    def to_json(self) -> dict[str, Any]:
        memory, other = self.memory, self.other
        return {
            "id": memory.id,
            "path": str(memory.file.path),
            "line": self.line + 1,
            "name": memory.collection.name(memory.file.path),
            **dict.fromkeys(("text", "description"), memory.text),
            "words": memory.words,
            "reason": self.reason.value,
            "why": self.why,
            "detail": self.detail,
            "other": other and {"path": str(other.path), "line": other.line + 1, "text": other.text},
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

    chosen: dict[Memory | Part, Item] = {}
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
