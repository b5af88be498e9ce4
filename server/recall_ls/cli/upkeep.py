"""One command for each action of upkeep."""

from typing import Any

import click

from recall_ls.app.commands import upkeep
from recall_ls.cli import options, previews
from recall_ls.core.plans.actions import ACTIONS, MOST_SNOOZE_DAYS, SNOOZE_DAYS, Action, Decision

_REFS = """A REF is an entry's ID, or a topic's path, file name or `name`. If one is refused, nothing changes.
It writes at once, and `recall undo` takes that back."""
_days = click.option("--days", type=click.IntRange(1, MOST_SNOOZE_DAYS), default=SNOOZE_DAYS, show_default=True)


def _command(action: Action) -> click.Command:
    @click.argument("refs", metavar="REF...", nargs=-1, required=True)
    @options.writing
    def run(refs: tuple[str, ...], days: int = SNOOZE_DAYS, **common: Any) -> None:
        decisions = [Decision(ref, action) for ref in refs]
        previews.perform(lambda request: upkeep.plan(request, decisions, days), asks=False, **common)

    text = f"{ACTIONS[action].help}\n\n{_REFS}\n\n\b\nExample:\n  recall {action} deploy-notes"
    declare = click.command(action.value, help=text, short_help=ACTIONS[action].help)
    return declare(_days(run) if action is Action.SNOOZE else run)


keep, pin, unpin, snooze, demote, promote, archive, supersede, trim, mute, unmute = map(_command, Action)
