"""Documents that open, change and close, and files that change on disk."""

from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.app.workspace.buffers import Buffer
from recall_ls.lsp.documents import OpenDocument
from recall_ls.lsp.positions import BOM
from recall_ls.lsp.session import Session

UNMODIFIED = "recall/unmodified"
"""Without it, a document that was outdated before it was sent to us would pass for one with unsaved edits.
Nor would we know that the disk has changed under one that has such edits."""


def register(server: LanguageServer, session: Session) -> None:
    documents, publisher, follower = session.documents, session.publisher, session.follower

    def check_soon(document: OpenDocument) -> None:
        publisher.typed(document)
        session.transport.when_idle(publisher.check_typed)
        if document.home:
            follower.wake()

    def look_at(document: OpenDocument) -> None:
        if document.home:
            follower.wake([document.home])

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if document := documents.open(item.uri, item.text, item.version):
            check_soon(document)
            look_at(document)

    def edited(uri: str, version: int, text: str | None) -> None:
        if document := documents.get(uri):
            documents.update(document, BOM * document.bom + document.text if text is None else text, version)
            check_soon(document)

    session.protocol.on_edit = edited

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        """Only for a message that does not have exactly one change."""
        changes = params.content_changes
        edited(params.text_document.uri, params.text_document.version, changes[-1].text if changes else None)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if document := documents.get(params.text_document.uri):
            documents.close(document)
            look_at(document)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        if document := documents.get(params.text_document.uri):
            session.workspace.tell_buffer(document.target, Buffer.saved)
            look_at(document)

    @server.feature(UNMODIFIED)
    def unmodified(params: Any) -> None:
        document = documents.get(params.uri)
        if document and isinstance(text := getattr(params, "text", None), str):
            session.workspace.tell_buffer(document.target, lambda buffer: buffer.started_from(text.removeprefix(BOM)))
            check_soon(document)
            look_at(document)
        elif document and document.version == params.version:
            session.workspace.tell_buffer(document.target, Buffer.unmodified)
            check_soon(document)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(_: types.DidChangeWatchedFilesParams) -> None:
        follower.recheck()
