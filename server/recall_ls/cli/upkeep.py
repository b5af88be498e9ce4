"""One command for each action of upkeep."""

from pathlib import Path
from typing import Any

import click

from recall_ls.app.commands import decisions
from recall_ls.app.commands.places import PLACE, part_at
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options, previews
from recall_ls.cli.terminal import open_files
from recall_ls.core.plans.actions import ACTIONS, MOST_SNOOZE_DAYS, SNOOZE_DAYS, Action, Decision

_REFS = """A REF is an entry's ID, or a topic's path, file name or `name`. If one is refused, nothing changes.
It writes at once, and `recall undo` takes that back."""
_ON_MEMORIES = [one for one in Action if ACTIONS[one].wording.offer]
_days = click.option("--days", type=click.IntRange(1, MOST_SNOOZE_DAYS), default=SNOOZE_DAYS, show_default=True)


def _command(action: Action) -> click.Command:
    @click.argument("refs", metavar="REF...", nargs=-1, required=True)
    @options.writing
    def run(refs: tuple[str, ...], days: int = SNOOZE_DAYS, **common: Any) -> None:
        given = [Decision(ref, action) for ref in refs]
        previews.perform(lambda request: decisions.plan(request, given, days), asks=False, **common)

    text = f"{ACTIONS[action].help}\n\n{_REFS}\n\n\b\nExample:\n  recall {action} deploy-notes"
    declare = click.command(action.value, help=text, short_help=ACTIONS[action].help)
    return declare(_days(run) if action is Action.SNOOZE else run)


keep, pin, unpin, snooze, demote, promote, archive, supersede, trim, mute, unmute = map(_command, _ON_MEMORIES)


@click.command(short_help=ACTIONS[Action.REMOVE].help)
@click.argument("places", metavar="FILE:LINE...", nargs=-1, required=True)
@options.writing
def remove(places: tuple[str, ...], **common: Any) -> None:
    """Remove index lines whose topics are gone, and no others. `recall maintain` removes them all with one key.

    It writes at once, and `recall undo` takes that back. To remove a memory, use `recall forget`.

    \b
    Example:
      recall remove MEMORY.md:12 MEMORY.md:40
    """
    given = [Decision(place, Action.REMOVE) for place in places]
    previews.perform(lambda request: decisions.plan(request, given), asks=False, **common)


@click.command(short_help=ACTIONS[Action.OPEN].help)
@click.argument("refs", metavar="REF...", nargs=-1, required=True)
@options.root
@options.memories
def open(refs: tuple[str, ...], root: Path, memories: tuple[Path, ...]) -> None:
    """Open the files of memories with $VISUAL or $EDITOR. Outside a terminal, print their places.

    \b
    Example:
      recall open deploy-notes
    """
    request = Request(Workspace(), root, memories)
    found = [part_at(request, ref) if PLACE.fullmatch(ref) else request.resolve(ref) for ref in refs]
    open_files([(one.file.path, one.line) for one in found])
