"""Where a topic stands in the index, and what else links to it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.links import Link, prose_runs
from recall_ls.core.memory.collection import Collection
from recall_ls.core.text.edits import Edit, remove_lines
from recall_ls.core.text.measure import words

_SEPARATOR = r"\s*[,;·|/、，；]\s*"
_SEPARATOR_BEFORE, _SEPARATOR_ALONE = re.compile(rf"{_SEPARATOR}\Z"), re.compile(_SEPARATOR)
_ITEM = re.compile(r"[\s>]*(?:[-+*|]|\d{1,9}[.)])\s")
_LEAD_IN = re.compile(rf"(?:\A[\s>]*(?:[-+*]|\d+[.)])?|[:：]\**|{_SEPARATOR})\s*\Z")
_OPENS_ITEM = re.compile(r"\s*(?:[-+*]|\d+[.)])\s+[*_]*")
_DEFINITION = re.compile(r" {0,3}\[[^\[\]]+\]:")
_LABEL = re.compile(r"\[\[(?:.*\|)?(.*)\]\]|\[(.*)\]\(.*")
_END_OF_TITLE = re.compile(r"[:：—–→>*-]\s*\Z")
_NOTE_WORDS = 5


class Listing(NamedTuple):
    """A topic's place in the index."""

    line: int
    text: str
    """Its whole item, or empty where it shares that with other topics or with prose."""
    removal: Edit
    cut: str = ""
    """What the removal takes out of a shared item, if that is more than a link's marks."""
    is_note: bool = False
    """Whether the item states something, and only then cites the topic."""


_known: WeakKeyDictionary[Collection, Mapping[Path, list[Listing]]] = WeakKeyDictionary()


def listings(folder: Collection) -> Mapping[Path, list[Listing]]:
    """An item is the line of the topic that it links to first, unless another topic is listed only there."""
    return _known[folder] if folder in _known else _known.setdefault(folder, _listings(folder))


def _listings(folder: Collection) -> dict[Path, list[Listing]]:
    index = folder.index
    if index is None:
        return {}
    runs = dict(prose_runs(index.text, index.header.body_start))
    starts = {first + row: first for first, run in runs.items() for row in range(run.count("\n") + 1)}
    inline = [link for link in folder.links(index) if not _DEFINITION.match(index.document.line(link.span.line))]
    linked = _by_item(folder, index, inline, starts)
    items = _by_item(folder, index, folder.mentions(index), starts) | linked
    leads = {links[0][0] for links in items.values()}

    def needs_no_line(path: Path) -> bool:
        return path in leads or folder.files[path].is_archived_topic or folder.is_demoted(folder.files[path])

    found: defaultdict[Path, list[Listing]] = defaultdict(list)
    for first, links in items.items():
        (own, lead), rows = links[0], _with_children(runs, first)
        is_alone = all(needs_no_line(path) for path, _ in links) and items.keys().isdisjoint(rows[1:])
        if _ITEM.match(runs[first]) and is_alone:
            text = "\n".join(runs[row] for row in rows)
            removal = remove_lines(index.text, first, first + text.count("\n"))
            found[own].append(Listing(first, text, removal, is_note=only_cites(index, lead, first)))
        elif first in linked:
            for path, link in (one for one in links if one[0] == own or not needs_no_line(one[0])):
                found[path].append(_within(index, link, [other for _, other in links]))
    return dict(found)


def only_cites(index: MemoryFile, link: Link, first: int) -> bool:
    """Whether the item that starts at that line states something before it comes to the link."""
    before = index.document.line(link.span.line)[: link.columns[0]]
    return (words(before) > _NOTE_WORDS or link.span.line > first) and not _END_OF_TITLE.search(before)


def opens_item(index: MemoryFile, link: Link) -> bool:
    return bool(_OPENS_ITEM.fullmatch(index.document.line(link.span.line), 0, link.columns[0]))


def links_to(folder: Collection, paths: set[Path]) -> Iterator[tuple[MemoryFile, Link, Path]]:
    """Each link to one of these files. What the host writes itself is passed over."""
    for file in folder.files.values():
        for link in () if file.is_inert else folder.all_links(file):
            if (target := target_in(folder, file, link)) in paths and target:
                yield file, link, target


def links_from(other: Collection, paths: Set[Path]) -> Iterator[tuple[MemoryFile, Link, Path]]:
    """Each link from a collection to one of these files outside it. A path is a link whatever its host makes of it."""
    for file in (file for file in other.files.values() if not file.is_inert):
        for link in other.all_links(file):
            if (target := other.names.existing_target(file, link, paths.__contains__)) in paths and target:
                yield file, link, target


def target_in(folder: Collection, file: MemoryFile, link: Link) -> Path | None:
    return next(filter(None, map(folder.names.path_like, folder.names.targets(file, link))), None)


def _by_item(
    folder: Collection, index: MemoryFile, links: list[Link], starts: dict[int, int]
) -> dict[int, list[tuple[Path, Link]]]:
    items: dict[int, list[tuple[Path, Link]]] = {}
    for link in links:
        if (path := target_in(folder, index, link)) and path != index.path:
            items.setdefault(starts[link.span.line], []).append((path, link))
    return items


def _with_children(runs: dict[int, str], first: int) -> list[int]:
    """The first lines of an item and of those that are indented directly below it."""
    rows, depth = [first], _indent(runs[first])
    while (row := rows[-1] + runs[rows[-1]].count("\n") + 1) in runs and _indent(runs[row]) > depth:
        rows.append(row)
    return rows


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _within(index: MemoryFile, link: Link, links: list[Link]) -> Listing:
    """If the line is a row of links, this link is removed with its cue and its comma. Otherwise its text stays."""
    number, (start, end) = link.span.line, link.columns
    line, others = index.document.line(number), [one.columns for one in links if one.span.line == number]
    following = min((begin for begin, _ in others if begin > start), default=None)
    preceding = max((stop for begin, stop in others if begin < start), default=None)
    if _LEAD_IN.search(line, 0, start) and not line.lstrip().startswith("|"):
        if following and (comma := _SEPARATOR_BEFORE.search(line, end, following)):
            return Listing(number, "", Edit(number, start, number, following, ""), line[start : comma.start()])
        if preceding and not following and (comma := _SEPARATOR_BEFORE.search(line, preceding, start)):
            stop = end if _SEPARATOR_ALONE.fullmatch(line, preceding, start) else len(line.rstrip())
            return Listing(number, "", Edit(number, comma.start(), number, stop, ""), line[start:stop])
    label = _LABEL.fullmatch(line, start, end)
    return Listing(number, "", Edit(number, start, number, end, (label[1] or label[2] or "") if label else ""))
