"""`recall hook` with flags. `hook_entry` is what starts it."""

from contextlib import closing
from pathlib import Path

import click

from recall_ls.app.hook.answering import Hook, caller_for
from recall_ls.app.hook.selection import ADDED
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.terminal import say, short, styled
from recall_ls.core.hosts.callers import CALLERS, Caller
from recall_ls.disk.conversations import Conversation
from recall_ls.disk.listing import require_existing
from recall_ls.hook.background import index_now
from recall_ls.hook.entry import respond

_MOST_VERDICTS = 12


@click.command(short_help="Answer an assistant's hook.")
@click.option("--host", type=click.Choice(list(CALLERS)), help="Which assistant calls. [default: told from its input]")
@click.option("--explain", "prompt", metavar="PROMPT", help="Show what this prompt would get, and why.")
@click.option("--index", is_flag=True, help="Only download the model and index the memory, as the hook does by itself.")
@click.option("--resident", is_flag=True, hidden=True)
@options.root
@options.memories
def hook(
    host: str | None, prompt: str | None, index: bool, resident: bool, root: Path, memories: tuple[Path, ...]
) -> None:
    """Read a host's hook event on standard input, and print what to add: memory that fits a prompt, the faults of a
    write, or a line on memory that is being lost. It never exits with 2, which would block the prompt.

    \b
    Example:
      recall hook --explain "deploy the checkout service to staging"
    """
    if prompt is not None:
        _explain(prompt, caller_for(host, {}), require_existing(root), memories)
    elif resident:
        from recall_ls.hook.resident import reside

        with closing(TerminalReporter()) as reporter:
            reside(caller_for(host, {}), require_existing(root), memories, reporter)
    elif index:
        with closing(TerminalReporter()) as reporter:
            index_now(caller_for(host, {}), require_existing(root), memories, reporter)
    else:
        respond(host, str(root), [str(one) for one in memories])


def _explain(prompt: str, caller: Caller, root: Path, memories: tuple[Path, ...]) -> None:
    workspace = Workspace()
    with closing(TerminalReporter()) as reporter, closing(Recall(workspace, reporter, wait=True)) as recall:
        answering = Hook(workspace, recall, memories)
        policy = answering.policy(caller, root)
        text, verdicts, mode, withheld = answering.select(policy, prompt, Conversation(""))
    say(text or "Nothing would be added.")
    by = "keywords and meaning" if mode == "hybrid" else "keywords"
    click.echo(styled(f"Why, for a first prompt in {caller.id}, by {by}:", bold=True).join(["\n", ""]))
    for path, line, score, outcome in verdicts[:_MOST_VERDICTS]:
        place = f"{short(path)}:{line}" if line else short(path)
        reason = styled("clearly relevant, so it is added", fg="green") if outcome == ADDED else outcome
        click.echo(f"  {score:5.2f}  {styled(place, fg='cyan')}: {reason}")
    if not verdicts:
        say("  No memory fits the prompt.")
    for path, reason in list(withheld.items())[:_MOST_VERDICTS]:
        say(f"  Left out {short(path)}: {reason}")
    for location in policy.scope.locations:
        say(f"  Looked in {short(location.path)}{'' if location.path.is_dir() else ', which does not exist'}")
    for location in policy.withheld:
        say(f"  Left out {short(location.path)}, of {location.label}: name it with --memories to send it")
