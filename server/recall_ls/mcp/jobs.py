"""The recalls that can be handed to the resident process. A server that has none carries them out the same way."""

from collections.abc import Callable
from pathlib import Path

from recall_ls.app.hook.desks import Desks
from recall_ls.app.recall.policy import allowed
from recall_ls.core.assistants.registry import assistant_named, read_call
from recall_ls.disk.conversations import Reply, settle
from recall_ls.disk.paths import absolute
from recall_ls.disk.relay import Request
from recall_ls.disk.system import LocalSystem
from recall_ls.mcp.recalled import search_result, topic_result


def carry_out(desks: Desks, request: Request, settle: Callable[[Reply], bool] = settle) -> object:
    """The answer can be written as JSON."""
    start, memories, given = Path(request.start), list(map(Path, request.memories)), request.arguments
    if request.job == "hook":
        call = read_call(system := LocalSystem(), given, request.host)
        # A hook's process starts wherever the assistant's shell has gone.
        project = start if request.from_server else absolute(system.variable("CLAUDE_PROJECT_DIR") or start)
        return desks.at(call.assistant, project, memories).hook.answer(call, start, request.seconds, settle)
    workspace, recall, hook = desks.at(assistant := assistant_named(request.host), start, memories)
    if request.job == "stay":
        hook.warm_up(assistant, start)
        return None
    scope, policy = allowed(workspace, assistant if request.host else None, start, memories)
    if request.job == "topic":
        return topic_result(recall.topic(scope, given["task"], model_seconds=given["seconds"], policy=policy))
    return search_result(recall.search(scope, given["query"], given["limit"], policy, given["seconds"]))
