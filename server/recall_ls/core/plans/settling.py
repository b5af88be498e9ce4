"""Settles a sync program's conflict copy: tells what it adds to its original, merges that in, and removes it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.files.comparing import compare, with_stamps_of
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.merge.by_name import merge_file
from recall_ls.core.files.merge.markers import MARKER_SIZE, differences, with_markers
from recall_ls.core.files.sync_conflicts import ADOPTED_MARK
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import is_marked_superseded
from recall_ls.core.operations import DeleteFile, EditFile, Plan, rewriting
from recall_ls.core.text import exact_json
from recall_ls.core.text.lines import line_end_of, lines_with_ends, same_lines, split_lines

_UNSET = {"pinned": False, "muted": False, "snoozed_until": None, "status": "active"}
"""A record has these values until the user sets another."""


class PastVersion(NamedTuple):
    text: str
    was_changed_by_us: bool


class Merge(NamedTuple):
    text: str | None
    """The original with what the copy adds. None if the two conflict."""
    added: Sequence[str] = ()
    doubt: str = ""
    """Why only the user can decide on it, as a clause."""


@dataclass
class Versions(ABC):
    """An original and its copy. Each consists of parts: lines, or the fields of records."""

    folder: Collection
    path: Path
    original: Content
    copy_path: Path
    copy: Content
    past: Sequence[PastVersion]
    """Of the original, the oldest first."""

    @abstractmethod
    def parts(self, text: str) -> list[str]:
        """As a preview shows them."""

    @abstractmethod
    def merge(self, without: Set[str] = frozenset()) -> Merge:
        """`without` are parts of the copy to leave out."""

    def marked(self) -> str | None:
        """Both texts, with markers round each difference. None for records, and where IDs would be doubled."""
        return None

    @abstractmethod
    def replacement(self) -> str | None:
        """The copy's text, to stand in the original's place. None if it cannot."""

    def deleted(self) -> set[str]:
        """The parts that the original once had and has lost.

        A sync program may have moved our last version aside for the other machine's, which deletes nothing.
        """
        now = set(self.parts(self.original.text))
        is_swapped = not now <= set(self.parts(self.copy.text))
        known = [
            one
            for at, one in enumerate(self.past)
            if not (is_swapped and at and not one.was_changed_by_us and same_lines(one.text, self.copy.text))
        ]
        return {part for one in known for part in self.parts(one.text)} - now

    def plan(self, text: str) -> Plan:
        removal = DeleteFile(self.copy_path, self.copy.text, self.copy.encoding)
        return Plan((taking_in(self.path, self.original.text, text), removal), in_order=True)


class MarkdownVersions(Versions):
    def parts(self, text: str) -> list[str]:
        return [line.rstrip() for line in split_lines(text) if line.strip()]

    def merge(self, without: Set[str] = frozenset()) -> Merge:
        file, name = self.folder.files[self.path], self.folder.name(self.path)
        theirs = "".join(line for line in self._own_lines if line.rstrip() not in without)
        text, added, row = compare(file, theirs, self._established)
        if not added:
            return Merge(file.text)
        if text is None:
            return Merge(None, added, f"it and {name} have two versions of the text at {name}:{row + 1}")
        if doubled := self._doubled_ids(text):
            return Merge(None, added, f"it has another version of the entry ^{min(doubled)}")
        if file.conflicts or self.folder.files[self.copy_path].conflicts:
            return Merge(None, added, f"it or {name} holds a merge conflict")
        if file.is_topic and is_marked_superseded(self.folder, file):
            return Merge(text, added, f"{name} is marked as superseded, and a new text would end that")
        return Merge(text, added)

    def marked(self) -> str | None:
        if (theirs := self.replacement()) is None or self.folder.files[self.path].gets_ids:
            return None
        pieces = differences(*map(lines_with_ends, (self.original.text, with_stamps_of(self.original.text, theirs))))
        return with_markers(pieces, line_end_of(self.original.text), MARKER_SIZE)

    def replacement(self) -> str | None:
        text = line_end_of(self.original.text).join(split_lines("".join(self._own_lines)))
        return None if self._doubled_ids(text) else text

    @property
    def _established(self) -> set[str]:
        """The lines that every earlier version had. What `adopt` has set aside is known to conflict with any."""
        lines = set(self.parts(self.original.text))
        if self.copy_path.stem.endswith(ADOPTED_MARK):
            return lines
        earlier = [self.parts(one.text) for one in self.past if not same_lines(one.text, self.original.text)]
        return lines.intersection(*earlier) if earlier else set()

    @cached_property
    def _own_lines(self) -> list[str]:
        """The copy's, without the entries that have moved to another file, and index lines that a record keeps."""
        folder, file, lines = self.folder, self.folder.files[self.path], lines_with_ends(self.copy.text)
        if file is folder.index:
            kept = {line for topic in folder.files.values() for line in self.parts(folder.kept_line(topic))}
            return [line for line in lines if line.rstrip() not in kept]
        entries = list(folder.files[self.copy_path].document.entries()) if file.gets_ids else []
        tags = folder.tags(one.node.id for one in entries if one.node.id)
        moved = {
            one.line + row
            for one in entries
            if any(tag.file is not file and tag.node.lines == one.node.lines for tag in tags.get(one.node.id or "", ()))
            for row in range(len(one.node.lines))
        }
        return [line for row, line in enumerate(lines) if row not in moved]

    def _doubled_ids(self, text: str) -> Set[str]:
        def ids(file: MemoryFile) -> Counter[str]:
            return Counter(id_ for section in file.document.sections for id_ in section.chunk.ids)

        file = self.folder.files[self.path]
        if not file.gets_ids:
            return set()
        taken = self.folder.inline_ids().union(*map(ids, self.folder.excluded.values()))
        return {id_ for id_, count in (ids(file.with_text(text)) - ids(file)).items() if id_ in taken or count > 1}


