"""One command for each action of upkeep."""

from pathlib import Path

import click

from recall_ls.app.upkeep import decide
from recall_ls.app.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.terminal import say
from recall_ls.core.plans.upkeep import MOST_SNOOZE_DAYS, SNOOZE_DAYS, Action, Decision

_HELP = {
    Action.KEEP: "Mark entries as reviewed.",
    Action.PIN: "Keep entries out of review for good.",
    Action.UNPIN: "Let pinned entries come up for review again.",
    Action.SNOOZE: "Keep entries out of review for a while.",
    Action.DEMOTE: "Move working entries to registers/_inbox.md.",
    Action.ARCHIVE: "Move entries to archive/ARCHIVE.md.",
    Action.SUPERSEDE: "Mark entries as no longer true.",
}
_days = click.option("--days", type=click.IntRange(1, MOST_SNOOZE_DAYS), default=SNOOZE_DAYS, show_default=True)


def _command(action: Action) -> click.Command:
    @click.argument("ids", metavar="ID...", nargs=-1, required=True)
    @options.root
    def run(ids: tuple[str, ...], root: Path, days: int = SNOOZE_DAYS) -> None:
        say(decide(Workspace(), root, [Decision(id_, action) for id_ in ids], days))

    text = f"{_HELP[action]} If one ID is refused, nothing changes.\n\n\b\nExample:\n  recall {action} tr0a1b2c3d4e"
    declare = click.command(action.value, help=text, short_help=_HELP[action])
    return declare(_days(run) if action is Action.SNOOZE else run)


keep, pin, unpin, snooze, demote, archive, supersede = map(_command, Action)
