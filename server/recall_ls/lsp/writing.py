"""The commands that write. One routine previews, makes and reports the change of any of them."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types

from recall_ls.app.recall.results import Hit
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.preview import Paragraphs, page
from recall_ls.core.advice import joined
from recall_ls.core.errors import RecallError
from recall_ls.lsp.arguments import Arguments, WrongArgument
from recall_ls.lsp.edits import LspEditor
from recall_ls.lsp.kept import Kept
from recall_ls.lsp.places import named_request, named_start
from recall_ls.lsp.session import Session

ARGUMENTS = ("dryRun", "yes", "plan", "memories")

_SHOWN_NOTES = 50

Result = dict[str, Any]


class Write(NamedTuple):
    title: str
    arguments: tuple[str, ...]
    plan: Callable[[Request, Arguments], Change]
    asks: bool = True
    """A command that names all that it changes need not."""


class Writing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._previews = Kept[Change]("preview")
        self._unanswered: set[asyncio.Task[Result]] = set()

    async def run(self, write: Write, given: Arguments) -> Result:
        """A client that says neither `dryRun` nor `yes` leaves it to us to ask, and to show the outcome."""
        job = self._run(write, given)
        is_left_to_us = write.asks and not (given.flag("dryRun") or given.flag("yes"))
        return await (self.telling_the_user(job, given) if is_left_to_us else job)

    async def telling_the_user(self, job: Awaitable[Result], given: Arguments) -> Result:
        """For what a code action runs: no client code reads its answer."""
        if self._session.capabilities.syncs_during_commands:
            return await self._tell(job, given)
        task = asyncio.ensure_future(self._tell(job, given))
        self._unanswered.add(task)
        task.add_done_callback(self._unanswered.discard)
        return {"applied": False, "pending": True}

    async def _tell(self, job: Awaitable[Result], given: Arguments) -> Result:
        root = named_start(self._session, given)
        try:
            result = await job
        except WrongArgument:
            raise
        except RecallError as error:
            self._session.tell(str(error), root, types.MessageType.Error)
            return {"applied": False, "message": str(error)}
        if result["message"]:
            self._session.tell(result["message"], root)
        return result

    async def _run(self, write: Write, given: Arguments) -> Result:
        session, request = self._session, named_request(self._session, given)
        project = session.documents.projects.name(named_start(session, given))
        result = {"title": f"{write.title} in {project}", "preview": "", "pending": False, "plan": None}

        def plan() -> Change:
            name = given.optional("plan", str)
            return write.plan(request(), given) if name is None else self._previews.get(given.command, name)

        if given.flag("dryRun") or (write.asks and not given.flag("yes")):
            change = await session.read(plan)
            if change.idle and given.flag("dryRun"):
                return result | self._reported(change, change.idle)
            if not change.idle:
                paragraphs, change = await session.read(change.preview)
                preview = self._page(change, paragraphs, f"Preview for {project}: {change.heading}")
                question = f"{change.heading}, in {project}?"
                result |= {"preview": preview, "pending": True, "applied": False, "summary": "", "message": question}
                if given.flag("dryRun"):
                    return result | {"plan": self._previews.add(given.command, change)}
                if not await session.window.ask_to_apply(f"{preview}\n\n{question}"):
                    return result | {"message": "Cancelled. Nothing was written."}
            return result | await session.write(lambda editor: self._make(change, editor))
        return result | await session.write(lambda editor: self._make(plan(), editor))

    def _make(self, change: Change, editor: LspEditor) -> Result:
        report = change.make(editor)
        if report.failures:
            raise RecallError(
                joined([*report.failures, f"Only part of the change was made. {report.message.rstrip('.')}."])
            )
        unsaved = dict.fromkeys(Path(str(one["path"])).name for one in editor.written if one["change"] == "buffer")
        if unsaved and report.details and not self._session.capabilities.wants_writes:  # Such a client saves them.
            note = f"Changed in the editor, and still to be saved: {', '.join(unsaved)}"
            report = report._replace(details=[*report.details, [note]])
        return self._reported(change, report)

    def _reported(self, change: Change, report: Report) -> Result:
        has_page = report.details or change.skipped or change.closing
        summary = self._page(change, report.details or [[report.message]]) if has_page else None
        summary = summary or self._session.documents.phrasing.text(report.message)
        results = {key: _as_json(value) for key, value in change.results.items()}
        outcome = {"pending": False, "applied": report.changed, "summary": summary, "message": report.message}
        return results | outcome | ({"preview": summary} if change.idle else {})

    def _page(self, change: Change, paragraphs: Paragraphs, heading: str = "") -> str:
        notes = [*change.obstacles, *change.skipped]
        more = [f"… and {len(notes) - _SHOWN_NOTES} more"] if len(notes) > _SHOWN_NOTES else []
        return self._session.documents.phrasing.named(
            page([*paragraphs, [*notes[:_SHOWN_NOTES], *more], [change.closing]], heading)
        )


def _as_json(value: object) -> object:
    return value.to_json() if isinstance(value, Hit) else str(value) if isinstance(value, Path) else value
