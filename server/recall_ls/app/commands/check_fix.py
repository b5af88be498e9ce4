"""`check --fix`: applies the fixes that invent no text, after a preview."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.check.checker import Checker, Target
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Outcome
from recall_ls.app.write.preview import Paragraphs, changed_files, compared
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.fixes import Fix
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import CreateFile, DeleteFile, EditFile, Operation, Plan, writing
from recall_ls.core.plans.settling import taking_in
from recall_ls.core.plans.supposing import after
from recall_ls.core.rules.files.sync_conflict import sync_conflict
from recall_ls.core.rules.registry import fixes_of
from recall_ls.core.text.edits import Edit, apply_edits, insert
from recall_ls.core.text.wording import counted
from recall_ls.disk.journal.recording import Label

_ROUNDS = 8
"""One fix can bring the next fault to light."""
_BY_HAND = (
    "To settle a conflict copy, choose one of its quick fixes in an editor. "
    "Or move what is right into the original, and delete the copy."
)


class _Planned(NamedTuple):
    plan: Plan
    obstacles: dict[Path, str]
    """Why each fix that is left out is."""
    copies: dict[Path, Fix]
    """The fix of each conflict copy, which may be one that is left out."""


def plan(workspace: Workspace, targets: Sequence[Target], *, for_model: bool = False) -> Change:
    """A model is shown only those lines of a conflict copy that are merged, since the rest may be withheld from it."""
    planned = {target: _plan(workspace, target, workspace.collection(target.location)) for target in targets}
    due = [target for target, one in planned.items() if not one.plan.is_empty]
    left_out = [f"  {path}: {why}." for one in planned.values() for path, why in one.obstacles.items()]
    left_out = [f"Left out: {counted(len(left_out), 'file')}", *left_out] if left_out else []
    copies = {path: fix for one in planned.values() for path, fix in one.copies.items()}
    left_out += [_BY_HAND] if any(fix.obstacle for fix in copies.values()) else []
    differences = [compared(fix.preview) for fix in copies.values() if fix.preview and not for_model]
    if not due:
        return Change.nothing(workspace, [one.location for one in targets], "Nothing to fix.", *differences, left_out)

    def intent(target: Target) -> Plan:
        return _plan(workspace, target, workspace.writable(target.location)).plan

    def describe(plans: Mapping[Location, Plan]) -> Paragraphs:
        def unquoted(step: Operation) -> Operation:
            return DeleteFile(step.path, "") if step.path in copies else step

        shown = {at: Plan(tuple(map(unquoted, one.changes))) for at, one in plans.items()}
        return [*differences, *changed_files(shown, sys.maxsize), left_out]

    def report(outcome: Outcome) -> Report:
        fixed = f"Fixed: {counted(_count(outcome.landed), 'file')}"
        done = [copies[step.path].done for step in outcome.landed if step.path in copies]
        details = [[fixed, *done], left_out if for_model else []] if copies else ()
        return Report(fixed, details, changed=bool(outcome.landed))

    return Change(
        workspace,
        Label("Apply the automatic fixes"),
        {target.location: partial(intent, target) for target in due},
        report,
        f"Fix {counted(sum(_count(planned[target].plan.changes) for target in due), 'file')}",
        describe,
        is_divisible=True,
    )


def _count(steps: Sequence[Operation]) -> int:
    return sum(before != after for before, after in (step.texts for step in steps))


def _plan(workspace: Workspace, target: Target, original: Collection) -> _Planned:
    """Conflict copies come first, since what they add may need fixes too."""
    checker = Checker(workspace)
    checker.find_moved(original)
    collection, copies, steps = original, dict[Path, Fix](), list[Operation]()
    for copy in sorted(original.conflict_copies, key=lambda file: file.path):
        findings = checker.file(collection, copy) if target.covers(copy.path) else []
        context = checker.context(collection)
        offered = (fix for one in findings if one.code == sync_conflict.code for fix in fixes_of(one, copy, context))
        if fix := next((one for one in offered if one.automatic), None):
            copies[copy.path] = fix
            if callable(fix.plan) and not fix.obstacle:
                settling = fix.plan()
                collection, steps = after(collection, settling), [*steps, *settling.changes]
    collection, obstacles = _edit(checker, target, collection)
    obstacles |= {path: fix.obstacle for path, fix in copies.items() if fix.obstacle}

    merged = {step.path for step in steps if isinstance(step, EditFile)}
    before, now = map(_texts, (original, collection))
    writes = [
        writing(path, before.get(path), now[path])
        for path in now
        if path not in merged and before.get(path) != now[path]
    ]
    merges = [taking_in(path, before[path], now[path]) for path in sorted(merged & now.keys())]
    removals = [step for step in steps if isinstance(step, DeleteFile)]
    return _Planned(Plan((*merges, *removals, *writes), in_order=bool(steps)), obstacles, copies)


def _texts(collection: Collection) -> dict[Path, str]:
    records = {path: content.text for path, content in collection.conflicting_records.items()}
    return {path: file.text for path, file in collection.files.items()} | records


def _edit(checker: Checker, target: Target, collection: Collection) -> tuple[Collection, dict[Path, str]]:
    """Also says why each fix that was left out was. A file's fixes are planned after those of the files before it."""
    tuning = collection.tuning
    obstacles: dict[Path, str] = {}
    for _ in range(_ROUNDS):
        start, obstacles = collection, {}
        for path, file in sorted(start.files.items(), key=lambda item: item[1].role is not Role.INDEX):
            if not target.covers(path) or collection.files[path] is not file or file.role is Role.CONFLICT:
                continue
            edits: defaultdict[Path, list[Edit]] = defaultdict(list)
            for finding in checker.file(start, file):
                for fix in fixes_of(finding, file, checker.context(collection)):
                    if fix.automatic and fix.obstacle:
                        obstacles[path] = fix.obstacle
                    elif fix.automatic and callable(fix.plan):
                        for change in fix.plan().changes:
                            edits[change.path] += _edits(change)
            for locked in [one for one in edits if tuning.matches(tuning.read_only, start.root, one)]:
                obstacles[locked] = f"it is read-only by the settings of {start.host.label}"
                del edits[locked]
            if edits:
                collection = collection.revised(
                    (_edited(collection, *item) for item in edits.items()), start.duplicates
                )
                if file.role is Role.INDEX:  # A mended link may lead to a topic that would get a second line.
                    break
        if collection is start:
            break
    return collection, obstacles


def _edited(collection: Collection, path: Path, edits: list[Edit]) -> MemoryFile:
    part = collection.location.part_of(path)
    assert part
    old = collection.files.get(path) or MemoryFile(path, part.tier, part.role, Content())
    return old.revised(old.content._replace(text=apply_edits(old.text, dict.fromkeys(edits))))


def _edits(change: Operation) -> Sequence[Edit]:
    """An automatic fix edits a file or makes one."""
    assert isinstance(change, EditFile | CreateFile)
    return change.edits if isinstance(change, EditFile) else [insert(0, 0, change.text)]
