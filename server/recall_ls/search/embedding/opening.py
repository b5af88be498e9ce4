"""Opens the chosen model, downloads it if need be, and lets the small one stand in for the multilingual one."""

from __future__ import annotations

import threading
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from recall_ls.search.embedding.download import Backoff, download
from recall_ls.search.embedding.files import (
    DEFAULT_MODEL,
    MULTILINGUAL_MODEL,
    DamagedModelError,
    ModelError,
    ModelFiles,
    in_folder,
    is_hub_name,
    on_disk,
)
from recall_ls.search.values import ModelStatus, Reporter

if TYPE_CHECKING:
    from recall_ls.search.embedding.model import Model

RETRY_SECONDS = 60
_DELAY_SECONDS = 5
"""Before a download beside a working model, so that a process which ends with its answer starts none."""
_NOT_YET = f"{MULTILINGUAL_MODEL} is not downloaded yet"


class Opener:
    """With `wait`, a download holds up the caller. Without, it does so only if no model is on disk."""

    def __init__(self, name: str, cache: Path, reporter: Reporter, stop: threading.Event, *, wait: bool) -> None:
        self._name, self._cache, self._reporter, self._stop, self._wait = name, cache, reporter, stop, wait
        self._why_small = ""
        self._retry_at = 0.0
        self.has_arrived = False
        """Whether the chosen model has come since the small one was opened in its place."""

    def open(self) -> Model:
        try:
            if self._wait or not self._has_only_small():
                return self._open(self._name)
            error = ModelError(_NOT_YET)
        except ModelError as failure:
            if self._name != MULTILINGUAL_MODEL:
                raise
            error, self._retry_at = failure, time.monotonic() + RETRY_SECONDS
        try:
            model = self._open(DEFAULT_MODEL)
        except ModelError:
            raise error from None
        self._tell(str(error))
        self.catch_up()
        return model

    def catch_up(self) -> None:
        """While the small model stands in, tries for the chosen one in the background."""
        if self._why_small and not self._wait and time.monotonic() >= self._retry_at:
            self._retry_at = float("inf")
            threading.Thread(target=self._fetch_chosen, name="recall-catch-up", daemon=True).start()

    def files(self) -> ModelFiles | None:
        """Those that would be opened without a download."""
        return on_disk(DEFAULT_MODEL if self._has_only_small() else self._name)

    def status(self, found: ModelStatus) -> ModelStatus:
        """Names the model that runs, or that would run now."""
        why = self._why_small
        if not why and found.state == "downloaded" and self._has_only_small():
            why = Backoff(self._cache, self._name).reason() or _NOT_YET
        if not why or found.state == "failed":
            return found
        return ModelStatus(DEFAULT_MODEL, found.state, f"it is used instead, because {why}")

    def _has_only_small(self) -> bool:
        return self._name == MULTILINGUAL_MODEL and not on_disk(self._name) and bool(on_disk(DEFAULT_MODEL))

    def _fetch_chosen(self) -> None:
        if self._stop.wait(_DELAY_SECONDS):
            return
        try:
            self._open(self._name)  # Only a model that loads may take over.
            self.has_arrived = True
        except ModelError as error:
            self._tell(str(error))
            self._retry_at = time.monotonic() + RETRY_SECONDS

    def _tell(self, reason: str) -> None:
        if is_news(reason, self._why_small) and not self._stop.is_set():
            self._reporter.notice(f"Recall uses the small model: {reason}.")
        self._why_small = reason

    def _open(self, name: str) -> Model:
        backoff = Backoff(self._cache, name)
        cached = on_disk(name)
        fetch = partial(download, name, backoff, self._reporter, awaited=self._wait)
        files = cached or in_folder(fetch(), name)
        from recall_ls.search.embedding.model import Model

        try:
            try:
                return Model(files)
            except DamagedModelError:
                if not (cached and is_hub_name(name)):
                    raise
                return Model(in_folder(fetch(again=True), name))
        except DamagedModelError as error:
            if is_hub_name(name):
                backoff.begin(str(error))
            raise


def is_news(reason: str, last: str) -> bool:
    return not (last and reason.startswith(last.partition("; next try")[0]))
