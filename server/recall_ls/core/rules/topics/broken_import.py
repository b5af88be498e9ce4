from collections.abc import Iterator

from recall_ls.core.rules import Context, Finding, MemoryFile, Severity, collection_rule


@collection_rule("broken-import", Severity.WARNING)
def broken_import(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """An instruction file, such as `CLAUDE.md`, imports a memory file that does not exist."""
    folder = context.collection
    for source, span, target in folder.imports:
        if source == file.path and target not in folder.files and not folder.exists(target):
            message = (
                f"`{folder.name(target)}` is not in {folder.root}, so the assistant loads nothing here. "
                "Mend the import, or remove it."
            )
            yield broken_import.at(span, message)
