"""`workspace/executeCommand`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.app.commands.adopt import propose_adoption
from recall_ls.app.commands.forget import propose_forgetting
from recall_ls.app.commands.init_ids import propose_tagging
from recall_ls.app.commands.maintain import review
from recall_ls.app.commands.migrate import propose_migration
from recall_ls.app.commands.remember import Remembering
from recall_ls.app.commands.rename import rename
from recall_ls.app.commands.undo import HISTORY_LIMIT, history, propose_undo
from recall_ls.app.commands.upkeep import upkeep
from recall_ls.app.reports.projects import projects
from recall_ls.app.reports.status import status
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.preview import Proposal
from recall_ls.core.errors import RecallError
from recall_ls.core.plans.anchor import Anchor
from recall_ls.core.plans.remembering import NewMemory
from recall_ls.core.plans.upkeep import SNOOZE_DAYS, Action, Decision
from recall_ls.lsp import previews
from recall_ls.lsp.arguments import Arguments, Refusal, WrongArgument
from recall_ls.lsp.browsing import Browsing
from recall_ls.lsp.documents import path_of
from recall_ls.lsp.places import named_memories, named_path, named_scope, named_start
from recall_ls.lsp.session import Session

Result = dict[str, Any]
Handler = Callable[[Arguments], Awaitable[Result]]


def register(server: LanguageServer, session: Session) -> None:
    commands, browsing = _Commands(session), Browsing(session)
    recalling = ("query", "limit", "memories")
    table: list[tuple[str, Handler, tuple[str, ...]]] = [
        ("recall.search", browsing.search, (*recalling, "allProjects")),
        ("recall.topic", browsing.topic, recalling),
        ("recall.memory", browsing.memory, ()),
        ("recall.about", browsing.about, ("path",)),
        ("recall.status", commands.status, ("memories",)),
        ("recall.projects", lambda given: session.read(lambda: projects(session.workspace)), ()),
        ("recall.maintain", commands.maintain, ("skipUntagged", "memories")),
        ("recall.upkeep", commands.upkeep, ("decisions", "days", "memories")),
        ("recall.remember", commands.remember, (*NewMemory._fields, "to", "memories")),
        ("recall.rename", commands.rename, ("ref", "name", "memories")),
        ("recall.forget", commands.forget, (*previews.ARGUMENTS, "refs", "purge", "memories")),
        ("recall.adopt", commands.adopt, (*previews.ARGUMENTS, "folder", "memories")),
        ("recall.undo", commands.undo, (*previews.ARGUMENTS, "change", "memories")),
        ("recall.history", commands.history, ("limit", "memories")),
        ("recall.initIds", commands.init_ids, (*previews.ARGUMENTS, "everyBullet")),
        ("recall.migrate", commands.migrate, previews.ARGUMENTS),
        ("recall.fix", commands.fix, ("path", "key", "decisions", *Anchor._fields)),
    ]
    for name, handler, known in table:
        server.command(name)(_adapted(session, name, handler, known))
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_fault)


def _adapted(session: Session, name: str, handler: Handler, known: tuple[str, ...]) -> Callable[..., Awaitable[Result]]:
    async def execute(ls: LanguageServer, *given: object) -> Result:
        session.protocol.follow_cancellation()
        advice = session.documents.advice
        try:
            return advice.in_result(await handler(Arguments(name, given, known)))
        except WrongArgument as error:
            raise Refusal(str(error), types.ErrorCodes.InvalidParams) from None
        except (RecallError, OSError) as error:
            raise Refusal(advice.reworded(str(error)), types.LSPErrorCodes.RequestFailed) from None

    return execute


def _is_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], Refusal))


class _Commands:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._workspace = session.workspace
        self._previews = previews.Previews(session)
        self._unanswered: set[asyncio.Task[Result]] = set()

    async def status(self, given: Arguments) -> Result:
        scope = named_scope(self._session, given)
        return await self._session.read(lambda: status(self._workspace, scope, self._session.recall.model()))

    async def maintain(self, given: Arguments) -> Result:
        refs, skip = self._refs(given), given.flag("skipUntagged")
        return await self._session.read(lambda: review(refs()).to_json(skip_untagged=skip))

    async def upkeep(self, given: Arguments) -> Result:
        decisions = [_decision(given, item) for item in given.items("decisions", dict)]
        if not decisions:
            raise given.wrong("needs at least one of `decisions`")
        refs, days = self._refs(given), given.number("days", SNOOZE_DAYS)
        done = await self._session.write(lambda editor: upkeep(refs(), decisions, days).make(editor))
        return {"applied": True, "message": done}

    async def remember(self, given: Arguments) -> Result:
        refs, to = self._refs(given), given.optional("to", str)
        new = NewMemory(given.required("text", str), *(given.optional(name, str) for name in NewMemory._fields[1:]))
        job = await self._session.read(lambda: Remembering(refs(), new, to and _ref(to)))
        closest = await self._session.read(lambda: job.closest(self._session.recall))
        self._session.follow_model()
        await self._session.write(job.change().make)
        return job.to_json(closest)

    async def rename(self, given: Arguments) -> Result:
        refs, ref, name = self._refs(given), _ref(given.required("ref", str)), given.required("name", str)
        change, path = await self._session.read(lambda: rename(refs(), ref, name))
        return {"applied": True, "message": await self._session.write(change.make), "path": str(path)}

    async def forget(self, given: Arguments) -> Result:
        refs, named = self._refs(given), [_ref(ref) for ref in given.items("refs", str)]
        if not named and given.optional("plan", str) is None:
            raise given.wrong("needs at least one of `refs`")
        return await self._bulk(given, lambda _: propose_forgetting(refs(), named, for_good=given.flag("purge")))

    async def adopt(self, given: Arguments) -> Result:
        refs, session = self._refs(given), self._session
        return await self._bulk(
            given, lambda _: propose_adoption(refs(), named_path(session, given.required("folder", str)))
        )

    async def undo(self, given: Arguments) -> Result:
        refs = self._refs(given)
        return await self._bulk(given, lambda _: propose_undo(refs(), given.optional("change", str)))

    async def history(self, given: Arguments) -> Result:
        refs, limit = self._refs(given), given.number("limit", HISTORY_LIMIT)
        return await self._session.read(lambda: history(refs(), limit).to_json())

    async def init_ids(self, given: Arguments) -> Result:
        return await self._bulk(
            given, partial(propose_tagging, self._workspace, whole_store=True, every_bullet=given.flag("everyBullet"))
        )

    async def migrate(self, given: Arguments) -> Result:
        return await self._bulk(given, partial(propose_migration, self._workspace))

    async def fix(self, given: Arguments) -> Result:
        return await self._telling_the_user(
            self.upkeep(given) if given.items("decisions", dict) else self._repair(given)
        )

    def _refs(self, given: Arguments) -> Callable[[], Request]:
        """To be called beside the event loop, since it reads the disk."""
        start, memories = named_start(self._session, given), named_memories(self._session, given)
        return partial(Request, self._workspace, start, memories)

    async def _bulk(self, given: Arguments, propose: Callable[[Path], Proposal]) -> Result:
        asks = not (given.flag("dryRun") or given.flag("yes"))
        job = self._previews.run(given, propose)
        return await (self._telling_the_user(job) if asks else job)

    async def _repair(self, given: Arguments) -> Result:
        path, key = named_path(self._session, given.required("path", str)), given.required("key", str)
        digest = given.optional("digest", str)
        at = Anchor(digest, given.required("nth", int), given.required("among", int)) if digest else None
        home = self._session.documents.owner(path)
        if home is None:
            raise given.wrong(f"needs a memory file, and {path} is none")
        done = await self._session.write(lambda editor: self._session.actions.run(home, path, key, at, editor))
        return {"applied": True} | ({"message": done} if done else {})

    async def _telling_the_user(self, job: Awaitable[Result]) -> Result:
        """For what a code action runs: no client code reads its answer."""
        if self._session.capabilities.syncs_during_commands:
            return await self._tell(job)
        task = asyncio.ensure_future(self._tell(job))
        self._unanswered.add(task)
        task.add_done_callback(self._unanswered.discard)
        return {"applied": False, "pending": True}

    async def _tell(self, job: Awaitable[Result]) -> Result:
        reworded = self._session.documents.advice.reworded
        try:
            result = await job
        except WrongArgument:
            raise
        except RecallError as error:
            self._session.window.show(reworded(str(error)), types.MessageType.Error)
            return {"applied": False, "message": str(error)}
        if result.get("message"):
            self._session.window.show(reworded(result["message"]))
        return result


def _decision(given: Arguments, item: dict[str, Any]) -> Decision:
    if not isinstance(item.get("id"), str) or item.get("action") not in tuple(Action):
        raise given.wrong(f"needs an `id` and an `action` ({', '.join(Action)}) in each of `decisions`")
    return Decision(_ref(item["id"]), Action(item["action"]))


def _ref(spelled: str) -> str:
    return str(path_of(spelled) or spelled) if spelled.startswith("file:") else spelled
