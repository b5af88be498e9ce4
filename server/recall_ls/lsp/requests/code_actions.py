"""Code actions. Each carries a command and no edit, because an edit would be stale after one more keystroke."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.app.commands.code_actions import Offer
from recall_ls.app.workspace.workspace import Look
from recall_ls.core.text.merging import same_line_in
from recall_ls.lsp.diagnostics import diagnostic
from recall_ls.lsp.documents import path_of
from recall_ls.lsp.positions import lines_of
from recall_ls.lsp.session import Session

QUICK_FIX = types.CodeActionKind.QuickFix.value
UPKEEP = "refactor.recall"
EXTRACT = types.CodeActionKind.RefactorExtract.value
TAG_ALL = "source.recall.tagAll"


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION,
        types.CodeActionOptions(code_action_kinds=[QUICK_FIX, UPKEEP, EXTRACT, TAG_ALL]),
    )
    def code_action(params: types.CodeActionParams) -> list[types.Command | types.CodeAction]:
        document = session.documents.get(params.text_document.uri)
        path = document.path if document else path_of(params.text_document.uri)
        # No file of records is among the documents, and its conflict copy has fixes.
        is_records = path is not None and path.suffix == ".json"
        home = document.home if document else session.documents.home_of(path) if path and is_records else None
        if path is None or home is None:
            return []
        collection = session.workspace.collection(home, Look.OPEN_FILES)
        if (file := collection.file_or_copy(path)) is None:
            return []
        first, last = lines_of(params.range)
        if document and session.documents.is_outdated(document):
            if (line := same_line_in(document.text, first, file.text)) is None:
                return []
            first = last = line
        only = [str.__str__(kind) for kind in params.context.only or ()]

        offers: list[tuple[str, Offer]] = []
        if _asked_for(QUICK_FIX, only):
            offers += ((QUICK_FIX, offer) for offer in session.actions.fixes(collection, file, first, last))
        if _asked_for(UPKEEP, only):
            offers += ((UPKEEP, offer) for offer in session.actions.upkeep(collection, file, first, last))
        if _asked_for(EXTRACT, only):
            offers += ((EXTRACT, offer) for offer in session.actions.extraction(collection, file, first))
        # By name only: those who run `source` or `source.fixAll` on every save have not asked for IDs.
        if TAG_ALL in only or "source.recall" in only:
            offers += ((TAG_ALL, offer) for offer in session.actions.tag_file(file))
        if "maintain" not in session.capabilities.command_names:  # A review is walked by the client.
            offers = [(kind, offer) for kind, offer in offers if offer.command != "maintain"]
        if not session.capabilities.action_literals:
            return [_command(offer) for _, offer in offers]

        locate = session.documents.locator(collection)
        structure, phrasing = session.protocol.structure, session.documents.phrasing
        return [
            types.CodeAction(
                title=offer.title,
                kind=kind,
                diagnostics=[structure(diagnostic(offer.finding, locate(path)[1], locate, phrasing), types.Diagnostic)]
                if offer.finding
                else None,
                is_preferred=offer.preferred or None,
                command=_command(offer),
            )
            for kind, offer in offers
        ]


def _asked_for(kind: str, only: list[str]) -> bool:
    return not only or any(f"{kind}.".startswith(f"{wanted}.") or not wanted for wanted in only)


def _command(offer: Offer) -> types.Command:
    return types.Command(title=offer.title, command=f"recall.{offer.command}", arguments=[offer.arguments])
