from collections.abc import Iterator

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.hosts.host import NEAR_LIMIT
from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, file_rule
from recall_ls.core.rules.reviewing import review

_SLIM = Advice(Remedy("maintain"), " helps to slim it.")
_MOVE = "Move some of it into other notes."


@file_rule("index-near-limit", Severity.INFORMATION, Role.INDEX, Role.NOTES, Role.TOPIC)
def index_near_limit(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A file has reached 85% of the size that its host loads.

    Fix: start a review.
    """
    load = context.collection.load(file)
    if load and NEAR_LIMIT <= load.share <= 1 and not context.collection.host.is_read_only:
        advice = _SLIM if file.role is Role.INDEX else "Shorten it." if file.is_topic else _MOVE
        message = Advice(
            f"This file takes {load.used:,} of the {load.limit:,} {load.unit} that {context.collection.host.label} "
            f"loads of it ({100 * load.used // load.limit}%). What goes beyond will not be loaded. ",
            advice,
        )
        yield index_near_limit.at(file.offsets.line(0), message, review if file.role is Role.INDEX else None)
