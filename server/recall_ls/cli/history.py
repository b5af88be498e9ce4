"""`recall undo`, `recall restore` and `recall history`."""

import sys
from pathlib import Path
from typing import Any

import click

from recall_ls.app.commands import restore as restoring
from recall_ls.app.commands.undo import plan
from recall_ls.app.reports import history as app
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options, previews
from recall_ls.cli.terminal import say_json, styled, warn
from recall_ls.core.text.dates import read_date
from recall_ls.core.text.wording import counted, one_line


@click.command(short_help="Take back the last change, after a preview.")
@click.argument("change", required=False)
@options.writing
def undo(change: str | None, **common: Any) -> None:
    """Take back the last change that recall-ls made in this project. Run it again for the one before.

    To undo an earlier change, give its ID from `recall history` as CHANGE. Undoing an undo makes the change again.
    Later edits by other programs are kept. If they conflict with the undo, nothing is written.

    \b
    Example:
      recall undo --dry-run
    """
    previews.perform(lambda request: plan(request, change), **common)


@click.command(short_help="Bring back a deleted memory, or an earlier text of one.")
@click.argument("ref")
@click.argument("change", required=False)
@click.option("--since", is_flag=True, help="If REF is a change, also restore what other programs deleted later.")
@options.writing
def restore(ref: str, change: str | None, since: bool, **common: Any) -> None:
    """Bring back a deleted memory, or an earlier text of one, after a preview, whoever changed it.

    REF is a topic's name, a file's path or an entry's ID. It comes back as it was before CHANGE, an ID from `recall
    history`, or else before its last change. If REF is the ID of a change, everything that the change deleted comes
    back.

    \b
    Examples:
      recall restore release-day
      recall restore 019b7a3c5e1f3
    """
    previews.perform(lambda request: restoring.plan(request, ref, change, since=since), **common)


@click.command(short_help="List the changes to memory, whichever program made them.")
@click.argument("change", required=False)
@options.root
@options.memories
@click.option("--limit", type=click.IntRange(1), default=app.HISTORY_LIMIT, show_default=True, help="How many to list.")
@options.as_json
def history(change: str | None, root: Path, memories: tuple[Path, ...], limit: int, as_json: bool) -> None:
    """List the changes to this project's memory, the newest first.

    A change by another program is listed with the lines that it changed. Give the ID of a CHANGE to see it in full.

    \b
    Example:
      recall history --json
    """
    found = app.history(Request(Workspace(), root, memories), limit, change)
    if as_json:
        say_json(found._asdict())
    elif found.changes:
        for one in found.changes:
            click.echo(_as_text(one))
            for line in app.described(one) if change or one["by"] != "recall-ls" else ():
                click.echo(styled(line, fg={"    + ": "green", "    - ": "red"}.get(line[:6])))
    elif not found.damaged:
        warn("No change to this project's memory is on record.", "note")
    for message in found.damaged:
        warn(message, "error")
    sys.exit(2 if found.damaged else 0)


def _as_text(change: dict[str, Any]) -> str:
    at = f"{date.astimezone():%Y-%m-%d %H:%M}" if (date := read_date(change["at"])) else "unknown time"
    facts = [counted(len(change["files"]), "file")] * bool(change["files"]) + ["undone"] * change["undone"]
    return f"{styled(change['id'], fg='cyan')}  {at}  {one_line(change['title'])}  {styled(', '.join(facts), dim=True)}"
