"""`recall maintain`: one key for each candidate, and one confirmation for all."""

import sys
from functools import partial
from pathlib import Path

import click

from recall_ls.app.commands import decisions, init_ids
from recall_ls.app.commands.maintain import review
from recall_ls.app.commands.review_walk import OPEN, QUIT, Choice, Walk
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.preview import shown
from recall_ls.cli import options, previews
from recall_ls.cli.status import load_bar
from recall_ls.cli.terminal import confirm, has_keyboard, open_files, read_answer, say, say_json, short, styled, warn
from recall_ls.core.text.wording import counted

_MOST_LINES = 8


@click.command(short_help="Slim the index, and review what is stale or superseded.")
@options.path
@click.option("--root", type=options.AbsolutePath(), metavar="PATH", help="The same as giving PATH as an argument.")
@options.memories
@click.option("--json", "as_json", is_flag=True, help="Only report the candidates, as JSON.")
def maintain(path: Path, root: Path | None, memories: tuple[Path, ...], as_json: bool) -> None:
    """Go through what is due for review, with one key for each.

    First come the entries that are over budget, superseded or stale. Then come dead lines and loose notes in an index,
    and topics that are finished, outdated, close to another text, oversized or unused. If the index is still nearly
    full, more topics are proposed, to bring it well under its limit.

    No decision is written before a last confirmation, and Ctrl-C writes nothing.

    \b
    Example:
      recall maintain
    """
    request = partial(Request, Workspace(), root or path, memories)
    found = review(request())
    for sentence in found.unread:
        warn(sentence)
    if as_json:
        say_json(found.to_json())
        return
    if found.store and found.untagged:
        untagged = counted(found.untagged, "entry")
        say(f"Entries are reviewed by their IDs, and {untagged} in {short(found.store.root)} can get one.\n")
        if previews.run(init_ids.plan(request(), whole_store=True), yes=False, dry_run=False):
            say("The review goes on without the untagged entries.")
        say()
        found = review(request())
    walk = Walk(found)
    for gauge in walk.gauges():
        click.echo(f"{styled(short(gauge.path))}  {load_bar(gauge.now)}")
    while walk.open:
        _show(walk)
        if (key := _ask(list(walk.choices()))) == OPEN:
            open_files(walk.open[0].places)
            walk.go_on_with(review(request()))
        else:
            walk.answer(key)
    if not walk.decisions:
        decisions.plan(request(), []).make()  # A run that was cut short may have left drafts.
        say("\nNo decisions. Nothing was written." if found.items else "Nothing to review.")
        return
    say(f"\nDecisions: {walk.tally}")
    for gauge in (gauge for gauge in walk.gauges() if gauge.after != gauge.now):
        click.echo(f"{styled(short(gauge.path))}  {load_bar(gauge.after)}, after these decisions")
    if not confirm():
        say("Cancelled. Nothing was written.")
        sys.exit(1)
    say(decisions.plan(request(), walk.decisions).make().message)


def _show(walk: Walk) -> None:
    item, count = walk.open[0], styled(f"{walk.number}/{len(walk.review.items)}", bold=True)
    click.echo(f"\n{count}  {styled(walk.place, fg='cyan')}  {styled(item.why, fg='yellow')}, {item.facts}")
    lines = item.detail.split("\n")
    say("\n".join(f"  {shown(line)}" for line in [*lines[:_MOST_LINES], *["  […]"][: len(lines) > _MOST_LINES]]))


def _ask(choices: list[Choice]) -> str:
    """One key in a terminal, and elsewhere one line. The end of input quits."""
    labels = {key: label.lower() for key, label, _ in choices}
    marked = (
        label.replace(key, f"[{key}]", 1) if key in label else f"[{key}] {label}" for key, label in labels.items()
    )
    click.echo(f"  {styled('  '.join(marked), dim=True)} ", nl=False)
    while True:
        try:
            key = click.getchar().lower() if has_keyboard() else read_answer()
        except EOFError:
            key = None
        if key is None or key in labels:
            click.echo(key or "")
            return key or QUIT
