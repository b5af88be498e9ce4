"""The hook without a resident process: it answers by itself, and leaves the slow work to a background process."""

import math
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from recall_ls.app.hook.answering import SHORTLIST, Hook, Silence
from recall_ls.app.recall.refreshing import in_process
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.analysis import save_all
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.assistant import Assistant, Input
from recall_ls.core.assistants.events import Prompt
from recall_ls.core.assistants.registry import read_call
from recall_ls.disk.background import spawn
from recall_ls.disk.relay import address
from recall_ls.disk.system import LocalSystem
from recall_ls.disk.user_folders import cache_folder
from recall_ls.search.values import Reporter


def answer(
    given: Input, host: str | None, root: Path, memories: Sequence[Path], send: Callable[[str], None], seconds: float
) -> None:
    """The caller ends the process without waiting for our threads. Another process does what they had begun."""
    workspace = Workspace()
    recall = Recall(workspace, Silence(), wait=False, refresher=in_process(memories))
    state, call = recall.model().state, read_call(LocalSystem(), given, host)
    is_prompt = isinstance(call.event, Prompt)
    if state == "not-downloaded" or not is_prompt:  # No other step waits for the model.
        workspace.configure({"model": "off"})
    hook = Hook(workspace, recall, memories)
    send(hook.answer(call, root, seconds))
    if hook.last_recall:
        (project, mode), has_model = hook.last_recall, state in ("not-downloaded", "downloaded")
        can_reside = has_model and address() is not None
        if can_reside or mode == SHORTLIST or (has_model and is_prompt and mode == "keyword"):
            spawn(["--resident" if can_reside else "--index", "--host", call.assistant.id], project, memories)
        else:
            save_all()


def build_index(assistant: Assistant, folder: Path, memories: Sequence[Path], reporter: Reporter) -> None:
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
        Hook(workspace, recall, memories).warm_up(assistant, folder)
