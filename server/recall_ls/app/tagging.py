"""`init-ids`: tags a store or one file of it, after a preview."""

import secrets
from collections import defaultdict
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path

from recall_ls.app.buffers import Sync
from recall_ls.app.commit import Editor, Outcome, commit
from recall_ls.app.proposal import (
    Proposal,
    Report,
    before_and_after,
    links_out,
    require_as_readable,
    titled,
    unwritable,
)
from recall_ls.app.workspace import Workspace, require_existing, require_root
from recall_ls.core.errors import RecallError
from recall_ls.core.markdown.nodes import State
from recall_ls.core.memory.collection import METADATA, MemoryFile, Store
from recall_ls.core.plans import Plan
from recall_ls.core.plans.tagging import NewId, Survey, Tagging, id_source, plan_tagging, survey
from recall_ls.core.text.wording import counted
from recall_ls.disk.drafts import sweep_store
from recall_ls.disk.layout import locate
from recall_ls.disk.listing import real
from recall_ls.disk.writer import check_writable

EXAMPLES = 5


def new_ids(store: Store) -> NewId:
    return id_source(store, secrets.token_hex)


def tagging_scope(path: Path) -> tuple[Path, Path | None]:
    """The root for a path that a user named, and the path itself if it is one memory file."""
    located = locate(require_existing(path))
    return (located[0], path) if located and not path.is_dir() else (require_root(path), None)


def propose_tagging(
    workspace: Workspace, root: Path, only: Path | None = None, *, every_bullet: bool = False
) -> Proposal:
    sweep = partial(sweep_store, root)
    store = workspace.writable_store(root, every_bullet=every_bullet)
    files = _chosen_files(store, only)
    found = survey(store, [file for file in files if not file.problem], new_ids(store))
    obstacles = unwritable(workspace, dict.fromkeys(tagging.path for tagging in found.taggings))
    taggings = [tagging for tagging in found.taggings if tagging.path not in obstacles]
    warnings = _warnings(store, files, found, whole_store=only is None)
    closing = _attribute_note(found.untagged_attributes)
    if not taggings and not found.unrecorded:
        if obstacles:
            raise RecallError(" ".join(obstacles.values()))
        answer = _nothing_to_write(found, unreadable=len(files) - len(found.paths))
        return Proposal(answer, answer, None, warnings, closing=closing, sweep=sweep)
    check_writable(root / METADATA)

    def plan() -> Plan:
        now = workspace.writable_store(root, every_bullet=every_bullet)
        require_as_readable(store.files, now.files)
        return plan_tagging(now, found.paths, taggings)

    def apply(editor: Editor | None) -> Report:
        return _report(workspace, store, commit(workspace, root, plan, editor), len(taggings), obstacles)

    paths = dict.fromkeys(tagging.path for tagging in taggings)
    preview = titled(
        "recall-init-ids — preview",
        _counts(found, len(taggings)),
        links_out(root, [*paths, root / METADATA]),
        ["Examples:"] if taggings else [],
        *(before_and_after(store.name(path), line, f"{line} ^{id_}") for path, line, id_ in _examples(taggings)),
    )
    if taggings:
        question = f"Tag {counted(len(taggings), 'entry')} in {counted(len(paths), 'file')}?"
    else:
        question = f"Add {counted(found.unrecorded, 'record')} to metadata.json?"
    return Proposal(preview, question, apply, warnings, list(obstacles.values()), closing, sweep)


def _chosen_files(store: Store, only: Path | None) -> list[MemoryFile]:
    if only is None:
        return store.id_files
    file = store.files.get(only)
    if file is None or not file.tier.gets_ids:
        reason = "is a daily log" if file else store.skipped.get(only, "is excluded or gone")
        raise RecallError(f"{only} {reason}, and gets no IDs.")
    return [file]


def _warnings(store: Store, files: list[MemoryFile], found: Survey, *, whole_store: bool) -> list[str]:
    left_alone = {file.path: file.problem for file in files if file.problem} | dict(
        store.skipped if whole_store else {}
    )
    return [
        *(f"{store.name(path)} {reason}. It is left alone." for path, reason in left_alone.items()),
        *(f"{store.name(path)}:{finding.span.line + 1}: skipped. {finding.message}" for path, finding in found.skipped),
    ]


def _counts(found: Survey, to_tag: int) -> list[str]:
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


def _nothing_to_write(found: Survey, unreadable: int) -> str:
    tagged = found.states[State.TAGGED]
    skipped = [
        *([counted(found.states.total() - tagged, "entry")] if found.skipped else []),
        *([counted(unreadable, "unreadable file")] if unreadable else []),
    ]
    if skipped:
        return f"Nothing to write. Already tagged: {counted(tagged, 'entry')}. Skipped: {' and '.join(skipped)}."
    return f"All {tagged} entries already have IDs. Nothing to do."


def _attribute_note(count: int) -> str:
    if not count:
        return ""
    return (
        f"{counted(count, 'attribute line')} left untagged, as part of the entry above. Total Recall's "
        "/recall-maintain may want an ID on every bullet: `recall init-ids --every-bullet` gives them one."
    )


def _report(workspace: Workspace, store: Store, outcome: Outcome, wanted: int, obstacles: dict[Path, str]) -> Report:
    if not outcome.landed:
        outcome.require_success()
    counts = {store.name(change.path): len(change.edits) for change in outcome.landed}
    unsaved = [
        store.name(change.path) for change in outcome.landed if workspace.sync(real(change.path)) is Sync.CURRENT
    ]
    tagged, width = sum(counts.values()), max(map(len, counts), default=0)
    message = f"Tagged: {counted(tagged, 'entry')} across {counted(len(counts), 'file')}"
    failures = [*obstacles.values(), *outcome.failures.values()]
    totals = [message]
    if store.root / METADATA not in outcome.failures:
        _, records = workspace.writable_metadata(store.root)
        totals.append(f"Metadata: {counted(len(records.data), 'entry')} in {METADATA.as_posix()}")
    if tagged < wanted and not outcome.failures:
        totals.append(f"Left alone, having changed since the preview: {counted(wanted - tagged, 'entry')}")
    summary = titled(
        f"recall-init-ids — {'incomplete' if failures else 'complete'}",
        totals,
        ["Files modified:", *(f"  {name:<{width}}  {counted(n, 'entry')} tagged" for name, n in counts.items())]
        if counts
        else [],
        [f"Changed in the editor, and still to be saved: {', '.join(unsaved)}"] if unsaved else [],
        [] if failures else ["Next: `recall maintain`, or Total Recall's /recall-maintain."],
    )
    if not tagged and outcome.records:
        message = f"Added {counted(len(outcome.records), 'record')} to metadata.json"
    return Report(summary, message, bool(outcome.landed or outcome.records), failures)
