"""Keeps links working when topics move."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.hosts.host import ARCHIVE
from recall_ls.core.markdown.headings import anchor_key
from recall_ls.core.markdown.inline import mask_literals
from recall_ls.core.markdown.links import Link, Syntax, is_wiki_name, read_all_links, read_html_links, read_own_links
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import as_destination
from recall_ls.core.memory.listings import links_from, links_to, target_in
from recall_ls.core.memory.names import relative_link
from recall_ls.core.operations import EditFile, Plan
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.text.edits import Edit, Span, apply_edits, replace
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.paths import joined

_LABEL = re.compile(r"\[[`*]*([^\[\]`*]+)[`*]*\]\(\s*<?")
_FRAGMENT = {Syntax.PATH: re.compile(r"#[^<>()]*(?=>)|#[^\s()\"']*|"), Syntax.WIKI: re.compile(r"#[^\[\]|\\]*|")}

Lead = Callable[[Path, str], tuple[Path, str]]
"""From the file and the fragment that a link names, to those that it must name."""


def relink(draft: TopicDraft, names: Mapping[Path, str]) -> None:
    """Mends the links to and from the draft's renamed files. `names` has the wiki name of each that gets a new one."""
    folder, moves = draft.folder, draft.renamed
    for file, link, target in links_to(folder, {*moves, *names}):
        _set(draft, file, link, _written(folder, moves.get(file.path, file.path), link, target, moves, names))
    for path, to in moves.items():
        file = folder.files[path]
        links = [*folder.all_links(file), *read_html_links(file.text, file.header.body_start)]
        for link in links if to.parent != file.folder else ():
            found = target_in(folder, file, link)
            if link.syntax is Syntax.WIKI and found and link.target.startswith(".") and found not in moves:
                _set(draft, file, link, found.stem)
            elif link.syntax is Syntax.PATH and found not in moves:
                _set(draft, file, link, _from_new_place(folder, file, link, to))
    for key, line in draft.kept_lines().items():
        if (mended := _relinked(folder, line, moves, names)) != line:
            draft.record(folder.root / key, index_line=mended)
    draft.index_lines = [(_relinked(folder, line, moves, names), place) for line, place in draft.index_lines]
    if names:
        rename_mentions(draft, moves)


def rename_mentions(draft: TopicDraft, moves: Mapping[Path, Path]) -> None:
    """An index may list a topic by its file's name alone."""
    if index := draft.folder.index:
        for name in (name for name in draft.folder.mentions(index) if name.syntax is Syntax.FILE_NAME):
            is_prose = mask_literals(index.document.line(name.span.line))[name.span.start] != "\0"
            if is_prose and (moved := moves.get(joined(index.folder, name.target))):
                _set(draft, index, name, relative_link(index.path, moved))


def wiki_name(folder: Collection, path: Path, was: Path | None = None) -> str:
    """The shortest name that leads to a file, which may be new or have been at another path."""
    is_clear = folder.names.wiki_target(path.stem) in (None, was or path) and is_wiki_name(path.stem)
    return path.stem if is_clear else folder.key(path)[:-3]


def redirected(folder: Collection, file: MemoryFile, home: Path, lead: Lead) -> Iterator[Edit]:
    """Mends the links of a text that will stand in `home`, when text moves between files."""
    text, start, lines = file.text, file.header.body_start, split_lines(file.text)
    for link in *folder.all_links(file), *read_html_links(text, start), *read_own_links(text, start):
        line, target = lines[link.span.line], target_in(folder, file, link) if link.target else file.path
        to, fragment = lead(target, link.fragment) if target else (None, link.fragment)
        written = None
        if to is None:
            is_moved = link.syntax is Syntax.PATH and home.parent != file.folder
            written = _from_new_place(folder, file, link, home) if is_moved else None
        elif link.target or to != home:
            is_relative = link.syntax is Syntax.PATH or link.target.startswith(".")
            if to != target or not link.target or (is_relative and home.parent != file.folder):
                written = _leading(folder, link.syntax, home, to)
        if written and written != line[link.span.start : link.span.end]:
            yield from retargeted(line, link, written)
        if anchor_key(fragment) != anchor_key(link.fragment) and link.syntax is not Syntax.REFERENCE:
            old = _FRAGMENT[link.syntax].match(line, link.span.end)
            yield from [replace(Span(link.span.line, *old.span()), fragment and f"#{fragment}")] if old else []


