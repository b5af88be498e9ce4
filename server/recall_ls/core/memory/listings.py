"""Where a topic stands in the index, and what else links to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.markdown.links import Link, prose_runs
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import MemoryFile, Role
from recall_ls.core.text.edits import Edit, remove_lines

_SEPARATOR_BEFORE = re.compile(r"\s*[,;·|/、]\s*\Z")
_SEPARATOR_AFTER = re.compile(r"\s*[,;·|/、]\s*")
_ITEM = re.compile(r"[\s>]*(?:[-+*|]|\d{1,9}[.)])\s")


class Listing(NamedTuple):
    """A topic's place in the index."""

    line: int
    text: str
    """Its whole line, or empty where it shares that with other topics or with prose."""
    removal: Edit


def listings(folder: Collection) -> dict[Path, list[Listing]]:
    """An item is the line of the topic that it links to first, unless another topic is listed only there."""
    index = folder.index
    if index is None:
        return {}
    runs = dict(prose_runs(index.text, index.header.body_start))
    starts = {first + row: first for first, run in runs.items() for row in range(run.count("\n") + 1)}
    linked, named = (
        _by_item(folder, index, folder.links(index), starts),
        _by_item(folder, index, index.mentions, starts),
    )
    items = named | linked
    leads = Counter(links[0][0] for links in items.values())
    found: defaultdict[Path, list[Listing]] = defaultdict(list)
    for first, links in items.items():
        own = links[0][0]
        if _ITEM.match(runs[first]) and all(path == own or leads[path] for path, _ in links):
            last = first + runs[first].count("\n")
            found[own].append(Listing(first, runs[first], remove_lines(index.text, first, last)))
        else:
            for path, link in links if first in linked else ():
                if path == own or not leads[path]:
                    found[path].append(Listing(link.span.line, "", _cutting(index, link)))
    return dict(found)


def links_to(folder: Collection, paths: set[Path]) -> Iterator[tuple[MemoryFile, Link, Path]]:
    """Each link to one of these files. What the host writes itself is passed over."""
    for file in folder.files.values():
        for link in folder.links(file) if file.role is not Role.GENERATED else ():
            if (target := target_in(folder, file, link)) in paths and target:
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


def _cutting(index: MemoryFile, link: Link) -> Edit:
    """Takes out a link, with the comma beside it."""
    number, (start, end) = link.span.line, link.columns
    line = index.document.line(number)
    if after := _SEPARATOR_AFTER.match(line, end) if not line.lstrip().startswith("|") else None:
        end = after.end()
    elif (before := _SEPARATOR_BEFORE.search(line, 0, start)) and not line.lstrip().startswith("|"):
        start = before.start()
    return Edit(number, start, number, end, "")
