"""The quick fixes of a store's findings. Each is offered for one line, and planned only once it is chosen."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from recall_ls.core.checks.ids import moved_copy
from recall_ls.core.checks.text import mark_span
from recall_ls.core.markdown.document import Placed
from recall_ls.core.markdown.nodes import Entry, Form, Mark, Node, Prose, State
from recall_ls.core.memory.collection import MemoryFile, Store, Tag, Tier
from recall_ls.core.memory.records import RecordChange
from recall_ls.core.memory.review import Status
from recall_ls.core.plans import FileChange, Plan
from recall_ls.core.plans.moves import Move, plan_moves, remove_entries
from recall_ls.core.plans.tagging import NewId, tag_entries
from recall_ls.core.text.edits import Span, insert, replace

_KEEP_AS_REFERENCE = "Add an ID, and keep this one as a reference"


class Repair(NamedTuple):
    key: str
    """Tells it from the other repairs of its line, also after the store has changed."""
    title: str
    code: str
    line: int
    """The line of the finding that it mends."""
    plan: Callable[[NewId], Plan]
    preferred: bool = False


def repairs(store: Store, file: MemoryFile, placed: Placed[Node]) -> Iterator[Repair]:
    line, node, headings = placed
    if node.unsettled:
        return
    if isinstance(node, Prose):
        if node.form is Form.OTHER_BULLET:
            plan = partial(_make_entry, file, line, node)
            yield Repair("dash", "Make it a `- ` entry", "other-bullet", line, plan, preferred=True)
        return
    for mark in node.tags:
        tag = Tag(file, line, node, headings, mark)
        if mark.word in store.duplicates:
            yield from _duplicate_repairs(store, tag)
        if isinstance(node, Entry) and mark.word not in store.records and not store.records.finding:
            plan = partial(_add_record, tag)
            yield Repair("record", "Add the record", "missing-metadata", line + mark.row, plan, preferred=True)
    if isinstance(node, Entry):
        yield from _untagged_repairs(store, file, line, node)


def archive_untagged(store: Store, file: MemoryFile, line: int, entry: Entry) -> Plan:
    return Plan(plan_moves(store, [Move(file, line, entry, Tier.ARCHIVE)]))


def _untagged_repairs(store: Store, file: MemoryFile, line: int, entry: Entry) -> Iterator[Repair]:
    def tag(new_id: NewId) -> Plan:
        return Plan((tag_entries(file, [(line, entry, new_id())]),))

    if entry.state is State.UNTAGGED:
        yield Repair("tag", "Tag this entry", "untagged-entry", line, tag, preferred=True)
    elif entry.state is State.MULTI_LINE:
        yield Repair("tag-anyway", "Tag this entry anyway", "multi-line-entry", line, tag, preferred=True)
    owned = store.tags([mark.word for mark in entry.misplaced]) if entry.misplaced else {}
    for row in sorted({mark.row for mark in entry.misplaced}):
        movable = [mark for mark in entry.misplaced if mark.row == row and mark.word not in owned]
        for mark in movable:
            title = f"Move {'the ID' if len(entry.misplaced) == 1 else mark.word} to the end"
            plan = partial(_move_id, file, line, entry, mark)
            yield Repair(f"move-{mark.start}", title, "misplaced-id", line + row, plan, len(movable) == 1)
        if not entry.malformed:
            yield Repair("add-id", _KEEP_AS_REFERENCE, "misplaced-id", line + row, tag, preferred=not movable)


def _duplicate_repairs(store: Store, tag: Tag) -> Iterator[Repair]:
    line, other = tag.place.span.line, moved_copy(store, tag)
    refers = tag.mark.row > 0 and other is None  # As in `- **evidence**: see ^tr…`.
    renew = partial(_renew_id, tag)
    yield Repair("new-id", "Give this copy a new ID", "duplicate-id", line, renew, not (other or refers))
    if refers:
        yield Repair("refer", _KEEP_AS_REFERENCE, "duplicate-id", line, partial(_renew_id, tag, keep=True), True)
    if other:
        there = store.name(other.file.path)
        keep_here, keep_there = partial(_drop_copy, store, other, tag), partial(_drop_copy, store, tag, other)
        yield Repair("keep-here", f"Keep it here, and remove the copy in {there}", "duplicate-id", line, keep_here)
        yield Repair("keep-there", f"Remove this copy, and keep the one in {there}", "duplicate-id", line, keep_there)


def _make_entry(file: MemoryFile, line: int, bullet: Prose, _: NewId) -> Plan:
    width, text = (1, "-") if bullet.lines[0][1] == " " else (2, "- ")
    return Plan((FileChange(file.path, file.text, (replace(Span(line, 0, width), text),)),))


def _add_record(tag: Tag, _: NewId) -> Plan:
    return Plan(records=(RecordChange(tag.mark.word, tag.file.tier),))


def _move_id(file: MemoryFile, line: int, entry: Entry, mark: Mark, _: NewId) -> Plan:
    number, text = line + mark.row, entry.lines[mark.row]
    # The white space before the ID goes with it, unless that is the bullet's own or the line's indent.
    opens_line = text[: mark.start].strip() in ("", "-")
    start, end = (mark.start, mark.end + text[mark.end].isspace()) if opens_line else (mark.start - 1, mark.end)
    edits = replace(Span(number, start, end), ""), insert(number, len(text), f" ^{mark.word}")
    return Plan((FileChange(file.path, file.text, edits, (RecordChange(mark.word, file.tier),)),))


def _renew_id(tag: Tag, new_id: NewId, *, keep: bool = False) -> Plan:
    id_ = new_id()
    edit = replace(mark_span(tag.line, tag.mark), f"^{tag.mark.word} ^{id_}" if keep else f"^{id_}")
    records = (RecordChange(id_, tag.file.tier),) if isinstance(tag.node, Entry) else ()
    return Plan((FileChange(tag.file.path, tag.file.text, (edit,), records),))


def _drop_copy(store: Store, dropped: Tag, kept: Tag, _: NewId) -> Plan:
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
    on_disk = FileChange(kept.file.path, kept.file.text, (), keeps=(kept.node.lines,))
    removal = remove_entries(store, dropped.file.path, dropped.file.document, [(dropped.line, dropped.node)])
    return Plan((on_disk, removal._replace(records=tuple(records))))
