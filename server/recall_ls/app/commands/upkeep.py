"""The decisions of upkeep on entries and topics, and renaming a topic."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from recall_ls.app.workspace.request import Ref, Request
from recall_ls.app.workspace.workspace import Look, Workspace
from recall_ls.app.write.backlinks import with_followers
from recall_ls.app.write.change import Change, Intent
from recall_ls.app.write.commit import Label
from recall_ls.app.write.leftovers import leftovers
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import ARCHIVE, Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.moved import lost_entries
from recall_ls.core.memory.review import Status
from recall_ls.core.operations import Plan
from recall_ls.core.plans.moves import destination
from recall_ls.core.plans.topics import plan_topic_upkeep
from recall_ls.core.plans.upkeep import MOVES_TO, SNOOZE_DAYS, Action, Decision, plan_upkeep
from recall_ls.core.text.wording import clipped, counted
from recall_ls.disk.journal.reading import moved_lately

_DONE = {
    Action.KEEP: "Kept {some}.",
    Action.PIN: "Pinned {some}.",
    Action.UNPIN: "Unpinned {some}.",
    Action.SNOOZE: "Snoozed {some} for {days}.",
    Action.DEMOTE: "Demoted {some} to {place}.",
    Action.PROMOTE: "Promoted {some} to {place}.",
    Action.ARCHIVE: "Archived {some} in {place}.",
    Action.SUPERSEDE: "Marked {some} as superseded.",
}
_DONE_TO_TOPICS = _DONE | {
    Action.DEMOTE: "Demoted {some}: out of the index, and still recalled.",
    Action.PROMOTE: "Promoted {some}.",
    Action.TRIM: "Shortened the index line of {some}.",
}


def upkeep(refs: Request, decisions: Sequence[Decision], days: int = SNOOZE_DAYS) -> Change:
    workspace, actions = refs.workspace, dict[Ref, Action]()
    for spelled, action in decisions:
        if actions.setdefault(refs.resolve(spelled), action) is not action:
            raise RecallError(f"{clipped(spelled, 40)} is given two different actions.")

    def intent(location: Location) -> Intent:
        here = [(ref.target, action) for ref, action in actions.items() if ref.location == location]
        if topics := {target: action for target, action in here if isinstance(target, Path)}:
            return lambda: _plan_topics(refs.writable(location), topics, workspace.now(), days)
        entries = [Decision(str(target), action) for target, action in here]
        return lambda: plan_upkeep(refs.writable(location), entries, workspace.now(), days)

    kinds = set(actions.values())
    title = f"{kinds.pop().capitalize() if len(kinds) == 1 else 'Review'} {named(list(actions))}"
    intents = {location: intent(location) for location in dict.fromkeys(ref.location for ref in actions)}
    moving = (ref for ref, action in actions.items() if action in (Action.ARCHIVE, Action.PROMOTE))
    for home in dict.fromkeys(ref.location for ref in moving if isinstance(ref.target, Path)):
        intents = with_followers(refs, intents, home)
    notes = leftovers(refs, [ref for ref, action in actions.items() if action in (Action.ARCHIVE, Action.SUPERSEDE)])
    before = {ref: _status(refs.read(ref.location), ref) for ref in actions if actions[ref] is Action.PROMOTE}
    return Change(workspace, Label(title), intents, lambda: _done(workspace, actions, days, before), notes=notes)


def _plan_topics(folder: Collection, actions: Mapping[Path, Action], now: datetime, days: int) -> Plan:
    """To keep a topic as it is lets go of the words that it has lost."""
    lately = moved_lately(folder.root) if Action.KEEP in actions.values() else []
    kept = [one for one in lately if actions.get(one.path) is Action.KEEP]
    releases = tuple(one.key for one in lost_entries(folder, kept))
    return plan_topic_upkeep(folder, actions, now, days)._replace(releases=releases)


def _status(store: Collection, ref: Ref) -> str:
    record = store.records.get(ref.target) if isinstance(ref.target, str) else None
    return record.status if record else ""


def named(refs: Sequence[Ref]) -> str:
    """One by its ID or its file, and several by their count."""
    if len(refs) == 1:
        return target.name if isinstance(target := refs[0].target, Path) else clipped(target, 40)
    return " and ".join(counted(count, noun) for noun, count in Counter(map(_noun, refs)).items())


def _noun(ref: Ref) -> str:
    return "topic" if isinstance(ref.target, Path) else "entry"


def _done(workspace: Workspace, actions: Mapping[Ref, Action], days: int, before: Mapping[Ref, str]) -> str:
    groups: dict[tuple[str, Action], list[Ref]] = {}
    for ref, action in actions.items():
        groups.setdefault((_noun(ref), action), []).append(ref)
    sentences = []
    for (noun, action), refs in groups.items():
        if noun == "topic":
            sentence, some, place = _DONE_TO_TOPICS[action], named(refs), ARCHIVE
        else:
            sentence, some = _DONE[action], counted(len(refs), noun)
            store = workspace.collection(refs[0].location, Look.OPEN_FILES)
            place = store.name(destination(store, MOVES_TO[action])[0]) if action in MOVES_TO else ""
            if all(before.get(ref) == Status.SUPERSEDED != _status(store, ref) for ref in refs):
                sentence = "Promoted {some}: no longer superseded."
        sentences.append(sentence.format(some=some, days=counted(days, "day"), place=place))
    return " ".join(sentences)
