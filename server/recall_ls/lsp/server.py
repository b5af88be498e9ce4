"""Puts the server together."""

from importlib import import_module
from pkgutil import iter_modules

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls import __version__
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.lsp import requests
from recall_ls.lsp.session import Session
from recall_ls.lsp.transport import Protocol


def create_server(workspace: Workspace) -> Session:
    # Incremental sync in pygls also breaks lines at U+2028 and form feed, which would corrupt the text.
    sync_kind = types.TextDocumentSyncKind.Full
    server = LanguageServer("recall-ls", __version__, text_document_sync_kind=sync_kind, protocol_cls=Protocol)
    session = Session(server, workspace)
    for module in iter_modules(requests.__path__):
        import_module(f"{requests.__name__}.{module.name}").register(server, session)
    return session
