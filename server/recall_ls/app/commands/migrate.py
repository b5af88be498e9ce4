"""`migrate`: respells drifted IDs, after a preview."""

from pathlib import Path

from recall_ls.app.workspace.workspace import Workspace, require_store
from recall_ls.app.write.commit import Editor, Label, commit
from recall_ls.app.write.preview import Proposal, Report, before_and_after, links_out, titled
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import Plan
from recall_ls.core.plans.migration import Drift, plan_migration, survey_drift
from recall_ls.core.text.wording import counted

EXAMPLES = 20


def propose_migration(workspace: Workspace, start: Path) -> Proposal:
    location = require_store(start)
    store = workspace.writable(location)
    found = survey_drift(store)
    warnings = [
        *(f"{store.name(file.path)} {file.problem}. It is left alone." for file in store.id_files if file.problem),
        *(f"{store.where(drift.place)}: ^{drift.word} is left alone: {reason}." for drift, reason in found.clashes),
    ]
    if not found.drifts and not found.keys:
        answer = "No drifted ID can be respelled." if found.clashes else "No drifted IDs. Nothing to do."
        return Proposal(answer, answer, None, [location], warnings)

    def plan() -> Plan:
        return plan_migration(workspace.writable(location, store), found)

    def apply(editor: Editor | None) -> Report:
        outcome = commit(workspace, location, Label("Respell drifted IDs"), plan, editor)
        if not outcome.landed:
            outcome.require_success()
        ids = sum(outcome.edits.values())
        message = f"Respelled: {counted(ids, 'ID')} across {counted(len(outcome.landed), 'file')}"
        summary = titled(
            f"recall-migrate — {'incomplete' if outcome.failures else 'complete'}",
            [message, f"Metadata keys respelled: {len(outcome.records)}"],
            [] if outcome.failures else ["Next: `recall init-ids`, for entries that have no ID or no record."],
        )
        return Report(summary, message, bool(outcome.landed or outcome.records), list(outcome.failures.values()))

    paths = dict.fromkeys(drift.place.path for drift in found.drifts)
    keys = [f"  {key} → {id_}" for id_, key in found.keys.items()]
    preview = titled(
        "recall-migrate — preview",
        [f"IDs to respell: {len(found.drifts)}", f"Metadata keys to respell: {len(keys)}"],
        links_out(store.root, [*paths, location.records]),
        *(_example(store, drift) for drift in found.drifts[:EXAMPLES]),
        _more(len(found.drifts)),
        ["  metadata.json:", *(f"  {key}" for key in keys[:EXAMPLES]), *_more(len(keys))] if keys else [],
    )
    question = f"Respell {counted(len(found.drifts), 'drifted ID')} and {counted(len(keys), 'metadata key')}?"
    return Proposal(preview, question, apply, [location], warnings)


def _example(store: Collection, drift: Drift) -> list[str]:
    path, (number, start, end) = drift.place
    line = store.files[path].document.line(number)
    return before_and_after(
        store.where(drift.place), line, f"{line[:start]}{drift.mended}{line[end:]}", store.files[path].text
    )


def _more(count: int) -> list[str]:
    return [f"  … and {count - EXAMPLES} more"] if count > EXAMPLES else []
