"""Answers one event in a process that ends straight after."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from recall_ls.app.hook.answering import Hook
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.hook.relay import address


def answer_once(
    raw: Mapping[str, object],
    host: str | None,
    root: Path,
    memories: Sequence[Path],
    send: Callable[[str], None],
    seconds: float,
) -> None:
    """The caller ends the process without waiting for our threads. Another process does what they had begun."""
    workspace = Workspace()
    recall = Recall(workspace, _Silence(), wait=False)
    state = recall.model().state
    if state == "not-downloaded":
        workspace.configure({"model": "off"})
    hook = Hook(workspace, recall, memories)
    send(hook.answer(raw, host, root, seconds))
    if hook.last_recall and state in ("not-downloaded", "downloaded"):
        from recall_ls.hook.background import start

        policy, mode = hook.last_recall
        if (can_reside := address() is not None) or mode == "keyword":
            start("--resident" if can_reside else "--index", policy.caller, policy.start, memories)


class _Silence:
    """Some hosts show a hook's standard error at each prompt. `--explain` and `recall status` have the reasons."""

    def notice(self, message: str) -> None: ...

    def progress(self, title: str, done: int, total: int) -> None: ...
