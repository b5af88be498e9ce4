"""`recall status`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from recall_ls.app.recall.service import Recall
from recall_ls.app.reports import status as app
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.terminal import say_json, short, styled, warn
from recall_ls.core.hosts.host import NEAR_LIMIT, Load, Location
from recall_ls.core.hosts.registry import HOSTS
from recall_ls.core.text.wording import counted, one_line
from recall_ls.disk.listing import require_existing

_BAR_WIDTH = 30


@click.command(short_help="Show what memory there is.")
@options.path
@options.memories
@options.as_json
def status(path: Path, memories: tuple[Path, ...], as_json: bool) -> None:
    """Show the store and the topic folders for PATH, their entries, the budget and the model.

    \b
    Example:
      recall status --json
    """
    workspace = Workspace()
    model = Recall(workspace, TerminalReporter(), wait=True).model()
    found = app.status(workspace, workspace.scope(require_existing(path), memories), model)
    if as_json:
        say_json(found)
        return
    store = found["store"]
    folders = [styled("Topic folders", bold=True), *_folders(found["topic_folders"])]
    no_store = f"{styled('Store', bold=True)}  none at or above {one_line(path)}. Only Total Recall needs one."
    lines = [*_store(store), "", *folders] if store else [*folders, "", no_store]
    lines += "", f"{styled('Model', bold=True)}  {one_line(model.name)}: {one_line(model.detail or model.state)}"
    click.echo("\n".join(lines))
    for problem in store["problems"] if store else ():
        warn(problem)
    for note in found["notes"]:
        warn(note, "note")


def budget_bar(used: int, budget: int) -> str:
    bar = _bar(used / budget, "red" if used > budget else "green")
    return f"{bar} {used} of {budget} words" + (f", {used - budget} over" if used > budget else "")


def load_bar(load: Load) -> str:
    bar = _bar(load.share, "red" if load.share > 1 else "yellow" if load.share >= NEAR_LIMIT else "green")
    over = f", {load.used - load.limit:,} over" if load.share > 1 else ""
    return f"{bar} {load.used:,} of {load.limit:,} {load.unit}{over}"


def _bar(share: float, colour: str) -> str:
    filled = min(_BAR_WIDTH, round(_BAR_WIDTH * share))
    return styled("█" * filled, fg=colour) + styled("░" * (_BAR_WIDTH - filled), dim=True)


def _store(store: dict[str, Any]) -> list[str]:
    tiers = store["entries"]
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
        f"  {budget_bar(store['working_words'], store['budget'])} ({store['file_words']} in the whole file)",
    ]


def _folders(folders: list[dict[str, Any]]) -> Iterator[str]:
    hosts = {host.id: host for host in HOSTS}
    labels = [Location(Path(folder["path"]), hosts[folder["host"]]).label for folder in folders]
    for folder, label in zip(folders, labels, strict=True):
        content = counted(folder["files"], "topic") if folder["exists"] else "not there"
        line = f"  {label:<{max(map(len, labels)) + 2}}{content:<12}{short(Path(folder['path']))}"
        yield styled(line, dim=not folder["exists"])
        for load in folder.get("loads", ()):
            bar = load_bar(Load(load["used"], load["limit"], load["unit"]))
            yield f"    {bar}: {Path(load['path']).name}, loaded at the start"
