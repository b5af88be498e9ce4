"""The wire: pygls's protocol, with quicker ways in and out."""

import asyncio
import json
import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, TypeVar

from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class Protocol(LanguageServerProtocol):
    def notify_plainly(self, method: str, params: object) -> None:
        """Sends plain JSON values. Typed ones are too slow for a thousand diagnostics on each keystroke."""
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    def follow_cancellation(self) -> None:
        """Ends the running command when its request is cancelled. pygls alone only stops waiting for it."""
        task, request = asyncio.current_task(), self._request_futures.get(self.msg_id or 0)
        if task is None or request is None:
            raise asyncio.CancelledError
        request.add_done_callback(lambda done: done.cancelled() and task.cancel())

    def shield(self) -> Callable[[], None]:
        """A function that makes the running request ignore its cancellation, or raises if that has come already."""
        task, request_id = asyncio.current_task(), self.msg_id or 0
        request = self._request_futures.get(request_id)

        def ignore_cancellation() -> None:
            if (request and request.cancelled()) or (task and task.done()):
                raise asyncio.CancelledError
            self._request_futures.pop(request_id, None)

        return ignore_cancellation

    def forget_finished(self) -> None:
        """pygls keeps a future for every notification that it has handled, which is one for each keystroke."""
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]

    def structure(self, plain: object, kind: type[_T]) -> _T:
        return self._converter.structure(plain, kind)


class Transport:
    """Reads messages on a thread of its own, and so knows whether more are on their way."""

    def __init__(self, server: LanguageServer, protocol: Protocol) -> None:
        self._server = server
        self._protocol = protocol
        self._waiting: deque[bytes] = deque()
        self._arriving = False
        self._deferred: list[Callable[[], None]] = []

    def when_idle(self, job: Callable[[], None]) -> None:
        """Runs a job once every message that has begun to arrive is handled. A burst of edits is then checked once."""
        self._deferred.append(job)

    def run(self, source: BinaryIO, sink: BinaryIO) -> None:
        self._protocol.set_writer(StdoutWriter(sink))
        with suppress(BrokenPipeError, KeyboardInterrupt):
            asyncio.run(self._serve(source))

    async def _serve(self, source: BinaryIO) -> None:
        ended = asyncio.Event()
        threading.Thread(target=self._read, args=(source, asyncio.get_running_loop(), ended), daemon=True).start()
        await ended.wait()

    def _read(self, source: BinaryIO, loop: asyncio.AbstractEventLoop, ended: asyncio.Event) -> None:
        length = 0
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError, ValueError):
                while header := source.readline():
                    name, _, value = header.partition(b":")
                    if name.lower() == b"content-length":
                        self._arriving, length = True, int(value)
                    elif self._arriving and not header.strip():
                        self._waiting.append(source.read(length))
                        self._arriving = False
                        loop.call_soon_threadsafe(self._handle_next)
            loop.call_soon_threadsafe(ended.set)

    def _handle_next(self) -> None:
        protocol = self._protocol
        try:
            protocol.handle_message(json.loads(self._waiting.popleft(), object_hook=protocol.structure_message))
        except Exception as error:
            _log.exception("A message could not be handled")
            self._server.report_server_error(error, JsonRpcException)
        protocol.forget_finished()
        while self._deferred and not (self._arriving or self._waiting):
            self._deferred.pop(0)()
