"""Saves a new memory in its host's form: an entry with its ID and record, or a topic with its header and index line."""

import re
from collections.abc import Callable, Container, Iterator, Sequence, Set
from itertools import count
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.files.records import RecordChange
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.header.quoting import as_value
from recall_ls.core.markdown.header.trigger_writing import trigger_lines
from recall_ls.core.markdown.header.triggers import Trigger
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import append_line, index_line
from recall_ls.core.memory.names import folded
from recall_ls.core.operations import CreateFile, EditFile, Plan
from recall_ls.core.plans.moves import append_entries
from recall_ls.core.plans.naming import is_portable, slug, topic_path
from recall_ls.core.plans.topic_draft import Full, TopicDraft
from recall_ls.core.plans.topics import readable
from recall_ls.core.plans.triggers import require_room
from recall_ls.core.text.lines import line_end_of, split_lines
from recall_ls.core.text.wording import clipped
from recall_ls.core.twins.finder import TwinFinder
from recall_ls.core.twins.statements import Statement, statements_like

_NAME_WORDS = 6
_SENTENCE = re.compile(r".{12,}?(?:(?<!\b\w\.\w)[.!?](?=\s)|[。！？])|.+")


class NewMemory(NamedTuple):
    text: str
    name: str | None = None
    description: str | None = None
    type: str | None = None
    triggers: tuple[Trigger, ...] = ()


def find_copy(collection: Collection, text: str, unrecalled: Container[Path] = ()) -> Statement | None:
    """A live entry, note or topic that says the same."""
    text = text.strip().removeprefix("- ")
    said = [one for one in statements_like(collection, text) if one.file.path not in unrecalled]
    twin = TwinFinder().find([text, *(one.text for one in said)]).get(0)
    return said[twin - 1] if twin else None


def plan_completing(collection: Collection, file: MemoryFile, entry: Entry | None) -> Plan:
    """What a copy lacks if the run that saved it was cut short."""
    if entry and entry.id and file.gets_ids:
        missing = [] if entry.id in collection.records else [RecordChange(entry.id, file.tier)]
        return Plan().recording(collection.location.records, missing)
    is_due = file.role is Role.TOPIC and not collection.is_demoted(file) and file.path not in collection.indexed
    return plan_listing(TopicDraft(collection), [file]) if is_due else Plan()


def plan_entry(store: Collection, path: Path, text: str, id_: str) -> Plan:
    first, *rest = split_lines(text.strip().removeprefix("- "))
    written = "\n".join([f"- {first.strip()} ^{id_}", *(f"  {line}".rstrip() for line in rest)])
    nodes = [placed.node for placed in parse(written, store.settings.attribute_labels).nodes()]
    if len(nodes) != 1 or not isinstance(entry := nodes[0], Entry) or [tag.word for tag in entry.tags] != [id_]:
        raise RecallError("That text would not be read as one entry. Put any ID, bracket or fence in it in backticks.")
    part = store.location.part_of(path)
    assert part
    change, _ = append_entries(
        store, path, [entry], f"# {path.stem if part.tier is not Tier.WORKING else 'Working memory'}"
    )
    return Plan((change,)).recording(store.location.records, [RecordChange(id_, part.tier)])


def plan_note(collection: Collection, path: Path, text: str) -> Plan:
    """Adds to a file whose parts have no IDs: a paragraph to a topic, and a bullet to any other."""
    file = readable(collection, path) if path in collection.files else None
    before, lines = file.text if file else "", split_lines(text.strip())
    if not (file and file.is_topic):
        lines = [f"- {lines[0].removeprefix('- ')}", *(f"  {line}".rstrip() for line in lines[1:])]
    last = split_lines(before.removesuffix(line_end := line_end_of(before)))[-1]
    is_in_list = last.startswith(("- ", "  ")) and lines[0].startswith("- ")
    edit = append_line(before, line_end.join(lines if is_in_list or not last.strip() else ["", *lines]))
    if edit is None:
        raise RecallError(f"{path} ends inside a fence, a comment or a merge conflict. Close that first.")
    change = EditFile(path, before, (edit,), is_news=True) if file else CreateFile(path, edit.text)
    is_loaded = not (file and file.is_topic)
    load = collection.host.load(collection.key(path), str(change.texts[1]), collection.tuning) if is_loaded else None
    if load and load.overflow:
        raise Full(f"{path} is full, and {collection.host.label} would not load all of it. Shorten it first.")
    return Plan((change,))


