"""Links to click, go to definition, and find references."""

import os
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.findings import FILE_START, Place
from recall_ls.core.ide.navigation import definitions, follow_links, follow_paths, references
from recall_ls.core.memory.collection import Collection
from recall_ls.core.text.edits import Span
from recall_ls.lsp.session import Session


def register(server: LanguageServer, session: Session) -> None:
    documents = session.documents

    async def live_paths(collection: Collection, file: MemoryFile) -> list[tuple[Span, Path]]:
        """An editor asks for links once when it opens a file, so they cannot wait for the background check."""
        return await session.read(lambda: list(follow_paths(collection, file, session.checker.find_paths(collection))))

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def document_links(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        if (opened := documents.file(params.text_document.uri)) is None:
            return None
        collection, file, positions = opened
        return [
            types.DocumentLink(positions.range(link.span), path.as_uri() + (f"#L{line + 1}" if line else ""))
            for link, path, line in follow_links(collection, file, os.path.exists)
        ] + [
            types.DocumentLink(positions.range(span), path.as_uri())
            for span, path in await live_paths(collection, file)
        ]

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        if (opened := documents.file(params.text_document.uri)) is None:
            return None
        collection, file, positions = opened
        line, column = params.position.line, positions.column(params.position)
        places = definitions(collection, file, line, column, os.path.exists) or [
            Place(path, FILE_START)
            for span, path in await live_paths(collection, file)
            if span.line == line and span.start <= column <= span.end
        ]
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
