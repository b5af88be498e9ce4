"""Turns memory files into the passages that recall ranks."""

from pathlib import Path
from typing import NamedTuple

from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.nodes import Entry, Form, Heading
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import MemoryFile, Role, Tier
from recall_ls.core.memory.records import Records
from recall_ls.core.memory.review import Status, status_of
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.lines import count_line_ends
from recall_ls.search.engine import Passage, Subject


class Origin(NamedTuple):
    line: int
    id: str | None
    status: Status


class FilePassages(NamedTuple):
    path: Path
    tier: Tier
    passages: tuple[Passage, ...]
    origins: list[Origin]


def passages_of(collection: Collection, file: MemoryFile) -> FilePassages:
    """The same object for as long as they are the same, so that ranking can cache by identity."""
    known: tuple[Records, FilePassages] | None = file.memo.get(passages_of)
    if known is None or known[0] is not collection.records:
        found = _passages(file, collection.records, subject_of(file).topic if file.is_topic else _title(file))
        known = file.memo[passages_of] = collection.records, known[1] if known and known[1] == found else found
    return known[1]


def subject_of(file: MemoryFile) -> Subject:
    """What a topic is about: its header or, failing that, its first heading and its file name."""
    subject: Subject | None = file.memo.get(subject_of)
    if subject is None:
        heading = None if file.header.title else _first_heading(file)
        title = file.header.title or (heading and heading.text) or file.path.stem
        description = file.header.description or (file.path.stem.replace("-", " ").replace("_", " ") if heading else "")
        subject = file.memo[subject_of] = Subject(mask_secrets(title), mask_secrets(description))
    return subject


def _passages(file: MemoryFile, records: Records, title: str) -> FilePassages:
    # The whole text is masked, because a private key can span several paragraphs.
    document = parse(mask_secrets(file.text), file.labels, file.document)
    first_line = count_line_ends(file.text.removesuffix(file.body)) if file.is_topic else 0
    # An index's links say nothing that their topics do not.
    linking = {link.span.line for link in file.links} if file.role is Role.INDEX else set()
    title = mask_secrets(title)
    passages, origins = [], []
    for line, node, headings in document.nodes():
        if isinstance(node, Heading) or not node.text or line < first_line or line in linking:
            continue
        status = status_of(node, headings, file.tier, records)
        is_entry = isinstance(node, Entry) and file.gets_ids
        heading = headings[-1].text if headings else ""
        is_prose = isinstance(node, Entry) or (node.form is not Form.CODE and node.text[0] != ">")
        is_note = is_prose and (file.is_live or file.role is Role.NOTES)
        live = status in (Status.ACTIVE, Status.UNSETTLED)
        passages.append(Passage(node.text, heading, title, live=live, entry=is_entry or is_note))
        origins.append(Origin(line, node.id if is_entry and isinstance(node, Entry) else None, status))
    return FilePassages(file.path, file.tier, tuple(passages), origins)


def _title(file: MemoryFile) -> str:
    """What all of a file is about. Working memory is about anything, and a daily log's name is its date."""
    if file.tier is Tier.WORKING or file.role is Role.INDEX:
        return ""
    first = _first_heading(file)
    return first.text if first and first.level == 1 and file.tier is not Tier.DAILY else file.path.stem


def _first_heading(file: MemoryFile) -> Heading | None:
    return next((heading for section in file.document.sections for heading in section.chunk.headings), None)
