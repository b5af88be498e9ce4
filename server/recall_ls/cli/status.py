"""`recall status`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from recall_ls.app.reports import status as app
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.terminal import say_json, short, styled, warn
from recall_ls.core.hosts.host import NEAR_LIMIT, Load, Location
from recall_ls.core.hosts.registry import HOSTS
from recall_ls.core.text.wording import counted, one_line
from recall_ls.disk.listing import require_existing
from recall_ls.disk.user_folders import cache_folder
from recall_ls.search.engine import Engine

_BAR_WIDTH = 30


@click.command(short_help="Show what memory there is.")
@options.path
@options.memories
@click.option("--all", "show_all", is_flag=True, help="Also list the places where no memory was found.")
@options.as_json
def status(path: Path, memories: tuple[Path, ...], show_all: bool, as_json: bool) -> None:
    """Show the memory for PATH, how much of it is loaded, and the model. If there is none, show where it looked.

    \b
    Example:
      recall status --json
    """
    workspace = Workspace()
    model = Engine(workspace.model, cache_folder(), TerminalReporter(), wait=True).status()
    found = app.status(workspace, workspace.scope(require_existing(path), memories), model)
    if as_json:
        say_json(found)
        return
    model_line = f"{styled('Model', bold=True)}  {one_line(model.name)}: {one_line(model.detail or model.state)}"
    store = found["store"]
    click.echo("\n".join([*_memory(path, store, found["topic_folders"], show_all), model_line]))
    for problem in store["problems"] if store else ():
        warn(problem)
    for note in found["notes"]:
        warn(note, "note")


def load_bar(load: Load) -> str:
    """The figure, and then its bar. The part of the bar that is past the limit has another character."""
    figure = f"{load.used:,} of {load.limit:,} {load.unit}"
    if load.share > 1:
        kept = int(_BAR_WIDTH * load.limit / load.used)
        return styled(f"{figure}, {load.used - load.limit:,} over {'█' * kept:!<{_BAR_WIDTH}}", fg="red")
    filled, colour = round(_BAR_WIDTH * load.share), "yellow" if load.share >= NEAR_LIMIT else "green"
    return f"{figure} {styled('█' * filled, fg=colour)}{styled('░' * (_BAR_WIDTH - filled), dim=True)}"


def _memory(path: Path, store: dict[str, Any] | None, folders: list[dict[str, Any]], show_all: bool) -> Iterator[str]:
    if store:
        yield from (*_store(store), "")
    elif not any(folder["files"] or "index_lines" in folder for folder in folders):
        show_all, what = True, "topic" if any("loads" in folder for folder in folders) else "memory"
        yield f"No {what} was found for {one_line(path)}. These are the places where it would be.\n"
    if shown := [one for one in sorted(folders, key=lambda one: not one["exists"]) if one["exists"] or show_all]:
        yield from (styled("Topic folders", bold=True), *_folders(shown), "")
    if show_all and not store:
        yield f"{styled('Store', bold=True)}  none at or above {one_line(path)}. Only Total Recall needs one.\n"


def _store(store: dict[str, Any]) -> list[str]:
    tiers, budget = store["entries"], Load(store["working_words"], store["budget"], "words")
    states = [state for state in app.STATES if state in app.STATES[:3] or any(row[state] for row in tiers.values())]
    rows = [
        f"  {tier:<10}" + "".join(f"{row[state]:>{len(state) + 2}}" for state in states) for tier, row in tiers.items()
    ]
    return [
        f"{styled('Store', bold=True)}  {one_line(store['root'])}",
        styled(" " * 12 + "".join(f"  {state}" for state in states), dim=True),
        *rows,
        f"  and {counted(store['daily_logs'], 'daily log')}",
        "",
        styled("Working memory", bold=True),
        f"  {load_bar(budget)} ({store['file_words']:,} in the whole file)",
    ]


def _folders(folders: list[dict[str, Any]]) -> Iterator[str]:
    hosts = {host.id: host for host in HOSTS}
    labels = [Location(Path(folder["path"]), hosts[folder["host"]]).label for folder in folders]
    for folder, label in zip(folders, labels, strict=True):
        content = counted(folder["files"], "topic") if folder["exists"] else "not there"
        line = f"  {label:<{max(map(len, labels)) + 2}}{content:<12}{short(Path(folder['path']))}"
        yield styled(line, dim=not folder["exists"])
        if lines := folder.get("index_lines"):
            yield f"    {hosts[folder['host']].index}, loaded at the start: {counted(lines, 'line')}, with no limit"
        for load in folder.get("loads", ()):
            bar = load_bar(Load(load["used"], load["limit"], load["unit"]))
            yield f"    {one_line(Path(load['path']).name)}, loaded at the start: {bar}"
