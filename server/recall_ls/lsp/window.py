"""Messages, questions and progress in the editor's window."""

import asyncio
from contextlib import suppress
from itertools import count
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

_APPLY, _CANCEL = "Apply", "Cancel"


class Window:
    """`notice` and `progress` may be called from any thread, once `attach` has been."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._loop: asyncio.AbstractEventLoop | None = None
        self._shows_progress = False
        self._running: dict[str, tuple[asyncio.Queue[int | None], asyncio.Task[None]]] = {}
        self._tokens = count()

    def attach(self, *, shows_progress: bool) -> None:
        self._loop, self._shows_progress = asyncio.get_running_loop(), shows_progress

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, _inert(message)))

    def open(self, path: Path, line: int) -> None:
        """A client that cannot do this has the place from the step before."""
        window = self._server.client_capabilities.window
        if window and window.show_document and window.show_document.support:
            at = types.Position(line, 0)
            params = types.ShowDocumentParams(path.as_uri(), take_focus=True, selection=types.Range(at, at))
            self._server.window_show_document(params)

    async def ask_to_apply(self, message: str) -> bool:
        choices = [types.MessageActionItem(_APPLY), types.MessageActionItem(_CANCEL)]
        params = types.ShowMessageRequestParams(types.MessageType.Info, _inert(message), choices)
        try:
            answer = await self._server.window_show_message_request_async(params)
        except JsonRpcException:
            return False
        return answer is not None and answer.title == _APPLY

    def notice(self, message: str) -> None:
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self.show, message)

    def progress(self, title: str, done: int, total: int) -> None:
        if self._loop:
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._advance, title, 100 * done // total if done < total else None)

    def _advance(self, title: str, percentage: int | None) -> None:
        if title not in self._running:
            if percentage is None:
                return
            queue = asyncio.Queue[int | None]()
            self._running[title] = queue, asyncio.create_task(self._report(title, queue))
        queue, _ = self._running.pop(title) if percentage is None else self._running[title]
        queue.put_nowait(percentage)

    async def _report(self, title: str, percentages: asyncio.Queue[int | None]) -> None:
        progress, token = self._server.work_done_progress, f"recall-{next(self._tokens)}"
        if not self._shows_progress:
            self.show(f"{title}…")
            return
        with suppress(JsonRpcException):
            await progress.create_async(token)
            progress.begin(token, types.WorkDoneProgressBegin(title=title, percentage=0))
            last = 0
            while (percentage := await percentages.get()) is not None:
                if percentage != last:
                    progress.report(token, types.WorkDoneProgressReport(percentage=(last := percentage)))
            progress.end(token, types.WorkDoneProgressEnd())
        progress.tokens.pop(token, None)


def _inert(message: str) -> str:
    """VS Code makes a live link, even to a command, of `[text](target)` in a notification."""
    return message.replace("](", "] (")
