"""The process that holds the model and the indexes once for all hooks and MCP servers, and ends when none needs it."""

import json
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock

from filelock import FileLock, Timeout

from recall_ls.app.hook.desks import Desks
from recall_ls.core.assistants.registry import assistant_named
from recall_ls.core.errors import RecallError
from recall_ls.core.text.wording import one_line
from recall_ls.disk import variables
from recall_ls.disk.background import in_thread
from recall_ls.disk.conversations import Reply
from recall_ls.disk.relay import SILENT_SECONDS, Request, address
from recall_ls.mcp.jobs import carry_out

_IDLE_SECONDS = 900
_TRIAL_SECONDS = 60
"""How long the first one in a cache waits for a second prompt. A job in CI sends none."""
_AWAITING_SECONDS = 3
"""How long one that a server has started waits for that server."""
_MOST_SECONDS = 4 * 3600
_POLL_SECONDS = 0.5


def reside(host: str | None, folder: Path, memories: Sequence[Path]) -> None:
    """A hook names its `host`, and a server none. It also ends when its socket is deleted, and if there is another."""
    path = address(make=False)  # Whoever started us made the folder, and its removal must end us also by now.
    if sys.platform == "win32" or path is None:
        return
    with (
        suppress(Timeout),
        closing(resident := _Resident()),
        FileLock(path.with_suffix(".lock"), timeout=0),
        socket.socket(socket.AF_UNIX) as listener,
    ):
        path.unlink(missing_ok=True)
        listener.bind(str(path))
        listener.listen()
        listener.settimeout(_POLL_SECONDS)
        if host:
            resident.linger(_IDLE_SECONDS if (marker := path.with_name("used")).exists() else _TRIAL_SECONDS)
            marker.touch()
            hook = resident.desks.at(assistant_named(host), folder, memories).hook
            in_thread(lambda: hook.warm_up(assistant_named(host), folder))
        bound = path.stat().st_ino
        with suppress(FileNotFoundError):
            while path.stat().st_ino == bound:
                with suppress(OSError):
                    resident.take(listener.accept()[0])
                if not resident.goes_on():
                    path.unlink()


class _Caller:
    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(SILENT_SECONDS)
        self.connection, self.stream, self._sending = connection, connection.makefile("rb"), Lock()
        self.stays, self.has_answer, self._last = False, False, time.monotonic()

    def send(self, **message: object) -> None:
        with self._sending, suppress(OSError):
            self.connection.sendall(json.dumps(message).encode() + b"\n")

    def reassure(self) -> None:
        """It never waits, since all other callers would."""
        is_due = not (self.stays or self.has_answer) and time.monotonic() - self._last > _POLL_SECONDS
        if is_due and self._sending.acquire(blocking=False):
            with suppress(OSError):
                self.connection.send(b"\n")
            self._last = time.monotonic()
            self._sending.release()

    def settle(self, reply: Reply) -> bool:
        """The conversation's next step waits until the caller has noted this one."""
        self.has_answer = True
        self.send(reply=reply)
        with suppress(OSError):
            return bool(self.stream.readline())
        return False


class _Resident:
    """Each call has a thread, so that none waits for another project's."""

    def __init__(self) -> None:
        self.desks = Desks(self)
        self._callers: set[_Caller] = set()
        self._began = time.monotonic()
        self._awaits_until = self._began + _AWAITING_SECONDS
        self._lingers_until = 0.0

    def take(self, connection: socket.socket) -> None:
        self._callers.add(caller := _Caller(connection))
        self._awaits_until = 0
        in_thread(lambda: self._serve(caller))

    def linger(self, seconds: float) -> None:
        self._lingers_until = min(time.monotonic() + seconds, self._began + _MOST_SECONDS)

    def goes_on(self) -> bool:
        for caller in self._callers.copy():
            caller.reassure()
        self.desks.forget_idle(_IDLE_SECONDS)
        is_awaited = bool(self._callers) or time.monotonic() < max(self._awaits_until, self._lingers_until)
        return is_awaited or (self._lingers_until > 0 and self.desks.model().state == "loading")

    def notice(self, message: str) -> None:
        """On the model, which all servers have in common."""
        for caller in (one for one in self._callers.copy() if one.stays):
            caller.send(notice=message)

    def progress(self, title: str, done: int, total: int) -> None: ...

    def close(self) -> None:
        self.desks.close()

    def _serve(self, caller: _Caller) -> None:
        """After an error that is not ours to word, the caller works the answer out by itself, and reports it."""
        try:
            with caller.connection, caller.stream, suppress(OSError, ValueError):
                fields, environment = json.loads(caller.stream.readline())
                variables.take(environment)
                request = Request(*fields)
                if request.job == "stay":
                    self._stay(caller, request)
                else:
                    self._answer(caller, request)
        finally:
            self._callers.remove(caller)

    def _answer(self, caller: _Caller, request: Request) -> None:
        # The plugin's start of a session is a process too, and all its other calls come through its server.
        if not request.from_server and request.arguments.get("hook_event_name") != "SessionStart":
            self.linger(_IDLE_SECONDS)
        try:
            answer = carry_out(self.desks, request, caller.settle)
        except (RecallError, OSError) as error:
            caller.send(error=one_line(error))
        else:
            if not caller.has_answer:
                caller.send(answer=answer)

    def _stay(self, caller: _Caller, request: Request) -> None:
        """Until the server ends, which closes the connection however that happens."""
        caller.stays = True
        with self.desks.keeping(Path(request.start)):
            in_thread(lambda: carry_out(self.desks, request))
            caller.connection.settimeout(None)
            caller.stream.read()
