"""Writes to the terminal. Memory is text here, and can never be an escape sequence."""

import io
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from recall_ls.core.text.wording import one_line, plain
from recall_ls.disk.paths import from_home


def styled(text: object, **style: Any) -> str:
    return click.style(one_line(text), **style)


def say(text: str = "") -> None:
    click.echo(plain(text))


def warn(message: str, label: str = "warning") -> None:
    colour = {"error": "red", "warning": "yellow"}.get(label, "blue")
    click.echo(f"{styled(label, fg=colour, bold=True)}: {one_line(message)}", err=True)


def say_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def short(path: Path) -> str:
    """A path from the current folder or from home, where it lies in either."""
    here, name = os.path.join(os.getcwd(), ""), str(path)  # noqa: PTH109, PTH118 (pathlib takes ten times as long)
    is_inside = os.path.normcase(name).startswith(os.path.normcase(here)) and name != here
    return name[len(here) :] if is_inside else from_home(path)


def has_keyboard() -> bool:
    """Windows calls `NUL` a terminal too, but Python reads only a console through something other than a file."""
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    return sys.platform != "win32" or not isinstance(getattr(sys.stdin.buffer, "raw", None), io.FileIO)


def read_answer() -> str | None:
    """A line of input in lower case, or None at its end."""
    line = sys.stdin.readline() if sys.stdin else ""
    return line.strip().lower() if line else None


def confirm() -> bool:
    """Anything but a yes is a no, and so is the end of input."""
    click.echo("\nApply? [y]es / [c]ancel ", nl=False)
    answer = read_answer()
    if answer is None or not sys.stdin.isatty():
        click.echo()
    return answer in ("y", "yes")


def open_files(places: Sequence[tuple[Path, int]]) -> None:
    """Names each file with its line, counted from 0, and in a terminal opens them in the user's editor."""
    for path, line in places:
        say(f"{path}:{line + 1}")
    if has_keyboard():
        try:
            click.edit(filename=[str(path) for path, _ in places])
        except click.ClickException as error:  # A review must not lose its decisions to it.
            warn(error.message)
