"""The wire: pygls's protocol, with quicker ways in and out, and the errors that the specification gives."""

import asyncio
import json
import logging
import re
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar

from cattrs import Converter, transform_error
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcServerNotInitialized,
)
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCNotification, LanguageServerProtocol

from recall_ls.lsp import messages

_T = TypeVar("_T")
_log = logging.getLogger(__name__)
# It need not start its line: after a wrong length, the rest of a body comes before it.
_LENGTH = re.compile(rb"content-length:\s*(?:(\d{1,9})|\S*)\s*$", re.IGNORECASE)


class Protocol(LanguageServerProtocol):
    """`_request_futures` is private to pygls, which has no other way to it. `tests/lsp/test_transport.py` guards it."""

    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        self.on_edit: Callable[[str, int, str], None] | None = None
        """Takes a document's URI, version and text. The way through pygls would be a sixth of a keystroke's time."""
        self._structurer = converter
        self._shutting_down = False

    def receive(self, body: bytes) -> None:
        """Handles a message or answers with an error. pygls alone leaves many faulty requests unanswered."""
        message: dict[str, Any] = {}
        try:
            message = messages.parse(body)
            if self._is_response(message):
                self._receive_response(message)
            else:
                self._receive_call(messages.method_of(message), message)
        except JsonRpcException as error:
            self._send_plainly(id=messages.id_of(message), error={"code": error.code, "message": error.message})

    def notify_plainly(self, method: str, params: object) -> None:
        """Sends plain JSON values. Typed ones are too slow for a thousand diagnostics on each keystroke."""
        self._send_plainly(method=method, params=params)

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
        """pygls keeps a future for every notification that it has handled."""
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]

    def structure(self, plain: object, kind: type[_T]) -> _T:
        return self._structurer.structure(plain, kind)

    def _is_response(self, message: dict[str, Any]) -> bool:
        """Some clients leave out a result that is null."""
        if "method" in message:
            return False
        return "result" in message or "error" in message or messages.id_of(message) in self._request_futures

    def _receive_response(self, message: dict[str, Any]) -> None:
        if (id_ := messages.id_of(message)) not in self._request_futures:
            return
        try:
            response = self.structure_message(message | {"jsonrpc": self.VERSION})
        except JsonRpcException:  # Whoever asked must not wait for ever.
            error = types.ResponseError(types.ErrorCodes.InvalidRequest, "its answer is malformed")
            response = types.ResponseErrorMessage(id=id_, error=error)
        self.handle_message(response)

    def _receive_call(self, method: str, message: dict[str, Any]) -> None:
        if method == types.EXIT:
            self.handle_message(JsonRPCNotification(method, self.VERSION, None))
            return
        is_request = "id" in message
        try:
            self._admit(method, is_request)
            edit = messages.whole_text(message.get("params")) if method == types.TEXT_DOCUMENT_DID_CHANGE else None
            if edit and self.on_edit:
                self.on_edit(*edit)
                return
            call = self._typed(method, message)
        except JsonRpcException as error:
            if is_request:
                raise
            if isinstance(error, JsonRpcInvalidParams):
                _log.warning("%s was dropped. %s", method, error.message)
            return
        self._shutting_down = method == types.SHUTDOWN
        self.handle_message(call)

    def _admit(self, method: str, is_request: bool) -> None:
        is_initialized = hasattr(self, "server_capabilities")  # An `initialize` that failed may be sent again.
        if self._shutting_down:
            raise JsonRpcInvalidRequest("The server has shut down. Only `exit` may follow.")
        if method == types.INITIALIZE and is_initialized:
            raise JsonRpcInvalidRequest("The server is already initialized.")
        if method != types.INITIALIZE and not is_initialized:
            raise JsonRpcServerNotInitialized("`initialize` must come first.")
        is_served = method in self.fm.builtin_features or method in self.fm.features or method == types.CANCEL_REQUEST
        if not is_served or is_request != (self.get_result_type(method) is not None):
            raise JsonRpcMethodNotFound(f"The server takes no request {method!r}.")

    def _typed(self, method: str, message: dict[str, Any]) -> Any:
        params = None if method == types.SHUTDOWN else messages.params_of(message)
        kind = self.get_message_type(method) or JsonRPCNotification
        try:
            call: Any = self.structure(message | {"params": params}, kind)
        except Exception as error:  # The hooks of lsprotocol raise whatever a wrong value leads to.
            raise JsonRpcInvalidParams(f"Bad params: {'; '.join(transform_error(error))}.") from None
        if method == types.WORKSPACE_EXECUTE_COMMAND and call.params.command not in self.fm.commands:
            raise JsonRpcInvalidParams(f"There is no command {call.params.command!r}.")
        return call

    def _send_plainly(self, **fields: object) -> None:
        assert self.writer
        body = json.dumps({"jsonrpc": self.VERSION, **fields}).encode()
        self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))


class _Writer(StdoutWriter):
    """pygls closes it on `exit`. What is sent after that would fail, and so would the report of that, without end."""

    def write(self, data: bytes) -> None:
        if not self._stdout.closed:
            super().write(data)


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
        self._protocol.set_writer(_Writer(sink))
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
                    if found := _LENGTH.search(header):
                        self._arriving, length = True, int(found[1] or 0)
                    elif self._arriving and not header.strip():
                        self._waiting.append(source.read(length))
                        self._arriving = False
                        loop.call_soon_threadsafe(self._handle_next)
            loop.call_soon_threadsafe(ended.set)

    def _handle_next(self) -> None:
        protocol = self._protocol
        try:
            protocol.receive(self._waiting.popleft())
        except Exception as error:
            _log.exception("A message could not be handled")
            self._server.report_server_error(error, JsonRpcException)
        protocol.forget_finished()
        while self._deferred and not (self._arriving or self._waiting):
            self._deferred.pop(0)()
