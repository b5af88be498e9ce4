"""Moves entries to the end of another file: first a copy on disk, then the removal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.markdown.attributes import label_pattern
from recall_ls.core.markdown.document import Document, parse
from recall_ls.core.markdown.nodes import Entry, Node
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import status_of
from recall_ls.core.operations import CreateFile, EditFile, Operation
from recall_ls.core.text.edits import apply_edits, insert, remove_lines
from recall_ls.core.text.lines import line_end_of, split_lines
from recall_ls.core.twins.statements import doubts


class Move(NamedTuple):
    source: MemoryFile
    line: int
    entry: Entry
    to: Tier


def can_move(source: Tier, to: Tier) -> bool:
    """Nothing is demoted from the archive, which lies below the registers."""
    return source is not to and (source, to) != (Tier.ARCHIVE, Tier.REGISTER)


def destination(store: Collection, tier: Tier) -> tuple[Path, MemoryFile | None]:
    """Where a move to `tier` ends, and that file if it exists in any letter case."""
    path = store.root / store.host.destinations[tier][0]
    files = {**store.files, **store.excluded}
    alike = (file for file in files.values() if str(file.path).lower() == str(path).lower())
    file = files.get(path) or next(alike, None)
    return (file.path if file else path), file


def plan_moves(store: Collection, moves: Sequence[Move]) -> tuple[Operation, ...]:
    changes: list[Operation] = []
    extended: dict[Path, Document] = {}
    for tier in store.host.destinations:
        if arriving := [move for move in moves if move.to is tier]:
            entries, line_end = [move.entry for move in arriving], line_end_of(arriving[0].source.text)
            heading = store.host.destinations[tier][1]
            change, extended_document = append_entries(store, destination(store, tier)[0], entries, heading, line_end)
            changes.append(replace(change, keeps=tuple(entry.lines for entry in entries)))
            extended[change.path] = extended_document
    for source in dict.fromkeys(move.source for move in moves):
        leaving = [move for move in moves if move.source is source]
        document = extended.get(source.path, source.document)
        changes.append(remove_entries(store, source.path, document, [(move.line, move.entry) for move in leaving]))
    return tuple(changes)


def remove_entries(store: Collection, path: Path, document: Document, entries: Sequence[tuple[int, Entry]]) -> EditFile:
    for line, entry in entries:
        if entry.unsettled:
            raise RecallError(f"{store.name(path)}:{line + 1} is part of a merge conflict. Resolve the conflict first.")
    edits = tuple(remove_lines(document.text, line, line + len(entry.lines) - 1) for line, entry in entries)
    after = parse(apply_edits(document.text, edits), document.labels, document)
    if _nodes(after) != _nodes(document) - _count(entry for _, entry in entries):
        raise RecallError(
            f"Taking the entry out of {store.name(path)} would change how the lines around it are read. "
            "Put a blank line below it, and try again."
        )
    return EditFile(path, document.text, edits)


def append_entries(
    store: Collection, path: Path, arriving: Sequence[Entry], heading: str, line_end: str = "\n"
) -> tuple[Operation, Document]:
    """`heading` is for a new file, and for entries that need one. Also gives the file as it will be."""
    file = store.files.get(path) or store.excluded.get(path)
    if file and file.problem:
        raise RecallError(f"{store.name(path)} {file.problem}.")
    if path in store.skipped:
        raise RecallError(f"{store.name(path)} {store.skipped[path]}.")
    document = file.document if file else parse("", store.settings.attribute_labels)
    present = _entries(document)
    # An entry that is there already was copied by a move that was cut short.
    entries = [entry for entry in arriving if entry.lines not in present]

    existing = split_lines(document.text)
    # Under a superseded heading, the entries would be superseded too, and under "Never do this" reversed.
    last = max(document.nodes(), key=lambda placed: placed.line, default=None)
    above = last.headings if last else ()
    inherits = file and any(
        status_of(one, (), file.tier, store.records) is Status.SUPERSEDED or (one.level > 1 and doubts(one.text))
        for one in above
    )
    lines = _lines_to_add(document, existing, entries, heading, bool(inherits or not document.text))
    line_end = line_end_of(document.text, line_end)
    edits = (insert(len(existing) - 1, len(existing[-1]), line_end.join([*lines, ""])),) if entries else ()
    after = parse(apply_edits(document.text, edits), document.labels, document)
    if _entries(after) != present + _count(entries):
        raise RecallError(
            f"An entry at the end of {store.name(path)} would be hidden by a fence, comment or merge conflict that "
            "is open there. Close it, and try again."
        )
    return EditFile(path, document.text, edits, is_news=True) if file else CreateFile(path, after.text), after


def _lines_to_add(
    document: Document, existing: list[str], entries: list[Entry], heading: str, fresh: bool
) -> list[str]:
    """What follows the last character of the file. The first of these goes on its last line."""
    lines = [""] if existing[-1] else []
    above = existing[-1] or "".join(existing[-2:])
    attribute = label_pattern(document.labels)
    for entry in entries:
        # Only a heading keeps an entry that reads like an attribute from becoming part of the one above.
        if fresh or attribute.match(entry.lines[0]):
            lines += ["", heading] if above.strip() else [heading]
            above, fresh = heading, False
        if above.strip() and not above.startswith(("- ", " ")):
            lines.append("")
        lines += entry.lines
        above = entry.lines[-1]
    return lines


def _entries(document: Document) -> Counter[tuple[str, ...]]:
    return _count(placed.node for placed in document.entries() if not placed.node.unsettled)


def _nodes(document: Document) -> Counter[tuple[str, ...]]:
    return _count(placed.node for placed in document.nodes())


def _count(nodes: Iterable[Node]) -> Counter[tuple[str, ...]]:
    return Counter(node.lines for node in nodes)
