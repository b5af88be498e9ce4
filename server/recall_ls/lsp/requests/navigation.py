"""Links to click, go to definition, and find references."""

import os

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.core.ide.navigation import definitions, follow_links, references
from recall_ls.lsp.session import Session


def register(server: LanguageServer, session: Session) -> None:
    documents = session.documents

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    def document_links(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        if (opened := documents.file(params.text_document.uri)) is None:
            return None
        collection, file, positions = opened
        return [
            types.DocumentLink(positions.range(link.span), path.as_uri() + (f"#L{line + 1}" if line else ""))
            for link, path, line in follow_links(collection, file, os.path.exists)
        ]

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        if (opened := documents.file(params.text_document.uri)) is None:
            return None
        collection, file, positions = opened
        places = definitions(collection, file, params.position.line, positions.column(params.position), os.path.exists)
        return documents.locations(collection, places) or None

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def find_references(params: types.ReferenceParams) -> list[types.Location] | None:
        if (opened := documents.file(params.text_document.uri)) is None:
            return None
        collection, file, positions = opened
        at = params.position.line, positions.column(params.position)
        return documents.locations(
            collection, references(collection, file, *at, with_own=params.context.include_declaration)
        )
