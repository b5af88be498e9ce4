"""Asks git in the background about the paths and claims in memory, and keeps its answers for `caveats.py`."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from weakref import WeakKeyDictionary

from recall_ls.app.check.project_files import RETRY_SECONDS, ProjectFiles, project_of
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.memory.claims.values import Kind
from recall_ls.core.memory.collection import Collection
from recall_ls.disk.background import spawn
from recall_ls.disk.conversations import digest
from recall_ls.disk.git import head_mark
from recall_ls.disk.known_facts import Facts, KnownFacts
from recall_ls.disk.system import LocalSystem

_TRUSTED_SECONDS = 300
"""While neither memory nor the commit changes. A planned file may come to be without a commit."""

_digests: WeakKeyDictionary[Collection, str] = WeakKeyDictionary()

Refresher = Callable[[Sequence[Collection]], None]
"""Has `refresh` run on those that are due, and returns at once."""


class InThread:
    """For a process that stays."""

    def __init__(self) -> None:
        self._waiting: dict[Path, Collection] = {}
        self._thread: Thread | None = None
        self._lock = Lock()

    def __call__(self, collections: Sequence[Collection]) -> None:
        due = {one.root: one for one in collections if _due(one)}
        with self._lock:
            self._waiting |= due
            if due and not (self._thread and self._thread.is_alive()):
                self._thread = Thread(target=self._work, name="facts", daemon=True)
                self._thread.start()

    def finish(self) -> None:
        """A git that hangs is ended at its deadline, and must not be left behind."""
        if thread := self._thread:
            thread.join()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._thread = None
                    return
                _, collection = self._waiting.popitem()
            refresh([collection])


def in_process(memories: Sequence[Path]) -> Refresher:
    """For a process that ends with its answer. `memories` are the folders that the user named."""

    def start(collections: Sequence[Collection]) -> None:
        for project in filter(None, {project_of(one) for one in collections if _due(one)}):
            spawn(["--refresh"], project, memories)

    return start


def refresh_from(start: Path, memories: Sequence[Path]) -> None:
    workspace = Workspace()
    refresh(map(workspace.collection, workspace.scope(start, memories).locations))


def refresh(collections: Iterable[Collection]) -> None:
    """It waits for git, and leaves a folder to a process that is at it already."""
    from filelock import FileLock

    for collection in collections:
        if (project := project_of(collection)) and _due(collection):
            known = KnownFacts(collection.root, project)
            with suppress(OSError), FileLock(known.lock, timeout=0):
                if asked := _due(collection):
                    known.write(_answered(collection, project, asked))


def _answered(collection: Collection, project: Path, asked: Facts) -> Facts:
    """`asked` has the mark from before git ran, so a commit in between makes the answers void."""
    (files := ProjectFiles(project)).update(collection)
    gone = {digest(written): one for written, one in files.found.gone.items()}
    claims = (one for one in files.refuted.items() if one[0].kind is not Kind.VERSION)
    refuted = {digest(*claim): evidence._replace(detail="") for claim, evidence in claims}
    return asked._replace(is_late=files.is_late, gone=gone, refuted=refuted)


def _due(collection: Collection) -> Facts | None:
    """How things stand now, if git should be asked again."""
    project, system = project_of(collection) if collection.files else None, LocalSystem()
    if project is None or (top := system.git_top(project)) is None or not (head := head_mark(system, top)):
        return None
    if collection not in _digests:
        files = ((path, file.content.modified, len(file.text)) for path, file in collection.files.items())
        _digests[collection] = digest(*files, collection.settings.severity)
    now = Facts(head, _digests[collection], time.time())
    last = (known := KnownFacts(collection.root, project)).read()
    trusted = RETRY_SECONDS if last.is_late else _TRUSTED_SECONDS * (last[:2] == now[:2])
    return None if 0 <= now.time - last.time < trusted or not known.prepare() else now
