"""Completion of links, headers and triggers."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.core.ide.completion import Completes, complete
from recall_ls.core.ide.triggers import complete_kinds, complete_path, typed_path
from recall_ls.lsp.session import Session

_KINDS = {
    Completes.FILE: types.CompletionItemKind.File,
    Completes.KEY: types.CompletionItemKind.Property,
    Completes.VALUE: types.CompletionItemKind.EnumMember,
}
_OPENERS = ["[", "(", ":", "/", '"']


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=_OPENERS))
    async def completion(params: types.CompletionParams) -> list[types.CompletionItem] | None:
        opened = session.documents.file(params.text_document.uri)
        if opened is None:
            return None
        folder, file, positions = opened
        place = folder, file, params.position.line, positions.column(params.position)
        if typed := typed_path(*place):
            offered = await session.read(lambda: list(complete_path(typed, session.checker.project_files(folder))))
        else:
            offered = complete_kinds(*place) or complete(*place)
        return [
            types.CompletionItem(
                found.label,
                kind=_KINDS[found.completes],
                detail=found.detail or None,
                filter_text=found.text.removeprefix('"') if typed else None,
                text_edit=types.TextEdit(positions.range(found.span), found.text),
            )
            for found in offered
        ]
