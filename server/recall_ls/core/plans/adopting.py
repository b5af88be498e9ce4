"""Copies another folder's memory into this one, and overwrites nothing."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.blocks import closing_line
from recall_ls.core.markdown.header.quoting import as_value
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import as_destination
from recall_ls.core.memory.listings import target_in
from recall_ls.core.memory.names import relative_link
from recall_ls.core.operations import CreateFile, Plan
from recall_ls.core.plans.relinking import retargeted
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.text import edits
from recall_ls.core.text.lines import same_lines, split_lines

_BEFORE_ITEM = re.compile(r"\n(?=[-+*] |#{1,6} )")
_LINE_TAIL = re.compile(r"[ \t]+$", re.MULTILINE)


class Adoption(NamedTuple):
    plan: Plan
    notes: list[str]
    """On what gets another name."""


def plan_adoption(source: Collection, target: Collection) -> Adoption:
    files = {**source.files, **source.excluded}
    index = source.index if target.index and target.host.index else None
    chosen = [file for file in files.values() if not file.problem and file is not index]
    # Under another name, a topic would escape the pattern that excludes it here.
    barred = [file for file in chosen if target.root / source.key(file.path) in target.excluded]
    chosen = [file for file in chosen if file not in barred]
    places = {file.path: target.root / source.key(file.path) for file in chosen}
    renamed = {file.path: _aside(source, target, file) for file in chosen if _clashes(source, target, file, places)}
    made = {old: new for old, new in renamed.items() if not _existing(target, new)}
    notes = [f"{source.name(old)} is taken here, so the other one becomes {new.name}." for old, new in made.items()]
    notes += (f"{source.name(file.path)} is excluded here, so the other one is left behind." for file in barred)
    places |= renamed

    draft = TopicDraft(target)
    for file in chosen:
        if not _existing(target, to := places[file.path]):
            text, content = _relinked(source, file, places), file.content
            draft.created.append(CreateFile(to, text, content.encoding, modified=content.modified))
        if not target.topic_records.fields(target.key(to)):
            draft.record(to, **source.topic_records.fields(source.key(file.path)))
    if index and target.index and not index.problem:
        text = _relinked(source, replace(index, content=index.content._replace(text=index.body), memo={}), places)
        if added := _new_parts(text, target.index.text):
            draft.add_to_index(added)
    is_keyed = source.root.parent.parent.name == "projects"
    draft.adopted = "/".join(source.root.parts[-2:]) if is_keyed else str(source.root)
    return Adoption(draft.plan(), notes)


def _new_parts(theirs: str, ours: str) -> str:
    """The list items and headings that our index lacks. Any other block, such as a table or a fence, comes whole."""
    whole, blocks = "\n{}\n".format("\n".join(line.rstrip() for line in split_lines(ours))), [""]
    for line in split_lines(theirs):
        if line.strip() or closing_line(blocks[-1]):
            blocks[-1] += f"{line}\n"
        elif blocks[-1]:
            blocks.append("")
    new = []
    for block in (block.rstrip("\n") for block in blocks if block):
        parts = [block] if "```" in block or "~~~" in block or "<!--" in block else _BEFORE_ITEM.split(block)
        new.append("\n".join(part for part in parts if f"\n{_LINE_TAIL.sub('', part)}\n" not in whole))
    text = "\n\n".join(filter(None, new))
    return text if not text or text.startswith(("- ", "* ")) else f"\n{text}"


def _existing(target: Collection, path: Path) -> MemoryFile | None:
    return target.files.get(target.names.path_like(path) or path) or target.excluded.get(path)


def _clashes(source: Collection, target: Collection, file: MemoryFile, places: dict[Path, Path]) -> bool:
    """A copy whose links an earlier run has changed is no clash."""
    other = _existing(target, places[file.path])
    return other is not None and not _is_copy(source, file, other)


def _is_copy(source: Collection, file: MemoryFile, other: MemoryFile) -> bool:
    return same_lines(file.text, other.text) or same_lines(file.text, other.text.replace("-adopted", ""))


def _aside(source: Collection, target: Collection, file: MemoryFile) -> Path:
    path = target.root / source.key(file.path)
    path = path.with_stem(f"{path.stem}-adopted")
    if (other := _existing(target, path)) and not _is_copy(source, file, other):
        raise RecallError(
            f"Both {source.name(file.path)} and {path.name} are taken in {target.root}. Rename one first."
        )
    return path


def _relinked(source: Collection, file: MemoryFile, places: dict[Path, Path]) -> str:
    """Its links follow the files that got another name, and so does its own `name`."""
    name, stem = file.header.field("name"), places.get(file.path, file.path).stem
    is_renamed = stem != file.path.stem and name and name.text == file.path.stem
    changes = [file.offsets.edit(name.start, name.end, as_value(stem))] if name and is_renamed else []
    for link in source.all_links(file):
        old = target_in(source, file, link)
        if old and (new := places.get(old)) and new.name != old.name:
            beside = old.with_name(new.name)
            written = (
                as_destination(relative_link(file.path, beside))
                if link.syntax is Syntax.PATH
                else source.key(beside)[:-3]
            )
            changes += retargeted(file.document.line(link.span.line), link, written)
    return edits.apply_edits(file.text, changes)
