from collections.abc import Iterator

from recall_ls.core.files.sync_conflicts import without_conflict_marks
from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule
from recall_ls.core.text.wording import one_line


@collection_rule("sync-conflict", Severity.WARNING, Role.CONFLICT)
def sync_conflict(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A sync program has kept a second version of a file. That copy is neither recalled nor indexed."""
    folder = context.collection
    original = folder.name(folder.numbered_copies.get(file.path, file.path))
    message = (
        f"This is a sync program's conflict copy of {one_line(without_conflict_marks(original))}, so it is not "
        "used. Move what is right into that file, and delete this one."
    )
    yield sync_conflict.at(file.offsets.line(0), message)
