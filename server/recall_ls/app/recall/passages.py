"""Turns memory files into the passages that recall ranks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from weakref import WeakKeyDictionary

from recall_ls.app.recall.hits import FilePassages, Origin
from recall_ls.app.recall.results import HEADING_SEPARATOR
from recall_ls.core.files.file import MemoryFile, cached
from recall_ls.core.files.kinds import Role, Status, Tier
from recall_ls.core.files.records import Records
from recall_ls.core.markdown.document import Document, Placed, parse
from recall_ls.core.markdown.nodes import Entry, Form, Heading, Node, Prose
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import status_of, topic_status
from recall_ls.core.secrets import MASK, mask_repeats, mask_secrets
from recall_ls.core.text.lines import count_line_ends
from recall_ls.search.excerpts.snippets import windows
from recall_ls.search.values import FileGroup, Passage, Purpose

_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_TAG = re.compile(r"[^\s\[\]\"',-][^\[\]\"',\r\n]*")


_Row = tuple[Passage, Origin]

_of_collections: WeakKeyDictionary[Collection, dict[Path, FilePassages]] = WeakKeyDictionary()


def passages_of(collection: Collection) -> dict[Path, FilePassages]:
    """An unchanged file gives the same objects, so that ranking can cache by identity.

    A line of an index that leads to a topic is among that topic's passages, and not the index's.
    """
    if collection not in _of_collections:
        index_lines: dict[Path, list[_Row]] = defaultdict(list)
        found = {file.path: _of_index(collection, file, index_lines) for file in collection.with_role(Role.INDEX)}
        for path, file in collection.files.items():
            if path not in found and collection.is_recalled(file):
                lines = index_lines[path] or _kept_line(collection, file)
                found[path] = _of_file(collection, file, lines, topic_status(collection, file))
        _of_collections[collection] = found
    return _of_collections[collection]


def _of_file(
    collection: Collection, file: MemoryFile, index_lines: list[_Row], status: Status = Status.ACTIVE
) -> FilePassages:
    known, records = file.memo.get(FilePassages), collection.records
    key = index_lines, status, collection.tuning.project_paths
    if known is None or known[0] is not records or known[1] != key:
        is_topic = file.is_topic or file.is_archived_topic
        read = collection.settled(file)
        if is_topic:
            found = _with_aliases(_of_topic(read), index_lines)
        else:
            found = _of_entries(read, records) if collection.host.records else _of_notes(read)
            asides = collection.host.asides(collection.key(file.path), read.text, collection.tuning)
            found = _set_aside(found, set(asides))
        found = found if status is Status.ACTIVE else _retired(found, status)
        if read.cache:
            found = found._replace(passages=FileGroup(found.passages).kept_by(read.worked_out))
        known = file.memo[FilePassages] = records, key, known[2] if known and known[2] == found else found
    passages: FilePassages = known[2]
    return passages


def _kept_line(folder: Collection, topic: MemoryFile) -> list[_Row]:
    """A line that has left the index may say what its topic does not."""
    line = mask_secrets(folder.kept_line(topic).removeprefix("- "))
    return [(Passage(line), Origin(topic.path, 0, line))] if line else []


def _retired(topic: FilePassages, status: Status) -> FilePassages:
    """An archived or superseded topic is only searched."""
    passages = tuple(
        passage._replace(live=False, purpose="alias" if passage.purpose == "alias" else "prose")
        for passage in topic.passages
    )
    return FilePassages(passages, tuple(origin._replace(status=status) for origin in topic.origins), topic.description)


def _set_aside(notes: FilePassages, lines: set[int]) -> FilePassages:
    """What starts on one of these lines is only searched."""
    passages = (
        passage._replace(live=False, purpose="prose") if origin.line in lines else passage
        for passage, origin in zip(notes.passages, notes.origins, strict=True)
    )
    return notes._replace(passages=tuple(passages)) if lines else notes


def _of_entries(file: MemoryFile, records: Records) -> FilePassages:
    return _gathered(list(_rows(file, records, _title(file))))


@cached
def _of_notes(file: MemoryFile) -> FilePassages:
    return _of_entries(file, Records())


def _with_aliases(topic: FilePassages, index_lines: list[_Row]) -> FilePassages:
    """They follow its header and its tags."""
    (passages, origins, description), title = topic, topic.passages[0].title
    at = 1 + (len(passages) > 1 and passages[1].purpose == "alias")
    aliases = (Passage(_LINK.sub(r"\1", one.text), title=title, purpose="alias") for one, _ in index_lines)
    lines = (origin for _, origin in index_lines)
    return FilePassages((*passages[:at], *aliases, *passages[at:]), (*origins[:at], *lines, *origins[at:]), description)


@cached
def _of_topic(file: MemoryFile) -> FilePassages:
    """Without a header, a topic goes by its first heading, its file name and its opening passage."""
    header, heading = file.header, next((heading.text for heading in _headings(file.document)), "")
    title = mask_secrets(header.title or heading or file.path.stem)
    description = mask_secrets(header.description or "")
    name = mask_secrets(file.path.stem.replace("-", " ").replace("_", " ")) if heading and not header.title else ""

    def row(start: int, text: str, shown: str, purpose: Purpose) -> _Row:
        return Passage(text, title=title, purpose=purpose), Origin(file.path, count_line_ends(file.text[:start]), shown)

    field = header.field("description")
    summary = ": ".join(filter(None, (title, description or name)))
    rows = [row(field.key_start if field else 0, summary, description or title, "header")]
    fields = [field for field in header.fields if "tags" in map(str.lower, field.path)]
    if tags := mask_secrets(
        ", ".join(tag.strip() for one in fields for tag in _TAG.findall(file.text, one.start, one.end))
    ):
        rows.append(row(fields[0].key_start, tags, f"tags: {tags}", "alias"))

    first_line = count_line_ends(file.text.removesuffix(file.body))
    body = [(passage, origin) for passage, origin in _rows(file, Records(), title) if origin.line >= first_line]
    if body and not description:
        body[0] = body[0][0]._replace(purpose="header"), body[0][1]
    if any(MASK in passage.text for passage, _ in body):
        hide = partial(mask_repeats, source=file.text)
        rows = [(one._replace(text=hide(one.text)), at._replace(text=hide(at.text))) for one, at in rows]
        description = hide(description)
    return _gathered([*rows, *body], description)


def _of_index(collection: Collection, index: MemoryFile, index_lines: dict[Path, list[_Row]]) -> FilePassages:
    """Its notes. The lines that lead to topics are added to `index_lines`."""
    targets, of_archived = defaultdict(list), set()
    _, links, reached, _ = collection.followed(index)
    for link, target in zip(links, reached, strict=True):
        if not target and any(map(collection.names.archived_from, collection.names.targets(index, link))):
            of_archived.add(link.span.line)
        targets[link.span.line].append(target)
    notes = []
    whole = _of_file(collection, index, [])
    for passage, origin in zip(whole.passages, whole.origins, strict=True):
        first = origin.line + origin.text.count("\n", 0, origin.start)
        lines = range(first, first + passage.text.rstrip().count("\n") + 1)
        linked = dict.fromkeys(path for line in lines for path in targets.get(line, ()))
        topics = [file for path in linked if path and (file := collection.files.get(path)) and is_written_topic(file)]
        for topic in topics:
            index_lines[topic.path].append((passage, origin))
        is_copy = any(file.is_inert for path in linked if path and (file := collection.files.get(path)))
        if (
            not topics
            and not is_copy
            and of_archived.isdisjoint(lines)
            and collection.excluded.keys().isdisjoint(linked)
        ):
            notes.append((passage._replace(purpose="prose") if linked else passage, origin))
    return _gathered(notes)


def is_written_topic(file: MemoryFile) -> bool:
    return file.is_topic and bool(file.text) and not file.text.isspace()


def _rows(file: MemoryFile, records: Records, title: str) -> Iterator[_Row]:
    # The whole text is masked, because a private key can span several paragraphs.
    document = parse(mask_secrets(file.text), file.labels, file.document)
    title, has_title = mask_secrets(title), _has_title(document)
    for line, node, headings in _with_text(document):
        status = status_of(node, headings, file.tier, records)
        live, purpose = status in (Status.ACTIVE, Status.UNSETTLED), _purpose(file, node)
        # The file's title is left out above another heading, since it is the same for all.
        names = tuple(heading.text for heading in headings[has_title and len(headings) > 1 :] if heading.text)
        id_ = node.id if isinstance(node, Entry) and file.gets_ids else None
        for start, end in [(0, len(node.text))] if file.gets_ids and purpose == "entry" else windows(node.text):
            passage = Passage(node.text[start:end], HEADING_SEPARATOR.join(names), title, live, purpose, start > 0)
            yield passage, Origin(file.path, line, node.text, start, names, id_, status)


def _purpose(file: MemoryFile, node: Node) -> Purpose:
    if file.is_topic:
        return "body"
    has_notes = file.role in (Role.INDEX, Role.NOTES)
    if isinstance(node, Prose):
        is_note = (file.is_live or has_notes) and node.form is not Form.CODE and node.text[0] != ">"
        return "entry" if is_note else "prose"
    return "entry" if isinstance(node, Entry) and (file.gets_ids or has_notes) else "prose"


def _with_text(document: Document) -> Iterator[Placed[Node]]:
    """A heading is matched through what stands under it. One with nothing there is a passage itself."""
    nodes = [placed for placed in document.nodes() if placed.node.text]
    for placed, following in zip_longest(nodes, nodes[1:]):
        if not isinstance(placed.node, Heading):
            yield placed
        elif following is None or not any(heading is placed.node for heading in following.headings):
            yield placed._replace(headings=placed.headings[:-1])


def _gathered(rows: Sequence[_Row], description: str = "") -> FilePassages:
    return FilePassages(tuple(passage for passage, _ in rows), tuple(origin for _, origin in rows), description)


def _title(file: MemoryFile) -> str:
    """What all of a file is about. Working memory is about anything, and a daily log's name is its date."""
    if file.tier is Tier.WORKING or file.role is Role.INDEX:
        return ""
    is_titled = _has_title(file.document) and file.tier is not Tier.DAILY
    return _headings(file.document)[0].text if is_titled else file.path.stem


def _has_title(document: Document) -> bool:
    """Whether its first heading, and no other, is of level 1."""
    return [at for at, heading in enumerate(_headings(document)) if heading.level == 1] == [0]


def _headings(document: Document) -> list[Heading]:
    return [heading for section in document.sections for heading in section.chunk.headings]
