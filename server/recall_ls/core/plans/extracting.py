"""Makes a topic of a section, a list item or a paragraph, and leaves a link in its place."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.markdown.blocks import closing_line
from recall_ls.core.markdown.headings import (
    anchor_key,
    anchor_lines,
    anchors,
    trimmed,
    with_top_level,
)
from recall_ls.core.markdown.passages import ITEM_MARK, dedented, indent
from recall_ls.core.markdown.references import definitions, uses
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.extracts import Extract, extract_at, outline_of
from recall_ls.core.memory.index import as_label, index_line, link_to
from recall_ls.core.memory.index_claims import called_superseded
from recall_ls.core.memory.listings import listings
from recall_ls.core.operations import CreateFile, Plan
from recall_ls.core.plans.extract_wording import title_and_description, type_of
from recall_ls.core.plans.relinking import carried, redirected
from recall_ls.core.plans.remembering import (
    NewMemory,
    header_lines,
    new_path,
    plan_listing,
    topic_folder,
)
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.plans.topics import readable
from recall_ls.core.plans.withholding import require_live, require_masked, require_same_status
from recall_ls.core.text.edits import remove_lines
from recall_ls.core.text.lines import line_end_of, split_lines

_Moved = Mapping[tuple[Path, str], tuple[Path, str]]
"""From a file and the key of a heading that leaves it, to its topic and its anchor there."""


class Extraction(NamedTuple):
    path: Path
    line: int
    """Counted from 0."""
    name: str | None = None
    description: str | None = None
    below: int = 0
    """How many lines below it are taken in too."""
    text: str | None = None
    """What it must move, once `pinned`. If the file changes, that is looked for."""


class Extracted(NamedTuple):
    plan: Plan
    topics: list[Path]
    """The new topic of each extraction."""


def pinned(folder: Collection, extraction: Extraction) -> Extraction:
    """One that moves the same text or is refused, whatever becomes of its file."""
    return extraction._replace(text=_find(folder, extraction).text)


def extract(folder: Collection, extractions: Sequence[Extraction]) -> Extracted:
    """The new topics are written first and their text leaves last, so a second run finishes one that was cut short."""
    topics, draft = list[_Topic](), TopicDraft(folder)
    taken: set[tuple[Path, int]] = set()
    for extraction in dict.fromkeys(extractions):
        found = _find(folder, extraction)
        if not taken.isdisjoint(rows := {(extraction.path, row) for row in found.rows}):
            raise RecallError(f"{folder.name(extraction.path)}:{extraction.line + 1} is part of two extractions.")
        taken |= rows
        topics.append(_Topic(folder, found, extraction, {one.path for one in topics}))
    moved = {place: (one.path, anchor) for one in topics for place, anchor in one.anchors.items()}

    def lead(path: Path, fragment: str) -> tuple[Path, str]:
        return moved.get((path, anchor_key(fragment)), (path, fragment))

    unlisted = []
    for topic in topics:
        source, text = topic.found.file, topic.text(topic.path, moved)
        require_masked(folder, source, text)
        if topic.path not in folder.files:  # It is no newer than the file that it comes from.
            draft.created.append(CreateFile(topic.path, text, modified=source.content.modified or None))
        file = MemoryFile(topic.path, Tier.TOPIC, Role.TOPIC, Content(text))
        topic.leave_link(draft, file)
        unlisted += [file] if source is not folder.index and topic.path not in listings(folder) else []
        record = folder.record_of(source)
        draft.record(topic.path, muted=record.muted or None, pinned=record.pinned or None)
    for file in (file for file in folder.files.values() if moved and not file.is_inert):
        for edit in redirected(folder, file, file.path, lead):
            draft.edit(file, edit)
    plan, sources = plan_listing(draft, unlisted), {one.found.file.path for one in topics}
    plan = plan._replace(changes=tuple(sorted(plan.changes, key=lambda change: change.path in sources)))
    require_same_status(folder, plan)
    return Extracted(plan, [one.path for one in topics])


def _find(folder: Collection, extraction: Extraction) -> Extract:
    file = readable(folder, extraction.path)
    require_live(folder, file, "extract from")
    if extraction.text is None:
        return extract_at(folder, file, extraction.line, extraction.below)
    first, lines = split_lines(extraction.text)[0], outline_of(file).lines
    found: dict[range, Extract] = {}
    for row in extraction.line, *(row for row, line in enumerate(lines) if line == first):
        with suppress(RecallError):
            if (one := extract_at(folder, file, row, extraction.below)).text == extraction.text:
                found[one.rows] = one
                if row == extraction.line:
                    return one
    if len(found) != 1:
        raise RecallError(f"{file.path} has changed where the text was, and is left alone. Run the command again.")
    return found.popitem()[1]


class _Topic:
    """The topic that one extraction makes."""

    def __init__(self, folder: Collection, found: Extract, given: Extraction, taken: set[Path]) -> None:
        self._folder, self.found = folder, found
        file, outline = found.file, outline_of(found.file)
        self._heading = outline.headings.get(found.rows.start)
        self._body = self._lines()
        self.title, description = title_and_description(found, self._body)
        self._new = NewMemory(self.title, given.name, given.description or description, type_of(folder, found))
        self._given = given
        part = folder.location.part_of(file.folder / "any.md")
        beside = file.folder if part and part.role is Role.TOPIC else topic_folder(folder)

        rows = [row for row in found.copied if row in outline.headings]
        now = dict(zip(rows, anchors(outline.headings[row] for row in rows), strict=True))
        self.anchors = {
            (file.path, key): "" if row == found.rows.start else now[row]
            for key, row in anchor_lines(file.document).items()
            if key and row in now and row in found.moved
        }
        """For each heading that leaves, what it is called in the topic."""

        def is_made(path: Path) -> bool:
            own = {place: (path, anchor) for place, anchor in self.anchors.items()}
            return path in folder.files and folder.files[path].text == self.text(path, own)

        self.path = new_path(folder, beside, self._new._replace(description=None), taken, is_made)

    def text(self, path: Path, moved: _Moved) -> str:
        def lead(target: Path, fragment: str) -> tuple[Path, str]:
            to, anchor = moved.get((target, anchor_key(fragment)), (target, fragment))
            return to, fragment if to == path and not anchor else anchor

        folder, file, new = self._folder, self.found.file, self._new
        body = split_lines(carried(folder, file.path, "\n".join(self._body), path, lead))
        if folder.host.header:
            top = header_lines(folder, path, new._replace(name=new.name or self.title))
        else:  # Its first lines are all the header that it has.
            height = 0 if not self._heading else len(self._heading.lines) if self._heading.level == 1 else 1
            top = [*(body[:height] or [f"# {self.title}"]), ""]
            top += [" ".join(self._given.description.split()), ""] if self._given.description else []
            body = trimmed("\n".join(body[height:]))
        return line_end_of(file.text).join([*top, *body, ""])

    def leave_link(self, draft: TopicDraft, topic: MemoryFile) -> None:
        file, rows, moved, _ = self.found
        outline, link = outline_of(file), self._link(topic)
        lines, line_end = outline.lines, line_end_of(file.text)
        place = next(row for row in moved if not outline.is_heading(row))
        gone, written = set(moved), [link]
        if self._heading and rows.start in gone:
            above = "\n".join([*lines[: rows.start], link])
            # The heading keeps the link out of the section above. An index needs the room, unless that is retired.
            if file.role is not Role.INDEX or called_superseded(above, {topic.path.name: topic.path}.get):
                gone -= set(range(rows.start, rows.start + len(self._heading.lines)))
        new: dict[int, list[str]] = {row: [] for row in gone} | {place: written}
        if not ITEM_MARK.match(link) and place + 1 < len(lines):
            below = next((row for row in range(place + 1, len(lines)) if row not in gone), None)
            written += [""] if below is not None and lines[below].strip() else []
        is_after_gap = rows.start == outline.top or not lines[rows.start - 1].strip()
        last = max(row for row in rows if row == place or (row not in gone and lines[row].strip()))
        for row in rows:
            if row not in new and not lines[row].strip() and (is_after_gap or row > last):
                new[row] = []
            elif shown := new.get(row, [lines[row]]):
                is_after_gap = not shown[-1].strip()
        for _, run in groupby(enumerate(sorted(new)), key=lambda pair: pair[1] - pair[0]):
            some = [row for _, row in run]
            edit = remove_lines(file.text, some[0], some[-1])
            text = "".join(one + line_end for row in some for one in new[row])
            draft.edit(file, edit._replace(text=text.removesuffix(line_end) if edit.end_column else text))

    def _link(self, topic: MemoryFile) -> str:
        folder, file, outline = self._folder, self.found.file, outline_of(self.found.file)
        first = outline.lines[self.found.rows.start]
        mark = found[0] if outline.is_item(self.found.rows.start) and (found := ITEM_MARK.match(first)) else ""
        if file.role is Role.INDEX:
            return (mark or "- ") + index_line(file.folder, topic, title=self.title).removeprefix("- ")
        if folder.host.reference:
            return f"{mark}{as_label(self.title)}: `{folder.host.reference}{folder.reference_to(topic.path)}`"
        return mark + link_to(file.path, topic.path, self.title)

    def _lines(self) -> list[str]:
        """Its body, with the definitions of the references in it."""
        file, rows, _, copied = self.found
        outline = outline_of(file)
        margin = indent(outline.lines[rows.start]) if outline.is_item(rows.start) else 0
        lines = [dedented(outline.lines[row], margin) for row in copied]
        lines = with_top_level(lines, 1) if self._heading else lines
        lines += filter(None, [closing_line("\n".join(lines))])
        defined, gap = definitions(file.text, file.header.body_start), [""]
        while defined and (missing := {use.key for use in uses("\n".join(lines))} & defined.keys()):
            present = definitions("\n".join(lines))
            for key in [key for key in defined if key in missing]:
                definition = defined.pop(key)
                if key not in present:
                    lines, gap = [*lines, *gap, *definition.lines], []
        return lines
