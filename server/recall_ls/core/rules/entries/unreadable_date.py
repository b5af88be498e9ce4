from collections.abc import Iterator

from recall_ls.core.rules import Chunk, Finding, Records, Severity, chunk_rule


@chunk_rule("unreadable-date", Severity.HINT)
def unreadable_date(chunk: Chunk, records: Records) -> Iterator[Finding]:
    """A date in an entry's record cannot be read, so it counts as unknown."""
    for row, entry in chunk.entries:
        for tag in entry.tags:
            if (record := records.get(tag.word)) and record.unreadable_dates:
                names = " and ".join(f"`{name}`" for name in record.unreadable_dates)
                message = f"In this ID's record, {names} is not a valid date. Write it as 2026-03-01."
                yield unreadable_date.at(tag.span(row), message)
