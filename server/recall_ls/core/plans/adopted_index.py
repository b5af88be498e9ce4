"""Brings the items of another folder's index into this one's, as far as they fit."""

import re
from collections.abc import Collection as Some
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.comparing import are_alike
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.origins import short_digest
from recall_ls.core.markdown.blocks import closing_line
from recall_ls.core.markdown.links import read_links
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import append_line
from recall_ls.core.memory.listings import target_in
from recall_ls.core.text.edits import apply_edits
from recall_ls.core.text.lines import count_line_ends, line_end_of, lines_with_ends, split_lines

_BEFORE_ITEM = re.compile(r"\n(?=[-+*] |#{1,6} )")
_LINE_TAIL = re.compile(r"[ \t]+$", re.MULTILINE)


class Item(NamedTuple):
    """A list item or a heading. Any other block, such as a table or a fence, is one item."""

    text: str
    """As it reads in the folder that adopts."""
    digest: str
    """Of how it reads in the folder that is adopted."""
    block: int
    topic: Path | None
    """The one that it lists, in its own folder."""


def items_of(folder: Collection, index: MemoryFile, *, here: str, there: str) -> list[Item]:
    """The two texts are the index's, with its links as each folder has them."""

    def topic(text: str) -> Path | None:
        links = read_links(text)[:1] if text.startswith(("- ", "* ", "+ ")) else []
        return next((target_in(folder, index, link) for link in links), None)

    def parts(text: str) -> list[tuple[int, str]]:
        return list(split_items(replace(index, content=index.content._replace(text=text), memo={}).body))

    return [
        Item(text, short_digest(_LINE_TAIL.sub("", other)), block, topic(own))
        for (block, text), (_, other), (_, own) in zip(parts(here), parts(there), parts(index.text), strict=True)
    ]


def split_items(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its block."""
    blocks = [""]
    for line in split_lines(text):
        if line.strip() or closing_line(blocks[-1]):
            blocks[-1] += f"{line}\n"
        elif blocks[-1]:
            blocks.append("")
    for number, block in enumerate(block.rstrip("\n") for block in blocks if block):
        is_whole = "```" in block or "~~~" in block or "<!--" in block
        yield from ((number, part) for part in ([block] if is_whole else _BEFORE_ITEM.split(block)))


class IndexDraft:
    def __init__(self, folder: Collection, index: MemoryFile, items: list[Item]) -> None:
        self.text, self.items = index.text, items
        self.unfit: list[Item] = []
        self._folder, self._index = folder, index
        self._last_block: int | None = None

    def has(self, item: Item) -> bool:
        return self._rows(item) is not None

    def earlier_version(self, item: Item, topic: Path | None, outdated: Some[str]) -> Item | None:
        """Our item that `item` has replaced. `outdated` has the digests of those that the other index has lost."""
        some = (one for one in self.items if one.digest in outdated and one.topic == topic and self.has(one))
        return next((one for one in some if topic or are_alike(one.text, item.text)), None)

    def add(self, item: Item) -> None:
        is_same_list = self._last_block is None and item.text.startswith(("- ", "* "))
        text = item.text if is_same_list or self._last_block == item.block else f"\n{item.text}"
        edit = append_line(self.text, text.replace("\n", line_end_of(self.text)))
        if edit is None:
            raise RecallError(
                f"{self._index.path} ends inside a fence, a comment or a merge conflict. Close that first."
            )
        if self._take(apply_edits(self.text, [edit]), item):
            self._last_block = item.block

    def replace(self, old: Item, new: Item | None) -> None:
        if (rows := self._rows(old)) is not None:
            lines, line_end = lines_with_ends(self.text), line_end_of(self.text)
            lines[rows] = [new.text.replace("\n", line_end) + line_end] if new else []
            self._take("".join(lines), new)

    def _take(self, text: str, item: Item | None) -> bool:
        load = self._folder.host.load(self._folder.key(self._index.path), text, self._folder.tuning)
        if item and load and load.overflow and len(text) > len(self.text):
            self.unfit.append(item)
            return False
        self.text = text
        return True

    def _rows(self, item: Item) -> slice | None:
        whole = "\n{}\n".format("\n".join(line.rstrip() for line in split_lines(self.text)))
        if (at := whole.find(f"\n{_LINE_TAIL.sub('', item.text)}\n")) < 0:
            return None
        first = count_line_ends(whole[:at])
        return slice(first, first + item.text.count("\n") + 1)
