"""`recall init-ids` and `recall migrate`."""

from functools import partial
from pathlib import Path

import click

from recall_ls.app.commands import init_ids as tagging
from recall_ls.app.commands import migrate as migration
from recall_ls.cli import options
from recall_ls.cli.previews import perform


@click.command("init-ids", short_help="Give every untagged entry an ID.")
@options.path
@options.yes
@options.dry_run
@click.option("--every-bullet", is_flag=True, help="Tag attribute lines too.")
def init_ids(path: Path, yes: bool, dry_run: bool, every_bullet: bool) -> None:
    """Give every untagged entry an ID, and every ID a record in metadata.json.

    If PATH is a memory file, only that file is tagged. Otherwise the store at or above it is.

    \b
    Examples:
      recall init-ids --dry-run
      recall init-ids memory/registers/people.md --yes
    """
    perform(partial(tagging.plan, every_bullet=every_bullet), path, yes=yes, dry_run=dry_run, name="recall-init-ids")


@click.command(short_help="Respell drifted IDs.")
@options.path
@options.yes
@options.dry_run
def migrate(path: Path, yes: bool, dry_run: bool) -> None:
    """Respell drifted IDs, such as ^tr-0A1B2C3D4E, and the keys of their records.

    \b
    Example:
      recall migrate --dry-run
    """
    perform(migration.plan, path, yes=yes, dry_run=dry_run)
