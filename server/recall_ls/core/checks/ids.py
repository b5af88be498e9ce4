"""Findings that compare a file's IDs with the rest of the store."""

from itertools import islice

from recall_ls.core.checks.text import mark_span
from recall_ls.core.findings import Finding
from recall_ls.core.markdown.document import Chunk, per_chunk
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import MemoryFile, Store, Tag, tags_in
from recall_ls.core.memory.records import Records
from recall_ls.core.text.wording import counted

MOST_RELATED = 10

_MISSING = "This ID has no record in metadata.json. Add it with the quick fix, or run `recall init-ids`."


def duplicate_id_findings(store: Store, file: MemoryFile) -> list[Finding]:
    return [_duplicate(store, tag) for tag in tags_in(file, store.duplicates)] if store.duplicates else []


def record_findings(store: Store, file: MemoryFile) -> list[Finding]:
    if store.records.finding:
        return []
    sections = file.document.sections
    return [finding.moved(line) for line, chunk, _ in sections for finding in _records(chunk, store.records)]


def moved_copy(store: Store, tag: Tag) -> Tag | None:
    """The other copy, if the ID stands on the very same entry in one other file: what half a move leaves."""
    if tag.mark.word not in store.half_moved:
        return None
    return next(copy for copy in store.copies[tag.mark.word] if copy.file is not tag.file)


def _duplicate(store: Store, tag: Tag) -> Finding:
    copies, own = store.copies[tag.mark.word], tag.place
    others = tuple(islice((place for copy in copies if (place := copy.place) != own), MOST_RELATED))
    more = f" and in {counted(len(copies) - 2, 'more place')}" if len(copies) > 2 else ""
    if moved_copy(store, tag):
        advice = "It is the same entry, as after a move that was undone or cut short. Remove one copy."
    else:
        advice = "Give one copy a new ID."
    message = f"The ID {tag.mark.word} is also at {store.where(others[0])}{more}. {advice}"
    return Finding("duplicate-id", own.span, message, others)


@per_chunk
def _records(chunk: Chunk, records: Records) -> tuple[Finding, ...]:
    findings = []
    for row, node in chunk.nodes:
        for tag in node.tags if isinstance(node, Entry) else ():
            record = records.get(tag.word)
            if record is None:
                findings.append(Finding("missing-metadata", mark_span(row, tag), _MISSING))
            elif record.unreadable_dates:
                names = " and ".join(f"`{name}`" for name in record.unreadable_dates)
                message = f"In this ID's record, {names} is no date that can be read. Write it as 2026-03-01."
                findings.append(Finding("unreadable-date", mark_span(row, tag), message))
    return tuple(findings)
