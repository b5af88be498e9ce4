"""Gathers what a review knows of a folder of topics: findings, overlaps, and the record of recall."""

from functools import cache
from pathlib import Path

from recall_ls.app.check.checker import Checker
from recall_ls.app.recall.candidates import candidates_in
from recall_ls.app.recall.policy import AssistantPolicy, Policy
from recall_ls.app.reports.history import HISTORY_LIMIT, others_changes
from recall_ls.app.reports.log import of_project, usage
from recall_ls.app.reports.overlaps import Overlaps, instruction_files
from recall_ls.app.workspace.request import Request
from recall_ls.core.assistants.registry import ASSISTANTS
from recall_ls.core.files.kinds import Role
from recall_ls.core.memory.collection import Collection
from recall_ls.core.upkeep.due_topics import Facts
from recall_ls.disk.recall_log.reading import read_log

_SAME_SUBJECT = 0.45


def facts_of(request: Request, folder: Collection, policy: Policy | None = None) -> Facts:
    """With a policy, they quote only what its model may be sent."""
    workspace, checker = request.workspace, Checker(request.workspace)
    checker.update(folder)
    readers = [one for one in ASSISTANTS.values() if one.own is folder.host and policy is None]
    readers += [policy.assistant] if isinstance(policy, AssistantPolicy) else []
    overlaps = Overlaps(candidates_in(workspace, request.scope, policy), instruction_files(request.start, readers))
    pairs = [one for file in folder.with_role(Role.TOPIC) for one in overlaps.of(file.path, _SAME_SUBJECT)]
    return Facts(checker.all_files(folder), pairs, _passed_over(request, folder), _deleted(request), workspace.now())


def _deleted(request: Request) -> set[Path]:
    steps = (one for change in others_changes(request, HISTORY_LIMIT) for one in change["differences"])
    return {Path(one["path"]) for one in steps if one["change"] == "deleted"}


def _passed_over(request: Request, folder: Collection) -> dict[Path, int]:
    """A conversation counts only if its assistant is sent this folder."""

    @cache
    def is_reader(assistant: str) -> bool:
        named = [one.path for one in request.discovery.given]
        policy = AssistantPolicy(request.workspace, ASSISTANTS[assistant], request.start, named)
        return folder.location in policy.scope.locations

    held = (one for one in of_project(request, read_log()[0]) if one.assistant in ASSISTANTS)
    times = {one.conversation: one.began.timestamp() for one in held if is_reader(one.assistant)}.values()
    given = usage([folder.location])
    unused = (file for file in folder.with_role(Role.TOPIC) if file.path not in given)
    return {file.path: sum(began >= int(file.content.modified) for began in times) for file in unused}
