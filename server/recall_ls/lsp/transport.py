"""The wire: pygls's protocol, with quicker ways in and out."""

import asyncio
import logging
import os
import threading
from contextlib import suppress
from typing import BinaryIO, TypeVar

from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

_T = TypeVar("_T")
_READ_BYTES = 1024 * 1024


class Protocol(LanguageServerProtocol):
    def notify_plainly(self, method: str, params: object) -> None:
        """Sends plain JSON values. Typed ones are too slow for a thousand diagnostics on each keystroke."""
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    def structure(self, plain: object, kind: type[_T]) -> _T:
        return self._converter.structure(plain, kind)


def run(server: LanguageServer, source: int, sink: BinaryIO) -> None:
    server.protocol.set_writer(StdoutWriter(sink))
    with suppress(BrokenPipeError, KeyboardInterrupt):
        asyncio.run(_serve(server, source))


async def _serve(server: LanguageServer, source: int) -> None:
    """Messages that have arrived are all handled before anything else runs, so a burst of edits is checked once."""
    reader = asyncio.StreamReader()
    threading.Thread(target=_pump, args=(source, reader, asyncio.get_running_loop()), daemon=True).start()
    with suppress(asyncio.IncompleteReadError):
        await run_async(
            threading.Event(), reader, server.protocol, logging.getLogger(__name__), server.report_server_error
        )


def _pump(source: int, reader: asyncio.StreamReader, loop: asyncio.AbstractEventLoop) -> None:
    with suppress(RuntimeError):  # The loop has closed.
        with suppress(OSError):
            while data := os.read(source, _READ_BYTES):
                loop.call_soon_threadsafe(reader.feed_data, data)
        loop.call_soon_threadsafe(reader.feed_eof)
