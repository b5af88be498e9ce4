"""Gets the model and the index ready for a hook that is a short-lived process, in another process."""

import math
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from recall_ls.app.hook.answering import Hook
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.hosts.callers import Caller
from recall_ls.disk.user_folders import cache_folder
from recall_ls.search.values import Reporter


def start(flag: str, caller: Caller, folder: Path, memories: Sequence[Path]) -> None:
    """It shares no stream with ours, or the host would wait for it. `-P` keeps a project's modules out."""
    command = [sys.executable, "-P", "-m", "recall_ls", "hook", flag, "--host", caller.id, "--root", str(folder)]
    command += (f"--memories={one}" for one in memories)
    nowhere = subprocess.DEVNULL
    with suppress(OSError):
        subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)


def index_now(caller: Caller, folder: Path, memories: Sequence[Path], reporter: Reporter) -> None:
    """It leaves the job to a process that is at it already."""
    from filelock import FileLock, Timeout

    if sys.platform != "win32":
        os.nice(10)
    workspace = Workspace()
    cache_folder().mkdir(0o700, parents=True, exist_ok=True)
    with (
        suppress(Timeout),
        FileLock(cache_folder() / "locks" / "index.lock", timeout=0),
        closing(Recall(workspace, reporter, wait=True, budget=math.inf)) as recall,
    ):
        Hook(workspace, recall, memories).warm_up(caller, folder)
