"""`triggers`: lists what topics come back on, and changes that."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from recall_ls.app.check.checker import Checker
from recall_ls.app.recall.candidates import candidates_in
from recall_ls.app.recall.policy import Policy
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Outcome
from recall_ls.app.write.preview import changed_files
from recall_ls.core.advice import joined
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.header.trigger_writing import by_kind
from recall_ls.core.markdown.header.triggers import Trigger, written_triggers
from recall_ls.core.operations import Plan
from recall_ls.core.plans.triggers import given_triggers, plan_triggers
from recall_ls.core.rules.triggers.broad_trigger import broad_trigger
from recall_ls.core.rules.triggers.ignored_guard import ignored_guard
from recall_ls.core.rules.triggers.unmatched_trigger import unmatched_trigger
from recall_ls.core.secrets import mask_quote
from recall_ls.core.text.wording import clipped, counted
from recall_ls.core.upkeep.topic import TopicMemory
from recall_ls.disk.journal.recording import Label

_DOUBTS = broad_trigger.code, unmatched_trigger.code, ignored_guard.code
_SHOWN_LINES = 150
"""Of one topic. That many go and come if it has all the triggers that it may, each on a line."""
_REPORTED_DOUBTS = 3


def listing(request: Request, ref: str | None = None, policy: Policy | None = None) -> list[dict[str, Any]]:
    """One topic, or all that are recalled and can have triggers. Those that have none come first."""
    if ref is None:
        recalled = candidates_in(request.workspace, request.scope, policy).topics
        files = [one.file for one in recalled if one.collection.host.header]
    else:
        files = [_topic(request, ref).file]
    rows = []
    for file in files:
        triggers = [
            one._replace(text=mask_quote(one.text, file.text)) for one in written_triggers(file.text, file.header)
        ]
        description = excerpt(file.header.description or file.header.title or "", 200)
        rows.append({"path": str(file.path), "description": description, "triggers": by_kind(triggers)})
    return sorted(rows, key=lambda row: (bool(row["triggers"]), row["path"]))


def plan(
    request: Request, topics: Mapping[str, object], *, adding: bool = False, policy: Policy | None = None
) -> Change:
    """`topics` has lists by kind for each REF. They replace a topic's triggers, unless it is `adding`.

    With a policy, only the topics that its model may be sent can be named.
    """
    workspace, given = request.workspace, dict[Location, dict[Path, Sequence[Trigger]]]()
    allowed = {one.file.path for one in candidates_in(workspace, request.scope, policy).topics} if policy else None
    for ref, lists in topics.items():
        topic = _topic(request, ref)
        if allowed is not None and topic.path not in allowed:
            raise RecallError(f"`{clipped(ref, 200)}` is not among the topics that are recalled for this assistant.")
        of_folder = given.setdefault(topic.collection.location, {})
        if topic.path in of_folder:
            raise RecallError(f"{topic.path} is named twice. Give its triggers once.")
        of_folder[topic.path] = given_triggers(lists, str(topic.path))

    def intent(location: Location) -> Plan:
        return plan_triggers(request.writable(location), given[location], adding=adding)

    first = {location: intent(location) for location in given}
    paths = [change.path for one in first.values() for change in one.changes]
    if not paths:
        return Change.nothing(workspace, list(given), "Those triggers are set already. Nothing was written.")
    doubts = [line for location, one in first.items() for line in _doubts(request, location, one)]

    def report(outcome: Outcome) -> Report:
        done = f"Changed the triggers of {_named([change.path for change in outcome.landed])}."
        return Report(joined([done, *doubts[:_REPORTED_DOUBTS]]), [[done], doubts])

    return Change(
        workspace,
        Label(f"Change the triggers of {_named(paths)}"),
        {location: partial(intent, location) for location in given},
        report,
        describe=lambda plans: [*changed_files(plans, _SHOWN_LINES), doubts],
    )


def _topic(request: Request, ref: str) -> TopicMemory:
    if not isinstance(topic := request.resolve(ref), TopicMemory):
        raise RecallError(f"{topic.id} is the ID of an entry, and only a topic has a header for triggers.")
    return topic


def _named(paths: Sequence[Path]) -> str:
    return paths[0].name if len(paths) == 1 else counted(len(paths), "topic")


def _doubts(request: Request, location: Location, planned: Plan) -> Iterator[str]:
    """What a check will say of the triggers once they are written."""
    folder, checker = request.writable(location), Checker(request.workspace)
    files = [folder.files[change.path].with_text(change.texts[1] or "") for change in planned.changes]
    checker.find_tree(after := folder.revised(files, folder.duplicates))
    for file in files:
        yield from (
            f"{folder.name(file.path)}: {one.message}" for one in checker.file(after, file) if one.code in _DOUBTS
        )
