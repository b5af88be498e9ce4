"""Inlay hints on entries that are pinned, snoozed or superseded."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.app.workspace.workspace import Look
from recall_ls.core.files.records import Records
from recall_ls.core.hosts.host import Location
from recall_ls.core.ide.hover import hints
from recall_ls.lsp.session import Session


def register(server: LanguageServer, session: Session) -> None:
    shown: dict[Location, Records] = {}
    """The records that the editor's hints were made from. It asks again after an edit, but knows nothing of these."""

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    def inlay_hint(params: types.InlayHintParams) -> list[types.InlayHint]:
        opened = session.documents.file(params.text_document.uri, Look.NOTHING)
        if opened is None:
            return []
        store, file, positions = opened
        shown.setdefault(store.location, store.records)
        found = hints(store, file, params.range.start.line, params.range.end.line, session.workspace.now())
        return [
            types.InlayHint(positions.position(span.line, span.end), label, padding_left=True) for span, label in found
        ]

    def refresh() -> None:
        outdated = [
            home for home in shown if session.workspace.collection(home, Look.NOTHING).records is not shown[home]
        ]
        for home in outdated:
            del shown[home]
        if outdated and session.capabilities.refreshes_hints:
            server.workspace_inlay_hint_refresh(None)

    session.publisher.on_settled.append(refresh)
