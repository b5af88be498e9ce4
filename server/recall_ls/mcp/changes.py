"""What the tools that write do. Each keeps to the folders that its caller is sent."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from pathlib import Path

from recall_ls.app.check.checker import targets
from recall_ls.app.commands import check_fix, decisions, forget, init_ids, remember, rename, restore, undo
from recall_ls.app.hook import neighbours
from recall_ls.app.recall.candidates import candidates_in
from recall_ls.app.recall.policy import AssistantPolicy, Policy
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change
from recall_ls.app.write.destinations import NoPlace
from recall_ls.app.write.preview import Paragraphs, changed_files
from recall_ls.app.write.together import together
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import Action, Decision
from recall_ls.core.plans.remembering import NewMemory
from recall_ls.core.text.wording import clipped, counted
from recall_ls.disk.paths import real
from recall_ls.mcp.calls import Step, carried_out
from recall_ls.mcp.wording import Worded


def changing(request: Request, policy: Policy, steps: Sequence[Step], days: int, *, dry_run: bool) -> Worded:
    return _carried_out(request, policy, _planned(request, policy, steps, days), dry_run=dry_run)


def saving(request: Request, policy: Policy, new: NewMemory, to: str | None, *, dry_run: bool) -> Worded:
    target = to and str(request.resolve(to).file.path)
    known = policy if isinstance(policy, AssistantPolicy) else None
    try:
        change = remember.plan(request, new, target, None, default=known.shared_home if known else None)
    except NoPlace as error:
        raise RecallError(joined([str(error), *(_ways_to_save(known) if known else ())])) from None
    close = neighbours.of_unsaved(request, policy, new.text)
    return _carried_out(request, policy, replace(change, closing=close), dry_run=dry_run)


def _ways_to_save(policy: AssistantPolicy) -> Sequence[str]:
    if policy.switched_off or not policy.assistant.clients:
        return policy.switched_off
    command = Remedy("setup", (policy.assistant.id, "--share", "claude-code"))
    return [Advice("Or the user can share Claude Code's memory with this assistant, by running ", command, ".")]


def fixing(request: Request, policy: Policy, memories: Sequence[Path], *, ids: bool, dry_run: bool) -> Worded:
    found = partial(targets, request.workspace, request.start, (), memories, request.scope)
    change = (
        init_ids.plan(request, whole_store=True) if ids else check_fix.plan(request.workspace, found(), for_model=True)
    )
    return _carried_out(request, policy, change, dry_run=dry_run)


def undoing(request: Request, policy: Policy, ref: str | None, change: str | None, *, dry_run: bool) -> Worded:
    planned = restore.plan(request, ref, change, policy=policy) if ref else undo.plan(request, change)
    # What was deleted is not sent to a model until it is back.
    planned = replace(planned, title=planned.label.title, describe=partial(changed_files, most=0))
    return _carried_out(request, policy, planned, dry_run=dry_run)


def _planned(request: Request, policy: Policy, steps: Sequence[Step], days: int) -> Change:
    """A new name comes last, since the other steps know a topic by its old one."""
    decided = [
        Decision(one.id, one.action, one.into, one.name, one.description)
        for one in steps
        if isinstance(one.action, Action)
    ]
    forgotten = [one.id for one in steps if one.action == "forget"]
    decisions.require_staying(request, decided, forgotten)
    changes = [
        *([decisions.plan(request, decided, days, policy)] if decided else []),
        *([forget.plan(request, forgotten)] if forgotten else []),
        *(_renaming(request, one) for one in steps if one.action == "rename"),
    ]
    return together(request, changes, f"Make {counted(len(steps), 'change')} for an assistant")


def _renaming(request: Request, step: Step) -> Change:
    if not step.name:
        raise RecallError(f"To rename `{clipped(step.id, 200)}`, give its new name as `name`.")
    return rename.plan(request, step.id, step.name)


def _carried_out(request: Request, policy: Policy, change: Change, *, dry_run: bool) -> Worded:
    if not {real(one.path) for one in change.intents} <= {real(one.path) for one in request.scope.locations}:
        raise RecallError("That would change memory which this assistant is not sent. Only the user can do that.")
    withheld = candidates_in(request.workspace, request.scope, policy).withheld.keys() if dry_run else set()
    return carried_out(replace(change, describe=partial(_described, change, withheld)), dry_run=dry_run)


def _described(change: Change, withheld: Set[Path], plans: Mapping[Location, Plan]) -> Paragraphs:
    """A file that is withheld is named, and not quoted."""

    def part(*, is_withheld: bool) -> dict[Location, Plan]:
        steps = {
            at: [one for one in plan.changes if (one.path in withheld) == is_withheld] for at, plan in plans.items()
        }
        return {at: Plan(tuple(some)) for at, some in steps.items() if some}

    shown, named = part(is_withheld=False), part(is_withheld=True)
    return [*(change.describe(shown) if shown or not named else ()), *(changed_files(named, 0) if named else ())]
