from collections.abc import Iterator

from recall_ls.core.files.topic_records import TopicRecords
from recall_ls.core.rules import Context, Finding, MemoryFile, Records, Role, Severity, collection_rule


@collection_rule("invalid-metadata", Severity.ERROR, Role.LOG)
def invalid_metadata(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """`metadata.json` or `topics.json` cannot be used.

    Nothing in that folder is written or sent to a model until you repair the file.
    """
    collection = context.collection
    files: dict[object, Records | TopicRecords] = {
        collection.location.records: collection.records,
        collection.location.topic_records: collection.topic_records,
    }
    if (records := files.get(file.path)) and records.problem:
        yield invalid_metadata.at(*records.problem)
