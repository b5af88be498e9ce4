"""The tools that write. Each has a dry run, and goes into the journal."""

from typing import Annotated

from pydantic import Field

from recall_ls.core.plans.actions import MOST_SNOOZE_DAYS, SNOOZE_DAYS
from recall_ls.mcp.calls import DryRun, Served, Step, WriteResult, tools
from recall_ls.mcp.tools import Context, Tool, hints
from recall_ls.mcp.wording import Worded

_Written = Annotated[Worded, WriteResult]


def tools_of(served: Served) -> list[Tool]:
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
        from recall_ls.mcp.changes import changing

        return changing(*served.request(context), changes, days, dry_run=dry_run)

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
        from recall_ls.core.plans.remembering import NewMemory
        from recall_ls.core.plans.triggers import given_triggers
        from recall_ls.mcp.changes import saving

        new = NewMemory(text, name, description, type, given_triggers(triggers or {}, "The new memory"))
        return saving(*served.request(context), new, to, dry_run=dry_run)

    def recall_fix(
        context: Context,
        ids: Annotated[bool, Field(description="Give untagged entries their IDs instead.")] = False,
        dry_run: DryRun = False,
    ) -> _Written:
        """Makes the mechanical fixes for what recall_check finds: it quotes headers, mends links and adds index lines.

        It merges conflict copies too. Call it before you mend the other findings yourself. It invents no text.
        """
        from recall_ls.mcp.changes import fixing

        return fixing(*served.request(context), served.memories, ids=ids, dry_run=dry_run)

    def recall_undo(
        context: Context,
        ref: Annotated[str | None, Field(description="To restore: a memory's file name, or a change's ID.")] = None,
        change: Annotated[str | None, Field(description="The ID of a change. By default, the last.")] = None,
        dry_run: DryRun = False,
    ) -> _Written:
        """Takes back the last change that recall made. Each further call goes one change further back.

        Call it with `ref` to restore a memory that any program deleted, or the text that it had before `change`.
        """
        from recall_ls.mcp.changes import undoing

        return undoing(*served.request(context, with_vanished=True), ref, change, dry_run=dry_run)

    adding = [
        Tool("Save a memory", recall_remember, hints()),
        Tool("Fix memory files", recall_fix, hints(is_idempotent=True)),
    ]
    return adding + tools({"Change memories": recall_change, "Undo or restore": recall_undo}, hints(destroys=True))
