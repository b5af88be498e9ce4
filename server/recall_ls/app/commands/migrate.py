"""`migrate`: respells drifted IDs, after a preview."""

from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import require_store
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Outcome
from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.plans.migration import plan_migration, survey_drift
from recall_ls.core.text.wording import counted
from recall_ls.disk.journal.recording import Label

_NEXT = Advice("Next: ", Remedy("init-ids"), ", for entries that have no ID or no record.")


def plan(request: Request) -> Change:
    workspace, location = request.workspace, require_store(request.start)
    store = workspace.writable(location)
    found = survey_drift(store)
    skipped = [
        *(f"{store.name(file.path)} {file.problem}. It is left alone." for file in store.id_files if file.problem),
        *(f"{store.where(drift.place)}: ^{drift.word} is left alone: {reason}." for drift, reason in found.clashes),
    ]
    if not found.drifts and not found.keys:
        answer = "No drifted ID can be respelled." if found.clashes else "No drifted IDs. Nothing to do."
        return Change.nothing(workspace, [location], answer, skipped=skipped)

    def report(outcome: Outcome) -> Report:
        ids, files = sum(outcome.edits.values()), len(outcome.edits)
        message = f"Respelled: {counted(ids, 'ID')} across {counted(files, 'file')}"
        totals = [message, f"Metadata keys respelled: {len(outcome.records)}"]
        return Report(message, [totals, [] if outcome.failures else [_NEXT]], bool(outcome.landed))

    return Change(
        workspace,
        Label("Respell drifted IDs"),
        {location: lambda: plan_migration(workspace.writable(location, store), found)},
        report,
        f"Respell {counted(len(found.drifts), 'drifted ID')} and {counted(len(found.keys), 'metadata key')}",
        skipped=skipped,
        is_divisible=True,
    )
