"""The findings of a project store. Each check works chunk by chunk, so a keystroke repeats little of it."""

from datetime import datetime
from pathlib import Path

from recall_ls.core.checks.ids import duplicate_id_findings, record_findings
from recall_ls.core.checks.text import secret_findings, shape_findings, unreadable, with_conflicts
from recall_ls.core.checks.upkeep import Twins, budget_findings, stale_findings, twin_findings
from recall_ls.core.findings import Finding, graded
from recall_ls.core.memory.collection import CONFIG, METADATA, MemoryFile, Store

__all__ = ["check_file", "check_store"]


def check_file(store: Store, file: MemoryFile, now: datetime, twins: Twins) -> list[Finding]:
    findings = [unreadable(file.problem)] if file.problem else secret_findings(file.document)
    if file.tier.gets_ids:
        findings += shape_findings(file.document)
        findings += duplicate_id_findings(store, file)
        findings += record_findings(store, file)
    if file.tier.is_live:
        findings += budget_findings(store, file)
        findings += stale_findings(store, file, now)
        findings += twin_findings(store, file, twins)
    return graded(with_conflicts(file.document, findings), store.settings.severity)


def check_store(store: Store, now: datetime, twins: Twins) -> dict[Path, list[Finding]]:
    found = {path: check_file(store, file, now, twins) for path, file in store.files.items()}
    found[store.root / METADATA] = graded(filter(None, [store.records.finding]), store.settings.severity)
    found[store.root / CONFIG] = graded(store.config.findings, store.settings.severity)
    return found
