"""Keeps the editor's diagnostics up to date: at once for the document that is typed in, and soon for all else."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from recall_ls.app.checking import Checker
from recall_ls.app.workspace import Look, Workspace
from recall_ls.core.findings import Finding
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.rules.files.changed_on_disk import changed_on_disk
from recall_ls.lsp.diagnostics import Locate, diagnostics
from recall_ls.lsp.documents import Documents, OpenDocument

POLL_SECONDS = 1
"""The disk is polled, since not every editor watches files, and none watches those outside its workspace."""
_PAUSE_SECONDS = 0.05
_RECHECK_SECONDS = 10
"""Entries turn stale, and the targets of links appear, with no change to a snapshot."""

_log = logging.getLogger(__name__)


class _Shown(NamedTuple):
    uri: str
    findings: list[Finding]


class Publisher:
    def __init__(
        self,
        workspace: Workspace,
        checker: Checker,
        documents: Documents,
        send: Callable[[str, object], None],
        warn: Callable[[str], None],
    ) -> None:
        self.on_settled: list[Callable[[], None]] = []
        self._workspace = workspace
        self._checker = checker
        self._documents = documents
        self._send = send
        self._warn = warn
        self._typed: dict[OpenDocument, None] = {}
        self._shown: dict[Location, dict[Path, _Shown]] = {}
        self._checked: dict[Location, tuple[Collection, float]] = {}
        self._wake = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = self._task or asyncio.create_task(self._follow())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def typed(self, document: OpenDocument) -> None:
        """Notes a document for `check_typed`, which sees only its latest version."""
        self._typed[document] = None

    def wake(self, *, recheck: bool = False) -> None:
        """Looks at the disk now, and not at the next poll."""
        if recheck:
            self._checked.clear()
        self._wake.set()

    def findings(self) -> list[list[Finding]]:
        """Those that the editor has, for each file."""
        return [one.findings for shown in self._shown.values() for one in shown.values()]

    def check_typed(self) -> None:
        typed, self._typed = self._typed, {}
        for document in typed:
            if document.home and self._documents.get(document.uri) is document:
                collection = self._workspace.collection(document.home, Look.NOTHING)
                file = collection.files.get(document.path)
                findings = self._checker.file(collection, file) if file else []
                self._publish(document.home, document.path, findings, self._documents.locator(collection), document)
                self.wake()

    async def _follow(self) -> None:
        # The editor's documents come first. It opens them right after it starts us.
        timeout = POLL_SECONDS / 2
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout):  # In Python 3.11, `wait_for` can lose a cancellation.
                    await self._wake.wait()
            await asyncio.sleep(_PAUSE_SECONDS)
            self._wake.clear()
            timeout = POLL_SECONDS
            try:
                await self._settle()
            except Exception:
                _log.exception("Checking in the background failed")

    async def _settle(self) -> None:
        await asyncio.to_thread(self._documents.survey.follow)
        self._documents.rediscover()
        homes = self._documents.homes()
        for home in self._shown.keys() - homes:
            self._show(self._workspace.collection(home, Look.NOTHING), {})
            del self._shown[home]
            self._checked.pop(home, None)
            self._checker.forget(home)
        for home in homes:
            snapshot = await asyncio.to_thread(self._workspace.collection, home)
            last, when = self._checked.get(home, (None, 0))
            if last is snapshot and time.monotonic() - when < _RECHECK_SECONDS:
                continue
            self._checked[home] = snapshot, time.monotonic()
            self._documents.adopt_linked()
            await asyncio.to_thread(self._checker.update, snapshot)
            snapshot = self._workspace.collection(home, Look.NOTHING)
            self._show(snapshot, self._checker.all_files(snapshot))
        for callback in self.on_settled:
            callback()

    def _show(self, collection: Collection, found: dict[Path, list[Finding]]) -> None:
        """Publishes what differs from what the editor has."""
        shown, locate = self._shown.setdefault(collection.location, {}), self._documents.locator(collection)
        for path in [*found, *(shown.keys() - found.keys())]:
            findings = found.get(path, [])
            if findings != (shown[path].findings if path in shown else []):
                self._publish(collection.location, path, findings, locate, self._documents.at(path))

    def _publish(
        self, home: Location, path: Path, findings: list[Finding], locate: Locate, document: OpenDocument | None
    ) -> None:
        shown, (uri, positions) = self._shown.setdefault(home, {}), locate(path)
        uri = document.uri if document else uri
        before = shown.pop(path, _Shown(uri, []))
        if before.uri != uri:
            self._send(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": before.uri, "diagnostics": []})
        if findings:
            shown[path] = _Shown(uri, findings)
        if (warning := _warning_of_save(findings)) and not _warning_of_save(before.findings):
            self._warn(f"{path.name}: {warning}")
        params = {"uri": uri, "diagnostics": diagnostics(findings, positions, locate, self._documents.advice)}
        self._send(
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params | {"version": document.version} if document else params
        )


def _warning_of_save(findings: list[Finding]) -> str | None:
    """A squiggle on the first line may be out of sight, so this finding is also shown as a message."""
    on_top = takewhile(lambda finding: finding.span.line == 0, findings)
    return next((finding.message for finding in on_top if finding.code == changed_on_disk.code), None)
