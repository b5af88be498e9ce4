"""`workspace/executeCommand`."""

import logging
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from recall_ls.app.migration import propose_migration
from recall_ls.app.proposal import Proposal
from recall_ls.app.recall import SEARCH_LIMIT, TOPIC_LIMIT
from recall_ls.app.status import status
from recall_ls.app.tagging import propose_tagging
from recall_ls.app.upkeep import decide, review
from recall_ls.app.workspace import Scope, require_existing, require_root
from recall_ls.core.errors import RecallError
from recall_ls.core.plans.anchor import Anchor
from recall_ls.core.plans.upkeep import SNOOZE_DAYS, Action, Decision
from recall_ls.lsp.arguments import Arguments, WrongArgument
from recall_ls.lsp.documents import path_of
from recall_ls.lsp.session import Session
from recall_ls.store.hosts import TopicLocation
from recall_ls.store.layout import root_of
from recall_ls.store.listing import absolute

FIX = "recall.fix"
INIT_IDS = "recall.initIds"
MIGRATE = "recall.migrate"

_KEPT_PREVIEWS = 4
_SHOWN_WARNINGS = 50

Result = dict[str, Any]
Handler = Callable[[Arguments], Awaitable[Result]]


class _Refusal(JsonRpcException):
    """An answer for the user, and no fault to log."""


def register(server: LanguageServer, session: Session) -> None:
    commands = _Commands(session)
    recalling, previewing = ("query", "limit", "memories"), ("dryRun", "yes", "plan")
    table: list[tuple[str, Handler, tuple[str, ...]]] = [
        ("recall.search", commands.search, recalling),
        ("recall.topic", commands.topic, recalling),
        ("recall.status", commands.status, ("memories",)),
        ("recall.maintain", commands.maintain, ()),
        ("recall.upkeep", commands.upkeep, ("decisions", "days")),
        (INIT_IDS, commands.init_ids, (*previewing, "everyBullet")),
        (MIGRATE, commands.migrate, previewing),
        (FIX, commands.fix, ("path", "key", "decisions", *Anchor._fields)),
    ]
    for name, handler, known in table:
        server.command(name)(_adapted(name, handler, known))
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_fault)


def _adapted(name: str, handler: Handler, known: tuple[str, ...]) -> Callable[..., Awaitable[Result]]:
    async def execute(ls: LanguageServer, *given: object) -> Result:
        try:
            return await handler(Arguments(name, given, known))
        except WrongArgument as error:
            raise _Refusal(str(error), types.ErrorCodes.InvalidParams) from None
        except (RecallError, OSError) as error:
            raise _Refusal(str(error), types.LSPErrorCodes.RequestFailed) from None

    return execute


def _is_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], _Refusal))


