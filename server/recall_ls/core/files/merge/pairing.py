"""Tells which block of one version of a file is which of another."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

from recall_ls.core.files.merge.blocks import Block, Kind

_ALIKE = 0.6
_NEAR = 20
"""A reworded block is looked for among so many, which keeps the work linear."""

Pairs = dict[Block, Block]


def origins(base: Sequence[Block], side: Sequence[Block]) -> Pairs:
    """From each block of `side` that is not new to the block of `base` that it was."""
    pairs = {side[0]: base[0], side[-1]: base[-1]}
    base, side = base[1:-1], side[1:-1]
    # An item is the same wherever it stands, and its section tells it from its twins.
    _pair(pairs, base, side, lambda one: one.kind is Kind.ITEM and _in_section(one))
    changes = []
    matcher = SequenceMatcher(None, [one.text for one in base], [one.text for one in side])
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind == "equal":
            pairs |= {new: old for old, new in zip(base[a:b], side[c:d], strict=True) if new.kind is not Kind.ITEM}
        else:
            changes.append((base[a:b], side[c:d]))
    _pair(pairs, base, side, lambda one: one.text)
    _pair(pairs, base, side, lambda one: one.name)
    taken = set(pairs.values())
    for old, new in changes:
        pairs |= _reworded([one for one in old if one not in taken], [one for one in new if one not in pairs])
    return pairs


def added_twice(ours: Sequence[Block], theirs: Sequence[Block]) -> Pairs:
    """From each of their new blocks to our new one that has the same text in the same section, or the same name."""
    pairs: Pairs = {}
    _pair(pairs, ours, theirs, lambda one: one.kind is not Kind.HEADING and _in_section(one))
    _pair(pairs, ours, theirs, lambda one: one.name and one.text)
    _pair(pairs, ours, theirs, lambda one: one.name)
    return pairs


def _in_section(block: Block) -> tuple[str, str]:
    return block.heading.text if block.heading else "", block.text


def _pair(pairs: Pairs, old: Sequence[Block], new: Sequence[Block], key: Callable[[Block], Hashable]) -> None:
    """Adds, in their order, the blocks that have no partner yet and have the same key. A false key is none."""
    taken, free = set(pairs.values()), defaultdict[Hashable, deque[Block]](deque)
    for block in old:
        if block not in taken and key(block):
            free[key(block)].append(block)
    for block in new:
        if block not in pairs and free[key(block)]:
            pairs[block] = free[key(block)].popleft()


def _reworded(old: list[Block], new: list[Block]) -> Pairs:
    """Among blocks that took the place of others. Those with no name are paired even if they are not alike."""
    pairs: Pairs = {}
    _pair(pairs, old, new, lambda one: one.words)
    taken, free = set(pairs.values()), [one for one in new if one not in pairs]
    for block in (one for one in old if one not in taken):
        scores = {one: _likeness(block, one) for one in free[:_NEAR]}
        if scores and scores[best := max(scores, key=scores.__getitem__)] >= _ALIKE:
            pairs[best] = block
            free.remove(best)
    _pair(pairs, old, new, lambda one: not one.name and (one.kind, one.depth))
    return pairs


def _likeness(old: Block, new: Block) -> float:
    if old.kind is not new.kind:
        return 0
    if old.name and new.name:  # A row of links may gain or lose its first.
        return old.name in new.names or new.name in old.names
    return SequenceMatcher(None, old.words.split(), new.words.split()).ratio()
