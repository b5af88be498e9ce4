"""Gathers the changes to a topic folder, and orders them so that a second run finishes one that was cut short."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace as changed
from pathlib import Path
from typing import Any

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.conflicts import conflicts
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import topic_key
from recall_ls.core.memory.index import append_line, places
from recall_ls.core.operations import CreateFile, DeleteFile, EditFile, Operation, Plan, RenameFile, writing
from recall_ls.core.text.edits import Edit, apply_edits, insert
from recall_ls.core.text.lines import line_end_of

_MOST_KEPT = 500


class Full(RecallError):
    """A file has no room for more that its host would load."""


class TopicDraft:
    def __init__(self, folder: Collection) -> None:
        self.folder = folder
        self.created: list[CreateFile] = []
        self.renamed: dict[Path, Path] = {}
        self.deleted: list[MemoryFile] = []
        self.taken_in: dict[Path, list[tuple[str, ...]]] = {}
        """For each file, the lines that it takes in and another loses."""
        self._edits: defaultdict[Path, list[Edit]] = defaultdict(list)
        self._records: dict[str, dict[str, Any] | None] = {}
        self.index_lines: list[tuple[str, str | None]] = []

    def edit(self, file: MemoryFile, edit: Edit) -> None:
        """An edit within what an earlier one replaces is moot."""
        if any(first <= edit.line <= last for first, last in conflicts(file.document)):
            raise RecallError(
                f"{self.folder.name(file.path)}:{edit.line + 1} is in a merge conflict. Resolve the conflict first."
            )
        edits = self._edits[file.path]
        other = next((one for one in edits if one == edit or (one[:2] < edit[2:4] and edit[:2] < one[2:4])), None)
        if other is None:
            edits.append(edit)
        elif not (other.text or edit.text):  # Neighbours in a row of links share a comma.
            edits.remove(other)
            self.edit(file, Edit(*min(other[:2], edit[:2]), *max(other[2:4], edit[2:4]), ""))

    def record(self, path: Path, **fields: object) -> None:
        key = self.folder.key(path)
        self._records[key] = (self._records.get(key) or {}) | fields

    def keep(self, file: MemoryFile, digests: Iterable[str], to: Path | None = None) -> None:
        """Settles candidates of a review. `to` is where the file will be, if it moves."""
        kept = dict.fromkeys([*self.folder.kept(file), *digests])
        self.record(to or file.path, kept=list(kept)[-_MOST_KEPT:])

    def rename(self, file: MemoryFile, to: Path) -> None:
        """Its record goes with it."""
        taken = self.folder.names.path_like(to)
        if (taken and taken != file.path) or to in self.folder.excluded or to in self.renamed.values():
            raise RecallError(f"The name {self.folder.name(to)} is taken in {self.folder.root}.")
        self.renamed[file.path] = to
        self.record(to, **self.folder.topic_records.fields(self.folder.key(file.path)))
        self._records[self.folder.key(file.path)] = None

    def delete(self, file: MemoryFile) -> None:
        self.deleted.append(file)
        self._records[self.folder.key(file.path)] = None

    def add_to_index(self, line: str, place: str | None = None) -> None:
        """It goes to one of the index's `places`, if just one has that digest, and otherwise to the end."""
        self.index_lines.append((line, place))

    def kept_lines(self) -> dict[str, str]:
        """The index lines that the records will hold, by the topics' keys."""
        stored = self.folder.topic_records.data.get("topics", {})
        records = stored | {key: new and {**stored.get(key, {}), **new} for key, new in self._records.items()}
        lines = {key: (fields or {}).get("index_line") for key, fields in records.items()}
        return {key: line for key, line in lines.items() if isinstance(line, str)}

    def plan(self) -> Plan:
        """New files come first, and a file goes or moves last, when nothing else is left to do."""
        folder, path = self.folder, self.folder.location.topic_records
        self._check_leaving([*self.renamed, *(file.path for file in self.deleted)])
        edits = {
            path: EditFile(path, folder.files[path].text, tuple(some), keeps=tuple(self.taken_in.get(path, ())))
            for path, some in self._edits.items()
            if some
        }
        changes: list[Operation] = [*self.created]
        # A record says why a line has left the index, so it is written before the line goes and after it returns.
        left = {topic_key(folder, path) for path in (*self.renamed, *(file.path for file in self.deleted))}
        removed = left & folder.copied
        records = folder.topic_records.patched(self._records, removed=sorted(removed))
        patch = [writing(path, folder.topic_records.text, records)] if path and records else []
        index = self._index(edits.pop(folder.index.path, None) if folder.index else None)
        # A topic may take in what its line loses, so it comes before the index.
        changes += (edit for edit in edits.values() if edit.path not in self.renamed)
        moving = [changed(edit, on_disk=True) for edit in edits.values() if edit.path in self.renamed]
        changes += [*index, *patch] if self.index_lines else [*patch, *index]
        changes += moving  # Links are followed by the name in a header, so that changes after them.
        changes += (RenameFile(*pair) for pair in self.renamed.items())
        changes += (DeleteFile(one.path, one.text, one.content.encoding) for one in self.deleted)
        return Plan(tuple(changes), in_order=True)

    def _check_leaving(self, paths: list[Path]) -> None:
        folder = self.folder
        if paths and folder.index and folder.index.problem:
            raise RecallError(f"{folder.index.path} {folder.index.problem}, so its lines cannot be updated.")
        for path in paths:
            if alias := next((one for one, why in folder.skipped.items() if why.endswith(f" for {path}")), None):
                raise RecallError(f"{alias} is a link to {folder.name(path)}, and would lead nowhere. Remove it first.")
        signs = [path for sign in folder.host.signs if (path := folder.root / sign) in folder.files]
        if signs and set(signs) <= set(paths) and len(self.deleted) < len(folder.files):
            raise RecallError(f"{signs[0]} must stay: without it, that folder would not be known as memory.")

    def _index(self, edited: EditFile | None) -> list[Operation]:
        if not self.index_lines:
            return [edited] if edited else []
        folder, name = self.folder, str(self.folder.host.index)
        path, before = (folder.index.path, folder.index.text) if folder.index else (folder.root / name, None)
        if (folder.index and folder.index.problem) or path in folder.excluded:
            raise RecallError(
                f"{path} {folder.index.problem if folder.index else 'is excluded'}, so no line can be added to it."
            )
        text = edited.after if edited else folder.tuning.new_index if before is None else before
        pending, line_end = list(self.index_lines), line_end_of(text)
        while pending:
            # One line's place may be below another that has yet to come back.
            rows = places(text)
            placed = ((one, rows.index(one[1])) for one in pending if one[1] and rows.count(one[1]) == 1)
            chosen, row = next(placed, (pending[0], None))
            pending.remove(chosen)
            line = chosen[0].replace("\n", line_end)
            edit = append_line(text, line) if row is None else insert(row, 0, line + line_end)
            if edit is None:
                raise RecallError(f"{path} ends inside a fence, a comment or a merge conflict. Close that first.")
            text = apply_edits(text, [edit])
        if (load := folder.host.load(name, text, folder.tuning)) and load.overflow:
            raise Full(
                Advice(
                    f"{path} is full, and {folder.host.label} would not load more. Run ", Remedy("maintain"), " first."
                )
            )
        return [writing(path, before, text)]
