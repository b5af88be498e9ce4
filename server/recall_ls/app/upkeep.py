"""Upkeep: the entries to review, and the decisions on them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.app.commit import Editor, commit
from recall_ls.app.workspace import Look, Workspace, require_store
from recall_ls.core.errors import RecallError
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import Candidate, Reason, candidates, entry_words, working_words
from recall_ls.core.plans import Plan
from recall_ls.core.plans.moves import can_move, destination
from recall_ls.core.plans.tagging import count_untagged
from recall_ls.core.plans.upkeep import MOVES_TO, SNOOZE_DAYS, Action, Decision, plan_upkeep, useful_actions
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import counted
from recall_ls.disk.drafts import sweep

_DONE = {
    Action.KEEP: "Kept {entries}.",
    Action.PIN: "Pinned {entries}.",
    Action.UNPIN: "Unpinned {entries}.",
    Action.SNOOZE: "Snoozed {entries} for {days}.",
    Action.DEMOTE: "Demoted {entries} to {place}.",
    Action.ARCHIVE: "Archived {entries} in {place}.",
    Action.SUPERSEDE: "Marked {entries} as superseded.",
}


class Review(NamedTuple):
    store: Collection
    working_words: int
    candidates: list[Candidate]

    def actions(self, candidate: Candidate) -> list[Action]:
        return useful_actions(candidate.file.tier, candidate.status, self.store.records.get(candidate.id))

    def stale_from(self, index: int) -> list[Candidate]:
        """A stale candidate and the later ones of its file. A store that was tagged in one go turns stale in one go."""
        first = self.candidates[index]
        rest = self.candidates[index:] if first.reason is Reason.STALE else []
        return [candidate for candidate in rest if candidate.file is first.file and candidate.reason is Reason.STALE]

    def to_json(self) -> dict[str, Any]:
        described = [
            {
                "id": candidate.id,
                "words": entry_words(candidate.entry),
                "reason": candidate.reason.value,
                "text": mask_secrets(candidate.entry.text),
                "path": str(candidate.file.path),
                "line": candidate.line + 1,
                "days": candidate.days,
                "actions": [action.value for action in self.actions(candidate)],
            }
            for candidate in self.candidates
        ]
        return {"working_words": self.working_words, "budget": self.store.settings.budget, "candidates": described}


def review(workspace: Workspace, start: Path) -> Review:
    store = workspace.writable(require_store(start))
    for file in store.id_files:
        if file.problem and file.is_live:
            raise RecallError(f"{file.path} {file.problem}.")
    if untagged := count_untagged(store):
        raise RecallError(
            f"Upkeep goes by ID, and found {counted(untagged, 'untagged entry')}. Run `recall init-ids` first."
        )
    if store.duplicates:
        _refuse_half_moves(store)
        id_, copies = next(iter(store.copies.items()))
        places = " and ".join(store.where(tag.place) for tag in copies[:2])
        raise RecallError(
            f"{id_} is a duplicate ID, at {places}. `recall check` lists all duplicates. Mend each with its quick fix, "
            "or delete the ID from one copy and run `recall init-ids`."
        )
    return Review(store, working_words(store), candidates(store, workspace.now()))


def _refuse_half_moves(store: Collection) -> None:
    commands = []
    for action, tier in MOVES_TO.items():
        path = destination(store, tier)[0]
        arrived = (tag for copies in store.copies.values() for tag in copies[:2] if tag.file.path == path)
        ids = [
            tag.mark.word
            for tag in arrived
            if (left := store.moved_copy(tag)) and tag.mark == tag.node.tags[0] and can_move(left.file.tier, tier)
        ]
        commands += [f"`recall {action} {' '.join(ids)}`"] if ids else []
    if commands:
        raise RecallError(
            f"A move was cut short or undone, and left duplicate IDs. To finish it, run {' and '.join(commands)}."
        )


def decide(
    workspace: Workspace,
    start: Path,
    decisions: Sequence[Decision],
    days: int = SNOOZE_DAYS,
    editor: Editor | None = None,
) -> str:
    """Applies the decisions, and says what was done."""
    location = require_store(start)

    def plan() -> Plan:
        return plan_upkeep(workspace.writable(location), decisions, workspace.now(), days)

    sweep(location)
    commit(workspace, location, plan, editor).require_success()
    store = workspace.collection(location, Look.NOTHING)
    counts = Counter({id_.removeprefix("^"): action for id_, action in decisions}.values())
    return " ".join(
        _DONE[action].format(
            entries=counted(count, "entry"),
            days=counted(days, "day"),
            place=store.name(destination(store, MOVES_TO[action])[0]) if action in MOVES_TO else "",
        )
        for action, count in counts.items()
    )
