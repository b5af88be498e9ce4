"""The program `recall`: the command line, and the commands that start the other front ends."""

from contextlib import closing
from pathlib import Path

import click

from recall_ls.cli import options
from recall_ls.cli.main import recall
from recall_ls.cli.progress import TerminalReporter
from recall_ls.hook.main import respond

__all__ = ["recall"]

_ASSISTANTS = "claude-code, codex, gemini-cli, qwen-code or other"
"""Importing them would slow every command down. A test holds this to their registry."""


@recall.command(short_help="Start the language server.")
@click.option("--stdio", is_flag=True, help="Accepted for clients that pass it; there is no other transport.")
@click.option("--probe", is_flag=True, help="Do not start. Exit with 0 if a PATH is or has memory, or else with 1.")
@click.argument("paths", metavar="[PATH]...", type=options.AbsolutePath(), nargs=-1)
@options.memories
def lsp(stdio: bool, probe: bool, paths: tuple[Path, ...], memories: tuple[Path, ...]) -> None:
    """Start the language server on standard input and output. Editors run this."""
    from recall_ls.lsp import start

    if probe:
        raise SystemExit(0 if start.is_needed(paths, memories) else 1)
    if paths or memories:
        raise click.UsageError("PATH and --memories go with --probe.")
    start.serve()


@recall.command(short_help="Start the MCP server.")
@click.option("--host", metavar="NAME", help="The calling assistant, as for `recall hook`. [default: detected]")
@options.root
@options.memories
def mcp(host: str | None, root: Path, memories: tuple[Path, ...]) -> None:
    """Start the MCP server on standard input and output. Through it, assistants read, save and tidy memory.

    \b
    Example:
      claude mcp add --scope user recall -- recall mcp
    """
    from recall_ls.core.assistants.registry import assistant_named
    from recall_ls.disk.listing import require_existing
    from recall_ls.mcp.server import serve

    serve(require_existing(root), memories, assistant_named(host) if host else None)


@recall.command(short_help="Answer an assistant's hook.")
@click.option(
    "--host", metavar="NAME", help=f"The calling assistant: {_ASSISTANTS}. [default: detected from its input]"
)
@click.option("--explain", "text", metavar="TEXT", help="Show which memory this prompt would get, and why.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(["prompt", "file", "command", "error"]),
    default="prompt",
    help="What the TEXT of --explain is.",
)
@click.option("--index", is_flag=True, help="Only download the model and index the memory, as the hook does by itself.")
@click.option("--resident", is_flag=True, hidden=True)
@click.option("--refresh", is_flag=True, hidden=True)
@options.root
@options.memories
def hook(
    host: str | None,
    text: str | None,
    kind: str,
    index: bool,
    resident: bool,
    refresh: bool,
    root: Path,
    memories: tuple[Path, ...],
) -> None:
    """Read a host's hook event on standard input, and print what to add: memory that fits a prompt or a step, the
    faults of a write, or a line on memory that is being lost. It never exits with 2, which would block the prompt.

    \b
    Example:
      recall hook --explain "deploy the checkout service to staging"
      recall hook --explain deploy/staging.yml --as file
    """
    from recall_ls.core.assistants.registry import assistant_named
    from recall_ls.disk.listing import require_existing

    if text is not None:
        from recall_ls.cli.explain import explain

        explain(text, kind, assistant_named(host), require_existing(root), memories)
    elif refresh:
        from recall_ls.app.recall.refreshing import refresh_from

        refresh_from(require_existing(root), memories)
    elif resident:
        from recall_ls.resident import reside

        reside(host, require_existing(root), memories)
    elif index:
        from recall_ls.hook.standalone import build_index

        with closing(TerminalReporter()) as reporter:
            build_index(assistant_named(host), require_existing(root), memories, reporter)
    else:
        respond(host, str(root), [str(one) for one in memories])
