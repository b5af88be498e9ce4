"""Several changes as one: with one preview, one check that all of it can be done, and one undo."""

from collections.abc import Sequence
from functools import partial

from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Outcome
from recall_ls.core.advice import joined
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import Operation, Plan
from recall_ls.disk.journal.recording import Label


def together(request: Request, changes: Sequence[Change], title: str) -> Change:
    """Each is planned on what those before it would leave. All must have been made with this request."""
    if len(changes) == 1:
        return changes[0]
    steps: dict[tuple[int, Location], Sequence[Operation]] = {}

    def intent(location: Location) -> Plan:
        plans: list[Plan] = []
        for number, change in enumerate(changes):
            with request.supposing(plans):
                plans.append(change.intents.get(location, Plan)())
            steps[number, location] = plans[-1].changes
        releases = tuple(key for plan in plans for key in plan.releases)
        return Plan(tuple(step for plan in plans for step in plan.changes), in_order=True, releases=releases)

    def report(outcome: Outcome) -> Report:
        messages = []
        for number, change in enumerate(changes):
            own = [step for (at, _), some in steps.items() if at == number for step in some]
            messages.append(change.report(Outcome([step for step in outcome.landed if step in own])).message)
        return Report(joined(messages))

    return Change(
        request.workspace,
        Label(title, needs_journal=any(change.label.needs_journal for change in changes)),
        {location: partial(intent, location) for change in changes for location in change.intents},
        report,
        notes=list(dict.fromkeys(note for change in changes for note in change.notes)),
    )
