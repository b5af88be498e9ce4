"""What `maintain` proposes: entries and topics, each with the actions that are worth offering."""

from typing import Any, NamedTuple

from recall_ls.app.check.checker import Checker
from recall_ls.app.workspace.request import Request
from recall_ls.core.errors import RecallError
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import DueEntry, Reason, candidates, entry_words, working_words
from recall_ls.core.memory.topic_review import DueTopicFile, TopicReason, topic_candidates
from recall_ls.core.plans.moves import can_move, destination
from recall_ls.core.plans.tagging import count_untagged
from recall_ls.core.plans.topics import useful_topic_actions
from recall_ls.core.plans.upkeep import MOVES_TO, Action, useful_actions
from recall_ls.core.secrets import mask_quote, mask_secrets
from recall_ls.core.text.wording import counted

_ADVICE = {
    TopicReason.LONG_LINE: (Action.TRIM, "its index line is long"),
    TopicReason.FINISHED: (Action.DEMOTE, "it reads like finished work"),
    TopicReason.OLDEST: (Action.DEMOTE, "it is among the oldest in a full index"),
    TopicReason.SUPERSEDED: (Action.ARCHIVE, "it is superseded"),
    TopicReason.NEAR_COPY: (Action.ARCHIVE, "it is a near-copy"),
    TopicReason.STALE_PATH: (Action.KEEP, "it names a file that is gone"),
}


class DueTopic(NamedTuple):
    folder: Collection
    candidate: DueTopicFile

    @property
    def why(self) -> str:
        return _ADVICE[self.candidate.reason][1]

    @property
    def actions(self) -> list[Action]:
        """The one that suits its reason comes first."""
        suited, useful = _ADVICE[self.candidate.reason][0], useful_topic_actions(self.folder, self.candidate.file)
        first = [suited] if suited in (*useful, Action.TRIM) else []
        return list(dict.fromkeys([*first, *useful]))

    def to_json(self) -> dict[str, Any]:
        file, reason, detail, days = self.candidate
        return {
            "id": str(file.path),
            "path": str(file.path),
            "name": self.folder.name(file.path),
            "description": mask_secrets(file.header.description or ""),
            "reason": reason.value,
            "why": self.why,
            "detail": mask_secrets(detail),
            "days": days,
            "actions": [action.value for action in self.actions],
        }


class Review(NamedTuple):
    store: Collection | None
    working_words: int
    candidates: list[DueEntry]
    untagged: int
    """The entries that cannot come up, since they have no ID."""
    folders: list[Collection]
    topics: list[DueTopic]

    def actions(self, candidate: DueEntry) -> list[Action]:
        record = self.store.records.get(candidate.id) if self.store else None
        return useful_actions(candidate.file.tier, candidate.status, record)

    def stale_from(self, index: int) -> list[DueEntry]:
        """A stale candidate and the later ones of its file. A store that was tagged in one go turns stale in one go."""
        first = self.candidates[index]
        rest = self.candidates[index:] if first.reason is Reason.STALE else []
        return [candidate for candidate in rest if candidate.file is first.file and candidate.reason is Reason.STALE]

    def to_json(self, *, skip_untagged: bool = False) -> dict[str, Any]:
        """A program cannot be asked whether to tag. Where entries are all there is, it is told that it must."""
        if self.untagged and not (self.folders or skip_untagged):
            found = counted(self.untagged, "untagged entry")
            raise RecallError(f"Upkeep goes by ID, and found {found}. Run `recall init-ids` first.")
        described = [
            {
                "id": candidate.id,
                "words": entry_words(candidate.entry),
                "reason": candidate.reason.value,
                "text": mask_quote(candidate.entry.text, candidate.file.text),
                "path": str(candidate.file.path),
                "line": candidate.line + 1,
                "days": candidate.days,
                "actions": [action.value for action in self.actions(candidate)],
            }
            for candidate in self.candidates
        ]
        return {
            "working_words": self.working_words,
            "budget": (self.store or self.folders[0]).settings.budget,
            "candidates": described,
            "untagged": self.untagged,
            "topics": [topic.to_json() for topic in self.topics],
        }


def review(refs: Request) -> Review:
    workspace = refs.workspace
    checker, now = Checker(workspace), workspace.now()
    # A closed folder does not hold up the review of other memory. Where it is all there is, the error names it.
    locations = [folder.location for folder in refs.folders if not folder.is_closed]
    if not (locations or refs.scope.store):
        locations = [folder.location for folder in refs.folders]
    folders = [workspace.writable(location) for location in locations]
    topics: list[DueTopic] = []
    for folder in folders:
        checker.update(folder)
        topics += (DueTopic(folder, one) for one in topic_candidates(folder, checker.all_files(folder), now))
    if refs.scope.store:
        store = _reviewable(workspace.writable(refs.scope.store))
        return Review(store, working_words(store), candidates(store, now), count_untagged(store), folders, topics)
    if not folders:
        raise RecallError(refs.no_memory)
    return Review(None, 0, [], 0, folders, topics)


def _reviewable(store: Collection) -> Collection:
    for file in store.id_files:
        if file.problem and file.is_live:
            raise RecallError(f"{file.path} {file.problem}.")
    if store.duplicates:
        _refuse_half_moves(store)
        id_, copies = next(iter(store.copies.items()))
        places = " and ".join(store.where(tag.place) for tag in copies[:2])
        raise RecallError(
            f"{id_} is a duplicate ID, at {places}. `recall check` lists all duplicates. Mend each with its quick fix, "
            "or delete the ID from one copy and run `recall init-ids`."
        )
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
        commands += [f"`recall {action} {' '.join(ids)}`"] if ids else []
    if commands:
        raise RecallError(
            f"A move was cut short or undone, and left duplicate IDs. To finish it, run {' and '.join(commands)}."
        )
