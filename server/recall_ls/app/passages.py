"""Turns memory files into the passages that recall ranks."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from recall_ls.core.markdown.document import Document, parse
from recall_ls.core.markdown.nodes import Entry, Form, Heading, Prose
from recall_ls.core.memory.collection import MemoryFile, Store, Tier
from recall_ls.core.memory.records import Records
from recall_ls.core.memory.review import Status, status_of
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.lines import count_line_ends
from recall_ls.core.topics.folder import TopicFile
from recall_ls.search.engine import Passage, Subject

_NO_RECORDS = Records()


class Origin(NamedTuple):
    line: int
    id: str | None
    status: Status


class FilePassages(NamedTuple):
    path: Path
    tier: Tier
    passages: tuple[Passage, ...]
    origins: list[Origin]


class Passages:
    """Remembers each file's passages for as long as its snapshot lives, so that ranking can cache by identity."""

    def __init__(self) -> None:
        self._of_files: WeakKeyDictionary[MemoryFile, tuple[Records, FilePassages]] = WeakKeyDictionary()
        self._of_topics: WeakKeyDictionary[TopicFile, FilePassages] = WeakKeyDictionary()
        self._subjects: WeakKeyDictionary[TopicFile, Subject] = WeakKeyDictionary()

    def of_store(self, store: Store) -> list[FilePassages]:
        for file in store.files.values():
            known = self._of_files.get(file)
            if known is None or known[0] is not store.records:
                found = _passages(file.path, file.tier, file.document, store.records, _title(file))
                self._of_files[file] = store.records, known[1] if known and known[1] == found else found
        return [self._of_files[file][1] for file in store.files.values()]

    def of_topics(self, files: Iterable[TopicFile]) -> list[FilePassages]:
        found = []
        for file in files:
            if file not in self._of_topics:
                first_line = count_line_ends(file.text.removesuffix(file.body))
                title = self.subject(file).topic
                self._of_topics[file] = _passages(file.path, Tier.TOPIC, file.document, _NO_RECORDS, title, first_line)
            found.append(self._of_topics[file])
        return found

    def of_indexes(self, files: Sequence[TopicFile]) -> list[FilePassages]:
        """The notes that are kept in an index itself. Its links say nothing that their topics do not."""
        for file in files:
            if file not in self._of_topics:
                path, tier, passages, origins = _passages(file.path, Tier.TOPIC, file.document, _NO_RECORDS, "")
                linking = {link.span.line for link in file.links}
                notes = [row for row, origin in enumerate(origins) if origin.line not in linking]
                kept = tuple(passages[row] for row in notes), [origins[row] for row in notes]
                self._of_topics[file] = FilePassages(path, tier, *kept)
        return [self._of_topics[file] for file in files]

    def subject(self, file: TopicFile) -> Subject:
        """What a topic is about: its header or, failing that, its first heading and its file name."""
        if file not in self._subjects:
            title, description = file.header.title, file.header.description
            if not title:
                name = file.path.stem.replace("-", " ").replace("_", " ")
                heading = _first_heading(file.document)
                title = heading or file.path.stem
                description = description or (name if heading else "")
            self._subjects[file] = Subject(mask_secrets(title), mask_secrets(description or ""))
        return self._subjects[file]


def _passages(
    path: Path, tier: Tier, document: Document, records: Records, title: str, first_line: int = 0
) -> FilePassages:
    # The whole text is masked, because a private key can span several paragraphs.
    document = parse(mask_secrets(document.text), document.labels, document)
    title = mask_secrets(title)
    passages, origins = [], []
    for line, node, headings in document.nodes():
        if isinstance(node, Heading) or not node.text or line < first_line:
            continue
        status = status_of(node, headings, tier, records)
        is_entry = isinstance(node, Entry) and tier.gets_ids
        heading = headings[-1].text if headings else ""
        is_note = isinstance(node, Prose) and tier.is_live and node.form is not Form.CODE and node.text[0] != ">"
        live = status in (Status.ACTIVE, Status.UNSETTLED)
        passages.append(Passage(node.text, heading, title, live=live, entry=is_entry or is_note))
        origins.append(Origin(line, node.id if is_entry and isinstance(node, Entry) else None, status))
    return FilePassages(path, tier, tuple(passages), origins)


def _title(file: MemoryFile) -> str:
    """What all of a file is about. Working memory is about anything, and a daily log's name is its date."""
    if file.tier is Tier.WORKING:
        return ""
    first = next((heading for section in file.document.sections for heading in section.chunk.headings), None)
    return first.text if first and first.level == 1 and file.tier is not Tier.DAILY else file.path.stem


def _first_heading(document: Document) -> str:
    return next((heading.text for section in document.sections for heading in section.chunk.headings), "")
