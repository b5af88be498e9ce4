"""Completion of links and headers."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.core.ide.completion import Completes, complete
from recall_ls.lsp.session import Session

_KINDS = {
    Completes.FILE: types.CompletionItemKind.File,
    Completes.KEY: types.CompletionItemKind.Property,
    Completes.VALUE: types.CompletionItemKind.EnumMember,
}


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["[", "(", ":"]))
    def completion(params: types.CompletionParams) -> list[types.CompletionItem] | None:
        opened = session.documents.file(params.text_document.uri)
        if opened is None:
            return None
        folder, file, positions = opened
        return [
            types.CompletionItem(
                found.label,
                kind=_KINDS[found.completes],
                detail=found.detail or None,
                text_edit=types.TextEdit(positions.range(found.span), found.text),
            )
            for found in complete(folder, file, params.position.line, positions.column(params.position))
        ]
