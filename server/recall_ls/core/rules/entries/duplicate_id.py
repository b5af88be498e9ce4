from collections.abc import Iterator
from functools import partial

from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.files.records import RecordChange
from recall_ls.core.fixes import editing
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.tags import Sighting, Tag, tags_in
from recall_ls.core.operations import EditFile, Plan
from recall_ls.core.plans.moves import remove_entries
from recall_ls.core.rules import Context, Finding, Fix, MemoryFile, Role, Severity, Site, collection_rule
from recall_ls.core.rules.entries.misplaced_id import KEEP_AS_REFERENCE
from recall_ls.core.text.edits import replace
from recall_ls.core.text.wording import counted

_MOST_RELATED = 10


@collection_rule("duplicate-id", Severity.ERROR, Role.ENTRIES, in_order=True)
def duplicate_id(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """The same ID appears more than once, for example after an interrupted move.

    Fix: give this copy a new ID, or remove either copy of a moved entry.
    """
    store, last = context.collection, None
    for tag in tags_in(file, store.duplicates) if store.duplicates else ():
        copies, own = store.sightings[tag.mark.word], tag.place
        if copies is not last:
            last, first_places = copies, [copy.place for copy in copies[: _MOST_RELATED + 1]]
        others = tuple([place for place in first_places if place != own][:_MOST_RELATED])
        more = f" and in {counted(len(copies) - 2, 'more place')}" if len(copies) > 2 else ""
        if len(copies) == 2 and _look_moved(*copies):
            advice = "Both are the same entry, perhaps left by a move that was undone or cut short. Remove one copy."
        else:
            advice = "Give one copy a new ID."
        message = f"The ID {tag.mark.word} is also at {store.where(others[0])}{more}. {advice}"
        yield duplicate_id.at(own.span, message, _fixes, others)


def _look_moved(one: Sighting, other: Sighting) -> bool:
    """Good enough for a message. A fix asks `moved_copy`, which compares the text."""
    return one.entry_hash is not None and one.entry_hash == other.entry_hash and one.path != other.path


def _fixes(site: Site) -> Iterator[Fix]:
    store = site.context.collection
    tag = next(tag for tag in tags_in(site.file, store.duplicates) if tag.place.span == site.span)
    other = store.moved_copy(tag)
    refers = tag.mark.row > 0 and other is None  # As in `- **evidence**: see ^tr…`.
    yield Fix("Give this copy a new ID", partial(_renew, tag, site.context, ""), preferred=not (other or refers))
    if refers:
        yield Fix(KEEP_AS_REFERENCE, partial(_renew, tag, site.context, f"^{tag.mark.word} "), preferred=True)
    if other:
        there = store.name(other.file.path)
        yield Fix(f"Keep it here, and remove the copy in {there}", partial(_drop_copy, store, other, tag))
        yield Fix(f"Remove this copy, and keep the one in {there}", partial(_drop_copy, store, tag, other))


def _renew(tag: Tag, context: Context, kept: str) -> Plan:
    id_ = context.new_ids()()
    records = (RecordChange(id_, tag.file.tier),) if isinstance(tag.node, Entry) else ()
    return editing(tag.file, replace(tag.place.span, f"{kept}^{id_}")).recording(
        context.collection.location.records, records
    )


def _drop_copy(store: Collection, dropped: Tag, kept: Tag) -> Plan:
    assert isinstance(dropped.node, Entry)
    tier, records = kept.file.tier, []
    for mark in kept.node.tags:
        fields: dict[str, str] = {"tier": tier}
        record = store.records.get(mark.word)
        if tier is Tier.ARCHIVE:
            fields["status"] = Status.ARCHIVED
        elif record and record.status == Status.ARCHIVED:
            fields["status"] = Status.ACTIVE
        if store.records.is_editable(mark.word):
            records.append(RecordChange(mark.word, tier, fields))
    on_disk = EditFile(kept.file.path, kept.file.text, (), keeps=(kept.node.lines,))
    removal = remove_entries(store, dropped.file.path, dropped.file.document, [(dropped.line, dropped.node)])
    return Plan((on_disk, removal)).recording(store.location.records, records)