class RecordVersions(Versions):
    def parts(self, text: str) -> list[str]:
        return [_part(path, value) for path, value in _fields(_data(text))]

    def merge(self, without: Set[str] = frozenset()) -> Merge:
        ours, theirs = self.original.text, self.copy.text
        if without:
            theirs = exact_json.dumps(_nested(one for one in _fields(_data(theirs)) if _part(*one) not in without))
        known = set(self.parts(ours))
        added = [part for part in self.parts(theirs) if part not in known]
        text, conflicts = merge_file(self.path.name, "", ours, theirs)
        if not conflicts:
            return Merge(text, [part for part in self.parts(text) if part not in known])
        # Where one side has set a field and the other has not, the first is likely the later one.
        mine, others = dict(_fields(_data(ours))), dict(_fields(_data(theirs)))
        unset = ((path, _UNSET[path[-1]]) for path in mine if path in others and path[-1] in _UNSET)
        base = _nested([*unset, *((path, mine[path]) for path in mine if path == ("format",))])
        text, left = merge_file(self.path.name, exact_json.dumps(base), ours, theirs)
        doubt = (left or conflicts)[0].removesuffix(".").replace("In their version", "in that copy")
        return Merge(None if left else text, added, doubt)

    def replacement(self) -> str | None:
        return None if merge_file(self.path.name, "", "", self.copy.text).conflicts else self.copy.text


def taking_in(path: Path, before: str, after: str) -> EditFile:
    """Even an original that stays as it is must be on disk with that text before its copy goes."""
    edit = EditFile(path, before, ()) if after == before else rewriting(path, before, after)
    return replace(edit, on_disk=True, is_news=True)


def versions_of(folder: Collection, copy: Path, past: Sequence[PastVersion]) -> Versions | None:
    """None unless both can be read."""
    path, is_records = folder.original_of(copy), copy.suffix == ".json"
    contents = {one: file.content for one in (path, copy) if (file := folder.files.get(one))}
    ours, theirs = map((folder.conflicting_records if is_records else contents).get, (path, copy))
    if ours is None or theirs is None or ours.problem or theirs.problem:
        return None
    return (RecordVersions if is_records else MarkdownVersions)(folder, path, ours, copy, theirs, past)


_Field = tuple[tuple[str, ...], Any]


def _data(text: str) -> Mapping[str, Any]:
    data, flaw = exact_json.loads(text)
    return data if isinstance(data, dict) and not flaw else {}


def _fields(data: Mapping[str, Any], *above: str) -> Iterator[_Field]:
    for key, value in data.items():
        yield from _fields(value, *above, key) if isinstance(value, dict) else [((*above, key), value)]


def _nested(fields: Iterable[_Field]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for (*above, last), value in fields:
        reduce(lambda inner, key: inner.setdefault(key, {}), above, data)[last] = value
    return data


def _part(path: tuple[str, ...], value: object) -> str:
    return f"{' '.join(path)}: {' '.join(exact_json.dumps(value).split())}"
