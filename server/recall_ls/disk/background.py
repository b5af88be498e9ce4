"""Leaves slow work to a thread, or to another process of ours, which outlives this one."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from pathlib import Path
from threading import Thread


def in_thread(work: Callable[[], object]) -> None:
    """It has the caller's variables, and the process does not wait for it at its end."""
    Thread(target=copy_context().run, args=[work], daemon=True).start()


def spawn(flags: Sequence[str], folder: Path, memories: Sequence[Path]) -> None:
    """It shares no stream with ours, or the host would wait for it. `-P` keeps a project's modules out."""
    command = [sys.executable, "-P", "-m", "recall_ls", "hook", *flags, "--root", str(folder)]
    command += (f"--memories={one}" for one in memories)
    nowhere = subprocess.DEVNULL
    with suppress(OSError):
        in_thread(subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True).wait)
