"""Code actions. Each carries a command and no edit, because an edit would be stale after one more keystroke."""

from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.app.actions import Job, Offer
from recall_ls.core.text.merging import same_line_in
from recall_ls.lsp.diagnostics import diagnostic
from recall_ls.lsp.positions import lines_of
from recall_ls.lsp.requests import commands
from recall_ls.lsp.session import Session

QUICK_FIX = types.CodeActionKind.QuickFix.value
UPKEEP = "refactor.recall"
TAG_ALL = "source.recall.tagAll"

_COMMANDS = {
    Job.FIX: commands.FIX,
    Job.UPKEEP: commands.FIX,
    Job.INIT_IDS: commands.INIT_IDS,
    Job.MIGRATE: commands.MIGRATE,
}


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[QUICK_FIX, UPKEEP, TAG_ALL])
    )
    def code_action(params: types.CodeActionParams) -> list[types.Command | types.CodeAction]:
        document = session.documents.get(params.text_document.uri)
        if document is None or document.home is None:
            return []
        home, path, project = document.home, document.path, session.documents.project
        snapshot = session.workspace.snapshot(home, project, fresh=isinstance(home, Path))
        first, last = lines_of(params.range)
        if path in snapshot.files and session.documents.is_outdated(document):
            if (line := same_line_in(document.text, first, snapshot.files[path].text)) is None:
                return []
            first = last = line
        only = [str.__str__(kind) for kind in params.context.only or ()]

        offers: list[tuple[str, Offer]] = []
        if _asked_for(QUICK_FIX, only):
            offers += ((QUICK_FIX, offer) for offer in session.actions.fixes(home, project, path, first, last))
        if isinstance(home, Path) and _asked_for(UPKEEP, only):
            offers += ((UPKEEP, offer) for offer in session.actions.upkeep(home, path, first, last))
        # By name only: those who run `source` or `source.fixAll` on every save have not asked for IDs.
        if isinstance(home, Path) and (TAG_ALL in only or "source.recall" in only):
            offers += ((TAG_ALL, offer) for offer in session.actions.tag_file(home, path))
        if not session.capabilities.action_literals:
            return [_command(offer) for _, offer in offers]

        locate = session.publisher.locator(snapshot)
        structure = session.protocol.structure
        return [
            types.CodeAction(
                title=offer.title,
                kind=kind,
                diagnostics=[structure(diagnostic(offer.finding, locate(path)[1], locate), types.Diagnostic)]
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
    return types.Command(title=offer.title, command=_COMMANDS[offer.job], arguments=[offer.arguments])
