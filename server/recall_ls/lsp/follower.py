"""Follows the disk and the user's edits in the background, and has what they change published.

Not every editor watches files, and none watches those outside its workspace. So each look at the disk records the paths
that it asks about, and when one of them changes, the server repeats that look.
"""

import asyncio
import logging
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Literal

from recall_ls.app.reports.log import usage
from recall_ls.app.workspace.workspace import Look, Workspace
from recall_ls.app.write.versions import keep_versions
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.usage import Usage
from recall_ls.disk.footprint import recording
from recall_ls.disk.watcher import Watcher
from recall_ls.lsp.documents import Documents
from recall_ls.lsp.publisher import Publisher

RECHECK_SECONDS = 2, 300
"""The least and the most time between two looks at everything. No watcher reports that an entry has turned stale, that
a commit has moved a file, or that another machine has written to a network drive."""
_RECHECK_SHARE = 0.003
"""Within those bounds, such looks take this share of a core."""
_FIRST_LOOK_SECONDS = 0.5
"""The editor's documents come first. It opens them right after it starts us."""
_PAUSE_SECONDS, _MOST_PAUSES = 0.05, 10
"""A round waits for a burst of edits to end."""

Subject = Location | Literal["log"] | None
"""A collection, the record of what the hook gave, or None for the question of which collections there are."""

_log = logging.getLogger(__name__)


class Follower:
    def __init__(self, workspace: Workspace, documents: Documents, publisher: Publisher) -> None:
        self._workspace, self._documents, self._publisher = workspace, documents, publisher
        self.usage: dict[Path, Usage] = {}
        """As it was last read, for hovers."""
        self._due: set[Subject] = set()
        self._followed: dict[Location, Location] = {}
        """Each as it was last read, with its project and the source of its settings."""
        self._next_recheck = 0.0
        self._woken = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._next_recheck = time.monotonic() + _FIRST_LOOK_SECONDS
        self._task = self._task or asyncio.create_task(self._follow())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def wake(self, subjects: Iterable[Subject] = ()) -> None:
        """Soon checks what has changed in the editor, and reads the disk for `subjects`."""
        self._due.update(subjects)
        self._woken.set()

    def recheck(self) -> None:
        """Soon reads and checks everything."""
        self._next_recheck = 0
        self.wake()

    async def _follow(self) -> None:
        on_change = partial(asyncio.get_running_loop().call_soon_threadsafe, self.wake)
        with closing(Watcher[Subject](on_change)) as watcher:
            while True:
                with suppress(TimeoutError):
                    # In Python 3.11, `wait_for` can lose a cancellation.
                    async with asyncio.timeout(self._next_recheck - time.monotonic()):
                        await self._woken.wait()
                for _ in range(_MOST_PAUSES):
                    self._woken.clear()
                    await asyncio.sleep(_PAUSE_SECONDS)
                    if not self._woken.is_set():
                        break
                await self._round(watcher)

    async def _round(self, watcher: Watcher[Subject]) -> None:
        (least, most), started = RECHECK_SECONDS, time.process_time()
        due, self._due = self._due, set()
        if time.monotonic() >= self._next_recheck:
            self._next_recheck = time.monotonic() + most
            due |= {None, "log", *self._followed}
        is_whole = due >= {None, *self._followed}
        try:
            await self._settle(due, watcher)
        except Exception:
            _log.exception("Checking in the background failed")
        if is_whole and self._next_recheck:
            pause = (time.process_time() - started) / _RECHECK_SHARE
            self._next_recheck = time.monotonic() + min(most, max(least, pause))

    async def _settle(self, due: set[Subject], watcher: Watcher[Subject]) -> None:
        documents, footprints = self._documents, dict[Subject, set[str]]()
        if None in due:
            with recording() as footprints[None]:
                folders, stores = await asyncio.to_thread(documents.projects.look)
            if folders is documents.folders:
                documents.set_stores(stores)
        before, homes = self._followed, documents.homes()
        self._publisher.keep_only(homes)
        for home in homes:
            if home in due or home not in before or vars(home) != vars(before[home]):
                with recording() as footprints[home]:
                    await self._publisher.check(home, Look.EVERYTHING)
            else:
                await self._publisher.check(home, Look.NOTHING)
        for home in (one for one in {*homes, *before} if one in footprints or one not in homes):
            look = Look.NOTHING if home in homes else Look.EVERYTHING
            await asyncio.to_thread(keep_versions, self._workspace, home, look, begin=True)
        if "log" in due or before.keys() != set(homes):
            with recording() as footprints["log"]:
                self.usage = await asyncio.to_thread(usage, homes)
        self._followed = {home: home for home in homes}
        self._publisher.settled()
        if footprints or len(homes) < len(before):
            trees = [*documents.folders, *(home.path for home in homes)]
            await asyncio.to_thread(watcher.follow, [None, "log", *homes], footprints, trees)
