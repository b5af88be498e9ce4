"""Gets the model and the index ready, at once or in the background, and says why when it cannot."""

from __future__ import annotations

import atexit
import os
import threading
import time
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from recall_ls.search.embedding.download import Backoff
from recall_ls.search.embedding.files import ModelError, first_line
from recall_ls.search.embedding.opening import RETRY_SECONDS, Opener, is_news
from recall_ls.search.embedding.purges import FOLDER, last_purge
from recall_ls.search.values import ModelStatus, Reporter

if TYPE_CHECKING:
    from recall_ls.search.embedding.embedder import Embedder, Wanted

_INLINE_CHARACTERS = 4000
"""So much new text is embedded while a request waits, about 0.2 s, so that an edit does not change the mode."""
_MOST_THREADS = 4
_STOP_SECONDS = 2
_POLL_SECONDS = 0.002


class Provider:
    """With `wait`, texts are indexed in the caller's time, on several cores; without, on one in the background."""

    def __init__(self, name: str, cache: Path, reporter: Reporter, *, wait: bool, budget: float) -> None:
        self._budget = budget
        self._name, self._cache, self._reporter, self._wait = name, cache, reporter, wait
        self._embedder: Embedder | None = None
        self._failure = ""
        self._retry_at = 0.0
        self._stop = threading.Event()
        self._opener = Opener(name, cache, reporter, self._stop, wait=wait)
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None
        self._slow_worker: threading.Thread | None = None
        self._wanted: dict[str, bool] | None = None
        self._purge = b""
        """The last one before the wanted texts came."""

    def successor(self) -> Provider | None:
        """Once the chosen model has come, it takes over from this one, which ran the small model in its place."""
        if not self._opener.has_arrived:
            return None
        self.close()
        return Provider(self._name, self._cache, self._reporter, wait=self._wait, budget=self._budget)

    def warm_up(self) -> None:
        """Starts loading the model, so that the caller can index keywords meanwhile."""
        self._opener.catch_up()
        if self._embedder is None and not self._is_backing_off():
            self._index_later({})

    def await_model(self, seconds: float, *, and_index: bool = False) -> bool:
        deadline, worker = time.monotonic() + seconds, self._worker
        with suppress(ModelError):
            if seconds and worker and worker is not self._slow_worker and (self._embedder or self._opener.files()):
                while (and_index or self._embedder is None) and self._worker and time.monotonic() < deadline:
                    time.sleep(_POLL_SECONDS)
                self._slow_worker = worker if and_index else None
        return self._embedder is not None and self._worker is None

    @property
    def job(self) -> object:
        """Stands for the indexing that is under way in the background, if any is."""
        return self._embedder and self._worker

    def ready_for(self, texts: Wanted, deferrable: Callable[[], list[str]]) -> Embedder | None:
        """An embedder that has indexed the texts, or None for now.

        A caller who waits gets only the first of the `deferrable` texts indexed, as many as the budget allows.
        """
        is_void = self._has_purged_since(last_purge(self._cache))
        if self._wait and (worker := self._worker):
            worker.join()
        if self._is_backing_off():
            return None
        if (embedder := self._embedder) is None:
            self._index_later(texts)
            return None
        missing = embedder.missing(texts)
        if not self._wait and sum(min(len(text), _INLINE_CHARACTERS // 4) for text in missing) > _INLINE_CHARACTERS:
            self._index_later(missing)
            return None
        if self._wait and sum(map(len, missing)) > self._budget:
            missing = self._within_budget(missing, deferrable())
        if missing:
            embedder.index(missing, min(os.cpu_count() or 1, _MOST_THREADS) if self._wait else 1, is_void)
        self._failure = ""
        return embedder

    def _within_budget(self, missing: Wanted, deferrable: list[str]) -> dict[str, bool]:
        queue = [text for text in dict.fromkeys(deferrable) if text in missing and not missing[text]]
        deferred = set(queue[bisect_right(list(accumulate(map(len, queue))), self._budget) :])
        if deferred:
            self._reporter.notice(
                f"{len(deferred):,} passages are not yet indexed by meaning. Each recall indexes more."
            )
        return {text: tokens for text, tokens in missing.items() if text not in deferred}

    def fail(self, error: Exception) -> None:
        """Falls back to keywords for a while. Each reason is told once."""
        reason = str(error) if isinstance(error, ModelError) else f"{self._name} failed: {first_line(error)}"
        self._retry_at = time.monotonic() + RETRY_SECONDS
        last, self._failure = self._failure, reason
        if is_news(reason, last) and not self._stop.is_set():
            self._reporter.notice(f"Recall is by keywords only: {reason}.")

    def status(self) -> ModelStatus:
        return self._opener.status(self._status())

    def _status(self) -> ModelStatus:
        name = self._name
        if self._worker:
            return ModelStatus(name, "loading", "indexing memories" if self._embedder else "loading the model")
        if self._failure:
            return ModelStatus(name, "failed", self._failure)
        if self._embedder:
            return ModelStatus(name, "ready", "recall is by keywords and meaning")
        try:
            files = self._opener.files()
        except ModelError as error:
            return ModelStatus(name, "failed", str(error))
        if files:
            return ModelStatus(name, "downloaded", str(files.tokenizer.parent))
        return ModelStatus(
            name, "not-downloaded", Backoff(self._cache, name).reason() or "the first recall downloads it"
        )

    def close(self) -> None:
        self._stop.set()
        atexit.unregister(self.close)
        if worker := self._worker:
            worker.join(_STOP_SECONDS)
        if self._embedder:
            self._embedder.close()

    def _has_purged_since(self, purge: bytes) -> Callable[[], bool]:
        return lambda: last_purge(self._cache) != purge

    def _is_backing_off(self) -> bool:
        return self._stop.is_set() or time.monotonic() < self._retry_at

    def _index_later(self, texts: Wanted) -> None:
        with self._lock:
            earlier, self._purge = self._purge, last_purge(self._cache)
            before = (self._wanted or {}) if earlier == self._purge else {}
            self._wanted = {**before, **texts, **{text: True for text in before if before[text]}}
            if self._worker is None:
                worker = threading.Thread(target=self._work, name="recall-index", daemon=True)
                worker.start()
                self._worker = worker
                # The interpreter must not end while the thread is inside the model.
                atexit.unregister(self.close)
                atexit.register(self.close)

    def _work(self) -> None:
        while True:
            with self._lock:
                texts, self._wanted, is_void = self._wanted, None, self._has_purged_since(self._purge)
                if texts is None or self._is_backing_off():
                    self._worker = None
                    return
            try:
                embedder = self._embedder or self._load()
                if missing := embedder.missing(texts):
                    embedder.index(missing, 1, is_void)
            except Exception as error:  # An error in a background thread would otherwise go unreported.
                self.fail(error)

    def _load(self) -> Embedder:
        model = self._opener.open()
        from recall_ls.search.embedding.cache import VectorCache
        from recall_ls.search.embedding.embedder import Embedder

        cache = VectorCache(self._cache / FOLDER, model.fingerprint)
        self._embedder, self._failure = Embedder(model, cache, self._reporter, self._stop), ""
        return self._embedder
