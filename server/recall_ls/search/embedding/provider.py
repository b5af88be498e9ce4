"""Gets the model and the index ready, at once or in the background, and says why when it cannot."""

from __future__ import annotations

import atexit
import os
import threading
import time
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from recall_ls.search.embedding.download import Backoff, download
from recall_ls.search.embedding.files import DamagedModelError, ModelError, first_line, in_folder, is_hub_name, on_disk
from recall_ls.search.values import ModelStatus, Reporter

if TYPE_CHECKING:
    from recall_ls.search.embedding.embedder import Embedder, Wanted
    from recall_ls.search.embedding.model import Model

_INLINE_CHARACTERS = 4000
"""So much new text is embedded while a request waits, about 0.2 s, so that an edit does not change the mode."""
_RETRY_SECONDS = 60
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
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None
        self._slow_worker: threading.Thread | None = None
        self._wanted: dict[str, bool] | None = None

    def warm_up(self) -> None:
        """Starts loading the model, so that the caller can index keywords meanwhile."""
        if self._embedder is None and not self._is_backing_off():
            self._index_later({})

    def await_model(self, seconds: float, *, and_index: bool = False) -> bool:
        deadline, worker = time.monotonic() + seconds, self._worker
        with suppress(ModelError):
            if seconds and worker and worker is not self._slow_worker and (self._embedder or on_disk(self._name)):
                while (and_index or self._embedder is None) and self._worker and time.monotonic() < deadline:
                    time.sleep(_POLL_SECONDS)
                self._slow_worker = worker if and_index else None
        return self._embedder is not None and self._worker is None

    def ready_for(self, texts: Wanted, deferrable: Callable[[], list[str]]) -> Embedder | None:
        """An embedder that has indexed the texts, or None for now.

        A caller who waits gets only the first of the `deferrable` texts indexed, as many as the budget allows.
        """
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
            embedder.index(missing, min(os.cpu_count() or 1, _MOST_THREADS) if self._wait else 1)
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
        self._retry_at = time.monotonic() + _RETRY_SECONDS
        is_news = not (self._failure and reason.startswith(self._failure.partition("; next try")[0]))
        self._failure = reason
        if is_news and not self._stop.is_set():
            self._reporter.notice(f"Recall is by keywords only: {reason}.")

    def status(self) -> ModelStatus:
        name = self._name
        if self._worker:
            return ModelStatus(name, "loading", "indexing memories" if self._embedder else "loading the model")
        if self._failure:
            return ModelStatus(name, "failed", self._failure)
        if self._embedder:
            return ModelStatus(name, "ready", "recall is by keywords and meaning")
        try:
            files = on_disk(name)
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

    def _is_backing_off(self) -> bool:
        return self._stop.is_set() or time.monotonic() < self._retry_at

    def _index_later(self, texts: Wanted) -> None:
        with self._lock:
            before = self._wanted or {}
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
                texts, self._wanted = self._wanted, None
                if texts is None or self._is_backing_off():
                    self._worker = None
                    return
            try:
                embedder = self._embedder or self._load()
                if missing := embedder.missing(texts):
                    embedder.index(missing, 1)
            except Exception as error:  # An error in a background thread would otherwise go unreported.
                self.fail(error)

    def _load(self) -> Embedder:
        model = self._open_model()
        from recall_ls.search.embedding.cache import FOLDER, VectorCache
        from recall_ls.search.embedding.embedder import Embedder

        cache = VectorCache(self._cache / FOLDER, model.fingerprint)
        self._embedder, self._failure = Embedder(model, cache, self._reporter, self._stop), ""
        return self._embedder

    def _open_model(self) -> Model:
        backoff = Backoff(self._cache, self._name)
        cached = on_disk(self._name)
        fetch = partial(download, self._name, backoff, self._reporter, awaited=self._wait)
        files = cached or in_folder(fetch(), self._name)
        from recall_ls.search.embedding.model import Model

        try:
            try:
                return Model(files)
            except DamagedModelError:
                if not (cached and is_hub_name(self._name)):
                    raise
                return Model(in_folder(fetch(again=True), self._name))
        except DamagedModelError as error:
            if is_hub_name(self._name):
                backoff.begin(str(error))
            raise
