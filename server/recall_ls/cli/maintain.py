"""`recall maintain`: one key for each candidate, and one confirmation for all."""

import sys
from collections import Counter
from pathlib import Path

import click

from recall_ls.app.commands.init_ids import propose_tagging
from recall_ls.app.commands.maintain import DueTopic, Review, review
from recall_ls.app.commands.upkeep import upkeep
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.preview import shown
from recall_ls.cli import options, previews
from recall_ls.cli.status import budget_bar, load_bar
from recall_ls.cli.terminal import confirm, has_keyboard, read_answer, say, say_json, short, styled
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import DueEntry, Reason, entry_words
from recall_ls.core.plans.upkeep import Action, Decision
from recall_ls.core.secrets import mask_quote, mask_secrets
from recall_ls.core.text.wording import counted, days_ago

_KEYS = {
    Action.KEEP: ("k", "[k]eep"),
    Action.PIN: ("p", "[p]in"),
    Action.UNPIN: ("u", "[u]npin"),
    Action.SNOOZE: ("s", "[s]nooze"),
    Action.DEMOTE: ("d", "[d]emote"),
    Action.ARCHIVE: ("a", "[a]rchive"),
    Action.SUPERSEDE: ("x", "[x] supersede"),
    Action.PROMOTE: ("r", "p[r]omote"),
    Action.TRIM: ("t", "[t]rim the line"),
}
_FOR_ALL, _NEXT, _QUIT = "f", "n", "q"
_REASONS = {Reason.PRESSURE: "over budget", Reason.SUPERSEDED: "superseded", Reason.STALE: "stale"}
_MOST_LINES = 8


@click.command(short_help="Slim the index, and review what is stale or superseded.")
@options.path
@click.option("--root", type=options.AbsolutePath(), metavar="PATH", help="The same as the argument.")
@options.memories
@click.option("--json", "as_json", is_flag=True, help="Only report the candidates, as JSON.")
def maintain(path: Path, root: Path | None, memories: tuple[Path, ...], as_json: bool) -> None:
    """Go through what is due for review, with one key for each.

    First come the entries that are over budget, superseded or stale. Then come the topics that would bring a full
    index well under its limit, and those that are superseded, are near-copies or name a file that is gone.

    No decision is written before a last confirmation, and Ctrl-C writes nothing.

    \b
    Example:
      recall maintain
    """
    workspace, start = Workspace(), root or path
    found = review(Request(workspace, start, memories))
    if as_json:
        say_json(found.to_json())
        return
    if found.store and found.untagged:
        _offer_tagging(workspace, found.store, found.untagged)
        found = review(Request(workspace, start, memories))
    if found.store:
        click.echo(f"Working memory  {budget_bar(found.working_words, found.store.settings.budget)}")
    _show_indexes(found.folders)
    if not (found.candidates or found.topics):
        say("Nothing to review.")
        return
    decided: dict[str, Action] = {}
    if _walk_entries(found, decided):
        _walk_topics(found, decided)
    decisions = [Decision(*decision) for decision in decided.items()]
    if not decisions:
        say("\nNo decisions. Nothing was written.")
        return
    counts = Counter(action for _, action in decisions)
    say(f"\nDecisions: {', '.join(f'{action} {count}' for action, count in counts.items())}")
    if not confirm():
        say("Cancelled. Nothing was written.")
        sys.exit(1)
    say(upkeep(Request(workspace, start, memories), decisions).make())
    _show_indexes([workspace.collection(folder.location) for folder in found.folders])


def _offer_tagging(workspace: Workspace, store: Collection, untagged: int) -> None:
    say(f"Entries are reviewed by their IDs, and {counted(untagged, 'entry')} in {short(store.root)} can get one.\n")
    if previews.run(propose_tagging(workspace, store.root, whole_store=True), yes=False, dry_run=False):
        say("The review goes on without the untagged entries.")
    say()


def _show_indexes(folders: list[Collection]) -> None:
    for folder in folders:
        if folder.index and (load := folder.load(folder.index)):
            click.echo(f"{styled(short(folder.index.path))}  {load_bar(load)}")


def _walk_entries(found: Review, decided: dict[str, Action]) -> bool:
    """Returns False if the user quits."""
    for index, candidate in enumerate(found.candidates):
        if candidate.id in decided:
            continue
        _show_entry(found, index, candidate)
        actions = {_KEYS[action][0]: action for action in found.actions(candidate)}
        rest = found.stale_from(index)
        choices = dict(_KEYS[action] for action in actions.values())
        choices |= {_FOR_ALL: f"keep all {len(rest)} in this [f]ile"} if len(rest) > 1 else {}
        key = _ask(choices | {_NEXT: "[n]ext", _QUIT: "[q]uit"})
        if key == _QUIT:
            return False
        if key == _FOR_ALL:
            decided |= dict.fromkeys((one.id for one in rest), Action.KEEP)
        elif key != _NEXT:
            decided[candidate.id] = actions[key]
    return True


def _walk_topics(found: Review, decided: dict[str, Action]) -> None:
    for index, topic in enumerate(found.topics):
        if (path := str(topic.candidate.file.path)) in decided:
            continue
        _show_topic(found, index, topic)
        actions, first = {_KEYS[action][0]: action for action in topic.actions}, topic.actions[0]
        alike = [one for one in found.topics[index:] if one.why == topic.why and one.actions[0] is first]
        choices = dict(_KEYS[action] for action in actions.values())
        choices |= {_FOR_ALL: f"{first} [f]or all {len(alike)} like it"} if len(alike) > 1 else {}
        key = _ask(choices | {_NEXT: "[n]ext", _QUIT: "[q]uit"})
        if key == _QUIT:
            return
        if key == _FOR_ALL:
            decided |= dict.fromkeys((str(one.candidate.file.path) for one in alike), first)
        elif key != _NEXT:
            decided[path] = actions[key]


def _show_entry(found: Review, index: int, candidate: DueEntry) -> None:
    assert found.store
    place = f"{found.store.name(candidate.file.path)}:{candidate.line + 1}"
    facts = f"{counted(entry_words(candidate.entry), 'word')}, reviewed {days_ago(candidate.days)}"
    text = mask_quote(candidate.entry.text, candidate.file.text)
    _show(found, index, place, _REASONS[candidate.reason], facts, f"- {text}")


def _show_topic(found: Review, index: int, topic: DueTopic) -> None:
    file, _, detail, days = topic.candidate
    place = topic.folder.name(file.path) if len(found.folders) == 1 else short(file.path)
    _show(found, len(found.candidates) + index, place, topic.why, f"changed or reviewed {days_ago(days)}", detail)


def _show(found: Review, index: int, place: str, reason: str, facts: str, text: str) -> None:
    count = styled(f"{index + 1}/{len(found.candidates) + len(found.topics)}", bold=True)
    click.echo(f"\n{count}  {styled(place, fg='cyan')}  {styled(reason, fg='yellow')}, {facts}")
    lines = mask_secrets(text).split("\n")
    say("\n".join(f"  {shown(line)}" for line in [*lines[:_MOST_LINES], *["  […]"][: len(lines) > _MOST_LINES]]))


def _ask(choices: dict[str, str]) -> str:
    """One key in a terminal, and elsewhere one line. The end of input quits."""
    click.echo(f"  {styled('  '.join(choices.values()), dim=True)} ", nl=False)
    while True:
        try:
            key = click.getchar().lower() if has_keyboard() else read_answer()
        except EOFError:
            key = None
        if key is None or key in choices:
            click.echo(key or "")
            return key or _QUIT
