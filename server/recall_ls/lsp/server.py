"""Puts the server together."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls import __version__
from recall_ls.app.workspace import Workspace
from recall_ls.lsp.requests import (
    code_actions,
    commands,
    completion,
    hover,
    inlay_hints,
    lifecycle,
    links,
    navigation,
    symbols,
    sync,
)
from recall_ls.lsp.session import Session
from recall_ls.lsp.transport import Protocol

_FEATURES = (lifecycle, sync, code_actions, commands, hover, inlay_hints, navigation, symbols, links, completion)


def create_server(workspace: Workspace) -> Session:
    # Incremental sync in pygls also breaks lines at U+2028 and form feed, which would corrupt the text.
    sync_kind = types.TextDocumentSyncKind.Full
    server = LanguageServer("recall-ls", __version__, text_document_sync_kind=sync_kind, protocol_cls=Protocol)
    session = Session(server, workspace)
    for feature in _FEATURES:
        feature.register(server, session)
    return session
