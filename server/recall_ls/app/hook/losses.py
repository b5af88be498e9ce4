"""The one line that tells a user, at the start of a session, that memory is being lost."""

from collections.abc import Iterator

from recall_ls.app.check.checker import Checker
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.files.file import Role
from recall_ls.core.hosts.host import Choice
from recall_ls.core.markdown.conflicts import may_hold_conflict
from recall_ls.core.memory.collection import Collection
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import one_line

_MOST_NAMED = 2
_OVERFLOW = "index-overflow"
_LOSSES = {
    _OVERFLOW: "is not loaded from line {line} on",
    "merge-conflict": "has a git merge conflict at line {line}",
    "lost-entry": "has lost text that was moved there",
    "sync-conflict": "is a sync program's conflict copy, and is not recalled",
}


def warning(workspace: Workspace, policy: AssistantPolicy) -> str:
    checker = Checker(workspace)
    losses = [
        *dict.fromkeys(loss for one in policy.scope.locations for loss in _losses(checker, workspace.collection(one)))
    ]
    if len(losses) > _MOST_NAMED:
        losses[_MOST_NAMED:] = [f"and {len(losses) - _MOST_NAMED} more"]
    sentences = [f"{'; '.join(losses)}. Run `recall check`."] if losses else []
    sentences += [note for note in policy.scope.notes if not isinstance(note, Choice)]
    return one_line(mask_secrets(" ".join(["recall:", *sentences]))) if sentences else ""


def _losses(checker: Checker, collection: Collection) -> Iterator[str]:
    if collection.files and (blocker := collection.blocker):
        cause = blocker[1].message.partition(". ")[0].removeprefix(blocker[0].name).strip()
        yield f"{blocker[0]} cannot be used ({cause}), so nothing in {collection.root} is recalled"
    checker.find_moved(collection)
    moved = {one.path for one in checker.context(collection).moved}
    for file in collection.files.values():
        if file.problem and checker.file(collection, file):
            yield f"{file.path} cannot be read: it {file.problem.partition('. ')[0]}"
        elif file.role in (Role.INDEX, Role.NOTES, Role.CONFLICT) or file.path in moved or may_hold_conflict(file.text):
            lines = {one.code: one.span.line + 1 for one in reversed(checker.file(collection, file))}
            codes = (code for code in _LOSSES if code in lines and (code != _OVERFLOW or collection.tuning.is_loaded))
            yield from (f"{file.path} {_LOSSES[code].format(line=lines[code])}" for code in codes)
