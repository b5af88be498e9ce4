"""Carries out any decisions as one change: those of a review, of an editor, of an assistant or of one command."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from recall_ls.app.commands import extract, merge, upkeep
from recall_ls.app.commands.places import PLACE, part_at
from recall_ls.app.recall.policy import Policy
from recall_ls.app.reports.review_facts import facts_of
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.together import together
from recall_ls.core.errors import RecallError
from recall_ls.core.files.kinds import Role
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import SNOOZE_DAYS, Action, Decision
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.plans.topics import readable
from recall_ls.core.text.edits import remove_lines
from recall_ls.core.text.wording import clipped, counted
from recall_ls.core.upkeep.due_parts import dead_lines
from recall_ls.core.upkeep.due_topics import settled_by_keeping, settled_in_index
from recall_ls.core.upkeep.part import Part
from recall_ls.disk.journal.recording import Label


def plan(
    request: Request, decisions: Sequence[Decision], days: int = SNOOZE_DAYS, policy: Policy | None = None
) -> Change:
    """Text moves first, while it is where the decisions say. If one of them is refused, all are."""
    extractions, merges, dead, notes, whole = [], dict[str, list[str]](), [], [], []
    for one in (one for one in decisions if one.action is not Action.OPEN):
        if one.action is Action.EXTRACT:
            extractions.append(extract.at(request, one.id, one.name, one.description))
        elif one.action is Action.MERGE:
            if not one.into:
                raise RecallError(f"To merge `{clipped(one.id, 200)}`, name the topic that stays as `into`.")
            merges.setdefault(request.resolve(one.into).id, []).append(one.id)
        elif one.action is Action.REMOVE:
            dead.append(_dead_line(part_at(request, one.id)))
        elif one.action is Action.KEEP and PLACE.fullmatch(one.id):
            part = part_at(request, one.id)
            notes += [part] * (part.file.role is Role.INDEX)
            whole += [one._replace(id=str(part.file.path))] * (part.file.role is not Role.INDEX)
        else:
            whole.append(one)
    require_staying(request, decisions, (one.id for one in whole if one.action in (Action.ARCHIVE, Action.SUPERSEDE)))
    changes = [
        *([extract.plan(request, extractions, policy)] if extractions else []),
        *(merge.plan(request, refs, into, policy) for into, refs in merges.items()),
        *([_removing(request, dead)] if dead else []),
        *([_keeping(request, notes)] if notes else []),
        *([upkeep.plan(request, whole, days, _settled(request, whole, policy))] if whole else []),
    ]
    if not changes:
        return Change.nothing(request.workspace, request.scope.locations, "Nothing was written.")
    return together(request, changes, f"Carry out {counted(len(decisions), 'decision')} of a review")


def require_staying(request: Request, decisions: Sequence[Decision], retired: Iterable[str]) -> None:
    """A live topic must not be retired unseen, as a part of another."""
    targets = {request.resolve(one.into).id for one in decisions if one.action is Action.MERGE and one.into}
    for memory in map(request.resolve, retired if targets else ()):
        if memory.id in targets:
            raise RecallError(
                f"Cannot merge into {memory.name}: "
                "the same change retires that topic, so the merged text would be retired too."
            )


def _settled(request: Request, decisions: Sequence[Decision], policy: Policy | None) -> Mapping[Path, list[str]]:
    kept: dict[Location, set[Path]] = {}
    for memory in (request.resolve(one.id) for one in decisions if one.action is Action.KEEP):
        for path in memory.whole_files:
            kept.setdefault(memory.collection.location, set()).add(path)
    settled: dict[Path, list[str]] = {}
    for location, paths in kept.items():
        folder = request.writable(location)
        settled |= settled_by_keeping(folder, facts_of(request, folder, policy), paths)
    return settled


def _dead_line(named: Part) -> Part:
    found = (one for one in dead_lines(named.collection) if one.file is named.file and one.line == named.line)
    if part := next(found, None):
        return part
    raise RecallError(
        f"{named.file.path}:{named.line + 1} is not an index line whose topic is gone, so it was not removed."
    )


def _removing(request: Request, parts: Sequence[Part]) -> Change:
    """A line whose topic has come back meanwhile stays."""
    digests, count = {part.digest for part in parts}, dict[Location, int]()

    def intent(location: Location) -> Plan:
        draft = TopicDraft(request.writable(location))
        if draft.folder.index:
            readable(draft.folder, draft.folder.index.path)
        found = [one for one in dead_lines(draft.folder) if one.digest in digests]
        for part in found:
            draft.edit(part.file, remove_lines(part.file.text, part.line, part.rows[-1]))
        count[location] = len(found)
        return draft.plan()

    return Change(
        request.workspace,
        Label(f"Remove {counted(len(parts), 'dead index line')}"),
        {part.collection.location: partial(intent, part.collection.location) for part in parts},
        lambda _: Report(f"Removed {counted(sum(count.values()), 'dead index line')}."),
    )


def _keeping(request: Request, parts: Sequence[Part]) -> Change:
    def intent(location: Location) -> Plan:
        draft = TopicDraft(request.writable(location))
        if index := draft.folder.index:
            draft.keep(
                index, (one for part in parts if part.collection.location == location for one in settled_in_index(part))
            )
        return draft.plan()

    some = f"{counted(len(parts), 'passage')} of the index"
    intents = {part.collection.location: partial(intent, part.collection.location) for part in parts}
    return Change(request.workspace, Label(f"Keep {some}"), intents, lambda _: Report(f"Kept {some}."))
