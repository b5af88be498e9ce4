"""Keeps the editor's diagnostics up to date: at once for the document that is typed in, and soon for all else."""

import asyncio
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from recall_ls.app.check.checker import Checker
from recall_ls.app.workspace.workspace import Look, Workspace
from recall_ls.core.advice import Advice, EditorRemedy
from recall_ls.core.findings import Finding, combined
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.rules.files.changed_on_disk import changed_on_disk
from recall_ls.lsp.diagnostics import Locate, diagnostics
from recall_ls.lsp.documents import Documents, OpenDocument

WARNING_SECONDS = 1
"""How long `changed-on-disk` must last before it is also shown as a message. The editor's own save can look like
another program's for a moment: the file may be half written, or ahead of the text that we were sent."""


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
        self._checked: dict[Location, Collection] = {}
        self._warnings: dict[Path, asyncio.TimerHandle] = {}

    def typed(self, document: OpenDocument) -> None:
        """Notes a document for `check_typed`, which sees only its latest version."""
        self._typed[document] = None

    def findings(self) -> list[list[Finding]]:
        """Those that the editor has, for each file."""
        return list(map(self._of_all_homes, {path for shown in self._shown.values() for path in shown}))

    def check_typed(self) -> None:
        typed, self._typed = self._typed, {}
        for document in typed:
            if document.home and self._documents.get(document.uri) is document:
                collection = self._workspace.collection(document.home, Look.NOTHING)
                file = collection.files.get(document.path)
                findings = self._checker.file(collection, file) if file else []
                self._publish(document.home, document.path, findings, self._documents.locator(collection), document)

    async def check(self, home: Location, look: Look) -> None:
        """Checks a whole collection beside the event loop. With no look at the disk, only if it has changed."""
        workspace, checker = self._workspace, self._checker
        if look is not Look.NOTHING:
            await asyncio.to_thread(workspace.collection, home, look)
            self._documents.adopt_linked()
        snapshot = workspace.collection(home, Look.NOTHING)
        if look is Look.NOTHING and self._checked.get(home) is snapshot:
            return
        self._checked[home] = snapshot

        def find() -> dict[Path, list[Finding]]:
            checker.update(snapshot)
            return checker.all_files(snapshot)

        found = await asyncio.to_thread(find)
        if (latest := workspace.collection(home, Look.NOTHING)) is not snapshot:
            edited = (file for path, file in latest.files.items() if file is not snapshot.files.get(path))
            found |= {file.path: checker.file(latest, file) for file in edited}
        self._show(latest, found)

    def keep_only(self, homes: list[Location]) -> None:
        for home in self._shown.keys() - homes:
            self._show(self._workspace.collection(home, Look.NOTHING), {})
            del self._shown[home]
            self._checked.pop(home, None)
            self._checker.forget(home)

    def settled(self) -> None:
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
        findings = self._of_all_homes(path)
        self._warn_if_it_lasts(path, _warning_of_save(findings))
        params = {"uri": uri, "diagnostics": diagnostics(findings, positions, locate, self._documents.phrasing)}
        self._send(
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params | {"version": document.version} if document else params
        )

    def _of_all_homes(self, path: Path) -> list[Finding]:
        return list(combined([shown[path].findings for shown in self._shown.values() if path in shown]))

    def _warn_if_it_lasts(self, path: Path, warning: str | None) -> None:
        if warning and path not in self._warnings:
            message = Advice(f"{path.name}: {warning}", EditorRemedy("compare", (path,)))
            self._warnings[path] = asyncio.get_running_loop().call_later(WARNING_SECONDS, self._warn, message)
        elif not warning and path in self._warnings:
            self._warnings.pop(path).cancel()


def _warning_of_save(findings: list[Finding]) -> str | None:
    """A squiggle on the first line may be out of sight, so this finding is also shown as a message."""
    on_top = takewhile(lambda finding: finding.span.line == 0, findings)
    return next((finding.message for finding in on_top if finding.code == changed_on_disk.code), None)
