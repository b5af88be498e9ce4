from collections.abc import Iterator
from functools import partial

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.markdown.nodes import State
from recall_ls.core.operations import Plan
from recall_ls.core.plans.tagging import plan_tagging, survey, tag_entries
from recall_ls.core.rules import Chunk, Finding, Fix, Records, Severity, Site, chunk_rule, whole_line

TAG_FILE = "Tag all entries in this file"
_MESSAGE = Advice("This entry has no ID. Tag it with the quick fix, or run ", Remedy("init-ids"), ".")


@chunk_rule("untagged-entry", Severity.WARNING)
def untagged_entry(chunk: Chunk, _: Records) -> Iterator[Finding]:
    """An entry has no ID.

    Fix: tag the entry, the file or the whole store.
    """
    for row, entry in chunk.entries:
        if not entry.tags and entry.state is State.UNTAGGED:
            yield untagged_entry.at(whole_line(row, entry.lines[0]), _MESSAGE, _fixes)


def tag_entry(site: Site) -> Plan:
    return tag_entries(site.context.collection, {site.file: [(*site.entry, site.context.new_ids()())]})


def _fixes(site: Site) -> Iterator[Fix]:
    def tag_file() -> Plan:
        store = site.context.collection
        return plan_tagging(store, [site.file.path], survey(store, [site.file], site.context.new_ids()).taggings)

    yield Fix("Tag this entry", partial(tag_entry, site), preferred=True)
    yield Fix(TAG_FILE, tag_file, in_bulk=True)
    yield Fix("Tag all entries in the store…", "initIds", in_bulk=True)
