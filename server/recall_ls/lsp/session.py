"""The parts of one running server, as its request handlers see them."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from lsprotocol.types import ErrorCodes, LSPErrorCodes, MessageType
from pygls.lsp.server import LanguageServer

from recall_ls.app.check.checker import Checker
from recall_ls.app.commands.code_actions import Actions
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Look, Workspace
from recall_ls.core.errors import RecallError
from recall_ls.lsp.arguments import Refusal, WrongArgument
from recall_ls.lsp.capabilities import Capabilities
from recall_ls.lsp.documents import Documents
from recall_ls.lsp.edits import LspEditor
from recall_ls.lsp.follower import Follower
from recall_ls.lsp.publisher import Publisher
from recall_ls.lsp.transport import Protocol, Transport
from recall_ls.lsp.window import Window

NOTICE = "recall/notice"
DID_WRITE = "recall/didWrite"

_T = TypeVar("_T")
_MODEL_POLL_SECONDS = 0.2


class Session:
    def __init__(self, server: LanguageServer, workspace: Workspace) -> None:
        assert isinstance(server.protocol, Protocol)
        self.checker = checker = Checker(workspace)
        self.workspace = workspace
        self.capabilities = Capabilities()
        self.protocol = server.protocol
        self.transport = Transport(server, self.protocol)
        self.window = Window(server)
        self.documents = Documents(workspace)
        self.publisher = Publisher(workspace, checker, self.documents, self.protocol.notify_plainly, self.warn)
        self.follower = Follower(workspace, self.documents, self.publisher)
        self.actions = Actions(workspace, checker)
        self.recall = Recall(workspace, self.window, wait=False)
        self._server = server
        self._following: asyncio.Task[None] | None = None
        self._readers = ThreadPoolExecutor(2, "read")
        self._writer = ThreadPoolExecutor(1, "write")

    def tell(self, message: str, root: Path | None = None, kind: MessageType = MessageType.Info) -> None:
        """Shows a message. `root` is the project that its remedies are for."""
        notice = self.documents.phrasing.message(message, root)
        if self.capabilities.wants_notices:
            self.protocol.notify_plainly(NOTICE, {"type": kind.value, **notice})
        else:
            self.window.show(notice["message"], kind)

    def warn(self, message: str) -> None:
        self.tell(message, kind=MessageType.Warning)

    @contextmanager
    def refusing(self, root: Path | None) -> Iterator[None]:
        """Turns an error that is meant for the user into the answer to a request."""
        try:
            yield
        except WrongArgument as error:
            raise Refusal(str(error), ErrorCodes.InvalidParams) from None
        except (RecallError, OSError) as error:
            data = self.documents.phrasing.message(str(error), root)
            raise Refusal(data.pop("message"), LSPErrorCodes.RequestFailed, data) from None

    async def read(self, job: Callable[[], _T]) -> _T:
        """Runs a job beside the event loop, which stays free for keystrokes."""
        return await asyncio.get_running_loop().run_in_executor(self._readers, job)

    async def write(self, job: Callable[[LspEditor], _T]) -> _T:
        """Runs a job after the writes before it. It can be cancelled until its first write, and no later."""
        editor = LspEditor(self._server, self.documents, self.capabilities, self.protocol.shield())
        homes = self.documents.open_homes()

        def run() -> _T:
            result = job(editor)
            for home in homes:  # A hover reads no file, and may follow at once.
                self.workspace.collection(home, Look.OPEN_FILES)
            return result

        try:
            return await asyncio.get_running_loop().run_in_executor(self._writer, run)
        except asyncio.CancelledError:
            editor.cancelled = True
            raise
        finally:
            if editor.written and self.capabilities.wants_writes:
                self.protocol.notify_plainly(DID_WRITE, {"files": editor.written})
            self.follower.recheck()

    def follow_model(self) -> None:
        """After a recall, which may have set the model loading. The status then tells when that begins and ends."""

        async def follow() -> None:
            self.follower.wake()
            while self.recall.model().state == "loading":
                await asyncio.sleep(_MODEL_POLL_SECONDS)
            self.follower.wake()

        if self.capabilities.wants_status and (self._following is None or self._following.done()):
            self._following = asyncio.create_task(follow())

    def close(self) -> None:
        self.recall.close()
        self._readers.shutdown(wait=False, cancel_futures=True)
        self._writer.shutdown(cancel_futures=True)
