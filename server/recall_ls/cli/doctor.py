"""`recall doctor`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from recall_ls.app.setup.doctor import diagnose
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.terminal import say, say_json, styled
from recall_ls.core.text.wording import counted, days_ago, listed, one_line
from recall_ls.disk.listing import require_existing
from recall_ls.disk.paths import from_home
from recall_ls.disk.user_folders import cache_folder
from recall_ls.search.engine import Engine

_Rows = Iterator[tuple[str, str]]


@click.command(short_help="Check the set-up, and say how to mend it.")
@options.root
@options.as_json
def doctor(root: Path, as_json: bool) -> None:
    """Show for each assistant whether it is connected, when its hook last ran, and what memory it is sent here.

    Also show the versions, the model and our folders. Each fault comes with its remedy, and makes the exit code 1.
    """
    workspace = Workspace()
    model = Engine(workspace.model, cache_folder(), TerminalReporter(), wait=True).status()
    found = diagnose(workspace, require_existing(root), model)
    faults = sum(len(one["faults"]) for one in (found, *found["assistants"]))
    if as_json:
        say_json(found)
    else:
        _section(f"recall-ls {found['version']}", _own(found), found["faults"])
        for one in found["assistants"]:
            _section(f"{one['name']} {one['version'] or ''}".strip(), _assistant(one), one["faults"])
        say(f"{counted(faults, 'fault')} found." if faults else "No fault found.")
    sys.exit(1 if faults else 0)


def _section(heading: str, rows: _Rows, faults: list[dict[str, str]]) -> None:
    click.echo(styled(heading, bold=True))
    for label, value in rows:
        say(f"  {label:<11}{one_line(value)}")
    for fault in faults:
        click.echo(f"  {styled('Fault', fg='red', bold=True)}      {one_line(fault['problem'])}")
        click.echo(f"  {styled('Remedy', fg='green')}     {one_line(fault['remedy'])}")
    say()


def _own(found: dict[str, Any]) -> _Rows:
    yield "Python", f"{found['python']}, {from_home(Path(found['program']))}"
    name, state = found["model"]["name"], found["model"]["state"].replace("-", " ")
    yield "Model", "off, so recall goes by keywords" if state == "off" else f"{name}, {state}"
    yield from ((name.capitalize(), from_home(Path(path))) for name, path in found["folders"].items() if path)
    yield (
        "Git",
        "the merge driver is registered here" if found["merge_driver"] else "no merge driver is registered here",
    )


def _assistant(one: dict[str, Any]) -> _Rows:
    if not one["connected"]:
        yield "Connected", f"no; `recall setup {one['id']}` connects it" if one["program"] else "no; it is not on PATH"
        if not one["hook_ran_lately"]:
            return
    else:
        yield "Connected", f"yes, by plugin {one['plugin_version']}" if one["plugin_version"] else "yes"
    ran = f"last ran {days_ago(one['days_since_hook'])}" if one["last_hook"] else "has not run yet"
    yield "Hook", ran if one["hook_ran_lately"] else f"{ran}; start a new session of {one['name']}, and look again"
    if one["shares"]:
        yield "Shares", f"the memory of {listed(one['shares'])}"
    for folder in one["sent"]:
        yield "Sent", f"{counted(folder['files'], 'file')} in {from_home(Path(folder['path']))}"
    if not one["sent"]:
        yield "Sent", "nothing in this project"
    for folder in one["withheld"]:
        share = f"; `recall setup {one['id']} --share {folder['host']}` shares it" * folder["can_be_shared"]
        yield "Withheld", f"{from_home(Path(folder['path']))}{share}"
    yield from (("Note", note) for note in one["notes"])
