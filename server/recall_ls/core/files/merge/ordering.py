"""Puts the blocks of two versions of a file into one order."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import chain, pairwise

from recall_ls.core.files.merge.blocks import Block, Kind

Slot = tuple[Sequence[Block], Sequence[Block]]
"""What we and they put in one place. Only one has anything, unless it is the same block or both wrote prose there."""


class Order:
    """Blocks that neither side has moved stay. Each of the others follows the block that its own side has above it."""

    def __init__(self, base: list[Block], ours: list[Block], theirs: list[Block], same: Mapping[Block, Block]) -> None:
        """`same` leads from every block to the one that stands for all its versions."""
        self._same, self._old, self._sides = same, set(base), (ours, theirs)
        self.versions = [{same[block]: block for block in side} for side in self._sides]
        places = self._places(base)
        self._stayed = [_common(places, self._places(side)) for side in self._sides]
        self._fixed = [block for block in base if all(block in stayed for stayed in self._stayed)]

    def slots(self) -> Iterator[Slot]:
        runs = self._runs(0), self._runs(1)

        def following(block: Block) -> Iterator[Slot]:
            mine, other = (of.pop(block, []) for of in runs)
            for slot in (self._opening if block is self._fixed[0] else self._union)(mine, other):
                yield slot
                for one in chain(*slot):
                    if any(self._same[one] in of for of in runs):
                        yield from following(self._same[one])

        for block in self._fixed:
            yield [self.versions[0][block]], [self.versions[1][block]]
            yield from following(block)

    def is_moved_apart(self, block: Block) -> bool:
        """Whether the two sides moved it into different sections."""
        is_moved = all(
            block in has and block not in stayed for has, stayed in zip(self.versions, self._stayed, strict=True)
        )
        return (
            is_moved
            and block in self._old
            and block.kind is Kind.ITEM
            and len({_title(block), *self._titles(block)}) > 2
        )

    def _titles(self, block: Block) -> set[str]:
        return {_title(has[block]) for has in self.versions}

    def _places(self, blocks: list[Block]) -> list[tuple[Block, Block | None]]:
        """Each old block with its section, so that a line which crosses a heading is what has moved."""
        places, section = [], None
        for block in (self._same[one] for one in blocks):
            if block.kind is Kind.HEADING and block in self._old and all(block in has for has in self.versions):
                section = block
            places.append((block, None if block.kind is Kind.EDGE else section))
        return places

    def _runs(self, side: int) -> dict[Block, list[Block]]:
        """The blocks that a side added or moved, by the block that they follow."""
        runs, other = defaultdict[Block, list[Block]](list), self.versions[1 - side]
        fixed = near = self._fixed[0]
        for block in self._sides[side]:
            own = self._same[block]
            if own in self._stayed[side] and own in other:
                if own in self._stayed[1 - side]:
                    fixed = near = own
                elif own.kind is Kind.HEADING or self._section(block) is self._section(other[own]):
                    near = own
            elif own not in self._old or own in other or block.text != own.text:
                # Two moved blocks that followed each other would have no place at all.
                near = fixed if own in self._old and own in other else near
                runs[near].append(block)
        return runs

    def _section(self, block: Block) -> Block | None:
        return block.heading and self._same[block.heading]

    def _opening(self, ours: list[Block], theirs: list[Block]) -> Iterator[Slot]:
        """Frontmatter and a title stay at the top, also if only one side has them."""
        for depth in 0, 1:
            mine, other = ([one for one in side[:1] if one.depth == depth] for side in (ours, theirs))
            yield from self._union(mine, other)
            ours, theirs = ours[len(mine) :], theirs[len(other) :]
        yield from self._union(ours, theirs)

    def _union(self, ours: list[Block], theirs: list[Block]) -> Iterator[Slot]:
        """Of what both put in one place. Each block keeps its heading or its parent, and ours come first."""
        if not (ours and theirs):
            yield from _alone(ours, theirs)
            return
        depth = min(block.depth for block in (*ours, *theirs))
        (my_head, *mine), (other_head, *other) = _groups(ours, depth), _groups(theirs, depth)
        yield from self._union(my_head, other_head)
        keys = ([self._key(group[0]) for group in groups] for groups in (mine, other))
        left, right = next(keys), next(keys)
        # A section that both have is filled from both, wherever they have it.
        other = _in_order_of(left, right, other)
        for kind, a, b, c, d in SequenceMatcher(None, left, [self._key(one[0]) for one in other]).get_opcodes():
            if kind == "equal":
                for one, two in zip(mine[a:b], other[c:d], strict=True):
                    yield one[:1], two[:1]
                    yield from self._union(one[1:], two[1:])
            else:
                yield from _side_by_side(list(chain(*mine[a:b])), list(chain(*other[c:d])), depth)

    def _key(self, block: Block) -> object:
        own = self._same[block]
        return block.text if block.kind is Kind.HEADING and own not in self._old else own


def _title(block: Block) -> str:
    return block.heading.text if block.heading else ""


def _common(old: list[tuple[Block, Block | None]], new: list[tuple[Block, Block | None]]) -> set[Block]:
    matches = SequenceMatcher(None, old[1:-1], new[1:-1]).get_matching_blocks()
    return {old[0][0], old[-1][0], *(block for at, _, size in matches for block, _ in old[at + 1 : at + 1 + size])}


def _groups(blocks: list[Block], depth: int) -> list[list[Block]]:
    """What stands above the first block of that depth, and then each such block with all that it holds."""
    starts = [at for at, block in enumerate(blocks) if block.depth == depth]
    return [blocks[start:end] for start, end in pairwise([0, *starts, len(blocks)])]


def _in_order_of(model: list[object], keys: list[object], groups: list[list[Block]]) -> list[list[Block]]:
    """The groups whose keys `model` has too change places, so that they have its order."""
    rank = {key: at for at, key in enumerate(model)}
    shared = iter(sorted((at for at, key in enumerate(keys) if key in rank), key=lambda at: rank[keys[at]]))
    return [groups[next(shared) if key in rank else at] for at, key in enumerate(keys)]


def _alone(ours: Sequence[Block], theirs: Sequence[Block]) -> list[Slot]:
    return [*(([one], []) for one in ours), *(([], [one]) for one in theirs)]


def _side_by_side(ours: list[Block], theirs: list[Block], depth: int) -> Iterator[Slot]:
    """The items that continue a list come before any prose. Prose from both sides shares a slot."""
    prose = [[one for one in side if one.kind is Kind.PROSE and one.depth == depth] for side in (ours, theirs)]
    mine, other = (side.index(some[0]) if some else len(side) for side, some in zip((ours, theirs), prose, strict=True))
    yield from _alone(ours[:mine], theirs[:other])
    rest = ours[mine:], theirs[other:]
    if all(prose):
        yield prose[0], prose[1]
        rest = [one for one in rest[0] if one not in prose[0]], [one for one in rest[1] if one not in prose[1]]
    yield from _alone(*rest)
