"""The way into this package: search, the relevance gate and shortening. Importing it loads nothing heavy."""

from __future__ import annotations

import os
from collections.abc import Sequence
from copy import copy
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from recall_ls.search.embedding.files import DEFAULT_MODEL, SHORT_NAMES
from recall_ls.search.embedding.provider import Provider
from recall_ls.search.values import Groups, Judgement, ModelStatus, Ranking, Relevance, Reporter, Situation, Subject

if TYPE_CHECKING:
    from recall_ls.search.library import Indexed, Library

BODY_BUDGET = 40_000
_MODEL_LIBRARIES = ("onnxruntime", "tokenizers")


class _Model:
    """What siblings share."""

    def __init__(self) -> None:
        self.provider: Provider | None = None
        self.changing = Lock()


class Engine:
    """The caller serialises calls, except those of `status` and `close`."""

    def __init__(
        self, model: str | None, cache: Path, reporter: Reporter, *, wait: bool, budget: float = BODY_BUDGET
    ) -> None:
        """`model` is a name on the hub, a folder, "off", or None for the default; `cache` is our own folder.

        With `wait`, a call blocks until the model and the index are ready. Without, they are made ready in the
        background, and calls are answered by keywords meanwhile. A call that waits embeds at most `budget` characters
        of the bodies of topics, and leaves the rest to later calls.
        """
        # Our matrices are small: more BLAS threads would only spin on the cores that the editor needs.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        name = (model or "").strip() or DEFAULT_MODEL
        name = SHORT_NAMES.get(name.lower(), name)
        self._model, self._why_off = _Model(), ""
        self._indexes: tuple[Provider | None, Library] | None = None
        if name.lower() == "off":
            return
        if missing := next((library for library in _MODEL_LIBRARIES if not find_spec(library)), None):
            self._why_off = f", because {missing} is not installed, as on systems that onnxruntime does not support"
        else:
            self._model.provider = Provider(name, cache, reporter, wait=wait, budget=budget)

    def sibling(self) -> Engine:
        """One with the same model and its own indexes, which need not wait for this one's calls."""
        other = copy(self)
        other._indexes = None
        return other

    def warm_up(self) -> None:
        """Starts loading the model, which then goes on while the caller reads its passages and we index their words."""
        with self._model.changing:
            if self._provider and (successor := self._provider.successor()):
                self._model.provider = successor
        if self._provider:
            self._provider.warm_up()

    def await_model(self, seconds: float, *, and_index: bool = False) -> bool:
        """Waits until a model that is on disk has loaded, and returns whether it and the index are ready.

        It never waits for a download, nor for indexing that has outlasted an earlier wait.
        """
        return self._provider is not None and self._provider.await_model(seconds, and_index=and_index)

    def search(self, groups: Groups, query: str, limit: int, topics: Groups = ()) -> Ranking:
        """In the matches, the topics are numbered after the other groups."""
        return self.search_in(self.indexed(groups, topics), query, limit)

    def indexed(self, groups: Groups, topics: Groups) -> Indexed:
        """It can be pickled, and searched by any engine."""
        self.warm_up()
        return self._library.indexed(groups, topics)

    def search_in(self, indexed: Indexed, query: str, limit: int) -> Ranking:
        return self._library.search(indexed, query, limit)

    def relevant(self, groups: Groups, topics: Groups, prompt: str) -> Relevance:
        """All entries and topics that are clearly relevant to a prompt of any length, best first."""
        self.warm_up()
        return self._library.relevant(groups, topics, prompt)

    def judge(self, memories: Groups, subjects: Sequence[Subject], situation: Situation) -> Judgement:
        """How much a conversation now calls for each of some memories. An entry is a header with no body."""
        self.warm_up()
        return self._library.judge(memories, subjects, situation)

    def shorten(self, text: str, task: str) -> str:
        """The text, cut to a topic's budget if it is over, by dropping what has fewest words of the task."""
        from recall_ls.search.excerpts.shorten import shorten

        return shorten(text, lambda pieces: self._library.worth(pieces, task))

    def status(self) -> ModelStatus:
        """Loads and downloads nothing."""
        if self._provider:
            return self._provider.status()
        return ModelStatus("off", "off", f"recall is by keywords only{self._why_off}")

    def close(self) -> None:
        """Stops background work."""
        if self._provider:
            self._provider.close()

    @property
    def _provider(self) -> Provider | None:
        return self._model.provider

    @property
    def _library(self) -> Library:
        """Its vectors are those of one model."""
        from recall_ls.search.library import Library

        if self._indexes is None or self._indexes[0] is not self._provider:
            self._indexes = self._provider, Library(self._provider)
        return self._indexes[1]
