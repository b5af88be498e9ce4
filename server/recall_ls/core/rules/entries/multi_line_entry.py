from collections.abc import Iterator
from functools import partial

from recall_ls.core.markdown.nodes import State
from recall_ls.core.rules import Chunk, Finding, Fix, Records, Severity, Site, chunk_rule, whole_line
from recall_ls.core.rules.entries.untagged_entry import tag_entry

_MESSAGE = "This entry has several lines, so bulk tagging skips it. Tag it with the quick fix, or put it on one line."


@chunk_rule("multi-line-entry", Severity.HINT)
def multi_line_entry(chunk: Chunk, _: Records) -> Iterator[Finding]:
    """An untagged entry has several lines, so `recall init-ids` skips it.

    Its ID could land in the middle of a sentence.

    Fix: tag it anyway.
    """
    for row, entry in chunk.entries:
        if entry.wraps and entry.state is State.MULTI_LINE:
            yield multi_line_entry.at(whole_line(row, entry.lines[0]), _MESSAGE, _fixes)


def _fixes(site: Site) -> Iterator[Fix]:
    yield Fix("Tag this entry anyway", partial(tag_entry, site), preferred=True)
