"""The tools that write. Each has a dry run, goes into the journal, and keeps to the folders that its caller is sent."""

from collections.abc import Mapping, Set
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field

from recall_ls.app.check.checker import targets
from recall_ls.app.commands import check_fix, decisions, forget, init_ids, remember, rename, restore, undo
from recall_ls.app.hook import neighbours
from recall_ls.app.recall.candidates import candidates_in
from recall_ls.app.recall.policy import Policy
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change
from recall_ls.app.write.preview import Paragraphs, changed_files
from recall_ls.app.write.together import together
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import MOST_SNOOZE_DAYS, SNOOZE_DAYS, Action, Decision
from recall_ls.core.plans.remembering import NewMemory
from recall_ls.core.plans.triggers import given_triggers
from recall_ls.core.text.wording import clipped, counted
from recall_ls.disk.paths import real
from recall_ls.mcp.calls import DryRun, Served, WriteResult, add_tools, carried_out

_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False)
_CHANGES = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=False)

_Written = Annotated[CallToolResult, WriteResult]


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(description="An `id` of recall_review, a topic's file name, an entry's ID, or FILE:LINE")
    action: Action | Literal["rename", "forget"]
    into: str | None = Field(default=None, description="For merge: the topic that stays")
    name: str | None = Field(default=None, description="For extract and rename: the topic's new name")
    description: str | None = Field(default=None, description="For extract: when the new topic matters, in one line")


def register(server: MCPServer[None], served: Served, recall: Recall) -> None:
    def recall_change(
        context: Context,
        changes: Annotated[list[Step], Field(min_length=1)],
        days: Annotated[int, Field(ge=1, le=MOST_SNOOZE_DAYS, description="For snooze.")] = SNOOZE_DAYS,
        dry_run: DryRun = False,
    ) -> _Written:
        """Retires, reshapes or keeps memories, and mends the index and all links. Call it after the user's yes.

        archive: finished, never recalled again. supersede: no longer true. demote: out of the index, still recalled.
        promote: back from any of those. trim: shorten its index line. remove: an index line whose topic is gone.
        extract: make a topic of the section or item at FILE:LINE. merge: add it to `into`, word for word. rename.
        forget: delete it. keep: do not propose it again until its text changes. pin, snooze: out of review for good, or
        for a while. mute: never added unasked. A call happens whole or not at all, and recall_undo takes it back.
        """
        request, policy = served.request(context)
        return _carried_out(request, policy, _planned(request, policy, changes, days), dry_run=dry_run)

    def recall_remember(
        context: Context,
        text: Annotated[str, Field(description="One fact, rule or lesson, with its reason. No secrets.")],
        name: str | None = None,
        description: Annotated[str | None, Field(description="When it matters, in one line.")] = None,
        type: Annotated[str | None, Field(description="user, feedback, project or reference")] = None,
        triggers: Annotated[dict[str, list[str]] | None, Field(description="As for recall_triggers.")] = None,
        to: Annotated[str | None, Field(description="A topic to add it to, in place of a new one.")] = None,
        dry_run: DryRun = False,
    ) -> _Written:
        """Saves a memory in the host's own format, with its index line. It adds no second copy of what is there.

        Call it after recall_search, and prefer to add to the topic that has the subject.
        """
        request, policy = served.request(context)
        new = NewMemory(text, name, description, type, given_triggers(triggers or {}, "The new memory"))
        change = remember.plan(request, new, to and str(request.resolve(to).file.path), recall)
        close = neighbours.of_unsaved(request, policy, text)
        return _carried_out(request, policy, replace(change, closing=close), dry_run=dry_run)

    def recall_fix(
        context: Context,
        ids: Annotated[bool, Field(description="Give untagged entries their IDs instead.")] = False,
        dry_run: DryRun = False,
    ) -> _Written:
        """Makes the mechanical fixes for what recall_check finds: it quotes headers, mends links and adds index lines.

        Call it before you mend the other findings yourself. It invents no text.
        """
        request, policy = served.request(context)
        found = partial(targets, served.workspace, served.start, (), served.memories, request.scope)
        change = init_ids.plan(request, whole_store=True) if ids else check_fix.plan(served.workspace, found())
        return _carried_out(request, policy, change, dry_run=dry_run)

    def recall_undo(
        context: Context,
        ref: Annotated[str | None, Field(description="To restore: a memory's file name, or a change's ID.")] = None,
        change: Annotated[str | None, Field(description="The ID of a change. By default, the last.")] = None,
        dry_run: DryRun = False,
    ) -> _Written:
        """Takes back the last change that recall made. Each further call goes one change further back.

        Call it with `ref` to restore a memory that any program deleted, or the text that it had before `change`.
        """
        request, policy = served.request(context, with_vanished=True)
        planned = restore.plan(request, ref, change, policy=policy) if ref else undo.plan(request, change)
        # What was deleted is not sent to a model until it is back.
        planned = replace(planned, title=planned.label.title, describe=partial(changed_files, most=0))
        return _carried_out(request, policy, planned, dry_run=dry_run)

    add_tools(server, {"Save a memory": recall_remember, "Fix memory files": recall_fix}, _ADDS)
    add_tools(server, {"Change memories": recall_change, "Undo or restore": recall_undo}, _CHANGES)


def _planned(request: Request, policy: Policy, steps: list[Step], days: int) -> Change:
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


def _carried_out(request: Request, policy: Policy, change: Change, *, dry_run: bool) -> CallToolResult:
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
