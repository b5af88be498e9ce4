"""`recall hook --explain`."""

from contextlib import closing
from pathlib import Path

import click

from recall_ls.app.hook.answering import Hook
from recall_ls.app.hook.selection import ADDED
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.terminal import say, short, styled
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.disk.conversations import Conversation

_MOST_VERDICTS = 12


def explain(prompt: str, assistant: Assistant, root: Path, memories: tuple[Path, ...]) -> None:
    workspace = Workspace()
    with closing(TerminalReporter()) as reporter, closing(Recall(workspace, reporter, wait=True)) as recall:
        answering = Hook(workspace, recall, memories)
        policy = answering.policy(assistant, root)
        text, verdicts, mode, withheld = answering.select(policy, prompt, Conversation(""))
    say(text or "Nothing would be added.")
    by = "keywords and meaning" if mode == "hybrid" else "keywords"
    click.echo(styled(f"Why, for a first prompt in {assistant.id}, by {by}:", bold=True).join(["\n", ""]))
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
