"""`init-ids`: tags a store or one file of it, after a preview."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, islice, zip_longest
from pathlib import Path

from recall_ls.app.check.checker import Checker
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace, require_store
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Outcome
from recall_ls.app.write.preview import Paragraphs, before_and_after, links_out
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.nodes import State
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import Plan
from recall_ls.core.plans.tagging import Tagging, TaggingSurvey, id_source, plan_tagging, survey
from recall_ls.core.rules.definition import Context
from recall_ls.core.rules.registry import check_file
from recall_ls.core.text.wording import counted
from recall_ls.disk.discovery import Discovery
from recall_ls.disk.journal.recording import Label
from recall_ls.disk.writer import check_writable

EXAMPLES = 5
_REASONS_TO_SKIP = ("malformed-id", "misplaced-id", "multi-line-entry", "merge-conflict")
_NEXT = Advice("Next: ", Remedy("maintain"), ", or Total Recall's /recall-maintain.")


def plan(request: Request, *, every_bullet: bool = False, whole_store: bool = False) -> Change:
    """Tags the store at or above where the request starts, or that file alone if it is one of a store's."""
    workspace, start = request.workspace, request.start
    owner = None if whole_store or start.is_dir() else Discovery().owner(start)
    location, only = (
        (owner, start) if owner and owner.records and owner.part_of(start) else (require_store(start), None)
    )
    store = workspace.writable(location, every_bullet=every_bullet)
    files = _chosen_files(store, only)
    found = survey(store, [file for file in files if not file.problem], id_source(store, secrets.token_hex))
    obstacles = _unwritable(workspace, dict.fromkeys(tagging.path for tagging in found.taggings))
    taggings = [tagging for tagging in found.taggings if tagging.path not in obstacles]
    skipped = _skipped(Checker(workspace).context(store), files, whole_store=only is None)
    closing = _attribute_note(found.untagged_attributes)
    left = _left_out(found, unreadable=len(files) - len(found.paths))
    if not taggings and not found.unrecorded:
        if obstacles:
            raise RecallError(joined(obstacles.values()))
        tagged = found.states[State.TAGGED]
        answer = f"Nothing to write. Already tagged: {counted(tagged, 'entry')}. {left}"
        answer = answer if left else f"All {tagged} entries already have IDs. Nothing to do."
        return Change.nothing(workspace, [location], answer, skipped=skipped, closing=closing)
    assert location.records
    check_writable(location.records)

    def intent() -> Plan:
        return plan_tagging(workspace.writable(location, store, every_bullet=every_bullet), found.paths, taggings)

    paths = dict.fromkeys(tagging.path for tagging in taggings)
    preview = [
        _counts(found, len(taggings)),
        links_out(store.root, [*paths, location.records]),
        ["Examples:"] if taggings else [],
        *(
            before_and_after(store.name(path), line, f"{line} ^{id_}", store.files[path].text)
            for path, line, id_ in _examples(taggings)
        ),
    ]
    if taggings:
        label = Label(f"Tag {counted(len(taggings), 'entry')}")
        title = f"{label.title} in {counted(len(paths), 'file')}"
    else:
        label, title = Label("Add missing records"), f"Add {counted(found.unrecorded, 'record')} to metadata.json"
    return Change(
        workspace,
        label,
        {location: intent},
        lambda outcome: _report(workspace, store, outcome, len(taggings), left, is_whole=not obstacles),
        title,
        lambda _: preview,
        skipped=skipped,
        obstacles=list(obstacles.values()),
        closing=closing,
        is_divisible=True,
    )


def _unwritable(workspace: Workspace, paths: Iterable[Path]) -> dict[Path, str]:
    reasons = {}
    for path in paths:
        try:
            check_writable(path)
            workspace.editor_text(path)
        except RecallError as error:
            reasons[path] = str(error)
    return reasons


def _chosen_files(store: Collection, only: Path | None) -> list[MemoryFile]:
    if only is None:
        return store.id_files
    file = store.files.get(only)
    if file is None or not file.gets_ids:
        reason = "is a daily log or a note" if file else store.skipped.get(only, "is excluded or gone")
        raise RecallError(f"{only} {reason}, and gets no IDs.")
    return [file]


