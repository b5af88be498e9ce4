"""What a process holds for each assistant in each project. They have only the model in common."""

import gc
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from recall_ls.app.hook.answering import Hook
from recall_ls.app.recall.refreshing import InThread
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.search.values import ModelStatus, Reporter


class Desk(NamedTuple):
    """With files, indexes and locks of its own, it neither waits for another desk nor crowds one out."""

    workspace: Workspace
    recall: Recall
    hook: Hook


class Desks:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter, self._refresher = reporter, InThread()
        self._lender = Recall(Workspace(), reporter, wait=False)
        self._desks: dict[tuple[Path, str, tuple[Path, ...]], tuple[Desk, float]] = {}
        self._kept: list[Path] = []
        self._lock = Lock()

    def at(self, assistant: Assistant, project: Path, memories: Sequence[Path]) -> Desk:
        key = project, assistant.id, tuple(memories)
        with self._lock:
            if key in self._desks:
                desk = self._desks[key][0]
            else:
                workspace = Workspace()
                recall = Recall(workspace, self._reporter, wait=False, refresher=self._refresher, lender=self._lender)
                desk = Desk(workspace, recall, Hook(workspace, recall, memories))
            self._desks[key] = desk, time.monotonic()
        return desk

    @contextmanager
    def keeping(self, project: Path) -> Iterator[None]:
        """Its desks are not forgotten meanwhile."""
        self._kept.append(project)
        try:
            yield
        finally:
            self._kept.remove(project)

    def forget_idle(self, seconds: float) -> None:
        with self._lock:
            since = time.monotonic() - seconds
            idle = [key for key, (_, used) in self._desks.items() if used < since and key[0] not in self._kept]
            for key in idle:
                del self._desks[key]
        if idle:
            gc.collect()  # A desk has cycles, and an idle process would not come to it.

    def model(self) -> ModelStatus:
        return self._lender.model()

    def close(self) -> None:
        self._lender.close()
        self._refresher.finish()
        for desk, _ in list(self._desks.values()):
            desk.hook.finish()
