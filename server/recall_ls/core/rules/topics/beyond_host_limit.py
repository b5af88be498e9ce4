from collections.abc import Iterator

from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule


@collection_rule("beyond-host-limit", Severity.INFORMATION, Role.TOPIC)
def beyond_host_limit(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """The host lists only the most recently modified topics, and this is not one of them."""
    host = context.collection.host
    if host.most_topics and context.collection.newest_first.get(file.path, 0) >= host.most_topics:
        message = (
            f"{host.label} shows its model only the {host.most_topics} most recently modified files, and this is not "
            "one of them. recall-ls still recalls it. Merge or remove topics to bring it back."
        )
        yield beyond_host_limit.at(file.offsets.line(0), message)
