"""The program `recall`: the command line, and the two servers that it can start."""

from pathlib import Path

import click

from recall_ls.cli import options
from recall_ls.cli.main import recall

__all__ = ["recall"]


@recall.command(short_help="Start the language server.")
@click.option("--stdio", is_flag=True, help="Accepted for clients that pass it; there is no other transport.")
@click.option("--probe", is_flag=True, help="Start nothing, and exit with 1 if no PATH is memory or has any.")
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
@click.option("--host", metavar="NAME", help="Which assistant calls, as for `recall hook`. [default: as it says]")
@options.root
@options.memories
def mcp(host: str | None, root: Path, memories: tuple[Path, ...]) -> None:
    """Start the MCP server on standard input and output. Assistants run this, and can only read through it.

    \b
    Example:
      claude mcp add --scope user recall -- recall mcp
    """
    from recall_ls.app.hook.answering import caller_for
    from recall_ls.disk.listing import require_existing
    from recall_ls.mcp.server import serve

    serve(require_existing(root), memories, host and caller_for(host, {}).id)
