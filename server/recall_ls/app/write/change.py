"""One change as the user sees it, which may span several collections."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.commit import Editor, Label, check_plan, commit
from recall_ls.app.write.preview import Proposal, Report, described, difference, titled
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import Plan
from recall_ls.disk.drafts import sweep
from recall_ls.disk.journal.files import new_id

Intent = Callable[[], Plan]


@dataclass(frozen=True)
class Change:
    workspace: Workspace
    label: Label
    intents: Mapping[Location, Intent]
    finish: Callable[[], str]
    """Called once all is written. It says what was done."""
    begin: Callable[[], None] | None = None
    """Called before anything is written."""
    notes: Sequence[str] = ()
    """What the user should know, both before and after."""

    def plans(self) -> dict[Location, Plan]:
        """As things stand. Raises if any part would be refused."""
        plans = {location: intent() for location, intent in self.intents.items()}
        for location, plan in plans.items():
            check_plan(self.workspace, location, plan)
        return plans

    def make(self, editor: Editor | None = None) -> str:
        if len(self.intents) > 1 or self.begin:  # A later part may be refused.
            self.plans()
        if self.begin:
            self.begin()
        label = replace(self.label, id=new_id())  # Its place in the history is that of now, and not of its preview.
        for location, intent in self.intents.items():
            sweep(location)
            commit(self.workspace, location, label, intent, editor).require_success()
        return " ".join([self.finish(), *self.notes])

    def proposal(self, command: str, *notes: Sequence[str]) -> Proposal:
        """What it then writes is what the preview showed, or a part of that."""
        plans = self.plans()
        approved = replace(self, intents={at: partial(_as_shown, self.intents[at], plan) for at, plan in plans.items()})

        def apply(editor: Editor | None) -> Report:
            message = approved.make(editor)
            return Report(message, message, changed=True)

        changes = [lines for at, plan in plans.items() if (lines := described(at, plan))] or [["No file changes."]]
        preview = titled(f"recall-{command} — preview", [self.label.title], *changes, *notes, self.notes)
        return Proposal(preview, f"{self.label.title}?", apply, list(plans))


def _as_shown(intent: Intent, shown: Plan) -> Plan:
    """Records are not shown, and hold the time."""
    plan, approved = intent(), {(change.path, line) for change in shown.changes for line in difference(change)}
    for change in (change for change in plan.changes if change.path.suffix != ".json"):
        is_shown = any(one.path == change.path for one in shown.changes)
        if not (is_shown and approved.issuperset((change.path, line) for line in difference(change))):
            raise RecallError(f"{change.path} has changed since the preview, and is left alone. Run the command again.")
    return plan
