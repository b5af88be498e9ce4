"""`recall undo` and `recall history`."""

import sys
from pathlib import Path
from typing import Any

import click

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

    CHANGE is an ID from `recall history`. That of an undo makes its change again. What another program has written
    since is kept, or else nothing is written.

    \b
    Example:
      recall undo --dry-run
    """
    previews.perform(lambda request: plan(request, change), **common)


@click.command(short_help="List the changes that can be taken back.")
@options.root
@options.memories
@click.option("--limit", type=click.IntRange(1), default=app.HISTORY_LIMIT, show_default=True, help="The most changes.")
@options.as_json
def history(root: Path, memories: tuple[Path, ...], limit: int, as_json: bool) -> None:
    """List the changes that recall-ls made in this project, the newest first.

    \b
    Example:
      recall history --json
    """
    found = app.history(Request(Workspace(), root, memories), limit)
    if as_json:
        say_json(found._asdict())
    elif found.changes:
        click.echo("\n".join(map(_as_text, found.changes)))
    elif not found.damaged:
        warn("recall-ls has changed nothing in this project lately.", "note")
    for message in found.damaged:
        warn(message, "error")
    sys.exit(2 if found.damaged else 0)


def _as_text(change: dict[str, Any]) -> str:
    at = f"{date.astimezone():%Y-%m-%d %H:%M}" if (date := read_date(change["at"])) else "unknown time"
    facts = [counted(len(change["files"]), "file")] * bool(change["files"]) + ["undone"] * change["undone"]
    return f"{styled(change['id'], fg='cyan')}  {at}  {one_line(change['title'])}  {styled(', '.join(facts), dim=True)}"
