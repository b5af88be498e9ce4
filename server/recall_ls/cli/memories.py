"""`recall remember`, `rename`, `forget` and `adopt`."""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from recall_ls.app.commands import adopt as adopting
from recall_ls.app.commands import forget as forgetting
from recall_ls.app.commands import remember as remembering
from recall_ls.app.commands import rename as renaming
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change
from recall_ls.cli import options
from recall_ls.cli.previews import perform
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.recall import hit_as_text
from recall_ls.core.plans.remembering import NewMemory
from recall_ls.core.plans.triggers import given_triggers


@click.command(cls=options.TakesText, short_help="Save a memory.")
@click.argument("text", metavar="TEXT", nargs=-1, required=True)
@click.option("--to", metavar="PATH", help="The folder or file to save it in.")
@click.option("--name", help="The new topic's name. [default: from the text]")
@click.option("--description", help="The new topic's description. [default: the first sentence]")
@click.option("--type", "kind", help="The new topic's type: user, feedback, project or reference. [default: project]")
@options.triggers
@options.writing
def remember(
    text: tuple[str, ...], to: str | None, name: str | None, description: str | None, kind: str | None, **common: Any
) -> None:
    """Save TEXT where this project keeps memory, in the form that its assistant expects.

    It does not save a duplicate or a secret. It writes at once, and `recall undo` takes that back.

    \b
    Examples:
      recall remember "Releases go out on Tuesdays"
      recall remember "Ask before a force push" --name force-push --type feedback
      recall remember "Migrations must be reversible" --path "db/migrations/**"
    """
    new = NewMemory(" ".join(text), name, description, kind, given_triggers(common.pop("lists"), "The new memory"))

    def plan(request: Request) -> Change:
        with closing(TerminalReporter()) as reporter, closing(Recall(request.workspace, reporter, wait=True)) as recall:
            return remembering.plan(request, new, to, recall)

    if closest := perform(plan, asks=False, **common).results["closest"]:
        click.echo(f"\nThe closest existing memory:\n{hit_as_text(closest)}")


@click.command(short_help="Rename a topic, and every link to it.")
@click.argument("ref")
@click.argument("name")
@options.writing
def rename(ref: str, name: str, **common: Any) -> None:
    """Rename a topic's file and its `name`, and change every link to it. Text in code is not changed.

    REF is the topic's path, file name or `name`. It writes at once, and `recall undo` takes that back.

    \b
    Example:
      recall rename deploy-notes staging-deploys
    """
    perform(lambda request: renaming.plan(request, ref, name), asks=False, **common)


@click.command(short_help="Remove memories, after a preview.")
@click.argument("refs", metavar="REF...", nargs=-1, required=True)
@click.option("--purge", is_flag=True, help="Leave no copy in the journal or the caches. It cannot be undone.")
@options.writing
def forget(refs: tuple[str, ...], purge: bool, **common: Any) -> None:
    """Remove entries with their records, and topics with their index lines. The preview names what links to them.

    A REF is an entry's ID, or a topic's path, file name or `name`.

    \b
    Example:
      recall forget old-staging-host --dry-run
    """
    perform(lambda request: forgetting.plan(request, refs, for_good=purge), **common)


@click.command(short_help="Bring a moved project's memory here, after a preview.")
@click.argument("folder", type=options.AbsolutePath())
@options.writing
def adopt(folder: Path, **common: Any) -> None:
    """Copy the memory in FOLDER to this project's own folder. It overwrites nothing, and leaves FOLDER as it is.

    \b
    Example:
      recall adopt ~/.claude/projects/-home-me-old-name/memory
    """
    perform(lambda request: adopting.plan(request, folder), **common)