class _Commands:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._workspace = session.workspace
        self._previews: dict[str, Proposal] = {}
        self._numbers = count(1)

    async def search(self, given: Arguments) -> Result:
        request = self._scope(given), given.required("query", str), given.number("limit", SEARCH_LIMIT)
        return (await self._session.read(lambda: self._session.recall.search(*request))).to_json()

    async def topic(self, given: Arguments) -> Result:
        request = self._scope(given), given.required("query", str), given.number("limit", TOPIC_LIMIT)
        return (await self._session.read(lambda: self._session.recall.topic(*request))).to_json()

    async def status(self, given: Arguments) -> Result:
        scope = self._scope(given)
        return await self._session.read(lambda: status(self._workspace, scope, self._session.recall.model()))

    async def maintain(self, given: Arguments) -> Result:
        root = self._root(given)
        return await self._session.read(lambda: review(self._workspace, root).to_json())

    async def upkeep(self, given: Arguments) -> Result:
        decisions = [_decision(given, item) for item in given.items("decisions", dict)]
        if not decisions:
            raise given.wrong("needs at least one of `decisions`")
        request = self._workspace, self._root(given), decisions, given.number("days", SNOOZE_DAYS)
        return {"message": await self._session.write(lambda editor: decide(*request, editor))}

    async def init_ids(self, given: Arguments) -> Result:
        every_bullet = given.flag("everyBullet")
        return await self._propose(
            given, INIT_IDS, lambda at: propose_tagging(self._workspace, at, every_bullet=every_bullet)
        )

    async def migrate(self, given: Arguments) -> Result:
        return await self._propose(given, MIGRATE, lambda root: propose_migration(self._workspace, root))

    async def fix(self, given: Arguments) -> Result:
        """A code action. No client code waits for its answer, so the user is told here."""
        return await self._telling_the_user(
            self._upkeep_action(given) if given.items("decisions", dict) else self._repair(given)
        )

    async def _upkeep_action(self, given: Arguments) -> Result:
        return await self.upkeep(given) | {"applied": True}

    async def _repair(self, given: Arguments) -> Result:
        path, key, digest = (
            self._path(given.required("path", str)),
            given.required("key", str),
            given.optional("digest", str),
        )
        at = Anchor(digest, given.required("nth", int), given.required("among", int)) if digest else None
        home, project = self._workspace.home_of(path), self._session.documents.project
        if home is None:
            raise given.wrong(f"needs a memory file, and {path} is none")
        await self._session.write(lambda editor: self._session.actions.run(home, project, path, key, at, editor))
        return {"applied": True}

    async def _telling_the_user(self, job: Awaitable[Result]) -> Result:
        try:
            result = await job
        except WrongArgument:
            raise
        except RecallError as error:
            self._session.window.show(str(error), types.MessageType.Error)
            return {"applied": False, "message": str(error)}
        if result.get("message"):
            self._session.window.show(result["message"])
        return result

    async def _propose(self, given: Arguments, command: str, propose: Callable[[Path], Proposal]) -> Result:
        dry_run, yes, plan = given.flag("dryRun"), given.flag("yes"), given.optional("plan", str)

        async def run() -> Result:
            if plan is None:
                root = self._root(given)
                proposal = await self._session.read(lambda: propose(root))
            elif plan.startswith(command) and plan in self._previews:
                proposal = self._previews[plan]
            else:
                raise RecallError("That preview has expired. Ask for a new one.")
            preview, apply = _preview(proposal), proposal.apply
            result = {"preview": preview, "pending": bool(apply), "plan": None, "applied": False}
            if apply is None:
                return result | {"summary": preview, "message": proposal.message}
            if dry_run:
                return result | {"plan": self._remember(command, proposal), "summary": "", "message": proposal.message}
            if not yes and not await self._session.window.ask_to_apply(f"{preview}\n\n{proposal.message}"):
                return result | {"summary": "", "message": "Cancelled. Nothing was written."}
            report = await self._session.write(apply)
            if report.failures:
                raise RecallError(" ".join([*report.failures, f"Only this was done. {report.message}."]))
            summary = "\n\n".join(filter(None, [report.summary, proposal.closing]))
            return result | {"pending": False, "applied": report.changed, "summary": summary, "message": report.message}

        return await (run() if dry_run or yes else self._telling_the_user(run()))

    def _remember(self, command: str, proposal: Proposal) -> str:
        name = f"{command}#{next(self._numbers)}"
        self._previews = dict([*self._previews.items(), (name, proposal)][-_KEPT_PREVIEWS:])
        return name

    def _path(self, spelled: str) -> Path:
        documents = self._session.documents
        if "\0" in spelled:
            raise WrongArgument("A path cannot hold a NUL character.")
        base = documents.folders[0] if documents.folders else Path()
        return path_of(spelled) or absolute(spelled if spelled.startswith("~") else base / spelled)

    def _start(self, given: Arguments) -> Path:
        spelled = given.optional("root", str)
        if not spelled:
            return self._session.documents.start
        path = self._path(spelled)
        if self._session.documents.at(path):  # It may not have been saved yet.
            return root_of(path) or path
        return require_existing(path)

    def _root(self, given: Arguments) -> Path:
        return require_root(self._start(given))

    def _scope(self, given: Arguments) -> Scope:
        start, memories = self._start(given), [self._path(folder) for folder in given.items("memories", str)]
        home = self._workspace.home_of(start)
        if not isinstance(home, TopicLocation):
            return self._workspace.scope(start, memories)
        # A topic file tells nothing of its project, so the question is about the workspace and that file's folder.
        root, folders = self._workspace.scope(self._session.documents.start, memories)
        return Scope(root, folders if memories or home in folders else [home, *folders])


def _decision(given: Arguments, item: dict[str, Any]) -> Decision:
    if not isinstance(item.get("id"), str) or item.get("action") not in tuple(Action):
        raise given.wrong(f"needs an `id` and an `action` ({', '.join(Action)}) in each of `decisions`")
    return Decision(item["id"], Action(item["action"]))


def _preview(proposal: Proposal) -> str:
    notes = [*proposal.obstacles, *proposal.warnings]
    more = [f"… and {len(notes) - _SHOWN_WARNINGS} more"] if len(notes) > _SHOWN_WARNINGS else []
    return "\n\n".join(filter(None, [proposal.preview, "\n".join([*notes[:_SHOWN_WARNINGS], *more]), proposal.closing]))
