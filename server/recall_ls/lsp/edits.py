"""Changes documents through the editor. This is the only module that makes a `WorkspaceEdit`."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from recall_ls.core.errors import RecallError
from recall_ls.core.operations import DeleteFile, EditFile, Operation, RenameFile
from recall_ls.core.text.edits import Edit, apply_edits
from recall_ls.core.text.lines import split_lines
from recall_ls.disk.writer import Conflict
from recall_ls.lsp.capabilities import Capabilities
from recall_ls.lsp.documents import Documents, OpenDocument

_REPLY_SECONDS = 30
_SYNC_SECONDS = 4
_LOOK_SECONDS = 0.005


class LspEditor:
    """Made on the event loop, and called from the thread that writes."""

    def __init__(
        self, server: LanguageServer, documents: Documents, capabilities: Capabilities, shield: Callable[[], None]
    ) -> None:
        """`shield` makes the running request ignore its cancellation, or raises if that has come already."""
        self.cancelled = False
        self.written: list[dict[str, str | None]] = []
        """For `recall/didWrite`."""
        self._shield: Callable[[], None] | None = shield
        self._server = server
        self._documents = documents
        self._capabilities = capabilities
        self._loop = asyncio.get_running_loop()

    def check_cancelled(self) -> None:
        if self.cancelled:
            raise RecallError("Cancelled. Nothing was written.")

    def begin_writing(self) -> None:
        async def begin(shield: Callable[[], None]) -> None:
            shield()

        # On the event loop, where cancellations arrive, so that none falls between the look and the shield.
        if self._shield:
            self.check_cancelled()
            try:
                asyncio.run_coroutine_threadsafe(begin(self._shield), self._loop).result(_REPLY_SECONDS)
            except (CancelledError, RuntimeError, TimeoutError):
                raise RecallError("Cancelled. Nothing was written.") from None
            self._shield = None

    def apply(self, path: Path, before: str, edits: Sequence[Edit]) -> None:
        try:
            applying = asyncio.run_coroutine_threadsafe(self._apply(path, before, edits), self._loop)
            applying.result(_REPLY_SECONDS + _SYNC_SECONDS)
        except (CancelledError, RuntimeError, TimeoutError):
            raise _not_made(path, "it did not answer") from None
        self._note(path, "buffer")

    def wrote(self, step: Operation) -> None:
        if isinstance(step, RenameFile):
            self._note(step.path, "moved", step.to)
        else:
            self._note(step.path, "removed" if isinstance(step, DeleteFile) else "disk")

    def _note(self, path: Path, change: str, to: Path | None = None) -> None:
        """By the name that the editor has for the file, which may reach it through a link."""
        name = document.opened_as if (document := self._documents.at(path)) else path
        self.written.append({"path": str(name), "change": change, "to": str(to) if to else None})

    async def _apply(self, path: Path, before: str, edits: Sequence[Edit]) -> None:
        document = self._documents.at(path)
        if document is None or document.text != before:
            raise Conflict
        if not self._capabilities.applies_edits:
            raise _not_made(
                path, "it does not accept edits from a language server. Close the file, or use the command line"
            )
        if not self._capabilities.ends_lines_at_cr and "\n" in before and "\r" in before.replace("\r\n", ""):
            raise _not_made(path, "it does not end a line at a lone CR (^M). Close the file, or use the command line")
        # One document at a time, since Neovim checks the version of the first only.
        edit = workspace_edit(self._documents, self._capabilities, [EditFile(path, before, tuple(edits))])
        params = types.ApplyWorkspaceEditParams(edit, "recall")
        try:
            reply = await asyncio.wait_for(self._server.workspace_apply_edit_async(params), _REPLY_SECONDS)
        except JsonRpcException as error:
            raise _not_made(path, error.message) from None
        if not (reply and reply.applied):
            raise _not_made(path, (reply and reply.failure_reason) or "it refused the edit")
        # Neovim also says `applied` of an edit that it skipped, and both editors can reply before they sync.
        if not await _until_shown(document, before, apply_edits(before, edits)):
            raise _not_made(path, "the text changed before the edit arrived")


def workspace_edit(
    documents: Documents, capabilities: Capabilities, changes: Iterable[EditFile | RenameFile]
) -> types.WorkspaceEdit:
    steps: list[types.TextDocumentEdit | types.RenameFile] = []
    by_uri: dict[str, list[types.TextEdit]] = {}
    for change in changes:
        document = documents.at(change.path)
        uri = document.uri if document else change.path.as_uri()
        if isinstance(change, RenameFile):
            steps.append(types.RenameFile(uri, change.to.as_uri()))
            continue
        at = documents.positions(document, change.before).position
        by_uri[uri] = [types.TextEdit(types.Range(at(*edit[:2]), at(*edit[2:4])), edit.text) for edit in change.edits]
        version = document.version if document else None
        steps.append(types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri, version), by_uri[uri]))
    if capabilities.versioned_edits or len(steps) > len(by_uri):
        return types.WorkspaceEdit(document_changes=steps)
    return types.WorkspaceEdit(changes=by_uri)


async def _until_shown(document: OpenDocument, before: str, after: str) -> bool:
    """Waits for the lines that the edit changes. The user may be typing on others."""
    old, new, seen = _lines(before), _lines(after), before
    gained, lost = new - old, old - new
    for _ in range(int(_SYNC_SECONDS / _LOOK_SECONDS)):
        if document.text != seen:
            seen = document.text
            now = _lines(seen)
            if all(now[line] >= new[line] for line in gained) and (gained or all(now[n] <= new[n] for n in lost)):
                return True
        await asyncio.sleep(_LOOK_SECONDS)
    return False


def _lines(text: str) -> Counter[str]:
    return Counter(filter(None, map(str.rstrip, split_lines(text))))


def _not_made(path: Path, cause: str) -> RecallError:
    return RecallError(f"The editor did not change {path}: {cause.rstrip('.')}.")
