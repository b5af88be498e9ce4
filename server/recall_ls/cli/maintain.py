"""`recall maintain`: one key for each candidate, and one confirmation for all."""

import sys
from collections import Counter
from pathlib import Path

import click

from recall_ls.app.proposal import shown
from recall_ls.app.upkeep import Review, decide, review
from recall_ls.app.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.status import budget_bar
from recall_ls.cli.terminal import confirm, read_answer, say, say_json, styled
from recall_ls.core.memory.review import Candidate, Reason, entry_words
from recall_ls.core.plans.upkeep import Action, Decision
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import counted, days_ago

_KEYS = {
    Action.KEEP: ("k", "[k]eep"),
    Action.PIN: ("p", "[p]in"),
    Action.UNPIN: ("u", "[u]npin"),
    Action.SNOOZE: ("s", "[s]nooze"),
    Action.DEMOTE: ("d", "[d]emote"),
    Action.ARCHIVE: ("a", "[a]rchive"),
    Action.SUPERSEDE: ("x", "[x] supersede"),
}
_KEEP_FILE, _NEXT, _QUIT = "f", "n", "q"
_REASONS = {Reason.PRESSURE: "over budget", Reason.SUPERSEDED: "superseded", Reason.STALE: "stale"}
_MOST_LINES = 8


@click.command(short_help="Review entries that are stale, superseded or over budget.")
@options.path
@click.option("--json", "as_json", is_flag=True, help="Only report the candidates, as JSON.")
def maintain(path: Path, as_json: bool) -> None:
    """Go through the entries that are over budget, superseded or stale, with one key for each.

    Nothing is written before a last confirmation, and Ctrl-C writes nothing.

    \b
    Example:
      recall maintain
    """
    workspace = Workspace()
    found = review(workspace, path)
    if as_json:
        say_json(found.to_json())
        return
    click.echo(f"Working memory  {budget_bar(found.working_words, found.store.settings.budget)}")
    if not found.candidates:
        say("Nothing to review.")
        return
    decisions = _walk(found)
    if not decisions:
        say("\nNo decisions. Nothing was written.")
        return
    counts = Counter(action for _, action in decisions)
    say(f"\nDecisions: {', '.join(f'{action} {count}' for action, count in counts.items())}")
    if not confirm():
        say("Cancelled. Nothing was written.")
        sys.exit(1)
    say(decide(workspace, found.store.root, decisions))


def _walk(found: Review) -> list[Decision]:
    decided: dict[str, Action] = {}
    for index, candidate in enumerate(found.candidates):
        if candidate.id in decided:
            continue
        _show(found, index, candidate)
        actions = {_KEYS[action][0]: action for action in found.actions(candidate)}
        rest = found.stale_from(index)
        choices = dict(_KEYS[action] for action in actions.values())
        choices |= {_KEEP_FILE: f"keep all {len(rest)} in this [f]ile"} if len(rest) > 1 else {}
        key = _ask(choices | {_NEXT: "[n]ext", _QUIT: "[q]uit"})
        if key == _QUIT:
            break
        if key == _KEEP_FILE:
            decided |= dict.fromkeys((one.id for one in rest), Action.KEEP)
        elif key != _NEXT:
            decided[candidate.id] = actions[key]
    return [Decision(*decision) for decision in decided.items()]


def _show(found: Review, index: int, candidate: Candidate) -> None:
    count = styled(f"{index + 1}/{len(found.candidates)}", bold=True)
    place = styled(f"{found.store.name(candidate.file.path)}:{candidate.line + 1}", fg="cyan")
    reason = styled(_REASONS[candidate.reason], fg="yellow")
    size = counted(entry_words(candidate.entry), "word")
    click.echo(f"\n{count}  {place}  {reason}, {size}, reviewed {days_ago(candidate.days)}")
    lines = f"- {mask_secrets(candidate.entry.text)}".split("\n")
    say("\n".join(f"  {shown(line)}" for line in [*lines[:_MOST_LINES], *["  […]"][: len(lines) > _MOST_LINES]]))


def _ask(choices: dict[str, str]) -> str:
    """One key in a terminal, and elsewhere one line. The end of input quits."""
    click.echo(f"  {styled('  '.join(choices.values()), dim=True)} ", nl=False)
    while True:
        try:
            key = click.getchar().lower() if sys.stdin and sys.stdin.isatty() else read_answer()
        except EOFError:
            key = None
        if key is None or key in choices:
            click.echo(key or "")
            return key or _QUIT
