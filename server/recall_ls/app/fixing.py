"""`check --fix`: applies the fixes that invent no text, after a preview."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from recall_ls.app.checking import Checker, Target
from recall_ls.app.commit import Editor, commit
from recall_ls.app.proposal import Proposal, Report, links_out, shown, titled
from recall_ls.app.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.memory.index import append_line, index_line
from recall_ls.core.plans import FileChange, Plan
from recall_ls.core.text.edits import Edit, apply_edits
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import counted
from recall_ls.core.topics.folder import Host, TopicFile
from recall_ls.core.topics.indexing import calls_itself_superseded, obstacle
from recall_ls.disk.drafts import sweep
from recall_ls.disk.encoding import UTF_8
from recall_ls.disk.hosts import TopicLocation

_ROUNDS = 8
"""One fix can bring the next fault to light."""


def propose_fixes(workspace: Workspace, targets: Sequence[Target]) -> Proposal:
    folders = {target: target.home for target in targets if isinstance(target.home, TopicLocation)}
    planned = {(target, folder): _plan(workspace, target, folder) for target, folder in folders.items()}
    plans = {key: plan for key, (plan, _) in planned.items() if not plan.is_empty}
    left_out = [f"  {path}: {why}." for _, reasons in planned.values() for path, why in reasons.items()]
    left_out = [f"Left out of the index: {counted(len(left_out), 'topic')}", *left_out] if left_out else []

    def sweep_all() -> None:
        for target, folder in folders.items():
            sweep(folder.path, workspace.topics(folder, target.project).files)

    if not plans:
        return Proposal("\n".join(["Nothing to fix.", *left_out]), "Nothing to fix.", None, sweep=sweep_all)

    def apply(editor: Editor | None) -> Report:
        fixed: list[Path] = []
        failures: list[str] = []
        for (target, folder), previewed in plans.items():
            try:
                outcome = commit(workspace, folder.path, partial(_replan, workspace, target, folder, previewed), editor)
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
        *(links_out(folder.path, (change.path for change in plan.changes)) for (_, folder), plan in plans.items()),
        *([f"  {change.path}:", *(f"    {shown(line)}" for line in _difference(change))] for change in changes),
        left_out,
    )
    return Proposal(preview, f"Fix {counted(len(changes), 'file')}?", apply, sweep=sweep_all)


def _plan(workspace: Workspace, target: Target, location: TopicLocation) -> tuple[Plan, dict[Path, str]]:
    """Also says why each topic that stays out of the index does."""
    checker, settings = Checker(workspace), workspace.topic_settings(location, target.project)
    folder = original = workspace.topics(location, target.project)
    for _ in range(_ROUNDS):
        edits: defaultdict[Path, list[Edit]] = defaultdict(list)
        index = folder.index.text if folder.index else ""
        for file in (file for file in folder.files.values() if target.covers(file.path)):
            for finding in checker.topic(folder, file, settings):
                for fix in (fix for fix in finding.fixes if fix.automatic):
                    if finding.code == "not-in-index":  # Each line leaves less room for the next.
                        if obstacle(index, line := index_line(folder.path, file)):
                            continue
                        index = apply_edits(index, filter(None, [append_line(index, line)]))
                    edits[fix.path] += fix.edits
        if not edits:
            break
        files = dict(folder.files)
        for path, in_file in edits.items():
            old = files.get(path) or TopicFile(path, "", UTF_8, 0)
            files[path] = replace(old, text=apply_edits(old.text, dict.fromkeys(in_file)))
        folder = replace(folder, files=files)
    changed = (file for path, file in folder.files.items() if file is not original.files.get(path))
    plan = Plan(tuple(_rewrite(original.files.get(file.path), file) for file in changed))
    unindexed = [file for file in folder.topics if file.path not in folder.indexed and target.covers(file.path)]
    reasons = {
        file.path: "it calls itself superseded"
        if calls_itself_superseded(file)
        else obstacle(index, index_line(folder.path, file))
        for file in unindexed
        if folder.host is Host.CLAUDE_CODE
    }
    return plan, {path: why for path, why in reasons.items() if why}


def _replan(workspace: Workspace, target: Target, location: TopicLocation, previewed: Plan) -> Plan:
    approved = {change.path: set(_difference(change)) for change in previewed.changes}
    changes = [change for change in _plan(workspace, target, location)[0].changes if change.path in approved]
    for change in changes:
        if not approved[change.path].issuperset(_difference(change)):
            raise RecallError(f"The fixes for {change.path} have changed since the preview. Run the command again.")
    return Plan(tuple(changes))


def _rewrite(old: TopicFile | None, new: TopicFile) -> FileChange:
    lines = split_lines(old.text if old else "")
    return FileChange(new.path, old.text if old else None, (Edit(0, 0, len(lines) - 1, len(lines[-1]), new.text),))


def _difference(change: FileChange) -> list[str]:
    before, after = (Counter(split_lines(text)) for text in (change.before or "", change.edits[0].text))
    return [*(f"- {line}" for line in before - after if line), *(f"+ {line}" for line in after - before if line)]
