from collections.abc import Iterator

from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, file_rule
from recall_ls.core.text.measure import TOPIC_TOKENS, tokens


@file_rule("long-topic", Severity.INFORMATION, Role.TOPIC)
def long_topic(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A topic's body is long enough for topic recall to shorten it."""
    if (size := tokens(file.body.strip())) > TOPIC_TOKENS:
        message = (
            f"The body has about {size:,} tokens. {context.collection.host.label} reads it whole, and topic recall "
            f"shortens it to {TOPIC_TOKENS:,}. Split it into topics to have all of it recalled."
        )
        yield long_topic.at(file.offsets.line(0), message)
