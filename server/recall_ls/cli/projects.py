"""`recall projects`."""

from pathlib import Path
from typing import Any

import click

from recall_ls.app.reports import projects as app
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.terminal import say_json, short, styled, warn
from recall_ls.core.text.wording import counted, one_line

_NOUNS = {"information": "note"}


@click.command(short_help="List the memory of all projects.")
@options.as_json
def projects(as_json: bool) -> None:
    """List each project's Claude Code memory, with its size, its findings and whether the project still exists.

    \b
    Example:
      recall projects --json
    """
    found = app.projects(Workspace())
    if as_json:
        say_json(found)
    elif rows := found["projects"]:
        click.echo("\n\n".join(map(_as_text, rows)))
        if any(row["project_exists"] is False for row in rows):
            warn("If a project that is gone has moved, run `recall adopt FOLDER` in its new place.", "note")
    else:
        warn("No project has a memory folder yet.", "note")


def _as_text(row: dict[str, Any]) -> str:
    name = short(Path(row["project"])) if row["project"] else "Unknown project"
    title = styled(name, bold=True) + (f"  {styled('[gone]', fg='yellow')}" if row["project_exists"] is False else "")
    size = [counted(row["files"], "topic"), f"{row['bytes'] / 1000:,.1f} kB"]
    size += (f"{Path(load['path']).name} at {load['share']:.0%} of its limit" for load in row["loads"])
    findings = [counted(count, _NOUNS.get(level, level)) for level, count in row["findings"].items() if count]
    facts = f"{', '.join(size)}; {', '.join(findings) or 'no findings'}"
    return "\n  ".join([title, styled(short(Path(row["path"])), fg="cyan"), one_line(facts)])
