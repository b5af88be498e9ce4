"""Tells the user once of the multilingual model, when a project's memory calls for it."""

import asyncio
from contextlib import suppress

from pygls.lsp.server import LanguageServer

from recall_ls.app.reports.model_offer import is_first_offer, model_offer
from recall_ls.app.workspace.workspace import Look
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.lsp.session import Session


def register(_: LanguageServer, session: Session) -> None:
    workspace, documents = session.workspace, session.documents
    looked_at: dict[Location, int] = {}
    looking: asyncio.Task[None] | None = None

    def first_offer(opened: list[Location]) -> str | None:
        for project in documents.projects.all(opened):
            memory = (workspace.collection(one, Look.NOTHING) for one in project.scope.locations if one in looked_at)
            for offer in model_offer(workspace, session.recall.model(), memory):
                return offer if is_first_offer() else None
        return None

    async def look(opened: list[Location]) -> None:
        with suppress(RecallError, OSError):
            if offer := await session.read(lambda: first_offer(opened)):
                session.tell(offer)

    def look_at_new_files() -> None:
        """Typing is no reason to look again."""
        nonlocal looked_at, looking
        now = {home: len(workspace.collection(home, Look.NOTHING).files) for home in documents.homes()}
        if now != looked_at and workspace.model is None:
            looked_at, looking = now, asyncio.create_task(look(documents.open_homes()))

    session.publisher.on_settled.append(look_at_new_files)
