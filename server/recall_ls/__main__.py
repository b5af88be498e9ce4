"""The program `recall`: the command line, and the two servers that it can start."""

import click

from recall_ls.cli.main import recall


@recall.command(short_help="Start the language server.")
@click.option("--stdio", is_flag=True, help="Accepted for clients that pass it; there is no other transport.")
def lsp(stdio: bool) -> None:
    """Start the language server on standard input and output. Editors run this."""
    from recall_ls.lsp.start import serve

    serve()


def main() -> None:
    recall(prog_name="recall")


if __name__ == "__main__":
    main()
