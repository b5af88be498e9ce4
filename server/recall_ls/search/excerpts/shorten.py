"""Cuts a body to its budget by dropping the pieces that matter least. What stays is as written, and in order."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import groupby

from recall_ls.core.markdown.blocks import Kind, closing_line
from recall_ls.core.text.lines import line_end_of
from recall_ls.core.text.measure import TOPIC_TOKENS, tokens
from recall_ls.search.excerpts.pieces import Piece, pieces
from recall_ls.search.values import Passage

GAP = "[…]"

_FILL_TRIES = 20
"""How many more pieces are tried, for a smaller one, after the first that does not fit."""


def shorten(body: str, score: Callable[[tuple[Passage, ...]], Sequence[float]], budget: int = TOPIC_TOKENS) -> str:
    """`score` says how much each piece matters. Among equals the earlier stays, and a piece brings its heading."""
    if tokens(body) <= budget:
        return body
    parts = pieces(body)
    wanted = _in_order_of_worth(body, parts, score)
    line_end = line_end_of(body)

    def render(chosen: Sequence[tuple[int, ...]]) -> str:
        return _render(body, parts, {number for numbers in chosen for number in numbers}, line_end)

    counts = range(1, min(len(wanted), budget) + 1)
    count = bisect_right(counts, budget, key=lambda count: tokens(render(wanted[:count])))
    chosen = wanted[:count]
    for numbers in wanted[count : count + _FILL_TRIES]:
        if tokens(render([*chosen, numbers])) <= budget:
            chosen.append(numbers)
    return render(chosen)


def _in_order_of_worth(
    body: str, parts: list[Piece], score: Callable[[tuple[Passage, ...]], Sequence[float]]
) -> list[tuple[int, ...]]:
    """The number of each piece that can be kept, together with its heading's."""
    candidates: list[tuple[int, ...]] = []
    passages: list[Passage] = []
    heading: tuple[int, ...] = ()
    title = ""
    for number, part in enumerate(parts):
        text = body[part.start : part.end]
        if part.kind is Kind.HEADING:
            heading, title = (number,), text.strip("# ")
            if number + 1 < len(parts) and parts[number + 1].kind is not Kind.HEADING:
                continue
        if part.kind is not Kind.COMMENT:
            candidates.append((*heading, number))
            passages.append(Passage(text, title))
    scores = score(tuple(passages))
    return [candidates[number] for number in sorted(range(len(candidates)), key=lambda number: -scores[number])]


def _render(body: str, parts: list[Piece], kept: set[int], line_end: str) -> str:
    blocks = [] if 0 in kept else [GAP]
    for _, run in groupby(enumerate(sorted(kept)), key=lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in run]
        first, last = parts[numbers[0]], parts[numbers[-1]]
        text = (first.opener and first.opener + line_end) + body[first.start : last.end].rstrip()
        closer = closing_line(text)
        blocks.append(text + (closer and line_end + closer))
        if numbers[-1] + 1 < len(parts):
            blocks.append(GAP)
    return (line_end * 2).join(blocks)
