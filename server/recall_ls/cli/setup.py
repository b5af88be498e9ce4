"""`recall setup`."""

import sys
from contextlib import closing
from pathlib import Path

import click

from recall_ls.app.commands.choose_model import load
from recall_ls.app.setup.plan import GIT, Plan
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.terminal import confirm, say, styled, warn
from recall_ls.core.assistants.plugins import PLUGINS
from recall_ls.core.errors import RecallError
from recall_ls.core.text.wording import one_line
from recall_ls.disk.user_folders import cache_folder
from recall_ls.search.embedding.files import ModelError
from recall_ls.search.engine import Engine


@click.command(short_help="Connect your assistants, or git.")
@click.argument("names", type=click.Choice([*PLUGINS, GIT]), nargs=-1)
@click.option(
    "--share",
    type=click.Choice(list(PLUGINS)),
    multiple=True,
    metavar="OTHER",
    help="Let the named assistants read and save each project's memory of OTHER. Its text then goes to their vendors.",
)
@click.option("--remove", is_flag=True, help="Disconnect instead. With --share, only stop that sharing.")
@options.yes
@options.dry_run
def setup(names: tuple[str, ...], share: tuple[str, ...], remove: bool, yes: bool, dry_run: bool) -> None:
    """Install the plugin in the named assistants, or in all that are on PATH, and download the model.

    `git` registers a merge driver for memory in this repository. A preview comes first, and a second run changes
    nothing. Run it again after an upgrade.

    \b
    Examples:
      recall setup
      recall setup codex --share claude-code
      recall setup git
    """
    try:
        plan = Plan(names, Path.cwd(), share=share, remove=remove)
    except RecallError as error:
        raise RecallError(f"{error} Nothing was changed.") from None
    model = Engine(Workspace().model, cache_folder(), TerminalReporter(), wait=True).status()
    missing = model.name if plan.assistants and model.state == "not-downloaded" else ""
    for warning in plan.warnings:
        warn(warning)
    _preview(plan, missing)
    if not (missing or any(plan.parts.values())):
        say("Nothing was changed." if remove and plan.warnings else "Nothing needs to change.")
    elif dry_run:
        return say("Dry run: nothing was changed.")
    elif not (yes or confirm()):
        say("Cancelled. Nothing was changed.")
        sys.exit(1)
    has_failed = not _carry_out(plan, "disconnected" if remove and not share else "done" if remove else "connected")
    if missing:
        _download(missing)
    if left := list(plan.left_to_do()):
        click.echo(f"\n{styled('Left to do', bold=True)}")
        say("\n".join(f"  {one_line(line)}" for line in left))
    if any(plan.parts[one.plugin.label] for one in plan.assistants) and not has_failed:
        say("\nRestart any assistant that is running. `recall doctor` then shows whether its hook runs.")
    sys.exit(2 * has_failed)


def _preview(plan: Plan, model: str) -> None:
    parts = {heading: [step.preview for step in steps] for heading, steps in plan.parts.items()}
    for heading, lines in (parts | ({"Model": [f"Download {model} from Hugging Face"]} if model else {})).items():
        click.echo(styled(heading, bold=True))
        say("\n".join(f"  {one_line(line)}" for line in lines or ["No change"]))
    say()


def _carry_out(plan: Plan, outcome: str) -> bool:
    """A part ends at its first failure, and the others go on."""
    has_worked = True
    for heading, steps in plan.parts.items():
        try:
            for step in steps:
                step.take()
        except (RecallError, OSError) as error:
            warn(f"{heading}: {error} Once that is mended, run this command again.", "error")
            has_worked = False
        else:
            if steps:
                say(f"{heading}: {outcome}.")
    return has_worked


def _download(model: str) -> None:
    try:
        with closing(TerminalReporter()) as reporter:
            load(model, reporter)
        say("Model: downloaded.")
    except ModelError as error:
        warn(f"{error}. Recall goes by keywords for now, and tries the download again by itself.")
