"""Where an entry stands: its status, its share of the budget, and whether it is due for review."""

import re
from datetime import UTC, datetime, timedelta

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.files.records import Record, Records
from recall_ls.core.markdown.document import Chunk, Document, Headings, memoized
from recall_ls.core.markdown.nodes import Entry, Node, Prose
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.superseded import calls_itself_superseded
from recall_ls.core.text.measure import words

_DASH_OR_ID = re.compile(r"^[ \t]*-(?=\s)|(?<!\S)\^tr[0-9a-f]{10}(?!\S)", re.MULTILINE)
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def status_of(node: Node, headings: Headings, tier: Tier, records: Records) -> Status:
    if tier is Tier.ARCHIVE:
        return Status.ARCHIVED
    for part in (node, *headings):
        if isinstance(part, Prose):
            continue
        record = records.get(part.tags[0].word) if part.tags and tier is not Tier.DAILY else None
        if part.superseded or (record and record.status == Status.SUPERSEDED):
            return Status.SUPERSEDED
        # A record that was written for the archive is out of date once its entry is back in another file.
        if record and record.status == Status.ARCHIVED and Tier.ARCHIVE not in record.tier:
            return Status.ARCHIVED
    return Status.UNSETTLED if node.unsettled else Status.ACTIVE


def topic_status(folder: Collection, file: MemoryFile) -> Status:
    if file.is_archived_topic:
        return Status.ARCHIVED
    is_said = file.is_topic and (file.path in folder.called_superseded or calls_itself_superseded(file))
    return Status.SUPERSEDED if is_said or is_marked_superseded(folder, file) else Status.ACTIVE


def is_marked_superseded(folder: Collection, file: MemoryFile) -> bool:
    return folder.record_of(file).status == Status.SUPERSEDED


def entry_words(entry: Entry) -> int:
    return words(_DASH_OR_ID.sub("", entry.text))


def budgeted_words(document: Document) -> int:
    return sum(_budgeted_words(section.chunk) for section in document.sections)


def file_words(document: Document) -> int:
    return sum(_all_words(section.chunk) for section in document.sections)


def working_words(store: Collection) -> int:
    return sum(budgeted_words(file.document) for file in store.files.values() if file.tier is Tier.WORKING)


def days_since_review(record: Record | None, now: datetime) -> int | None:
    return max(0, (now - record.last_reviewed_at).days) if record and record.last_reviewed_at else None


def stale_lines(store: Collection, file: MemoryFile, now: datetime) -> list[int]:
    """The first lines of the entries in `file` that are due for review."""
    if file.tier is not Tier.REGISTER or not file.gets_ids:
        return []
    cutoff = now - timedelta(days=store.settings.stale_days)
    lines = []
    for line, chunk, headings in file.document.sections:
        oldest, reviews = _reviews(chunk, headings, store.records)
        if oldest and oldest < cutoff:
            lines += [line + row for row, reviewed, snoozed in reviews if reviewed < cutoff and snoozed <= now]
    return lines


@memoized
def _budgeted_words(chunk: Chunk) -> int:
    return sum(entry_words(node) for _, node in chunk.nodes if isinstance(node, Entry))


@memoized
def _all_words(chunk: Chunk) -> int:
    return words(chunk.text)


@memoized
def _reviews(
    chunk: Chunk, headings: Headings, records: Records
) -> tuple[datetime | None, list[tuple[int, datetime, datetime]]]:
    """The oldest review, and for each entry that can turn stale its row, last review and end of snooze."""
    reviews = []
    if not chunk.ids:
        return None, []
    placed = chunk.place(0, headings) if chunk.outline else [(row, node, headings) for row, node in chunk.nodes]
    for row, node, above in placed:
        record = records.get(node.id) if isinstance(node, Entry) and not node.unsettled else None
        if record and not record.pinned and status_of(node, above, Tier.REGISTER, records) is not Status.SUPERSEDED:
            reviews.append((row, record.last_reviewed_at or _LONG_AGO, record.snoozed_until or _LONG_AGO))
    return min((reviewed for _, reviewed, _ in reviews), default=None), reviews
