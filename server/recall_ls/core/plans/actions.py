"""The actions of upkeep, and the one table of what each is called wherever it is offered or reported."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.kinds import Status
from recall_ls.core.text.dates import timestamp

SNOOZE_DAYS = 30
MOST_SNOOZE_DAYS = 36_500


class Action(StrEnum):
    KEEP = "keep"
    PIN = "pin"
    UNPIN = "unpin"
    SNOOZE = "snooze"
    DEMOTE = "demote"
    PROMOTE = "promote"
    ARCHIVE = "archive"
    SUPERSEDE = "supersede"
    TRIM = "trim"
    MUTE = "mute"
    UNMUTE = "unmute"
    REMOVE = "remove"
    EXTRACT = "extract"
    MERGE = "merge"
    OPEN = "open"


class Decision(NamedTuple):
    id: str
    """An entry's ID, what names a topic, or a place in a file."""
    action: Action
    into: str | None = None
    """For `merge`."""
    name: str | None = None
    description: str | None = None
    """Both are for `extract`."""

    def to_json(self) -> dict[str, str]:
        return {key: value for key, value in self._asdict().items() if value is not None}


class Wording(NamedTuple):
    """`{some}` stands for the memories, and `{days}` for the length of a snooze."""

    offer: str
    """The title of a code action."""
    effect: str
    """What stands beside the action's name in a review."""
    done: str
    place: str = ""
    """Where the action moves them, for `{place}`."""


class Row(NamedTuple):
    key: str
    """In a review. An action without one is not offered there, and does not count as one."""
    help: str
    """Of its command, unless that is declared by itself."""
    wording: Wording
    for_topics: Wording | None = None
    """Where it differs."""


ACTIONS = {
    Action.KEEP: Row(
        "k",
        "Mark memories as reviewed.",
        Wording("Keep {some} (mark as reviewed)", "mark it as reviewed today", "Kept {some}."),
    ),
    Action.PIN: Row(
        "p", "Keep memories out of review for good.", Wording("Pin {some}", "stop proposing it", "Pinned {some}.")
    ),
    Action.UNPIN: Row(
        "u",
        "Let pinned memories come up for review again.",
        Wording("Unpin {some}", "let it be proposed again", "Unpinned {some}."),
    ),
    Action.SNOOZE: Row(
        "s",
        "Keep memories out of review for a while.",
        Wording("Snooze {some} for {days}", f"ask again in {SNOOZE_DAYS} days", "Snoozed {some} for {days}."),
    ),
    Action.DEMOTE: Row(
        "d",
        "Take topics out of the index, or entries to the inbox.",
        Wording("Demote {some} to the inbox", "move it to a file outside the budget", "Demoted {some} to {place}."),
        Wording(
            "Demote {some} (take it out of the index)",
            "take it out of the index; it is still recalled",
            "Demoted {some}: out of the index, and still recalled.",
        ),
    ),
    Action.PROMOTE: Row(
        "r",
        "Bring back what was demoted, archived or superseded.",
        Wording("Promote {some} to working memory", "move it to working memory", "Promoted {some} to {place}."),
        Wording("Promote {some} (bring it back)", "bring it back", "Promoted {some}."),
    ),
    Action.ARCHIVE: Row(
        "a",
        "Move memories to where no assistant loads them.",
        Wording("Archive {some}", "move it to where no assistant loads it", "Archived {some} in {place}."),
    ),
    Action.SUPERSEDE: Row(
        "x",
        "Mark memories as no longer true.",
        Wording("Supersede {some}", "mark it as no longer true", "Marked {some} as superseded."),
    ),
    Action.TRIM: Row(
        "t",
        "Shorten index lines, and move the rest to their topics.",
        Wording("Shorten the index line of {some}", "shorten its index line", "Shortened the index line of {some}."),
    ),
    Action.MUTE: Row(
        "",
        "Stop memories from being added to conversations unasked.",
        Wording("Mute {some} (never add it unasked)", "", "Muted {some}: no longer added unasked, and still searched."),
    ),
    Action.UNMUTE: Row(
        "", "Let muted memories be added again.", Wording("Unmute {some} (add it when it fits)", "", "Unmuted {some}.")
    ),
    Action.REMOVE: Row(
        "v", "Remove index lines whose topics are gone.", Wording("", "take it out of the index", "Removed {some}.")
    ),
    Action.EXTRACT: Row("e", "", Wording("", "make it a topic, and leave a link", "")),
    Action.MERGE: Row("m", "", Wording("", "add it to the other topic; no word is lost", "")),
    Action.OPEN: Row("o", "Open memories in your editor.", Wording("", "read it, and mend it by hand", "")),
}
REVIVING = Wording("Promote {some} (no longer superseded)", "clear its mark", "Promoted {some}: no longer superseded.")
"""`promote`, for an entry that is marked as superseded."""
NOTHING_TO_TRIM = Wording("", "", "There was nothing to cut from the index line of {some}.")


def reviewed(action: Action, now: datetime, days: int) -> dict[str, str | bool]:
    """The fields that an action sets alike for an entry and a topic."""
    if not 1 <= days <= MOST_SNOOZE_DAYS:
        raise RecallError(f"A snooze lasts from 1 to {MOST_SNOOZE_DAYS:,} days, not {days}.")
    fields: dict[Action, dict[str, str | bool]] = {
        Action.PIN: {"pinned": True},
        Action.UNPIN: {"pinned": False},
        Action.SNOOZE: {"snoozed_until": timestamp(now + timedelta(days=days))},
        Action.SUPERSEDE: {"status": Status.SUPERSEDED},
        Action.MUTE: {"muted": True},
        Action.UNMUTE: {"muted": False},
    }
    return {**({"last_reviewed_at": timestamp(now)} if ACTIONS[action].key else {}), **fields.get(action, {})}