def carried(folder: Collection, origin: Path, text: str, home: Path, lead: Lead) -> str:
    """A part of the file at `origin`, as it must read in `home`."""
    part = MemoryFile(origin, Tier.TOPIC, Role.TOPIC, Content(f".\n\n{text}"))  # No rule at its top opens a header.
    return apply_edits(part.text, redirected(folder, part, home, lead))[3:]


def _leading(folder: Collection, syntax: Syntax, source: Path, to: Path) -> str:
    if syntax is Syntax.PATH:
        return as_destination(relative_link(source, to))
    return wiki_name(folder, to) if syntax is Syntax.WIKI else folder.reference_to(to)


def plan_backlinks(other: Collection, folder: Collection, moves: Mapping[Path, Path]) -> Plan:
    """Mends the links that lead from another collection to the topics of `folder` that move."""
    edits: dict[MemoryFile, list[Edit]] = {}
    for file, link, target in links_from(other, moves.keys()):
        to = moves[target]
        if link.syntax is Syntax.PATH:
            written = as_destination(relative_link(file.path, to))
            edits.setdefault(file, []).extend(retargeted(file.document.line(link.span.line), link, written))
        elif not to.is_relative_to(folder.root / ARCHIVE):  # A reference finds the archive by itself.
            edits.setdefault(file, []).append(replace(link.span, folder.reference_to(to)))
    return Plan(tuple(EditFile(file.path, file.text, tuple(some)) for file, some in edits.items()))


def retargeted(line: str, link: Link, written: str) -> list[Edit]:
    """Points a link elsewhere. A label that is the file's name or path follows."""
    edits, label = [replace(link.span, written)], _LABEL.fullmatch(line, link.columns[0], link.span.start)
    old, new = link.target.removeprefix("./"), unquote(written)
    names = {old: new, old.rpartition("/")[2]: new.rpartition("/")[2]}
    if label and (name := names.get(label[1].removeprefix("./"), label[1])) != label[1] and "]" not in name:
        edits.append(replace(Span(link.span.line, *label.span(1)), name))
    return edits


def _relinked(folder: Collection, line: str, moves: Mapping[Path, Path], names: Mapping[Path, str]) -> str:
    """For a line that is not in the index now."""
    index, edits = MemoryFile(folder.root / str(folder.host.index), Tier.TOPIC, Role.INDEX, Content()), []
    for link in read_all_links(line, 0):
        target = target_in(folder, index, link)
        if target and (target in moves or target in names):
            written = _written(folder, index.path, link, target, moves, names)
            edits += retargeted(split_lines(line)[link.span.line], link, written) if written else []
    return apply_edits(line, edits)


def _written(
    folder: Collection, source: Path, link: Link, target: Path, moves: Mapping[Path, Path], names: Mapping[Path, str]
) -> str | None:
    """What a link to `target` must say now, or None if it can stay."""
    to = moves.get(target, target)
    if link.syntax is Syntax.PATH:
        return as_destination(relative_link(source, to)) if target in moves else None
    if link.syntax is Syntax.WIKI:
        return names.get(target) or (to.stem if "/" in link.target else None)
    return folder.reference_to(to) if target in names else None


def _from_new_place(folder: Collection, file: MemoryFile, link: Link, to: Path) -> str | None:
    """A link that starts from the project needs no change, nor does one that a run cut short has mended."""

    def exists(start: Path | None) -> bool:
        return start is not None and ((path := joined(start, link.target)) in folder.files or folder.exists(path))

    is_elsewhere = not link.target.startswith("../") or exists(to.parent) or exists(folder.location.project)
    if is_elsewhere and not exists(file.folder):
        return None
    return as_destination(relative_link(to, joined(file.folder, link.target))) + "/" * link.target.endswith("/")


def _set(draft: TopicDraft, file: MemoryFile, link: Link, written: str | None) -> None:
    line, start, end = link.span
    if written and written != file.document.line(line)[start:end]:
        for edit in retargeted(file.document.line(line), link, written):
            draft.edit(file, edit)
