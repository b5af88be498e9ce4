"""The pooled vectors of many texts, kept at eight bits a dimension.

They become floats a block at a time, which stays in the processor's cache. That is nearly as fast as a whole matrix
of floats, takes a quarter of the memory, and spares a short process the time to fill one.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from recall_ls.search.arrays import Floats, Rows

_BLOCK = 256


class Pooled:
    """Each row counts as of length 1, or as all zero for a text without a summary."""

    def __init__(self, summaries: Sequence[bytes | None], width: int) -> None:
        nothing = bytes(width)
        joined = b"".join([summary[:width] if summary else nothing for summary in summaries])
        self._rows = np.frombuffer(joined, np.int8).reshape(-1, width)
        squares = [np.einsum("ij,ij->i", block, block) for block in self._blocks()]
        self._scales = 1 / np.sqrt(np.concatenate(squares).clip(1))

    def closest(self, vectors: Sequence[Floats]) -> Floats:
        """Each row's highest product with any of them."""
        products = [np.max([block @ one for one in vectors], axis=0) for block in self._blocks()]
        closest: Floats = np.concatenate(products) * self._scales
        return closest

    def sums(self, starts: Rows) -> Floats:
        """Of the rows from each start to the next."""
        sums = np.zeros((len(starts), self._rows.shape[1]), np.float32)
        for number, (start, end) in enumerate(pairwise([*starts.tolist(), len(self._rows)])):
            sums[number] = self._scales[start:end] @ self._rows[start:end].astype(np.float32)
        return sums

    def _blocks(self) -> Iterator[Floats]:
        return (self._rows[at : at + _BLOCK].astype(np.float32) for at in range(0, max(len(self._rows), 1), _BLOCK))
