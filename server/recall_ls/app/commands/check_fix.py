"""`check --fix`: applies the fixes that invent no text, after a preview."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from recall_ls.app.check.checker import Checker, Target
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.preview import changed_files
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import CreateFile, EditFile, Operation, Plan, writing
from recall_ls.core.rules.registry import fixes_of
from recall_ls.core.text.edits import Edit, apply_edits, insert
from recall_ls.core.text.wording import counted
from recall_ls.disk.journal.recording import Label

_ROUNDS = 8
"""One fix can bring the next fault to light."""


def plan(workspace: Workspace, targets: Sequence[Target]) -> Change:
    planned = {target: _plan(workspace, target, workspace.collection(target.location)) for target in targets}
    due = [target for target, (first, _) in planned.items() if not first.is_empty]
    left_out = [f"  {path}: {why}." for _, reasons in planned.values() for path, why in reasons.items()]
    left_out = [f"Left out: {counted(len(left_out), 'file')}", *left_out] if left_out else []
    if not due:
        return Change.nothing(workspace, [target.location for target in targets], "Nothing to fix.", left_out)

    def intent(target: Target) -> Plan:
        return _plan(workspace, target, workspace.writable(target.location))[0]

    return Change(
        workspace,
        Label("Apply the automatic fixes"),
        {target.location: partial(intent, target) for target in due},
        lambda outcome: Report(f"Fixed: {counted(len(outcome.landed), 'file')}", changed=bool(outcome.landed)),
        f"Fix {counted(sum(len(planned[target][0].changes) for target in due), 'file')}",
        lambda plans: [*changed_files(plans, sys.maxsize), left_out],
        is_divisible=True,
    )


def _plan(workspace: Workspace, target: Target, original: Collection) -> tuple[Plan, dict[Path, str]]:
    """Also says why each fix that was left out was. A file's fixes are planned after those of the files before it."""
    checker, collection, tuning = Checker(workspace), original, original.tuning
    checker.find_moved(original)
    obstacles: dict[Path, str] = {}
    for _ in range(_ROUNDS):
        start, obstacles = collection, {}
        for path, file in sorted(start.files.items(), key=lambda item: item[1].role is not Role.INDEX):
            if not target.covers(path) or collection.files[path] is not file:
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
    before = {path: file.text for path, file in original.files.items()}
    changed = (file for path, file in collection.files.items() if file is not original.files.get(path))
    return Plan(tuple(writing(file.path, before.get(file.path), file.text) for file in changed)), obstacles


def _edited(collection: Collection, path: Path, edits: list[Edit]) -> MemoryFile:
    part = collection.location.part_of(path)
    assert part
    old = collection.files.get(path) or MemoryFile(path, part.tier, part.role, Content())
    return old.revised(old.content._replace(text=apply_edits(old.text, dict.fromkeys(edits))))


def _edits(change: Operation) -> Sequence[Edit]:
    """An automatic fix edits a file or makes one."""
    assert isinstance(change, EditFile | CreateFile)
    return change.edits if isinstance(change, EditFile) else [insert(0, 0, change.text)]
