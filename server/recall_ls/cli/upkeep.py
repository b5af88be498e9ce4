"""One command for each action of upkeep."""

from pathlib import Path

import click

from recall_ls.app.commands.upkeep import upkeep
from recall_ls.cli import options, previews
from recall_ls.core.plans.upkeep import MOST_SNOOZE_DAYS, SNOOZE_DAYS, Action, Decision

_HELP = {
    Action.KEEP: "Mark memories as reviewed.",
    Action.PIN: "Keep memories out of review for good.",
    Action.UNPIN: "Let pinned memories come up for review again.",
    Action.SNOOZE: "Keep memories out of review for a while.",
    Action.DEMOTE: "Take topics out of the index, or entries to the inbox.",
    Action.PROMOTE: "Bring back what was demoted, archived or superseded.",
    Action.ARCHIVE: "Move memories to where no assistant loads them.",
    Action.SUPERSEDE: "Mark memories as no longer true.",
    Action.TRIM: "Shorten index lines, and move the rest to their topics.",
}
_REFS = """A REF is an entry's ID, or a topic's path, file name or `name`. If one is refused, nothing changes.
It writes at once, and `recall undo` takes that back."""
_days = click.option("--days", type=click.IntRange(1, MOST_SNOOZE_DAYS), default=SNOOZE_DAYS, show_default=True)


def _command(action: Action) -> click.Command:
    @click.argument("refs", metavar="REF...", nargs=-1, required=True)
    @options.writing
    def run(
        refs: tuple[str, ...], root: Path, memories: tuple[Path, ...], yes: bool, dry_run: bool, days: int = SNOOZE_DAYS
    ) -> None:
        with previews.changing(root, memories, dry_run=dry_run) as known:
            change = upkeep(known, [Decision(ref, action) for ref in refs], days)
            previews.run_at_once(change, action, dry_run=dry_run)

    text = f"{_HELP[action]}\n\n{_REFS}\n\n\b\nExample:\n  recall {action} deploy-notes"
    declare = click.command(action.value, help=text, short_help=_HELP[action])
    return declare(_days(run) if action is Action.SNOOZE else run)


keep, pin, unpin, snooze, demote, promote, archive, supersede, trim = map(_command, Action)
