"""What `maintain` proposes: entries and topics, each with the actions that are worth offering."""

from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.app.recall.policy import Policy
from recall_ls.app.reports.review_facts import facts_of
from recall_ls.app.workspace.request import Request
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import working_words
from recall_ls.core.plans.actions import Action
from recall_ls.core.plans.moves import can_move, destination
from recall_ls.core.plans.tagging import count_untagged
from recall_ls.core.plans.topics import readable
from recall_ls.core.plans.upkeep import MOVES_TO
from recall_ls.core.text.wording import counted
from recall_ls.core.upkeep.due_topics import due_topics
from recall_ls.core.upkeep.review import Item, due_entries


class Review(NamedTuple):
    request: Request
    store: Collection | None
    folders: list[Collection]
    items: list[Item]
    """The entries come first."""

    @property
    def untagged(self) -> int:
        """The entries that cannot come up, since they have no ID."""
        return count_untagged(self.store) if self.store else 0

    @property
    def unread(self) -> list[str]:
        """A sentence for each file that was left out."""
        files = (file for folder in self.folders for file in folder.files.values() if file.problem)
        return [f"{file.path} {file.problem}, so it is not reviewed." for file in files]

    def to_json(self, *, skip_untagged: bool = False) -> dict[str, Any]:
        """A program cannot be asked whether to tag. Where entries are all there is, it is told that it must."""
        if self.untagged and not (self.folders or skip_untagged):
            found = counted(self.untagged, "untagged entry")
            cause = f"Entries are reviewed by their IDs, and this store has {found}."
            raise RecallError(Advice(cause, " Run ", Remedy("init-ids"), " first."))
        return {
            "working_words": working_words(self.store) if self.store else 0,
            "budget": (self.store or self.folders[0]).settings.budget,
            "candidates": [item.to_json() for item in self.items if item.memory.collection is self.store],
            "untagged": self.untagged,
            "topics": [item.to_json() for item in self.items if item.memory.collection is not self.store],
        }


def review(request: Request, within: Path | None = None, policy: Policy | None = None) -> Review:
    """With `within`, only of the collection in that folder. A policy bounds what topics are compared with."""
    workspace = request.workspace
    # A closed folder does not hold up the review of other memory. Where it is all there is, the error names it.
    locations = [folder.location for folder in request.folders if not folder.is_closed]
    if not (locations or request.scope.store):
        locations = [folder.location for folder in request.folders]
    folders = [workspace.writable(location) for location in locations if within in (None, location.path)]
    home = request.scope.store
    store = _reviewable(workspace.writable(home)) if home and within in (None, home.path) else None
    if not (store or folders):
        raise RecallError(request.no_memory)
    items = due_entries(store, workspace.now()) if store else []
    for folder in folders:
        if folder.index:
            readable(folder, folder.index.path)
        items += due_topics(folder, facts_of(request, folder, policy))
    return Review(request, store, folders, items)


def _reviewable(store: Collection) -> Collection:
    for file in store.id_files:
        if file.problem and file.is_live:
            raise RecallError(f"{file.path} {file.problem}.")
    if store.duplicates:
        _refuse_half_moves(store)
        id_, copies = next(iter(store.copies.items()))
        places = " and ".join(store.where(tag.place) for tag in copies[:2])
        message = Advice(f"{id_} is a duplicate ID, at {places}. ", Remedy("check"), " lists all duplicates. ")
        mending = "Mend each with its quick fix, or delete the ID from one copy and run "
        raise RecallError(Advice(message, mending, Remedy("init-ids"), "."))
    return store


def _refuse_half_moves(store: Collection) -> None:
    commands = []
    for action in Action.DEMOTE, Action.ARCHIVE:
        tier = MOVES_TO[action]
        path = destination(store, tier)[0]
        arrived = (tag for copies in store.copies.values() for tag in copies[:2] if tag.file.path == path)
        ids = [
            tag.mark.word
            for tag in arrived
            if (left := store.moved_copy(tag)) and tag.mark == tag.node.tags[0] and can_move(left.file.tier, tier)
        ]
        commands += [Advice(Remedy(action, tuple(ids)))] if ids else []
    if commands:
        message = "A move was cut short or undone, and left duplicate IDs. To finish it, run "
        raise RecallError(Advice(message, joined(commands, " and "), "."))
