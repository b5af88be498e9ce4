"""Runs the server on standard input and output."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path


def is_needed(paths: Sequence[Path], memories: Sequence[Path]) -> bool:
    """An editor asks this before it starts a server. It loads none of the protocol."""
    from recall_ls.app.workspace.projects import needs_server
    from recall_ls.app.workspace.workspace import Workspace

    workspace = Workspace()
    workspace.configure({"memories": list(map(str, memories))} if memories else {})
    return needs_server(workspace, paths)


def serve() -> None:
    # Anything that a library prints would break the protocol, so standard output now leads to standard error.
    wire = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Standard input leads nowhere. On Windows, a DLL that looks at it as it loads would wait for the next message.
    # Nor do we read `sys.stdin`, whose lock the reading thread would still hold when Python shuts down.
    source = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    # The protocol's types are many objects that live for ever. Collecting among them would only cost time.
    gc.disable()
    from recall_ls.app.workspace.workspace import Workspace
    from recall_ls.lsp.server import create_server

    session = create_server(Workspace())
    gc.freeze()
    gc.enable()
    # A keystroke passes between threads several times, and each time would wait 5 ms for a check in the background.
    sys.setswitchinterval(0.0005)

    try:
        session.transport.run(source, wire)
    finally:
        session.close()
