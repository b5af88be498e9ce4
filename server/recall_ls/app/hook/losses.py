"""The one line that tells a user, at the start of a session, that memory is being lost."""

from collections.abc import Iterator

from recall_ls.app.checking import Checker
from recall_ls.app.hook.reach import Reach
from recall_ls.app.workspace import Workspace
from recall_ls.core.findings import Finding
from recall_ls.core.hosts.host import Choice
from recall_ls.core.markdown.conflicts import may_hold_conflict
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import MemoryFile, Role
from recall_ls.core.rules.registry import check_file
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import one_line

_MOST_NAMED = 2
_OVERFLOW = "index-overflow"
_LOSSES = {
    _OVERFLOW: "is not loaded from line {line} on",
    "merge-conflict": "has a git merge conflict at line {line}",
    "unreadable-file": "cannot be read",
    "invalid-metadata": "cannot be used, so no entry is recalled",
}


def warning(workspace: Workspace, reach: Reach) -> str:
    checker = Checker(workspace)
    losses = [
        f"{file.path} {_LOSSES[finding.code].format(line=finding.span.line + 1)}"
        for collection in map(workspace.collection, reach.scope.locations)
        for file, finding in _losses(checker, collection)
    ]
    if len(losses) > _MOST_NAMED:
        losses[_MOST_NAMED:] = [f"and {len(losses) - _MOST_NAMED} more"]
    sentences = [f"{'; '.join(losses)}. Run `recall check`."] if losses else []
    sentences += [note for note in reach.notes if not isinstance(note, Choice)]
    return one_line(mask_secrets(" ".join(["recall:", *sentences]))) if sentences else ""


def first_lost_line(workspace: Workspace, collection: Collection, file: MemoryFile) -> int | None:
    """From 0. Whatever severity the user has set, the host cuts the file there."""
    findings = check_file(file, Checker(workspace).context(collection))
    return next((finding.span.line for finding in findings if finding.code == _OVERFLOW), None)


def _losses(checker: Checker, collection: Collection) -> Iterator[tuple[MemoryFile, Finding]]:
    for file in (*collection.files.values(), *collection.side_files):
        is_likely = file.role in (Role.INDEX, Role.NOTES) or file.path == collection.location.records
        if is_likely or file.problem or may_hold_conflict(file.text):
            first = {one.code: one for one in reversed(checker.file(collection, file)) if one.code in _LOSSES}
            yield from ((file, finding) for finding in first.values())
