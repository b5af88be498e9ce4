"""Keeps the editor's diagnostics up to date: at once for the document that is typed in, and soon for all else."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakSet

from lsprotocol import types

from recall_ls.app.buffers import Sync
from recall_ls.app.checking import Checker
from recall_ls.app.workspace import Home, Workspace
from recall_ls.core.findings import Finding, graded, whole_line
from recall_ls.core.memory.collection import Store
from recall_ls.core.text.lines import count_line_ends, normalized, split_lines
from recall_ls.core.topics.folder import TopicFolder
from recall_ls.lsp.diagnostics import Locate, diagnostics
from recall_ls.lsp.documents import Document, Documents
from recall_ls.lsp.positions import Positions

POLL_SECONDS = 1
"""The disk is polled, since not every editor watches files, and none watches those outside its workspace."""
_PAUSE_SECONDS = 0.05
_RECHECK_SECONDS = 10
"""Entries turn stale, and the targets of links appear, with no change to a snapshot."""
_DIVERGED = (
    "Another program changed this file on disk while you had unsaved edits, and saving would erase its changes. "
    "Compare the two, or copy your edits and reload."
)

_log = logging.getLogger(__name__)


class _Shown(NamedTuple):
    uri: str
    findings: list[Finding]


class _Checked(NamedTuple):
    snapshot: Store | TopicFolder
    at: float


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
        self._warned = WeakSet[Document]()
        self._typed: dict[Document, None] = {}
        self._shown: dict[Home, dict[Path, _Shown]] = {}
        self._checked: dict[Home, _Checked] = {}
        self._wake = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = self._task or asyncio.create_task(self._follow())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def typed(self, document: Document) -> None:
        """Notes a document for `check_typed`, which sees only its latest version."""
        self._typed[document] = None

    def wake(self, *, recheck: bool = False) -> None:
        """Looks at the disk now, and not at the next poll."""
        if recheck:
            self._checked.clear()
        self._wake.set()

    def locator(self, snapshot: Store | TopicFolder) -> Locate:
        @cache
        def locate(path: Path) -> tuple[str, Positions]:
            document, file = self._documents.at(path), snapshot.files.get(path)
            positions = self._documents.positions(document, file.text if file else "")
            return document.uri if document else path.as_uri(), positions

        return locate

    def check_typed(self) -> None:
        typed, self._typed = self._typed, {}
        for document in typed:
            if (home := document.home) and self._documents.get(document.uri) is document:
                project = self._documents.project
                findings = self._checker.file(home, project, document.path)
                locate = self.locator(self._workspace.snapshot(home, project, fresh=False))
                findings, positions = self._as_shown(document, findings), locate(document.path)[1]
                self._publish(home, document.path, findings, document.uri, document.version, positions, locate)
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
        self._documents.rediscover()
        homes, project = self._documents.homes(), self._documents.project
        for home in self._shown.keys() - homes:
            self._show(home, {})
            del self._shown[home]
            self._checked.pop(home, None)
        for home in homes:
            snapshot = await asyncio.to_thread(self._workspace.snapshot, home, project)
            last = self._checked.get(home)
            if last and last.snapshot is snapshot and time.monotonic() - last.at < _RECHECK_SECONDS:
                continue
            self._checked[home] = _Checked(snapshot, time.monotonic())
            self._documents.adopt_linked()
            if isinstance(snapshot, Store):
                await asyncio.to_thread(self._checker.update_twins, snapshot)
            self._show(home, self._checker.home(home, project, fresh=False))
        for callback in self.on_settled:
            callback()

    def _show(self, home: Home, found: dict[Path, list[Finding]]) -> None:
        """Publishes what differs from what the editor has."""
        shown = self._shown.setdefault(home, {})
        locate = self.locator(self._workspace.snapshot(home, self._documents.project, fresh=False))
        opened = {document.path: document for document in self._documents.memory()}
        for path in [*found, *(shown.keys() - found.keys())]:
            findings = self._as_shown(opened[path], found.get(path, [])) if path in opened else found.get(path, [])
            if findings != (shown[path].findings if path in shown else []):
                document, (uri, positions) = self._documents.at(path), locate(path)
                self._publish(home, path, findings, uri, document.version if document else None, positions, locate)

    def _as_shown(self, document: Document, findings: list[Finding]) -> list[Finding]:
        """Warns of a save that would erase another program's changes. Lines that the editor lacks get no finding."""
        if self._workspace.sync(document.location) is not Sync.DIVERGED:
            self._warned.discard(document)
            return findings
        last = count_line_ends(normalized(document.text))
        span = whole_line(0, split_lines(document.text)[0])
        warning = graded([Finding("changed-on-disk", span, _DIVERGED)], self._workspace.user_settings.severity)
        if warning and document not in self._warned:
            self._warned.add(document)
            self._warn(f"{document.opened_as.name}: {_DIVERGED}")
        return [*warning, *(finding for finding in findings if finding.span.line <= last)]

    def _publish(
        self,
        home: Home,
        path: Path,
        findings: list[Finding],
        uri: str,
        version: int | None,
        positions: Positions,
        locate: Locate,
    ) -> None:
        shown = self._shown.setdefault(home, {})
        if (before := shown.pop(path, None)) and before.uri != uri:
            self._send(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": before.uri, "diagnostics": []})
        if findings:
            shown[path] = _Shown(uri, findings)
        params = {"uri": uri, "diagnostics": diagnostics(findings, positions, locate)}
        self._send(
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params if version is None else params | {"version": version}
        )