def _skipped(context: Context, files: list[MemoryFile], *, whole_store: bool) -> list[str]:
    store = context.collection
    left_alone = {file.path: file.problem for file in files if file.problem} | dict(
        store.skipped if whole_store else {}
    )
    return [
        *(f"{store.name(path)} {reason}. It is left alone." for path, reason in left_alone.items()),
        *(
            joined([f"{store.name(file.path)}:{finding.span.line + 1}: skipped.", finding.message])
            for file in files
            if any(entry.state not in (State.TAGGED, State.UNTAGGED) for _, entry, _ in file.document.entries())
            for finding in check_file(file, context)
            if finding.code in _REASONS_TO_SKIP
        ),
    ]


def _counts(found: TaggingSurvey, to_tag: int) -> list[str]:
    states = found.states
    when_any = {
        "  Skipped (multi-line)": states[State.MULTI_LINE],
        "  Skipped (in a merge conflict)": states[State.UNSETTLED],
        "  Skipped (file cannot be written)": states[State.UNTAGGED] - to_tag,
        "Attribute lines left untagged": found.untagged_attributes,
        "Metadata records to add": found.unrecorded,
    }
    return [
        f"Files scanned: {len(found.paths)}",
        f"Entries found: {states.total()} total",
        f"  Already tagged: {states[State.TAGGED]}",
        f"  Will be tagged: {to_tag}",
        f"  Skipped (malformed): {states[State.MALFORMED]}",
        *(f"{label}: {count}" for label, count in when_any.items() if count),
    ]


def _examples(taggings: list[Tagging]) -> list[Tagging]:
    """From as many different files as possible, in the order of the store."""
    by_file = defaultdict(list)
    for tagging in taggings:
        by_file[tagging.path].append(tagging)
    chosen = set(islice(filter(None, chain.from_iterable(zip_longest(*by_file.values()))), EXAMPLES))
    return [tagging for in_file in by_file.values() for tagging in in_file[:EXAMPLES] if tagging in chosen]


def _left_out(found: TaggingSurvey, unreadable: int) -> str:
    entries = found.states.total() - found.states[State.TAGGED] - found.states[State.UNTAGGED]
    counts = {"entry": entries, "unreadable file": unreadable}
    left = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return f"Skipped: {left}." if left else ""


def _attribute_note(count: int) -> str:
    note = (
        f"{counted(count, 'attribute line')} left untagged, as part of the entry above. Total Recall's "
        "/recall-maintain may want an ID on every bullet: "
    )
    return Advice(note, Remedy("init-ids --every-bullet"), " gives them one.") if count else ""


def _report(
    workspace: Workspace, store: Collection, outcome: Outcome, wanted: int, left: str, *, is_whole: bool
) -> Report:
    counts = {store.name(path): count for path, count in outcome.edits.items()}
    tagged, width = sum(counts.values()), max(map(len, counts), default=0)
    message = f"Tagged: {counted(tagged, 'entry')} across {counted(len(counts), 'file')}"
    totals = [message]
    if store.host.records and store.location.records not in outcome.failures:
        _, records = workspace.writable_records(store.location)
        totals.append(f"Metadata: {counted(len(records.data), 'entry')} in {store.host.records.as_posix()}")
    if tagged < wanted and not outcome.failures:
        totals.append(f"Not tagged, because the text changed after the preview: {counted(wanted - tagged, 'entry')}")
    files = [f"  {name:<{width}}  {counted(count, 'entry')} tagged" for name, count in counts.items()]
    details: Paragraphs = [
        totals,
        ["Files modified:", *files] if files else [],
        [_NEXT] if is_whole and not outcome.failures else [],
    ]
    if not tagged and outcome.records:
        message = f"Added {counted(len(outcome.records), 'record')} to metadata.json"
    return Report(joined([message, left], ". "), details, bool(outcome.landed))
