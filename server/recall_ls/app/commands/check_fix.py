"""`check --fix`: applies the fixes that invent no text, after a preview."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from recall_ls.app.check.checker import Checker, Target
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.commit import Editor, Label, commit
from recall_ls.app.write.preview import Proposal, Report, difference, links_out, shown, titled
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content, MemoryFile, Role
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import CreateFile, EditFile, Operation, Plan, writing
from recall_ls.core.rules.registry import fixes_of
from recall_ls.core.text.edits import Edit, apply_edits, insert
from recall_ls.core.text.wording import counted

_ROUNDS = 8
"""One fix can bring the next fault to light."""


def propose_fixes(workspace: Workspace, targets: Sequence[Target]) -> Proposal:
    planned = {target: _plan(workspace, target, workspace.collection(target.location)) for target in targets}
    plans = {target: plan for target, (plan, _) in planned.items() if not plan.is_empty}
    left_out = [f"  {path}: {why}." for _, reasons in planned.values() for path, why in reasons.items()]
    left_out = [f"Left out: {counted(len(left_out), 'file')}", *left_out] if left_out else []
    locations = [target.location for target in targets]
    if not plans:
        return Proposal("\n".join(["Nothing to fix.", *left_out]), "Nothing to fix.", None, locations)

    def apply(editor: Editor | None) -> Report:
        fixed: list[Path] = []
        failures: list[str] = []
        label = Label("Apply the automatic fixes")
        for target, previewed in plans.items():
            try:
                outcome = commit(
                    workspace, target.location, label, partial(_replan, workspace, target, previewed), editor
                )
            except RecallError as error:
                failures.append(str(error))
            else:
                fixed += (change.path for change in outcome.landed)
                failures += outcome.failures.values()
        message = f"Fixed: {counted(len(fixed), 'file')}"
        summary = titled(f"recall-check — {'incomplete' if failures else 'complete'}", [message])
        return Report(summary, message, bool(fixed), failures)

    changes = [change for plan in plans.values() for change in plan.changes]
    preview = titled(
        "recall-check — preview",
        [f"Files to fix: {len(changes)}"],
        *(links_out(one.location.path, (change.path for change in plan.changes)) for one, plan in plans.items()),
        *(
            [f"  {change.path}:", *(f"    {shown(line, *change.texts)}" for line in difference(change))]
            for change in changes
        ),
        left_out,
    )
    return Proposal(preview, f"Fix {counted(len(changes), 'file')}?", apply, locations)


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


def _replan(workspace: Workspace, target: Target, previewed: Plan) -> Plan:
    approved = {change.path: set(difference(change)) for change in previewed.changes}
    plan, _ = _plan(workspace, target, workspace.writable(target.location))
    changes = [change for change in plan.changes if change.path in approved]
    for change in changes:
        if not approved[change.path].issuperset(difference(change)):
            raise RecallError(f"The fixes for {change.path} have changed since the preview. Run the command again.")
    return Plan(tuple(changes))


def _edits(change: Operation) -> Sequence[Edit]:
    """An automatic fix edits a file or makes one."""
    assert isinstance(change, EditFile | CreateFile)
    return change.edits if isinstance(change, EditFile) else [insert(0, 0, change.text)]
