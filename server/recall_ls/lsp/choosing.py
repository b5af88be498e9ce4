"""The command that chooses the model."""

import asyncio
from concurrent.futures import Future
from threading import Thread
from typing import Any

from recall_ls.app.commands import choose_model
from recall_ls.lsp.arguments import Arguments
from recall_ls.lsp.places import named_path
from recall_ls.lsp.session import Session


class Choosing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._one_at_a_time = asyncio.Lock()

    async def model(self, given: Arguments) -> dict[str, Any]:
        session, prepared = self._session, Future[str]()
        request = session.workspace, given.required("name", str), named_path(session, "."), session.window

        def prepare() -> None:
            if prepared.set_running_or_notify_cancel():
                try:
                    prepared.set_result(choose_model.prepare(*request))
                except Exception as error:
                    prepared.set_exception(error)

        async with self._one_at_a_time:
            # In a pool, a download would hold up searches, and the end of the process.
            Thread(target=prepare, name="recall-model", daemon=True).start()
            name = await asyncio.wrap_future(prepared)
            session.protocol.shield()()
            return {"message": await session.write(lambda _: choose_model.turn_on(session.workspace, name))}
