"""`recall triggers`."""

import json
from pathlib import Path
from typing import IO, Any

import click

from recall_ls.app.commands import triggers as use_case
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options
from recall_ls.cli.previews import perform
from recall_ls.cli.terminal import say, say_json, short, styled
from recall_ls.core.errors import RecallError
from recall_ls.core.text.wording import counted, one_line


@click.command(short_help="List or set when topics come back, such as on a file or an error.")
@click.argument("ref", required=False)
@options.triggers
@click.option("--clear", is_flag=True, help="First remove the triggers that REF has.")
@click.option(
    "--from",
    "source",
    type=click.File("rb"),
    metavar="FILE",
    help="Read the triggers of many topics from JSON. `-` is standard input.",
)
@options.as_json
@options.writing
def triggers(
    ref: str | None, clear: bool, source: IO[bytes] | None, as_json: bool, lists: dict[str, list[str]], **common: Any
) -> None:
    """List the topics with their triggers, add some to REF, or set those of many topics after a preview.

    REF is a topic's path, file name or `name`. FILE holds {"REF": {"paths": [...], "words": [...]}}, which replaces the
    triggers of each topic that it names. Only the key `triggers` changes, and `recall undo` takes that back.

    \b
    Examples:
      recall triggers
      recall triggers deploy-notes --path "deploy/**" --word "ship it"
      recall triggers deploy-notes --clear
      recall triggers --from triggers.json --dry-run
    """
    is_edit = bool(lists or clear)
    if source and (ref is not None or is_edit):
        raise click.UsageError(
            "--from takes topics and triggers from its file, so give no REF or other triggers with it."
        )
    if as_json and (source or is_edit):
        raise click.UsageError("--json only lists triggers, and cannot be used while changing them.")
    if source:
        if getattr(source, "name", "<stdin>") == "<stdin>" and not (common["yes"] or common["dry_run"]):
            raise click.UsageError(
                "Standard input holds the JSON, so recall cannot ask you to confirm. Add --dry-run or --yes."
            )
        topics = _read(source)
        perform(lambda request: use_case.plan(request, topics), **common)
    elif not is_edit:
        rows = use_case.listing(Request(Workspace(), common["root"], common["memories"]), ref)
        say_json({"topics": rows}) if as_json else _show(rows)
    elif ref is None:
        raise click.UsageError("Name the topic that gets these triggers.")
    else:
        perform(lambda request: use_case.plan(request, {ref: lists}, adding=not clear), asks=False, **common)


def _read(source: IO[bytes]) -> dict[str, object]:
    name = getattr(source, "name", "The input")
    try:
        topics = json.loads(source.read())
    except (ValueError, RecursionError) as error:
        raise RecallError(f"{name} is not JSON: {error}.") from None
    if not isinstance(topics, dict):
        raise RecallError(f'{name} must hold one object, such as {{"deploy.md": {{"words": ["ship"]}}}}.')
    return topics


def _show(rows: list[dict[str, Any]]) -> None:
    for row in rows:
        click.echo(styled(short(Path(row["path"])), bold=True) + ("" if row["triggers"] else "  none"))
        for kind, texts in row["triggers"].items():
            say(one_line(f"  {kind}: {json.dumps(texts, ensure_ascii=False)}"))
    having = sum(bool(row["triggers"]) for row in rows)
    say(f"\n{having} of {counted(len(rows), 'topic')} with triggers." if rows else "No topic here can have triggers.")