def plan_topic(folder: Collection, beside: Path, new: NewMemory) -> Plan:
    path, draft = new_path(folder, beside, new), TopicDraft(folder)
    line_end = line_end_of(folder.index.text if folder.index else "")
    text = line_end.join([*header_lines(folder, path, new), *split_lines(new.text.strip()), ""])
    draft.created.append(CreateFile(path, text))
    return plan_listing(draft, [MemoryFile(path, Tier.TOPIC, Role.TOPIC, Content(text))])


def plan_listing(draft: TopicDraft, topics: Sequence[MemoryFile]) -> Plan:
    """Gives topics their lines. If the index is full, they are kept out of it, as demoted ones are."""
    for topic in topics if draft.folder.host.index else ():
        draft.add_to_index(index_line(draft.folder.root, topic))
    try:
        return draft.plan()
    except Full:
        draft.index_lines.clear()
        for topic in topics:
            draft.record(topic.path, demoted=True)
        return draft.plan()


def topic_folder(folder: Collection) -> Path:
    """Where its host keeps topics."""
    return folder.root / next(part.glob for part in folder.host.layout if part.role is Role.TOPIC).partition("*")[0]


def first_sentence(text: str) -> str:
    opening = _SENTENCE.match(" ".join(text.split()))
    return opening[0] if opening else ""


def new_path(
    folder: Collection,
    beside: Path,
    new: NewMemory,
    taken: Set[Path] = frozenset(),
    is_made: Callable[[Path], bool] = lambda path: False,
) -> Path:
    """`taken` are other new topics. `is_made` tells a file that a run which was cut short has left for this one."""
    others = {folded(path.stem) for path in taken}
    if not new.name:
        names = (name for name in _default_names(folder, beside, new) if folded(name) not in others)
        paths = (topic_path(folder, beside, name) for name in names)
        return next(path for path in paths if not folder.names.wiki_target(path.stem) or is_made(path))
    path = topic_path(folder, beside, new.name)
    is_there = folder.names.path_like(path) or path in folder.excluded or _is_named(folder, path.stem)
    if folded(path.stem) in others or (is_there and not is_made(path)):
        raise RecallError(f"The name {path.stem} is taken in {folder.root}. Give another, or edit that topic.")
    return path


def header_lines(folder: Collection, path: Path, new: NewMemory) -> list[str]:
    form, title = folder.host.header, " ".join((new.name or path.stem.replace("-", " ")).split())
    if new.type and not (form and new.type in form.types):
        kinds = f"the types {', '.join(form.types)}" if form and form.types else "no types"
        raise RecallError(f"`{clipped(new.type, 40)}` is not a valid type: {folder.host.label} has {kinds}.")
    require_room(folder.host, new.triggers, path)
    if form is None:
        return [f"# {title}", "", *([" ".join(new.description.split()), ""] if new.description else [])]
    description = " ".join(new.description.split()) if new.description else clipped(first_sentence(new.text), 150)
    key = next(iter(form.keys))
    fields = [f"{key}: {as_value(path.stem if key == 'name' else title)}", f"description: {as_value(description)}"]
    kind = f"type: {new.type or 'project'}"
    fields += ["metadata:", f"  {kind}"] if "metadata" in form.keys else [kind] if form.types else []
    return ["---", *fields, *trigger_lines(new.triggers), "---", ""]


def _default_names(folder: Collection, beside: Path, new: NewMemory) -> Iterator[str]:
    stem = "-".join(slug((new.description or new.text)[:500]).split("-")[:_NAME_WORDS])[:48].strip("-")
    part = folder.location.part_of(beside / f"{stem}.md")
    if not (stem and is_portable(folder, stem) and part and part.role is Role.TOPIC):
        stem = f"note-{stem}".strip("-")
    return (f"{stem}-{number}" if number > 1 else stem for number in count(1))


def _is_named(folder: Collection, name: str) -> bool:
    found = folder.names.wiki_target(name)
    return found in folder.files and found is not None and not folder.files[found].is_archived_topic
