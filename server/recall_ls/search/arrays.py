"""Names for arrays, and the arithmetic that keywords and meaning share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]

_PRIOR_PASSAGES = 30


def idf(holders: NDArray[Any] | int, passages: int, prior: int = _PRIOR_PASSAGES) -> Floats:
    """Inverse document frequency that also works in a store of three entries.

    It is smoothed by a prior of passages that hold no term, so a word that all three hold is still rare.
    """
    weights: Floats = np.log((passages + prior + 1) / (np.maximum(holders, 1) + 0.5)).astype(np.float32)
    return weights


def unit(vectors: Floats, out: Floats | None = None) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    scaled: Floats = np.divide(vectors, np.maximum(lengths, 1e-9)[..., None], out=out)
    return scaled


def best_first(scores: Floats, among: Flags, limit: int) -> Rows:
    """The rows with the highest scores; among equals, the earlier."""
    rows = np.flatnonzero(among)
    if len(rows) > limit > 0:
        rows = rows[scores[rows] >= np.partition(scores[rows], -limit)[-limit]]
    return rows[np.argsort(-scores[rows], kind="stable")][: max(limit, 0)]


def probability(log_odds: Floats) -> Floats:
    chances: Floats = np.exp(-np.logaddexp(0, -log_odds))
    return chances
