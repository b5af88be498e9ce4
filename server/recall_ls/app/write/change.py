"""One change as the user sees it. Every use case that writes is a function `plan` that returns one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.commit import Intent, Outcome, check_plan, commit
from recall_ls.app.write.preview import Paragraphs, changed_files, difference
from recall_ls.app.write.steps import Editor
from recall_ls.core.advice import joined
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import Plan
from recall_ls.disk.drafts import sweep
from recall_ls.disk.journal.files import new_id
from recall_ls.disk.journal.recording import Label


class Report(NamedTuple):
    message: str
    details: Paragraphs = ()
    """A longer account, which can stand in the message's place."""
    changed: bool = True
    failures: Sequence[str] = ()


class Preview(NamedTuple):
    paragraphs: Paragraphs
    change: "Change"
    """It writes what the paragraphs show, or a part of that."""


@dataclass(frozen=True)
class Change:
    workspace: Workspace
    label: Label
    intents: Mapping[Location, Intent]
    report: Callable[[Outcome], Report]
    """Called once all is written."""
    title: str = ""
    """What a preview calls it and asks about, if the label's title does not suit."""
    describe: Callable[[Mapping[Location, Plan]], Paragraphs] = changed_files
    begin: Callable[[], None] | None = None
    """Called before anything is written."""
    notes: Sequence[str] = ()
    """What the user should know, both before and after."""
    skipped: Sequence[str] = ()
    """What it leaves alone, each with its place and its reason."""
    obstacles: Sequence[str] = ()
    """Files that should change and cannot be written."""
    closing: str = ""
    """A note to end on, whatever the answer."""
    is_divisible: bool = False
    """Whether each file's part stands alone. A failure is then reported, and the rest goes on."""
    idle: Report | None = None
    """The answer, if there is nothing to write."""
    results: Mapping[str, Any] = field(default_factory=dict)
    """For a program: a new path, say."""

    @classmethod
    def nothing(
        cls, workspace: Workspace, locations: Sequence[Location], message: str, *more: Sequence[str], **fields: Any
    ) -> "Change":
        idle = Report(message, [[message], *more] if any(more) else (), changed=False)
        return cls(workspace, Label(message), dict.fromkeys(locations, Plan), lambda _: idle, idle=idle, **fields)

    @property
    def heading(self) -> str:
        return self.title or self.label.title

    def plans(self) -> dict[Location, Plan]:
        """As things stand. Raises if the change as a whole would be refused."""
        plans = {location: intent() for location, intent in self.intents.items()}
        for location, plan in () if self.is_divisible else plans.items():
            check_plan(self.workspace, location, plan)
        return plans

    def preview(self) -> Preview:
        plans = self.plans()
        approved = {at: partial(_as_shown, self.intents[at], plan, self.is_divisible) for at, plan in plans.items()}
        return Preview([*self.describe(plans), self.notes], replace(self, intents=approved))

    def make(self, editor: Editor | None = None) -> Report:
        """Even with nothing to write, it removes the drafts that a killed run left."""
        if not self.is_divisible and (len(self.intents) > 1 or self.begin):  # A later part may be refused.
            self.plans()
        if self.begin:
            self.begin()
        label = replace(self.label, id=new_id())  # Its place in the history is that of now, and not of its preview.
        outcome = Outcome()
        for location, intent in self.intents.items():
            sweep(location)
            if not self.idle and (self.is_divisible or not outcome.failures):
                commit(self.workspace, location, label, intent, outcome, editor)
        if outcome.failures and not (self.is_divisible and outcome.landed):
            raise RecallError(joined(outcome.failures.values()))
        report = self.report(outcome)
        failures = [*self.obstacles, *outcome.failures.values()]
        return report._replace(message=joined([report.message, *self.notes]), failures=failures)


def _as_shown(intent: Intent, shown: Plan, is_divisible: bool) -> Plan:
    """Records are not shown, and hold the time. Of a divisible change, a file that was not shown is left for later."""
    plan, approved = intent(), dict[object, set[str]]()
    for change in shown.changes:
        approved.setdefault(change.path, set()).update(difference(change))
    changes = tuple(
        change
        for change in plan.changes
        if change.path in approved or change.path.suffix == ".json" or not is_divisible
    )
    for change in (change for change in changes if change.path.suffix != ".json"):
        if not (change.path in approved and approved[change.path].issuperset(difference(change))):
            raise RecallError(f"{change.path} has changed since the preview, and is left alone. Run the command again.")
    return plan._replace(changes=changes)
