"""Merges an index, or a file of entries or notes: its lists item by item, and its prose as git does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise

from recall_ls.core.files.merge.blocks import Block, Kind, read_blocks
from recall_ls.core.files.merge.markers import (
    MARKER_SIZE,
    Clash,
    Merged,
    Piece,
    bare,
    changed_one,
    merge_lines,
    with_markers,
)
from recall_ls.core.files.merge.ordering import Order, Slot
from recall_ls.core.files.merge.pairing import added_twice, origins
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.lines import line_counts, line_end_of, lines_with_ends, split_lines
from recall_ls.core.text.wording import one_line


def merge_markdown(base: str, ours: str, theirs: str, *, is_index: bool, marker_size: int = MARKER_SIZE) -> Merged:
    """`base` is empty if there is no common version. In an index, a line is known by the topic that it links to."""
    texts = base, ours, theirs
    usual = line_end_of(ours, line_end_of(theirs, line_end_of(base)))
    line_end = changed_one(*(line_end_of(text, usual) for text in texts))
    is_open = changed_one(*(text[-1:] not in "\r\n" for text in texts))
    whole = [_ended(text, line_end) for text in texts]
    read = partial(read_blocks, old_lines=set(split_lines(base)), is_index=is_index)
    merger = _Merger(*map(read, whole), line_end=line_end)
    text, conflicts = with_markers(merger.pieces(), line_end, marker_size), merger.conflicts
    # Where a side has split or joined blocks, a merge by lines may do better.
    if not merger.has_clashing_items and (conflicts or not _adds_up(text, *whole)):
        pieces = list(merge_lines(*map(lines_with_ends, whole)))
        plain, is_clean = with_markers(pieces, line_end, marker_size), all(isinstance(one, str) for one in pieces)
        items = Counter(one.text for one in read(plain) if one.kind is Kind.ITEM)
        if not conflicts or (is_clean and items == merger.items):
            text, conflicts = plain, [] if is_clean else ["Both sides changed the same lines."]
    return Merged(text.removesuffix(line_end) if is_open and not conflicts else text, list(dict.fromkeys(conflicts)))


def _adds_up(*texts: str) -> bool:
    """Whether the result has gained or lost each line as often as the two sides have, or as one has if they agree."""
    result, base, ours, theirs = map(line_counts, texts)
    for line in {*result, *ours, *theirs}:
        got, mine, other = (one[line] - base[line] for one in (result, ours, theirs))
        fewest, most = sorted([mine + other, max(mine, other, key=abs) if mine * other > 0 else mine + other])
        if not fewest <= got <= most:
            return False
    return True


def _ended(text: str, line_end: str) -> str:
    """With a final line end. A text that has the right kind at first keeps any others."""
    text = text if line_end_of(text) == line_end else line_end.join(split_lines(text))
    return text if text[-1:] in "\r\n" else text + line_end


class _Merger:
    def __init__(self, base: list[Block], ours: list[Block], theirs: list[Block], *, line_end: str) -> None:
        same = origins(base, ours) | origins(base, theirs)
        same |= added_twice(*([one for one in side if one not in same] for side in (ours, theirs)))
        self._same = {block: same.get(block, block) for block in (*base, *ours, *theirs)}
        self._old, self._line_end = set(base), line_end
        self._order = Order(base, ours, theirs, self._same)
        self._gaps = [self._gaps_in(blocks) for blocks in (base, ours, theirs)]
        self.conflicts: list[str] = []
        self.has_clashing_items = False
        self.items = Counter[str]()

    def pieces(self) -> Iterator[Piece]:
        done, above = set[Block](), None
        for slot in self._order.slots():
            block = self._same[next(chain(*slot))]
            pieces = self._content(slot, done)
            if pieces or block.kind is Kind.EDGE:
                yield from self._gap(above, block) if above else ()
                yield from pieces
                above = block

    def _content(self, slot: Slot, done: set[Block]) -> Sequence[Piece]:
        """A block that both sides placed is written where it comes first."""
        blocks = {self._same[one]: None for one in chain(*slot) if self._same[one] not in done}
        if not blocks:
            return []
        block = next(iter(blocks))
        if self._order.is_moved_apart(block):
            return self._noted(block, [Clash(*map(_lines, slot))], "was moved to two different sections")
        done.update(blocks)
        if len(blocks) > 1:
            mine, other = (_lines([one for one in side if self._same[one] in blocks]) for side in slot)
            return self._noted(block, list(merge_lines([], mine, other)), "was added in two ways")
        old = block.lines if block in self._old else []
        mine, other = (has[block].lines if block in has else [] for has in self._order.versions)
        how = "was changed in two ways" if mine and other else "was removed on one side and changed on the other"
        return self._noted(block, list(merge_lines(old, mine, other)), how if old else "was added in two ways")

    def _noted(self, block: Block, pieces: list[Piece], how: str) -> list[Piece]:
        lines = [piece for piece in pieces if isinstance(piece, str)]
        if len(lines) < len(pieces):
            what = f"The line for `{block.name}`" if block.name else f'"{mask_secrets(block.words)[:60]}"'
            self.conflicts.append(one_line(mask_secrets(f"{what} {how}.")))
            self.has_clashing_items |= block.kind is Kind.ITEM
        elif lines and block.kind is Kind.ITEM:
            self.items["\n".join(bare(lines))] += 1
        return pieces

    def _gaps_in(self, blocks: list[Block]) -> dict[tuple[Block | Kind, Block | Kind], list[str]]:
        """The blank lines between two blocks, and between a block and a kind of block."""
        gaps: dict[tuple[Block | Kind, Block | Kind], list[str]] = {}
        for upper, lower in pairwise(blocks):
            one, two = self._same[upper], self._same[lower]
            gaps[one, two] = gaps[one.kind, two] = gaps[one, two.kind] = lower.gap
        return gaps

    def _gap(self, upper: Block, lower: Block) -> list[str]:
        for key in (upper, lower), (upper.kind, lower), (upper, lower.kind):
            old, *new = (gaps.get(key) for gaps in self._gaps)
            found = [gap for gap in new if gap is not None]
            # Without a blank line, prose would become a part of what now stands above it.
            if found and (any(found) or lower.kind is not Kind.PROSE or key == (upper, lower)):
                return found[-1] if found[0] == old else found[0]
        is_tight = Kind.EDGE in (upper.kind, lower.kind) or upper.kind is lower.kind is Kind.ITEM
        return [] if is_tight else [self._line_end]


def _lines(blocks: Sequence[Block]) -> list[str]:
    return [line for at, block in enumerate(blocks) for line in (*(block.gap if at else ()), *block.lines)]
