"""Completion in a topic file."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.core.ide.completion import Offer, complete
from recall_ls.lsp.session import Session

_KINDS = {
    Offer.FILE: types.CompletionItemKind.File,
    Offer.KEY: types.CompletionItemKind.Property,
    Offer.VALUE: types.CompletionItemKind.EnumMember,
}


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["[", "("]))
    def completion(params: types.CompletionParams) -> list[types.CompletionItem] | None:
        opened = session.documents.topic_file(params.text_document.uri)
        if opened is None:
            return None
        folder, file, positions = opened
        return [
            types.CompletionItem(
                found.label,
                kind=_KINDS[found.offer],
                detail=found.detail or None,
                text_edit=types.TextEdit(positions.range(found.span), found.text),
            )
            for found in complete(folder, file, params.position.line, positions.column(params.position))
        ]
