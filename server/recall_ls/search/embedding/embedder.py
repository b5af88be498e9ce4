"""Gives the vectors of texts from memory, from the cache or from the model, each computed once."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from recall_ls.search.embedding.cache import VectorCache
from recall_ls.search.embedding.model import Model
from recall_ls.search.embedding.packing import Packed, lacks_tokens, pack
from recall_ls.search.values import Reporter

Wanted = Mapping[str, bool]
"""Texts, and whether each needs a vector for every token besides that for the whole."""

_BATCH = 16
_LONG_JOB = 64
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

    def missing(self, wanted: Wanted) -> dict[str, bool]:
        """The texts that the model has still to be run on."""
        if len(self._summaries) > _MOST_IN_MEMORY + 2 * len(wanted):
            self._summaries = {}
        return self._not_cached(wanted)

    def index(self, wanted: Wanted, threads: int, is_void: Callable[[], bool]) -> None:
        """Embeds missing texts. What is done stays done if it is interrupted, and it ends once it `is_void`."""
        shown, since = False, time.monotonic()
        try:
            with ThreadPoolExecutor(threads) as pool:
                run = pool.map if threads > 1 else map
                for done, batch in self._our_share(wanted):
                    if time.monotonic() - since > _QUIET_SECONDS or (not shown and len(wanted) > _LONG_JOB):
                        self._reporter.progress(_TITLE, done, len(wanted))
                        shown, since = True, time.monotonic()
                    if is_void():
                        return
                    made = run(self._embed, batch, map(wanted.__getitem__, batch))
                    self._keep(dict(zip(batch, made, strict=True)), is_void)
            if not self._stop.is_set() and (time.monotonic() >= self._next_trim or len(wanted) > _LONG_JOB):
                self._next_trim = time.monotonic() + _TRIM_SECONDS
                self._cache.trim()
        finally:
            if shown:
                self._reporter.progress(_TITLE, len(wanted), len(wanted))

    def summaries(self, texts: Sequence[str]) -> list[bytes | None]:
        """None for a text that is not indexed."""
        return list(map(self._summaries.get, texts))

    def tokens(self, texts: Sequence[str]) -> list[bytes]:
        found = self._cache.tokens(texts)
        lost = (text for text in dict.fromkeys(texts) if text not in found and self._summaries.get(text) != b"")
        if made := {text: self._embed(text, True) for text in lost}:
            self._keep(made)
            found |= {text: packed.tokens for text, packed in made.items()}
        return [found.get(text, b"") for text in texts]

    def close(self) -> None:
        self._cache.close()

    def _our_share(self, wanted: Wanted) -> Iterator[tuple[int, list[str]]]:
        """Batches to embed, each with the number of texts that are done.

        Processes that are at the same job share it: what another has claimed is left to the end. What is missing then
        is embedded all the same, so no one ever waits, and a process that has died or stopped holds nothing up.
        """
        left, done = list[str](), 0
        for texts in list(wanted), left:
            for at in range(0, len(texts), _BATCH):
                if self._stop.is_set():
                    return
                batch = texts[at : at + _BATCH]
                missing = list(self._not_cached({text: wanted[text] for text in batch}))
                ours = missing if texts is left else self._cache.claim(missing)
                left += [text for text in missing if text not in ours]
                if ours:
                    yield done, ours
                done += len(batch) - len(missing) + len(ours)

    def _not_cached(self, wanted: Wanted) -> dict[str, bool]:
        if unknown := self._unknown(wanted):
            self._summaries.update(self._cache.summaries(list(unknown)))
        return self._unknown(unknown)

    def _unknown(self, wanted: Wanted) -> dict[str, bool]:
        known, width = self._summaries, self.model.width
        return {
            text: with_tokens
            for text, with_tokens in wanted.items()
            if text not in known or (with_tokens and lacks_tokens(known[text], width))
        }

    def _embed(self, text: str, with_tokens: bool) -> Packed:
        return pack(self.model.embed(text), with_tokens=with_tokens)

    def _keep(self, made: Mapping[str, Packed], is_void: Callable[[], bool] = bool) -> None:
        self._cache.put(made, is_void)
        self._summaries.update((text, packed.summary) for text, packed in made.items())
