"""The program `recall`: the command line, and the two servers that it can start."""

import gc
import sys
from pathlib import Path

import click

from recall_ls.cli import options
from recall_ls.cli.main import recall


@recall.command(short_help="Start the language server.")
@click.option("--stdio", is_flag=True, help="Accepted for clients that pass it; there is no other transport.")
def lsp(stdio: bool) -> None:
    """Start the language server on standard input and output. Editors run this."""
    from recall_ls.lsp.start import serve

    serve()


@recall.command(short_help="Start the MCP server.")
@options.root
@options.memories
def mcp(root: Path, memories: tuple[Path, ...]) -> None:
    """Start the MCP server on standard input and output. Assistants run this, and can only read through it.

    \b
    Example:
      claude mcp add --scope user recall -- recall mcp
    """
    from recall_ls.disk.listing import require_existing
    from recall_ls.mcp.server import serve

    serve(require_existing(root), memories)


def main() -> None:
    # A store is many small objects without cycles. At the default threshold, collecting takes a third of a run.
    gc.set_threshold(50_000)
    sys.setswitchinterval(0.0005)  # How long a keystroke, or the loading of the model, waits for a busy thread.
    try:
        recall(prog_name="recall")
    finally:
        gc.freeze()  # Spares the collections that Python would make on its way out.


if __name__ == "__main__":
    main()
