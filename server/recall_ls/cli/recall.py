"""`recall search` and `recall topic`."""

from contextlib import closing
from itertools import chain, pairwise
from pathlib import Path

import click

from recall_ls.app.recall import kept_search
from recall_ls.app.recall.hits import SEARCH_LIMIT, TOPIC_LIMIT
from recall_ls.app.recall.results import Hit, age_in_words
from recall_ls.cli import options
from recall_ls.cli.progress import TerminalReporter
from recall_ls.cli.terminal import say, say_json, short, styled, warn
from recall_ls.core.files.kinds import Status
from recall_ls.core.text.wording import counted, plain


@click.command(cls=options.TakesText, short_help="Find entries and paragraphs.")
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@options.root
@options.memories
@click.option("--limit", type=click.IntRange(1), default=SEARCH_LIMIT, show_default=True, help="How many hits to show.")
@click.option("--all-projects", is_flag=True, help="Also search the memory that Claude Code keeps for other projects.")
@options.as_json
def search(
    words: tuple[str, ...], root: Path, memories: tuple[Path, ...], limit: int, all_projects: bool, as_json: bool
) -> None:
    """Find entries, bullets and paragraphs in every tier and topic, best first.

    \b
    Examples:
      recall search "which day is the release?"
      recall search retry_count --json
      recall search -- --no-verify
    """
    _warn_of_missing(memories)
    with closing(TerminalReporter()) as reporter:
        where = kept_search.Where(root, memories, all_projects)
        answer = kept_search.search(where, " ".join(words), limit, reporter)
    for warning in answer.warnings:
        warn(warning)
    if as_json:
        say_json(answer.to_json())
    elif answer.hits:
        click.echo("\n\n".join(map(hit_as_text, answer.hits)))
    else:
        warn("No hits.", "note")


@click.command(cls=options.TakesText, short_help="Print what an assistant should know for a task.")
@click.argument("words", metavar="TASK", nargs=-1, required=True)
@options.root
@options.memories
@click.option(
    "--limit", type=click.IntRange(1), default=TOPIC_LIMIT, show_default=True, help="How many topic files to print."
)
@options.as_json
def topic(words: tuple[str, ...], root: Path, memories: tuple[Path, ...], limit: int, as_json: bool) -> None:
    """Print the topic files and project entries that are clearly relevant to a task, as Markdown.

    \b
    Example:
      recall topic "deploy the checkout service to staging"
    """
    from recall_ls.app.recall.refreshing import in_process
    from recall_ls.app.recall.service import Recall
    from recall_ls.app.workspace.workspace import Workspace
    from recall_ls.disk.listing import require_existing

    _warn_of_missing(memories)
    workspace, refresher = Workspace(), in_process(memories)
    with (
        closing(TerminalReporter()) as reporter,
        closing(Recall(workspace, reporter, wait=True, refresher=refresher)) as recall,
    ):
        answer = recall.topic(workspace.scope(require_existing(root), memories), " ".join(words), limit)
    for warning in answer.warnings:
        warn(warning)
    if as_json:
        say_json(answer.to_json())
    else:
        say(answer.markdown)
    if answer.omitted:
        warn(f"{counted(answer.omitted, 'more relevant file')} left out by --limit {limit}.", "note")


def _warn_of_missing(memories: tuple[Path, ...]) -> None:
    for folder in memories:
        if not folder.is_dir():
            warn(f"{folder} is not a folder.")


def hit_as_text(hit: Hit) -> str:
    header = [styled(f"{short(hit.path)}:{hit.line}", fg="cyan")]
    header += [styled(hit.section, bold=True)] if hit.headings else []
    header += [styled(f"[{hit.status}]", fg="yellow")] if hit.status is not Status.ACTIVE else []
    header += [styled(f"^{hit.id}", dim=True)] if hit.id else []
    header += [styled(note, dim=True) for note in (age_in_words(hit.age_days), hit.source.shown) if note]
    text, marks = hit.excerpt()
    parts = [plain(text[start:end]) for start, end in pairwise([0, *chain(*marks), len(text)])]
    parts[1::2] = [click.style(part, fg="red", bold=True) for part in parts[1::2]]
    return "\n  ".join(["  ".join(header), *"".join(parts).split("\n")])
