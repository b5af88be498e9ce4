"""`recall hook --explain`."""

from contextlib import closing
from pathlib import Path

import click

from recall_ls.app.hook.answering import Hook
from recall_ls.app.hook.given import Given
from recall_ls.app.hook.selection import Selection, hold, select, weigh
from recall_ls.app.hook.situation import Steps, guarding
from recall_ls.app.recall.refreshing import in_process
from recall_ls.app.recall.service import Recall
from recall_ls.app.setup.sharing import offer
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.terminal import say, short, styled
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.core.assistants.events import Step
from recall_ls.core.assistants.steps import prompt_step
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import one_line
from recall_ls.disk.paths import absolute

_MOST_VERDICTS = 12
_RUNNERS_UP = 3


def explain(text: str, kind: str, assistant: Assistant, root: Path, memories: tuple[Path, ...]) -> None:
    step = {
        "prompt": prompt_step(text),
        "file": Step("file", paths=(str(here if (here := absolute(text)).exists() else text),)),
        "command": Step("command", command=text),
        "error": Step("error", error=text),
    }[kind]
    workspace, selection, by = Workspace(), Selection(), "keywords"
    refresher = in_process(memories)
    with (
        closing(TerminalReporter()) as reporter,
        closing(Recall(workspace, reporter, wait=True, refresher=refresher)) as recall,
    ):
        sight, given = Hook(workspace, recall, memories).sight(assistant, root), Given.nothing()
        if step and sight.units:
            evidence, selection = (
                weigh(recall, sight, Steps([step]), root),
                hold(recall, sight, guarding(sight, step.command), given),
            )
            selection = selection if selection.is_hold else select(sight, evidence, given, _RUNNERS_UP)
            by += " and meaning" * (evidence.judgement.mode == "hybrid")
    say(selection.text or "Nothing would be added.")
    click.echo(styled(f"Why (for a first {kind} in {assistant.id}, matched by {by}):", bold=True).join(["\n", ""]))
    for one in selection.verdicts[:_MOST_VERDICTS]:
        place = short(one.unit.memory.file.path) + (f":{one.unit.line}" if one.unit.line else "")
        outcome = styled(one.outcome, fg="green") if one.note else one.outcome
        trigger = f" ({one_line(mask_secrets(str(one.fired.trigger)))})" if one.fired else ""
        click.echo(f"  {one.score:5.2f}  {styled(place, fg='cyan')}: {outcome}{trigger}")
    if not selection.verdicts:
        say(f"  No memory fits the {kind}.")
    for path, reason in list(sight.memories.withheld.items())[:_MOST_VERDICTS]:
        say(f"  Left out {short(path)}: {reason}")
    for location in sight.policy.scope.locations:
        say(f"  Looked in {short(location.path)}{'' if location.path.is_dir() else ', which does not exist'}")
    for location in sight.policy.withheld:
        how = f"run `{command}`" if (command := offer(assistant.id, location)) else "name it with --memories"
        say(f"  Left out {short(location.path)}, of {location.label}: {how} to send it")
