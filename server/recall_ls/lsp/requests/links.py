"""The links and wiki links of a topic file: to click, and to go to."""

import os

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.core.ide.navigation import follow_links, target_at
from recall_ls.lsp.session import Session


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    def document_links(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        opened = session.documents.topic_file(params.text_document.uri)
        if opened is None:
            return None
        folder, file, positions = opened
        return [
            types.DocumentLink(positions.range(link.span), path.as_uri() + (f"#L{line + 1}" if line else ""))
            for link, path, line in follow_links(folder, file, os.path.exists)
        ]


def link_definition(session: Session, params: types.DefinitionParams) -> list[types.Location] | None:
    opened = session.documents.topic_file(params.text_document.uri)
    if opened is None:
        return None
    folder, file, positions = opened
    target = target_at(folder, file, params.position.line, positions.column(params.position), os.path.exists)
    if target is None:
        return None
    document, start = session.documents.at(target.path), types.Position(target.line, 0)
    return [types.Location(document.uri if document else target.path.as_uri(), types.Range(start, start))]
