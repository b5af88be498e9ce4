"""Takes purged memories out of earlier changes, and leaves the way back for all else."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from unicodedata import normalize

from recall_ls.core.files.sync_conflicts import likely_original, unmarked
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.header.reading import read_header
from recall_ls.core.markdown.links import Syntax, read_links
from recall_ls.core.markdown.nodes import Entry, Node
from recall_ls.core.memory.names import folded
from recall_ls.core.operations import CreateFile, DeleteFile, EditFile, Operation, RenameFile, ResaveFile
from recall_ls.core.plans.merged_text import merge_mark
from recall_ls.core.text import exact_json
from recall_ls.core.text.edits import apply_edits, remove_lines, replace_all
from recall_ls.core.text.lines import split_lines

DISTINCT_LENGTH = 20
"""A shorter line may stand in other memory by chance."""


def body_lines(text: str) -> frozenset[str]:
    lines = map(str.strip, split_lines(text[read_header(text).body_start :]))
    return frozenset(line for line in lines if any(map(str.isalnum, line)))


def _gist(line: str) -> str:
    """What stays the same when a line moves to another file."""
    return re.sub(r"\]\([^()]*\)|\[\[[^\[\]]*\]\]|\]:.*|^#+", "", line).strip()


@dataclass
class Erasure:
    """For one folder. It is shown the newest step first, and so learns what the memories were called before."""

    folder: Path
    index: str | None
    topics: set[Path] = field(default_factory=set)
    lines: set[str] = field(default_factory=set)
    """Those of the topics' bodies, by which a copy is known."""
    names: set[str] = field(default_factory=set)
    """What wiki links call the topics, in lower case."""
    listed: set[str] = field(default_factory=set)
    """The topics' lines in the index, or their parts of a line."""
    ids: set[str] = field(default_factory=set)
    entries: set[str] = field(default_factory=set)
    """Their texts, by which they are known from before they had IDs."""
    _other_paths: set[Path] = field(default_factory=set)
    """The topics' later names and their copies, by which lines and records may know them."""
    _is_anywhere: bool = False
    """Whether any file of the folder may have the topics' lines, as after another program's merge or split."""

    _extracted: dict[Path, set[str]] = field(default_factory=dict)
    """For each file, the lines that left it for one of the topics."""

    def __post_init__(self) -> None:
        self._file_names = {path.name for path in self.topics}

    @property
    def traces(self) -> set[str]:
        """What shows that a file which cannot be parsed holds a copy."""
        lines = [*self.listed, *self.entries, *self.lines]
        return {*self.ids, *map(str, self.topics), *(line for line in lines if len(line) >= DISTINCT_LENGTH)}

    def change(self, inverses: Sequence[Operation], *, is_ours: bool = True) -> list[Operation | None]:
        """What is left of each step, the newest first. Any of them may tell a name that the others use."""
        self._is_anywhere = not is_ours
        for own in [one for one in inverses if one.path in self.topics and is_ours]:
            self._learn_origins(own, inverses)
        trial = deepcopy(self)
        for inverse in inverses:
            trial._step(inverse)
        self._other_paths |= trial._paths
        self.names |= trial.names
        return list(map(self._step, inverses))

    def _learn_origins(self, own: Operation, inverses: Sequence[Operation]) -> None:
        """A topic's text may have come from others that were merged into it, or from the file it was extracted from."""
        now, was = (text or "" for text in own.texts)
        for other in (one for one in inverses if one.path not in self.topics and one.path.suffix != ".json"):
            if isinstance(other, CreateFile) and len((mark := merge_mark(other.path)).findall(now)) > len(
                mark.findall(was)
            ):
                self.topics.add(other.path)
                self.lines |= body_lines(other.text)
                self.names.add(folded(other.path.stem))
            elif isinstance(other, EditFile) and isinstance(own, DeleteFile):
                left = set(map(_gist, body_lines(now))) - set(map(_gist, body_lines(other.before)))
                self._extracted.setdefault(other.path, set()).update(
                    line for line in body_lines(other.after) if _gist(line) in left
                )

    def _step(self, inverse: Operation) -> Operation | None:
        if isinstance(inverse, RenameFile):
            if inverse.path in self._extracted:
                self._extracted[inverse.to] = self._extracted.pop(inverse.path)
            return self._rename(inverse)
        if isinstance(inverse, CreateFile):  # Before that, the name was another file's.
            self._extracted.pop(inverse.path, None)
        texts = [text for text in inverse.texts if text is not None]
        is_copy = all(self._is_copy(inverse.path, text) for text in texts)
        # A file that was forgotten has its only copy here. It goes whole only if it says nothing else.
        if inverse.path in self._paths and isinstance(inverse, CreateFile) and not is_copy:
            self._give_up(inverse.path)
        # A topic's conflict copies are versions of it.
        if unmarked(inverse.path) in self.topics or inverse.path in self.topics or is_copy:
            self.lines.update(*map(body_lines, texts))
            self._other_paths.add(inverse.path)
            return None
        for text in texts:  # One side may have the ID of an entry that the other has without.
            self._without(inverse.path, text)
        before, after = (self._without(inverse.path, text or "") for text in inverse.texts)
        if isinstance(inverse, CreateFile | DeleteFile):
            return replace(inverse, text=before or after)
        if isinstance(inverse, ResaveFile):
            return replace(inverse, before=before, after=after)
        assert isinstance(inverse, EditFile)
        saved = inverse.saved and self._without(inverse.path, inverse.saved)
        if (before, after, saved) == (*inverse.texts, inverse.saved):
            return inverse
        return (
            replace(inverse, before=before, edits=(replace_all(before, after),), saved=saved)
            if before != after
            else None
        )

    def title(self, title: str, names: Iterable[str]) -> str:
        for name in (*names, *self.ids):
            title = re.sub(rf"(?<![^\s“])(?:\S*/)?{re.escape(name)}(?![\w.-])", "a purged memory", title)
        return title

    def is_moved(self, path: Path, lines: list[str]) -> bool:
        """Whether text that was moved to a file is purged."""
        return path in self._paths or not self._without(path, "\n".join(lines))

    @property
    def _paths(self) -> set[Path]:
        return self.topics | self._other_paths

    def _give_up(self, path: Path) -> None:
        """Until it was renamed or forgotten, another topic had that name."""
        self.topics.discard(path)
        self._other_paths.discard(path)

    def _rename(self, inverse: RenameFile) -> RenameFile | None:
        if inverse.path not in self.topics:
            self._give_up(inverse.to)
            return inverse
        self.topics.remove(inverse.path)
        self._other_paths.add(inverse.path)
        self.topics.add(inverse.to)
        self._file_names.add(inverse.to.name)
        self.names.add(folded(inverse.to.stem))
        return None

    def _is_index(self, path: Path) -> bool:
        return likely_original(path).name == self.index

    def _is_copy(self, path: Path, text: str) -> bool:
        if not self.lines or path.suffix == ".json" or self._is_index(path):
            return False
        lines = body_lines(text)
        return lines <= self.lines and (path in self._paths or len("".join(lines)) >= DISTINCT_LENGTH)

    def _without_shared_lines(self, path: Path, text: str) -> str:
        """A namesake may be an earlier version, or another project's copy. It keeps the words that are its own."""
        is_namesake = not self._file_names.isdisjoint((path.name, likely_original(path).name))
        is_suspect = is_namesake or (self._is_anywhere and path.is_relative_to(self.folder))
        lines = body_lines(text) if is_suspect and self.lines else frozenset()
        shared = [line for line in lines & self.lines if len(line) >= DISTINCT_LENGTH and line[0] != "#"]
        if not path.is_relative_to(self.folder) and 2 * len("".join(shared)) <= len("".join(lines)):
            return text
        rows = (row for row, line in enumerate(split_lines(text)) if any(one in line for one in shared))
        return apply_edits(text, [remove_lines(text, row, row) for row in rows])

    def _without(self, path: Path, text: str) -> str:
        if path.suffix == ".json":
            return self._without_records(path, text)
        if extracted := self._extracted.get(path):
            moved = (row for row, line in enumerate(split_lines(text)) if line.strip() in extracted)
            text = apply_edits(text, [remove_lines(text, row, row) for row in moved])
        if not (self.ids or self._is_index(path)):
            return self._without_shared_lines(path, text)
        rows = (line + row for line, node, _ in parse(text).nodes() for row in self._rows(path, node))
        return apply_edits(text, [remove_lines(text, row, row) for row in rows])

    def _rows(self, path: Path, node: Node) -> Iterator[int]:
        is_own = path.is_relative_to(self.folder)
        if isinstance(node, Entry) and (node.id in self.ids or (is_own and not node.id and node.text in self.entries)):
            self.entries.add(node.text)
            yield from range(len(node.lines))
        elif self._is_index(path):
            depth = None
            for row, line in enumerate(node.lines):
                indent = len(line) - len(line.lstrip())
                if depth is None or indent <= depth:
                    depth = indent if self._lists(path, line) else None
                yield from [] if depth is None else [row]

    def _lists(self, index: Path, line: str) -> bool:
        is_own = index.is_relative_to(self.folder)
        if is_own and any(one in line for one in self.listed if "[" in one or len(one) >= DISTINCT_LENGTH):
            return True
        for link in read_links(line.strip())[:1]:
            if link.syntax is Syntax.WIKI:
                return folded(link.target) in self.names and is_own
            return index.parent / link.target in self._paths
        return False

    def _without_records(self, path: Path, text: str) -> str:
        data, flaw = exact_json.loads(text or "{}")
        records = data.get("topics", data) if not flaw and isinstance(data, dict) else None
        if not isinstance(records, dict):
            return text
        topics = (one.relative_to(self.folder).as_posix() for one in self._paths if self.folder in one.parents)
        keys = {*self.ids, *(normalize("NFC", key) for key in topics if path.is_relative_to(self.folder))}
        gone = [key for key, record in records.items() if key in keys or self._keeps_line(record)]
        for key in gone:
            del records[key]
        return exact_json.rewritten(text, data) if gone else text

    def _keeps_line(self, record: object) -> bool:
        line = record.get("index_line") if isinstance(record, dict) else None
        return isinstance(line, str) and line.partition("\n")[0].strip() in self.listed
