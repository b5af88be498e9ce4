"""Has the resident process do a server's recalls, so that the server loads neither the model nor the memory."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

from recall_ls.core.errors import RecallError
from recall_ls.core.text.wording import one_line
from recall_ls.disk.background import in_thread, spawn
from recall_ls.disk.relay import SILENT_SECONDS, Request, Unanswered, address, ask, connected, messages

if TYPE_CHECKING:
    from recall_ls.app.hook.desks import Desks

_MOST_STARTS = 3
"""In a row, of resident processes that do not come up or do not last."""
_START_SECONDS = 4
_LASTING_SECONDS = 60
_POLL_SECONDS = 0.02

_log = logging.getLogger(__name__)


class Sharing:
    """Where there is no resident process, or it fails, this process does the work."""

    def __init__(self, start: Path, memories: Sequence[Path]) -> None:
        self._start, self._memories, self._address = start, memories, address()
        self._is_settled, self._is_closed, self._own_lock = Event(), False, Lock()
        self._own: Desks | None = None
        self._shunned_until = 0.0

    def begin(self, host: str | None) -> None:
        """Has the model and the index made ready, and kept so."""
        in_thread(lambda: self._keep(self._request("stay", host, {})))

    def call(self, job: str, host: str | None, arguments: Mapping[str, object], seconds: float = math.inf) -> Any:
        request, until = self._request(job, host, arguments), time.monotonic() + seconds
        self._is_settled.wait(SILENT_SECONDS)
        if (asked := time.monotonic()) > self._shunned_until:
            with suppress(Unanswered):
                return ask(self._address, request._replace(seconds=until - asked))
            if time.monotonic() - asked >= SILENT_SECONDS:
                self._shunned_until = time.monotonic() + _LASTING_SECONDS  # Or each step would wait as long.
        return self._carry_out(request._replace(seconds=until - time.monotonic()))

    def close(self) -> None:
        self._is_closed = True
        with self._own_lock:
            if self._own:
                self._own.close()

    def notice(self, message: str) -> None:
        """Hosts keep a server's standard error as its log."""
        _log.warning("%s", one_line(message))

    def progress(self, title: str, done: int, total: int) -> None: ...

    def _request(self, job: str, host: str | None, arguments: Mapping[str, object]) -> Request:
        return Request(job, host, str(self._start), list(map(str, self._memories)), arguments, from_server=True)

    def _carry_out(self, request: Request) -> object:
        with self._own_lock:
            if self._is_closed:
                raise RecallError("The server is ending.")
            from recall_ls.app.hook.desks import Desks
            from recall_ls.mcp.jobs import carry_out

            self._own = self._own or Desks(self)
        return carry_out(self._own, request)

    def _keep(self, request: Request) -> None:
        starts = 0
        while self._address and not self._is_closed:
            began = time.monotonic()
            self._stay(request, began + _START_SECONDS * bool(starts))
            starts *= time.monotonic() - began < _LASTING_SECONDS
            if starts == _MOST_STARTS or self._is_closed or address() != self._address:
                break
            spawn(["--resident"], self._start, ())
            starts += 1
        self._is_settled.set()
        try:
            self._carry_out(request)
        except (RecallError, OSError) as error:
            if not self._is_closed:
                self.notice(str(error))

    def _stay(self, request: Request, until: float) -> None:
        """Returns when the resident process has ended, or has not come up by `until`."""
        while True:
            with suppress(Unanswered), closing(connected(self._address, request)) as connection:
                connection.settimeout(None)
                until = 0
                self._is_settled.set()
                for message in messages(connection):
                    self.notice(message["notice"])
            self._is_settled.clear()
            if time.monotonic() > until:
                return
            time.sleep(_POLL_SECONDS)
