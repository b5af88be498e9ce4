"""`recall merge-driver`."""

from pathlib import Path

import click

from recall_ls.app.commands.merge_driver import CONFLICT, merge_into_ours
from recall_ls.cli.terminal import warn
from recall_ls.core.files.merge.markers import MARKER_SIZE

_VERSION = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.command(short_help="Merge an index or a file of records for git.")
@click.option("--marker-size", type=click.IntRange(1), default=MARKER_SIZE, help="The length of a conflict's markers.")
@click.argument("base", type=_VERSION)
@click.argument("ours", type=_VERSION)
@click.argument("theirs", type=_VERSION)
@click.argument("path", type=click.Path(readable=False, path_type=Path))
def merge_driver(marker_size: int, base: Path, ours: Path, theirs: Path, path: Path) -> None:
    """Merge three versions of the memory file PATH, and write the result over OURS. Git runs this after
    `recall setup git`. It exits with 3 if the result has conflicts."""
    conflicts = merge_into_ours(base, ours, theirs, path, marker_size)
    for conflict in conflicts:
        warn(f"{path.as_posix()}: {conflict}", "conflict")
    if conflicts:
        raise SystemExit(CONFLICT)
