from collections.abc import Iterator

from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule


@collection_rule("invalid-metadata", Severity.ERROR, Role.LOG)
def invalid_metadata(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """`metadata.json` cannot be used. Nothing is written until it is mended."""
    if (problem := context.collection.records.problem) and file.path == context.collection.location.records:
        yield invalid_metadata.at(*problem)
