"""The process that keeps the model and the index ready between a hook's calls, and ends when they stop coming."""

import json
import os
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from recall_ls.app.hook.answering import Hook
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.core.assistants.registry import read_call
from recall_ls.core.errors import RecallError
from recall_ls.disk.system import LocalSystem
from recall_ls.hook.client import address
from recall_ls.search.values import Reporter

_IDLE_SECONDS = 900
_TRIAL_SECONDS = 60
"""How long the first one in a cache waits for a second prompt. A job in CI sends none."""
_MOST_SECONDS = 4 * 3600
_POLL_SECONDS = 2


def reside(assistant: Assistant, folder: Path, memories: Sequence[Path], reporter: Reporter) -> None:
    """It also ends when its socket is deleted, and at once if there is another."""
    path = address()
    if sys.platform == "win32" or path is None:
        return
    workspace, marker = Workspace(), path.with_name("used")
    with (
        suppress(Timeout),
        FileLock(path.with_suffix(".lock"), timeout=0),
        closing(Recall(workspace, reporter, wait=False)) as recall,
        socket.socket(socket.AF_UNIX) as listener,
    ):
        began = time.monotonic()
        until = began + (_IDLE_SECONDS if marker.exists() else _TRIAL_SECONDS)
        marker.touch()
        path.unlink(missing_ok=True)
        listener.bind(str(path))
        listener.listen()
        listener.settimeout(_POLL_SECONDS)
        Hook(workspace, recall, memories).warm_up(assistant, folder)
        while path.exists() and (time.monotonic() < until or recall.model().state == "loading"):
            with suppress(OSError, ValueError, RecallError), listener.accept()[0] as connection:
                until = min(time.monotonic() + _IDLE_SECONDS, began + _MOST_SECONDS)
                _answer(connection, workspace, recall)
        path.unlink(missing_ok=True)


def _answer(connection: socket.socket, workspace: Workspace, recall: Recall) -> None:
    """Where it gives no answer, the hook works one out by itself, and reports any error."""
    connection.settimeout(_POLL_SECONDS)
    with connection.makefile("rb") as stream:
        event, host, root, memories, environment, deadline = json.loads(stream.readline())
    # The variables say where memory is, and each host has its own.
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    os.environ.update({name: value for name, value in environment.items() if os.environ.get(name) != value})
    hook = Hook(workspace, recall, list(map(Path, memories)))
    answer = hook.answer(read_call(LocalSystem(), event, host), Path(root), deadline - time.time())
    if answer or time.time() < deadline:
        connection.sendall(f"{answer}\n".encode())
