from collections.abc import Iterator

from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, file_rule


@file_rule("long-topic", Severity.INFORMATION, Role.TOPIC)
def long_topic(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A topic's body is so long that its host shortens it."""
    host = context.collection.host
    if (limit := host.body_limit) and (size := limit.measure(file.body.strip())) > limit.size:
        message = (
            f"The body has about {size:,} {limit.unit}, and {host.label} {limit.verb} {limit.size:,}. "
            "Split it into topics to have all of it recalled."
        )
        yield long_topic.at(file.offsets.line(0), message)
