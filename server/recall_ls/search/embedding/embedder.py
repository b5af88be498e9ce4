"""Gives the vectors of texts from memory, from the cache or from the model, each computed once."""

import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from recall_ls.search.embedding.cache import VectorCache
from recall_ls.search.embedding.model import Model
from recall_ls.search.embedding.packing import Packed, pack
from recall_ls.search.values import Reporter

_BATCH = 32
_QUIET_SECONDS = 0.3
"""Progress is shown only of a job that takes longer, and then this often."""
_MOST_IN_MEMORY = 50_000
_TRIM_SECONDS = 600
_TITLE = "Indexing memories"


class Embedder:
    """Safe to use from several threads."""

    def __init__(self, model: Model, cache: VectorCache, reporter: Reporter, stop: threading.Event) -> None:
        self.model = model
        self._cache = cache
        self._reporter = reporter
        self._stop = stop
        self._summaries: dict[str, bytes] = {}
        self._next_trim = 0.0

    def missing(self, texts: Sequence[str]) -> list[str]:
        """The texts that the model has still to be run on."""
        if len(self._summaries) > _MOST_IN_MEMORY + 2 * len(texts):
            self._summaries = {}
        known = self._summaries
        unknown = [text for text in dict.fromkeys(texts) if text not in known]
        if unknown:
            known.update(self._cache.summaries(unknown))
        return [text for text in unknown if text not in known]

    def index(self, texts: Sequence[str], threads: int) -> None:
        """Embeds missing texts. What is done stays done if it is interrupted."""
        shown, since = False, time.monotonic()
        try:
            with ThreadPoolExecutor(threads) as pool:
                for done in range(0, len(texts), _BATCH):
                    if self._stop.is_set():
                        return
                    if time.monotonic() - since > _QUIET_SECONDS or (not done and len(texts) > 2 * _BATCH):
                        self._reporter.progress(_TITLE, done, len(texts))
                        shown, since = True, time.monotonic()
                    batch = texts[done : done + _BATCH]
                    self._summaries.update(self._cache.summaries(batch))  # Another process may be at the same job.
                    batch = [text for text in batch if text not in self._summaries]
                    self._keep(batch, pool.map(self._embed, batch) if threads > 1 else map(self._embed, batch))
            if time.monotonic() >= self._next_trim or len(texts) > _BATCH:
                self._next_trim = time.monotonic() + _TRIM_SECONDS
                self._cache.trim()
        finally:
            if shown:
                self._reporter.progress(_TITLE, len(texts), len(texts))

    def summaries(self, texts: Sequence[str]) -> list[bytes | None]:
        """None for a text that is not indexed."""
        return list(map(self._summaries.get, texts))

    def tokens(self, texts: Sequence[str]) -> list[bytes]:
        found = self._cache.tokens(texts)
        if lost := [text for text in dict.fromkeys(texts) if text not in found]:
            found |= {text: packed.tokens for text, packed in self._keep(lost, map(self._embed, lost)).items()}
        return [found[text] for text in texts]

    def close(self) -> None:
        self._cache.close()

    def _embed(self, text: str) -> Packed:
        return pack(self.model.embed(text))

    def _keep(self, texts: Sequence[str], embeddings: Iterable[Packed]) -> dict[str, Packed]:
        made = dict(zip(texts, embeddings, strict=True))
        self._cache.put(made)
        self._summaries.update((text, packed.summary) for text, packed in made.items())
        return made
