"""`recall remember`, `rename`, `forget` and `adopt`."""

import sys
from contextlib import closing
from pathlib import Path

import click

from recall_ls.app.commands import rename as renaming
from recall_ls.app.commands.adopt import propose_adoption
from recall_ls.app.commands.forget import propose_forgetting
from recall_ls.app.commands.remember import Remembering
from recall_ls.app.recall.service import Recall
from recall_ls.cli import options, previews
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.recall import hit_as_text
from recall_ls.core.plans.remembering import NewMemory


@click.command(cls=options.TakesText, short_help="Save a memory.")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--to", metavar="PATH", help="The folder or file to save it in.")
@click.option("--name", help="Of a new topic. [default: from the text]")
@click.option("--description", help="Of a new topic. [default: the first sentence]")
@click.option("--type", "kind", help="Of a new topic: user, feedback, project or reference. [default: project]")
@options.writing
def remember(
    words: tuple[str, ...],
    to: str | None,
    name: str | None,
    description: str | None,
    kind: str | None,
    root: Path,
    memories: tuple[Path, ...],
    yes: bool,
    dry_run: bool,
) -> None:
    """Save TEXT where this project keeps memory, in the form that its assistant expects.

    It adds no second copy and refuses a secret. It writes at once, and `recall undo` takes that back.

    \b
    Examples:
      recall remember "Releases go out on Tuesdays"
      recall remember "Ask before a force push" --name force-push --type feedback
    """
    with previews.changing(root, memories, dry_run=dry_run) as known:
        job = Remembering(known, NewMemory(" ".join(words), name, description, kind), to)
        with closing(TerminalReporter()) as reporter, closing(Recall(known.workspace, reporter, wait=True)) as recall:
            closest = job.closest(recall)
        previews.run_at_once(job.change(), "remember", dry_run=dry_run)
    if closest:
        click.echo(f"\nThe closest existing memory:\n{hit_as_text(closest)}")


@click.command(short_help="Rename a topic, and every link to it.")
@click.argument("ref")
@click.argument("name")
@options.writing
def rename(ref: str, name: str, root: Path, memories: tuple[Path, ...], yes: bool, dry_run: bool) -> None:
    """Rename a topic's file and its `name`, and change every link to it. Text in code stays.

    REF is the topic's path, file name or `name`. It writes at once, and `recall undo` takes that back.

    \b
    Example:
      recall rename deploy-notes staging-deploys
    """
    with previews.changing(root, memories, dry_run=dry_run) as known:
        previews.run_at_once(renaming.rename(known, ref, name)[0], "rename", dry_run=dry_run)


@click.command(short_help="Remove memories, after a preview.")
@click.argument("refs", metavar="REF...", nargs=-1, required=True)
@click.option("--purge", is_flag=True, help="Leave no copy in the journal or the caches. It cannot be undone.")
@options.writing
def forget(
    refs: tuple[str, ...], purge: bool, root: Path, memories: tuple[Path, ...], yes: bool, dry_run: bool
) -> None:
    """Remove entries with their records, and topics with their index lines. The preview names what links to them.

    A REF is an entry's ID, or a topic's path, file name or `name`.

    \b
    Example:
      recall forget old-staging-host --dry-run
    """
    with previews.changing(root, memories, dry_run=dry_run) as known:
        sys.exit(previews.run(propose_forgetting(known, refs, for_good=purge), yes=yes, dry_run=dry_run))


@click.command(short_help="Bring a moved project's memory here, after a preview.")
@click.argument("folder", type=options.AbsolutePath())
@options.writing
def adopt(folder: Path, root: Path, memories: tuple[Path, ...], yes: bool, dry_run: bool) -> None:
    """Copy the memory in FOLDER to this project's own folder. It overwrites nothing, and leaves FOLDER as it is.

    \b
    Example:
      recall adopt ~/.claude/projects/-home-me-old-name/memory
    """
    with previews.changing(root, memories, dry_run=dry_run) as known:
        sys.exit(previews.run(propose_adoption(known, folder), yes=yes, dry_run=dry_run))
