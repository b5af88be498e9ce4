"""Arguments and options that several commands share."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from recall_ls.disk.paths import absolute

_Command = TypeVar("_Command", bound=Callable[..., None])
_TRIGGERS = {
    "paths": "Recall it when a file that fits this .gitignore pattern is read or edited.",
    "commands": "Recall it when a shell command contains this text.",
    "errors": "Recall it when the output of a failed tool call contains this text.",
    "words": "Recall it when the user or the assistant says this.",
    "guards": "Stop a shell command that contains this text once, and show the memory.",
}


class AbsolutePath(click.Path):
    """A path as it was typed, made absolute with its links left in place."""

    def __init__(self) -> None:
        super().__init__(readable=False)

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return absolute(str(value))


class TakesFileNames(click.Command):
    """Takes an existing `-notes.md` for a path. pre-commit puts no `--` between a user's options and the files."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        reserved = {"--", *(name for param in self.get_params(ctx) for name in param.opts)}
        dashed = {arg for arg in args if arg.startswith("-") and arg not in reserved and os.path.lexists(arg)}
        return super().parse_args(ctx, [f"./{arg}" if arg in dashed else arg for arg in args])


class TakesText(click.Command):
    """Takes `"--force flag"` or `"- a pasted bullet"` for its text: no option has a space in its name."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = {name for one in self.params if not getattr(one, "is_flag", True) for name in one.opts}
        free = (arg for before, arg in zip(["", *args], args, strict=False) if before not in valued)
        words = [arg for arg in free if arg.startswith("-") and " " in arg.partition("=")[0]]
        if words and "--" not in args:
            args = [*(arg for arg in args if arg not in words), "--", *words]
        return super().parse_args(ctx, args)


path = click.argument("path", type=AbsolutePath(), default=".")
root = click.option(
    "--root", type=AbsolutePath(), default=".", metavar="PATH", help="Look for memory from here. [default: .]"
)
memories = click.option(
    "--memories",
    type=AbsolutePath(),
    multiple=True,
    metavar="DIR",
    help="A topic folder to use in place of the default ones. Repeatable.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes = click.option("--yes", "-y", is_flag=True, help="Write without asking.")
dry_run = click.option("--dry-run", is_flag=True, help="Show the preview, and write nothing.")


def triggers(command: Callable[..., None]) -> Callable[..., None]:
    """An option for each kind of trigger. The command gets those that were given as `lists`."""

    @wraps(command)
    def run(**given: Any) -> None:
        lists = {kind: list(values) for kind in _TRIGGERS if (values := given.pop(kind))}
        command(lists=lists, **given)

    for kind, meaning in reversed(_TRIGGERS.items()):
        click.option(f"--{kind[:-1]}", kind, multiple=True, help=f"Trigger: {meaning} Repeatable.")(run)
    return run


def writing(command: _Command) -> _Command:
    """The options of every command that changes a memory."""
    return root(memories(yes(dry_run(command))))
