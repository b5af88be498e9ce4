"""`recall log`."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from recall_ls.app.reports import log as app
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.terminal import say_json, styled, warn
from recall_ls.core.text.wording import counted, listed, one_line

_NOTHING = "No conversation of this project is on record yet. The hook records each one, with the memory that it adds."
_MOST_NAME_WIDTH = 40


@click.command(short_help="List what recent conversations were given, and why.")
@options.root
@options.memories
@click.option("--limit", type=click.IntRange(1), default=app.LOG_LIMIT, show_default=True, help="How many to list.")
@options.as_json
def log(root: Path, memories: tuple[Path, ...], limit: int, as_json: bool) -> None:
    """List the memory that the hook added to this project's conversations, the newest conversation first.

    Each row has the time, the memory, whether it came as text, as a pointer or as a guard, and the step and trigger
    that brought it. `recall mute` stops a memory from being added.

    \b
    Example:
      recall log --limit 3
    """
    found = app.log(Request(Workspace(), root, memories), limit)
    if as_json:
        say_json(found)
    elif found["conversations"]:
        click.echo("\n\n".join("\n".join(_lines(one)) for one in found["conversations"]))
        if found["total"] > limit:
            warn(f"Showing {limit} of {counted(found['total'], 'conversation')}. Raise --limit to see more.", "note")
    elif not found["unreadable"]:
        warn(_NOTHING, "note")
    if found["unreadable"]:
        warn(
            "These logs are unreadable or from a later version of recall-ls, and were left out: "
            f"{listed(found['unreadable'], 3)}"
        )


def _lines(one: dict[str, Any]) -> Iterator[str]:
    began = datetime.fromisoformat(one["began"]).astimezone()
    who = f"{one['assistant']}, subagent {one['subagent']}" if one["subagent"] else one["assistant"]
    yield f"{began:%Y-%m-%d %H:%M}  {styled(who, bold=True)}  {styled(one['session'], dim=True)}"
    names = [one_line(row["name"]) + " (forgotten)" * row["forgotten"] for row in one["given"]]
    width = min(max(map(len, names), default=0), _MOST_NAME_WIDTH)
    for name, row in zip(names, one["given"], strict=True):
        at = datetime.fromisoformat(row["at"]).astimezone()
        when = f"{at:%H:%M}" if at.date() == began.date() else f"{at:%Y-%m-%d %H:%M}"
        why = f"{row['step']} ({row['trigger']})" if row["trigger"] else row["step"]
        yield f"  {when}  {styled(name.ljust(width), fg='cyan')}  {one_line(row['form']):7}  {one_line(why)}"
    if not names:
        yield styled("  nothing was given", dim=True)
