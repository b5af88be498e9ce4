"""Brings back what was deleted or rewritten, from the steps that the journal has."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.files.records import RecordChange, read_records
from recall_ls.core.files.topic_records import read_topic_records
from recall_ls.core.markdown.document import Placed, parse
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import append_line, index_line
from recall_ls.core.memory.listings import Listing, listings
from recall_ls.core.memory.names import folded
from recall_ls.core.operations import CreateFile, Operation, Plan, rewriting, writing
from recall_ls.core.plans.moves import append_entries
from recall_ls.core.text.edits import apply_edits, insert, remove_lines
from recall_ls.core.text.lines import line_counts, line_end_of, same_lines
from recall_ls.core.text.merging import taken_back


class Step(NamedTuple):
    """One write to one file, as the journal has it."""

    change: str
    is_ours: bool
    inverse: Operation

    @property
    def path(self) -> Path:
        return self.inverse.path

    @property
    def before(self) -> str | None:
        return self.inverse.texts[1]

    @property
    def after(self) -> str | None:
        return self.inverse.texts[0]

    @property
    def is_deletion(self) -> bool:
        return isinstance(self.inverse, CreateFile)


class Wanted(NamedTuple):
    """What is to come back in one collection."""

    files: Sequence[Step] = ()
    """Each file as it was before that step."""
    entries: Sequence[tuple[Step, Placed[Entry]]] = ()
    """Each as it stood before that step."""
    is_whole: bool = False
    """Whether all of a change is meant. The index then gets its headings back too."""


def lost_lines(step: Step) -> Counter[str]:
    return line_counts(step.before) - line_counts(step.after)


def removed_entries(store: Collection, step: Step) -> list[Placed[Entry]]:
    """One without an ID counts only if nothing came in its place, since it may have been reworded or tagged."""
    part = store.location.part_of(step.path)
    if not (part and part.role is Role.ENTRIES and step.before and step.after is not None):
        return []
    before, after = (list(parse(text, store.settings.attribute_labels).entries()) for text in (step.before, step.after))
    old, new = ({one.node.id or one.node.lines[0] for one in some} for some in (before, after))
    return [one for one in before if (one.node.id or one.node.lines[0]) not in new and (one.node.id or new <= old)]


def plan_restore(folder: Collection, wanted: Wanted, past: Sequence[Step]) -> Plan:
    """`past` has the newest step first. A file comes back last, so a second run finishes one that was cut short."""
    files = [one for step in wanted.files if (one := _file(folder, step))]
    if wanted.entries:
        return _with_entries(folder, wanted, past, files)
    made = {one.path: one for one in files if isinstance(one, CreateFile)}
    topics = {
        step.path: step
        for step in wanted.files
        if step.path in made and (part := folder.location.part_of(step.path)) and part.role is not Role.INDEX
    }
    records = _topic_records(folder, topics, past) if folder.location.topic_records not in made else []
    return Plan((*_index(folder, topics, past, wanted.is_whole, made), *records, *files), in_order=True)


def present_text(folder: Collection, path: Path) -> str | None:
    """None if there is no such file."""
    if path == folder.location.topic_records:
        return folder.topic_records.text
    if path == folder.location.records:
        return "{}" if folder.exists(path) else None
    file = folder.files.get(folder.names.path_like(path) or path)
    if problem := "is excluded" if path in folder.excluded else file.problem if file else folder.skipped.get(path):
        raise RecallError(f"{path} {problem}, so it is left as it is.")
    return file.text if file else None


def _file(folder: Collection, step: Step) -> Operation | None:
    now, text = present_text(folder, step.path), step.before
    assert text is not None
    if now is None:
        return step.inverse if step.is_deletion else CreateFile(step.path, text)
    if step.is_deletion and not same_lines(now, text) and step.path.suffix != ".json":
        raise RecallError(f"The name {folder.name(step.path)} is taken in {folder.root}. Rename that file first.")
    return None if step.is_deletion or now == text else replace(rewriting(step.path, now, text), is_news=True)


def _index(
    folder: Collection, topics: Mapping[Path, Step], past: Sequence[Step], is_whole: bool, made: Mapping[Path, object]
) -> list[Operation]:
    """Lines come back even if the index is then too long, as it was before."""
    path = folder.index.path if folder.index else folder.root / (folder.host.index or "")
    if not (topics and folder.host.index) or path in made or path in folder.excluded:
        return []
    returning = {at: memory_file(folder, at, step.before or "") for at, step in topics.items()}

    def listed_in(text: str) -> Mapping[Path, list[Listing]]:
        return listings(replace(folder, files={**folder.files, **returning, path: memory_file(folder, path, text)}))

    text = (now := present_text(folder, path)) or ""
    pending = returning.keys() - listed_in(text).keys()
    for step in (one for one in past if one.path == path and one.before):
        lost = folded(unquote("\n".join(lost_lines(step))))
        named = [at for at in pending if any(folded(name) in lost for name in (at.stem, *returning[at].header.names))]
        if not (named and step.before):
            continue
        before, after = listed_in(step.before), listed_in(step.after or "")
        gone = {at for at in named if at in before and at not in after}
        pending -= gone
        # A line that we took out on another occasion was meant to go.
        back = [at for at in before if at in gone and (not step.is_ours or step.change == topics[at].change)]
        if back and is_whole and step.after is not None and same_lines(text, step.after) and _only_removes(step):
            text = step.before
        elif back:
            text = _with_lines(text, step.before, [one for at in back for one in before[at]])
            placed = listed_in(text)
            for at in (at for at in back if at not in placed):
                line = before[at][0].text or index_line(folder.root, returning[at])
                text = apply_edits(text, filter(None, [append_line(text, line.replace("\n", line_end_of(text)))]))
    return [writing(path, now, text)] if text != (now or "") else []


def _only_removes(step: Step) -> bool:
    return line_counts(step.after) <= line_counts(step.before)


def _with_lines(text: str, old: str, listed: Sequence[Listing]) -> str:
    """Each goes where it stood in `old`. One that shared its line with others is left to the caller."""
    without = apply_edits(old, dict.fromkeys(one.removal for one in listed if one.text))
    return _put_back(without, old, text)


def _put_back(without: str, old: str, text: str) -> str:
    """`text` with the lines that `old` has beyond `without`, or as it is if they have no place."""
    result = old if text == without else taken_back(without, old, text)
    return result if result is not None and line_counts(text) <= line_counts(result) else text


def _topic_records(folder: Collection, topics: Mapping[Path, Step], past: Sequence[Step]) -> list[Operation]:
    """Those that went along with the topics."""
    path, patch = folder.location.topic_records, dict[str, Mapping[str, object] | None]()
    for step in (one for one in past if one.path == path and one.before):
        keys = [folder.key(at) for at, deletion in topics.items() if deletion.change == step.change]
        old = read_topic_records(step.before or "") if keys else None
        patch |= {key: old.fields(key) for key in keys if old and not folder.topic_records.fields(key)}
    text = folder.topic_records.patched(patch)
    return [writing(path, folder.topic_records.text, text)] if path and text else []


def _with_entries(store: Collection, wanted: Wanted, past: Sequence[Step], files: list[Operation]) -> Plan:
    """Text comes before records."""
    after, ids = store, dict[str, Tier]()
    for made in (one for one in files if one.path.suffix != ".json"):
        after = _revised(after, made.path, made.texts[1] or "")
    for step, placed in wanted.entries:
        for path, text in _entry(after, step, placed, may_replace=not wanted.is_whole):
            after = _revised(after, path, text)
        ids |= {id_: tags[0].file.tier for id_, tags in after.tags(one.word for one in placed.node.tags).items()}
    whole = {one.path: one for one in files}
    changes = [
        replace(new, text=file.text)
        if isinstance(new := whole.get(path), CreateFile)
        else writing(path, store.files[path].text if path in store.files else None, file.text)
        for path, file in after.files.items()
        if file is not store.files.get(path)
    ]
    if (records := store.location.records) and records in whole:
        return Plan((*changes, whole[records]), in_order=True)
    missing = {id_: tier for id_, tier in ids.items() if id_ not in store.records}
    return Plan(tuple(changes), in_order=True).recording(records, _records(store, missing, past))


def _entry(store: Collection, step: Step, placed: Placed[Entry], *, may_replace: bool) -> Iterator[tuple[Path, str]]:
    """The file that changes, if one does, with its new text."""
    entry, old = placed.node, step.before or ""
    if unread := next((file for file in store.id_files if file.problem), None):
        raise RecallError(f"{unread.path} {unread.problem}, and may hold that entry.")
    if tags := store.tags([entry.id]).get(entry.id) if entry.id else None:
        (tag, *others), text = tags, tags[0].file.text
        if may_replace and tag.node.lines != entry.lines:
            if others or tag.node.unsettled or not isinstance(tag.node, Entry):
                raise RecallError(
                    f"{entry.id} cannot be restored: at {store.where(tag.place)}, that ID is a duplicate, is in a "
                    "merge conflict or is not on an entry. Fix that first."
                )
            removal, line_end = remove_lines(text, tag.line, tag.line + len(tag.node.lines) - 1), line_end_of(text)
            lines = line_end.join(entry.lines) + (line_end if removal.end_column == 0 else "")
            yield tag.file.path, apply_edits(text, [insert(tag.line, 0, lines), removal])
        return
    if any(one.node.lines == entry.lines for file in store.id_files for one in file.document.entries()):
        return
    now, labels = present_text(store, step.path) or "", store.settings.attribute_labels
    without = apply_edits(old, [remove_lines(old, placed.line, placed.line + len(entry.lines) - 1)])
    text = _put_back(without, old, now)
    before, after = (Counter(one.node.lines for one in parse(some, labels).entries()) for some in (now, text))
    if after != before + Counter([entry.lines]):
        heading = store.host.destinations.get(memory_file(store, step.path, "").tier, (None, "# Restored"))[1]
        text = append_entries(store, step.path, [entry], heading, line_end_of(old))[1].text
    yield step.path, text


def _records(store: Collection, ids: Mapping[str, Tier], past: Sequence[Step]) -> Iterator[RecordChange]:
    """Each as it last was, or else a new one."""
    for id_, tier in ids.items():
        texts = (one.before for one in past if one.path == store.location.records and one.before and id_ in one.before)
        old = next((read_records(text).data.get(id_) for text in texts), None)
        yield RecordChange(id_, tier, old if isinstance(old, dict) else {})


def _revised(store: Collection, path: Path, text: str) -> Collection:
    return replace(store, files={**store.files, path: memory_file(store, path, text)})


def memory_file(folder: Collection, path: Path, text: str) -> MemoryFile:
    part = folder.location.part_of(path) or folder.host.layout[0]
    return MemoryFile(path, part.tier, part.role, Content(text), folder.settings.attribute_labels)
