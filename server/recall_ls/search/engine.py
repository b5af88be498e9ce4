"""The way into this package: search, the relevance gate and shortening. Importing it loads nothing heavy."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from recall_ls.search.embedding.files import DEFAULT_MODEL
from recall_ls.search.embedding.provider import Provider
from recall_ls.search.excerpts.shorten import shorten
from recall_ls.search.values import Groups, Match, ModelStatus, Passage, Ranking, Relevance, Reporter, Subject

if TYPE_CHECKING:
    from recall_ls.search.library import Library

__all__ = ["Engine", "Groups", "Match", "ModelStatus", "Passage", "Ranking", "Relevance", "Reporter", "Subject"]


class Engine:
    """The caller serialises calls, except those of `status` and `close`."""

    def __init__(self, model: str | None, cache: Path, reporter: Reporter, *, wait: bool) -> None:
        """`model` is a name on the hub, a folder, "off", or None for the default; `cache` is our own folder.

        With `wait`, a call blocks until the model and the index are ready. Without, they are made ready in the
        background, and calls are answered by keywords meanwhile.
        """
        # Our matrices are small: more BLAS threads would only spin on the cores that the editor needs.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        name = (model or "").strip() or DEFAULT_MODEL
        self._provider = None if name.lower() == "off" else Provider(name, cache, reporter, wait=wait)

    def warm_up(self) -> None:
        """Starts loading the model, which then goes on while the caller reads its passages and we index their words."""
        if self._provider:
            self._provider.warm_up()

    def search(self, groups: Groups, query: str, limit: int) -> Ranking:
        self.warm_up()
        return self._library.search(groups, query, limit)

    def relevant(self, groups: Groups, subjects: Sequence[Subject], task: str) -> Relevance:
        """All entries and topics that are clearly relevant, best first."""
        self.warm_up()
        return self._library.relevant(groups, subjects, task)

    def shorten(self, body: str, task: str) -> str:
        """The body, cut to its budget if it is over, by dropping what matters least to the task."""
        self.warm_up()
        return shorten(body, lambda pieces: self._library.worth(pieces, task))

    def status(self) -> ModelStatus:
        """Loads and downloads nothing."""
        return self._provider.status() if self._provider else ModelStatus("off", "off", "recall is by keywords only")

    def close(self) -> None:
        """Stops background work."""
        if self._provider:
            self._provider.close()

    @cached_property
    def _library(self) -> Library:
        from recall_ls.search.library import Library

        return Library(self._provider)
