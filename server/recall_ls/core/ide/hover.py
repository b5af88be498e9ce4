"""An entry's record or a topic's facts in plain words, for hovers and hints."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.files.records import Record
from recall_ls.core.findings import whole_line
from recall_ls.core.ide.navigation import mention_at
from recall_ls.core.ide.topics import topic_at, topic_facts
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.nodes import Entry, Prose
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import days_since_review, status_of
from recall_ls.core.memory.tags import Tag
from recall_ls.core.memory.usage import Usage
from recall_ls.core.secrets import mask_quote, mask_secrets
from recall_ls.core.text.edits import Span
from recall_ls.core.text.wording import clipped, days_ago

_TIERS = {Tier.WORKING: "working memory", Tier.REGISTER: "register", Tier.ARCHIVE: "archive"}
_QUOTE_WIDTH = 300


class Description(NamedTuple):
    """Plain text throughout, and not to be taken for markup."""

    span: Span
    id: str
    """Or a topic's file."""
    where: str
    facts: str
    quote: str = ""
    """What the entry says, where it is only mentioned, or the topic's description."""


def describe(
    store: Collection, file: MemoryFile, line: int, column: int, now: datetime, usage: Mapping[Path, Usage]
) -> Description | None:
    """The ID under the cursor, or else the entry or heading there, or else the topic."""
    if (mention := mention_at(file.document, line, column)) and (tags := store.tags([mention.id])):
        here = (file.path, mention.span)
        tag = next((tag for tag in tags[mention.id] if tag.place == here), tags[mention.id][0])
        if tag.place != here:
            quote = clipped(mask_quote(tag.node.text, tag.file.text), _QUOTE_WIDTH)
            return Description(mention.span, mention.id, store.where(tag.place), _facts(store, tag, now), quote)
    for first, node, headings in file.document.nodes_between(line, line) if file.gets_ids else ():
        if not isinstance(node, Prose) and node.tags:
            mark = next((mark for mark in node.tags if first + mark.row == line), node.tags[0])
            facts = _facts(store, Tag(file, first, node, headings, mark), now)
            return Description(whole_line(line, file.document.line(line)), mark.word, _TIERS[file.tier], facts)
    if found := topic_at(store, file, line, column):
        topic, (_, span) = found
        title, quote = excerpt(topic.header.title or "topic", 80), excerpt(topic.header.description or "", _QUOTE_WIDTH)
        facts = "; ".join(topic_facts(store, topic, now, usage.get(topic.path)))
        return Description(span, store.name(topic.path), title, facts, quote)
    return None


def hints(store: Collection, file: MemoryFile, first: int, last: int, now: datetime) -> Iterator[tuple[Span, str]]:
    """A few words for each entry that is pinned, snoozed, muted or superseded."""
    for line, node, headings in file.document.nodes_between(first, last) if file.is_live else ():
        if isinstance(node, Entry) and line >= first:
            record = store.records.get(node.id) or Record()
            if states := _states(record, status_of(node, headings, file.tier, store.records), now):
                yield whole_line(line, node.lines[0]), ", ".join(states)


def _facts(store: Collection, tag: Tag, now: datetime) -> str:
    record = store.records.get(tag.mark.word)
    status = status_of(tag.node, tag.headings, tag.file.tier, store.records)
    facts = _states(record or Record(), status, now)
    if record is None:
        return "; ".join([*facts, "metadata.json cannot be read" if store.records.problem else "no record yet"])
    if record.status not in tuple(Status):
        facts.append(f"status “{clipped(mask_secrets(record.status), 40)}”")
    facts = [*(facts or ["active"]), f"reviewed {days_ago(days_since_review(record, now))}"]
    return "; ".join([*facts, f"created {record.created_at.date()}"] if record.created_at else facts)


def _states(record: Record, status: Status, now: datetime) -> list[str]:
    return [
        *([status.value] if status is not Status.ACTIVE else []),
        *(["pinned"] if record.pinned else []),
        *([f"snoozed until {record.snoozed_until.date()}"] if record.snoozed_until and record.is_snoozed(now) else []),
        *(["muted"] if record.muted else []),
    ]
