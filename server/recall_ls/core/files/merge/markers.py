"""Merges lines as git does, and writes git's markers round those that clash."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

_T = TypeVar("_T")

MARKER_SIZE = 7


class Merged(NamedTuple):
    text: str
    conflicts: Sequence[str] = ()
    """A sentence on each thing that was not settled. The text then has both versions of it, between markers."""


class Clash(NamedTuple):
    ours: Sequence[str]
    theirs: Sequence[str]


Piece = str | Clash
"""A line with its end, or two versions of some lines."""


def changed_one(base: _T, ours: _T, theirs: _T) -> _T:
    """Theirs if only they changed it, and otherwise ours."""
    return theirs if ours == base else ours


def bare(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(line.rstrip("\r\n") for line in lines)


def merge_lines(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> Iterator[Piece]:
    """Different changes clash unless a line that both sides kept stands between them."""
    in_ours, in_theirs = _kept(base, ours), _kept(base, theirs)
    kept = [(row, in_ours[row], in_theirs[row]) for row in in_ours if row in in_theirs]
    done = 0, 0, 0
    for rows in *kept, (len(base), len(ours), len(theirs)):
        old, mine, other = (lines[a:b] for lines, a, b in zip((base, ours, theirs), done, rows, strict=True))
        if bare(old) in (bare(mine), bare(other)):
            yield from mine if bare(old) == bare(other) else other
        else:
            yield from _clash(mine, other)
        yield from ours[rows[1] : rows[1] + 1]
        done = rows[0] + 1, rows[1] + 1, rows[2] + 1


def differences(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[Piece]:
    """Every difference is a clash."""
    for kind, a, b, c, d in SequenceMatcher(None, bare(ours), bare(theirs)).get_opcodes():
        yield from ours[a:b] if kind == "equal" else _clash(ours[a:b], theirs[c:d])


def with_markers(pieces: Iterable[Piece], line_end: str, size: int) -> str:
    lines: list[str] = []
    for piece in pieces:
        if isinstance(piece, Clash):
            marked = f"{'<' * size} ours", *piece.ours, "=" * size, *piece.theirs, f"{'>' * size} theirs"
            lines += (line if line.endswith(("\n", "\r")) else line + line_end for line in marked)
        else:
            lines.append(piece)
    return "".join(lines)


def _kept(base: Sequence[str], side: Sequence[str]) -> dict[int, int]:
    blocks = SequenceMatcher(None, bare(base), bare(side)).get_matching_blocks()
    return {old + step: new + step for old, new, size in blocks for step in range(size)}


def _clash(ours: Sequence[str], theirs: Sequence[str]) -> list[Piece]:
    """What both begin and end with stays outside."""
    start = _common(ours, theirs)
    end = _common(ours[start:][::-1], theirs[start:][::-1])
    clash = Clash(ours[start : len(ours) - end], theirs[start : len(theirs) - end])
    return [*ours[:start], *([clash] if any(clash) else []), *ours[len(ours) - end :]]


def _common(ours: Sequence[str], theirs: Sequence[str]) -> int:
    pairs = enumerate(zip(bare(ours), bare(theirs), strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(ours), len(theirs)))
