"""`recall model`."""

from contextlib import closing
from pathlib import Path

import click

from recall_ls.app.commands import choose_model
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.terminal import say
from recall_ls.core.text.wording import one_line


@click.command(short_help="Show or choose the model for recall by meaning.")
@click.argument("name", required=False)
def model(name: str | None) -> None:
    """Show the model, or download NAME, try it, and put it in your own config.toml. If that fails, nothing changes.

    NAME is `multilingual`, `default` for the small English model, `off`, a name on Hugging Face or a folder.
    RECALL_MODEL and an editor's own setting override the file.

    \b
    Example:
      recall model multilingual
    """
    workspace = Workspace()
    with closing(TerminalReporter()) as reporter:
        if name is None:
            found = Recall(workspace, reporter, wait=True).model()
            say(one_line(f"{found.name}: {found.detail or found.state}"))
        else:
            say(one_line(choose_model.turn_on(workspace, choose_model.prepare(workspace, name, Path.cwd(), reporter))))
