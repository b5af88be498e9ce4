"""Embeddings as bytes: eight bits a dimension for the whole text, and four for a token, which ranks as well."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recall_ls.search.arrays import Floats


class Embedding(NamedTuple):
    pooled: Floats
    """Of length 1."""
    tokens: Floats
    """A row for each token, at the length that the model gave it: longer for tokens that carry more meaning."""
    ids: NDArray[np.int32]


class Packed(NamedTuple):
    """Both are empty for a text that the model cannot read."""

    summary: bytes
    """The pooled vector, then the distinct IDs of the tokens. Every query reads it, so it is kept in memory."""
    tokens: bytes
    """The token vectors, if wanted. Ten times as large, so they stay on disk until their text is a candidate."""


def pack(embedding: Embedding | None, *, with_tokens: bool) -> Packed:
    if embedding is None:
        return Packed(b"", b"")
    pooled = _rounded(embedding.pooled, 127).tobytes()
    if not with_tokens:
        return Packed(pooled, b"")
    summary = pooled + np.unique(embedding.ids).astype("<i4").tobytes()
    low, high = np.split(_rounded(embedding.tokens, 7), 2, axis=1)
    return Packed(summary, ((low & 15) | (high << 4)).tobytes())


def lacks_tokens(summary: bytes, width: int) -> bool:
    return len(summary) == width


def unpack_ids(summaries: Sequence[bytes], width: int) -> NDArray[np.int32]:
    """The token IDs of them all."""
    return np.frombuffer(b"".join([summary[width:] for summary in summaries]), "<i4")


def unpack_tokens(packed: bytes, width: int) -> Floats:
    """A row for each token, of any length."""
    pairs = np.frombuffer(packed, np.int8).reshape(-1, width // 2)
    return np.concatenate([(pairs * np.int8(16)) >> 4, pairs >> 4], axis=1).astype(np.float32)


def _rounded(vectors: Floats, largest: int) -> NDArray[np.int8]:
    peaks = np.maximum(np.abs(vectors).max(-1, keepdims=True), 1e-9)
    rounded: NDArray[np.int8] = np.rint(vectors * (largest / peaks)).astype(np.int8)
    return rounded
