"""The command group, and how errors leave it."""

import errno
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from recall_ls import __version__
from recall_ls.cli.terminal import warn
from recall_ls.core.errors import RecallError

_MODULES = {
    "check": ("check", "rules"),
    "bulk": ("init-ids", "migrate"),
    "recall": ("search", "topic"),
    "status": ("status",),
    "projects": ("projects",),
    "maintain": ("maintain",),
    "memories": ("remember", "rename", "forget", "adopt"),
    "reshaping": ("merge", "extract"),
    "upkeep": (
        *("keep", "pin", "unpin", "snooze", "demote", "promote", "trim", "archive", "supersede", "mute", "unmute"),
        *("remove", "open"),
    ),
    "triggers": ("triggers",),
    "history": ("undo", "history", "restore"),
    "log": ("log",),
    "model": ("model",),
    "merge_driver": ("merge-driver",),
    "setup": ("setup",),
    "doctor": ("doctor",),
}
"""The commands of each module of this package, which is imported only when one of them is called."""
_HEADINGS = {
    "Get started": ("setup", "doctor"),
    "Everyday commands": ("status", "search", "remember", "check", "maintain", "undo", "restore"),
    "Change a memory": ("triggers", "rename", "forget", "remove", "trim", "demote", "promote", "archive", "supersede"),
    "Join and split topics": ("merge", "extract"),
    "Decide what comes up for review": ("keep", "snooze", "pin", "unpin"),
    "See and steer what an assistant is given": ("log", "mute", "unmute", "model"),
    "Look things up": ("topic", "open", "history", "projects", "rules"),
    "Bring in existing memory": ("adopt", "init-ids", "migrate"),
    "Run by editors and assistants": ("lsp", "mcp", "hook", "merge-driver"),
}
_EXAMPLES = """\b
Examples:
  recall setup                       connect the assistants on this machine
  recall check                       what is wrong with this project's memory
  recall search "release day"        ranked hits, each with its place
  recall topic "deploy to staging"   what an assistant should know for a task
  recall remember "Use pnpm here"    save a memory
  recall maintain                    slim the index, and review what is stale
  recall init-ids                    give a store's entries their IDs
  recall undo                        take back the last change
"""


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*(name for names in _MODULES.values() for name in names), *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in (module for module, names in _MODULES.items() if cmd_name in names):
            command: click.Command = getattr(import_module(f"{__package__}.{module}"), cmd_name.replace("-", "_"))
            return command
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for heading, names in _HEADINGS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), one.short_help or "") for name, one in commands if one])

    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):  # A pipe gets UTF-8 on every system, and no text is fatal.
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        # On Windows, click would expand `*`, `~` and variables in all arguments, also in a query or a memory's text.
        kwargs["windows_expand_args"] = sys.argv[1:2] == ["check"]
        return super().main(*args, **kwargs, color=False if os.environ.get("NO_COLOR") else None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (RecallError, OSError) as error:
            if _is_closed_pipe_on_windows(error):
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python flushes once more as it ends.
                ctx.exit(1)
            warn(str(error), "error")
            ctx.exit(2)
        except MemoryError:
            pass  # Leaving this block frees what the traceback holds, which leaves room for a message.
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(130)
        warn("There is not enough memory for these files. Split or exclude the largest.", "error")
        return ctx.exit(2)


def _is_closed_pipe_on_windows(error: Exception) -> bool:
    return sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename


@click.group(cls=_Program, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="recall-ls %(version)s")
def recall() -> None:
    """Check, tag, recall and tidy the Markdown memory of AI coding assistants."""
