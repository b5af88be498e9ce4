"""`recall merge` and `recall extract`."""

from typing import Any

import click

from recall_ls.app.commands import extract as extracting
from recall_ls.app.commands import merge as merging
from recall_ls.cli import options
from recall_ls.cli.previews import perform


@click.command(short_help="Make one topic of several, after a preview.")
@click.argument("refs", metavar="REF...", nargs=-1, required=True)
@click.option("--into", metavar="REF", required=True, help="The topic that stays.")
@options.writing
def merge(refs: tuple[str, ...], into: str, **common: Any) -> None:
    """Add each REF as a section to the topic named by --into, and remove it and its index line. No text is lost.

    The topic that stays gets all the triggers, and links to the others are changed to lead to it. A REF is a topic's
    path, file name or `name`.

    \b
    Example:
      recall merge staging-deploys deploy-rollback --into deploys
    """
    perform(lambda request: merging.plan(request, refs, into), **common)


@click.command(short_help="Make a topic of a section or list item, after a preview.")
@click.argument("place", metavar="FILE:LINE")
@click.option("--name", help="The new topic's name. [default: from the heading or the first words]")
@click.option("--description", help="The new topic's description. [default: from the heading and the first sentence]")
@options.writing
def extract(place: str, name: str | None, description: str | None, **common: Any) -> None:
    """Move the text at a line to a new topic with an index line, and leave a link in its place.

    A heading moves with its section, and a list item with its children. A paragraph moves with the list or code that
    it introduces. In an index, the lines of other topics stay. FILE is a path, a name in the memory folder, or a
    topic's `name`.

    \b
    Examples:
      recall extract MEMORY.md:12
      recall extract deploys.md:40 --name rollback --description "How to roll a deploy back"
    """
    perform(lambda request: extracting.plan(request, [extracting.at(request, place, name, description)]), **common)
