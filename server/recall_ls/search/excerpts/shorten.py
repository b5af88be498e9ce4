"""Cuts a body to its budget by dropping the pieces that matter least. What stays is as written, and in order."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import groupby

from recall_ls.core.markdown.blocks import LineKind, closing_line
from recall_ls.core.text.lines import line_end_of
from recall_ls.core.text.measure import TOPIC_TOKENS, tokens
from recall_ls.search.excerpts.pieces import Piece, pieces
from recall_ls.search.excerpts.snippets import GAP
from recall_ls.search.values import Passage

_FILL_TRIES = 20
"""How many more pieces are tried, for a smaller one, after the first that does not fit."""


def shorten(body: str, score: Callable[[tuple[Passage, ...]], Sequence[float]], budget: int = TOPIC_TOKENS) -> str:
    """`score` says how much each piece matters. Among equals the earlier stays, and a piece brings its heading."""
    if tokens(body) <= budget:
        return body
    parts = pieces(body)
    wanted, passages = _candidates(body, parts)
    return _fitted(body, parts, wanted, score(passages), budget)


def shorten_topic(body: str, passages: Sequence[Passage], scores: Sequence[float]) -> str:
    """Goes by the scores that the topic's passages have from the gate, so that nothing is embedded anew."""
    if tokens(body) <= TOPIC_TOKENS:
        return body
    parts = pieces(body)
    ends, worth, position = [part.end for part in parts], [0.0] * len(parts), 0
    for passage, score in zip(passages, scores, strict=True):
        if passage.purpose != "alias" and (start := body.find(passage.text.partition("\n")[0], position)) >= 0:
            position = start
            first, last = bisect_right(ends, start), bisect_left(ends, start + len(passage.text))
            worth[first : last + 1] = [max(score, known) for known in worth[first : last + 1]]
    wanted, _ = _candidates(body, parts)
    return _fitted(body, parts, wanted, [worth[numbers[-1]] for numbers in wanted], TOPIC_TOKENS)


def _fitted(
    body: str, parts: Sequence[Piece], wanted: list[tuple[int, ...]], scores: Sequence[float], budget: int
) -> str:
    wanted = [wanted[number] for number in sorted(range(len(wanted)), key=lambda number: -scores[number])]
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


def _candidates(body: str, parts: Sequence[Piece]) -> tuple[list[tuple[int, ...]], tuple[Passage, ...]]:
    """The number of each piece that can be kept, together with its heading's, and its text."""
    candidates: list[tuple[int, ...]] = []
    passages: list[Passage] = []
    heading: tuple[int, ...] = ()
    title = ""
    for number, part in enumerate(parts):
        text = body[part.start : part.end]
        if part.kind is LineKind.HEADING:
            heading, title = (number,), text.strip("# ")
            if number + 1 < len(parts) and parts[number + 1].kind is not LineKind.HEADING:
                continue
        if part.kind is not LineKind.COMMENT:
            candidates.append((*heading, number))
            passages.append(Passage(text, title))
    return candidates, tuple(passages)


def _render(body: str, parts: Sequence[Piece], kept: set[int], line_end: str) -> str:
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
