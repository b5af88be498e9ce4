"""The command lines that start the real program."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import forking

_FORKS = sys.platform == "linux"
"""Windows cannot fork, and macOS does not allow it once some of its libraries are loaded."""
_PYTHON = [sys.executable, "-I", "-S", forking.__file__, "run"] if _FORKS else [sys.executable, "-c"]


def program(prelude="", inside=()):
    """`prelude` is Python that the process runs first. `inside` is a command that runs it, which rules out a fork."""
    python = [*inside, sys.executable, "-c"] if inside else _PYTHON
    return [*python, f"{prelude}\nfrom recall_ls.__main__ import main; main()"]


PROGRAM = program()
"""A process of its own, forked where the system allows it."""
FRESH = [sys.executable, "-m", "recall_ls"]
"""For tests of start-up, imports and signals, and in a namespace, which a fork would not be in."""


@contextmanager
def forking_server():
    if not _FORKS:
        yield
        return
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(str(Path(folder, "socket")), family=socket.AF_UNIX) as listener,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv(forking.ADDRESS, listener.getsockname())
        command = [sys.executable, "-P", forking.__file__, "serve", str(listener.fileno())]
        variables = os.environ | {"HOME": folder, "OPENBLAS_NUM_THREADS": "1"}  # A fork has no other threads.
        with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()], env=variables):
            listener.close()  # If the server fails, its callers must not wait for it.
            yield
