"""Arguments and options that several commands share."""

import os
from pathlib import Path

import click

from recall_ls.disk.paths import absolute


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


path = click.argument("path", type=AbsolutePath(), default=".")
root = click.option(
    "--root", type=AbsolutePath(), default=".", metavar="PATH", help="Look for the store from here. [default: .]"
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
