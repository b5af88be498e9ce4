from collections.abc import Iterator

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.files.records import RecordChange
from recall_ls.core.operations import Plan
from recall_ls.core.rules import Chunk, Finding, Fix, Records, Severity, Site, chunk_rule

_MESSAGE = Advice("This ID has no record in metadata.json. Add it with the quick fix, or run ", Remedy("init-ids"), ".")


@chunk_rule("missing-metadata", Severity.INFORMATION)
def missing_metadata(chunk: Chunk, records: Records) -> list[Finding]:
    """An ID has no record in `metadata.json`.

    Fix: add the record.
    """
    missing = ((row, tag) for row, entry in chunk.entries for tag in entry.tags if tag.word not in records)
    return [] if records.problem else [missing_metadata.at(tag.span(row), _MESSAGE, _fixes) for row, tag in missing]


def _fixes(site: Site) -> Iterator[Fix]:
    id_ = site.file.document.line(site.span.line)[site.span.start + 1 : site.span.end]
    plan = Plan().recording(site.context.collection.location.records, [RecordChange(id_, site.file.tier)])
    yield Fix("Add the record", lambda: plan, preferred=True)
