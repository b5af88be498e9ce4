"""The commands that write only after a yes: given with the command, for an earlier preview, or in the editor."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from recall_ls.app.write.preview import Proposal
from recall_ls.core.errors import RecallError
from recall_ls.lsp.arguments import Arguments
from recall_ls.lsp.places import named_start
from recall_ls.lsp.session import Session

ARGUMENTS = ("dryRun", "yes", "plan")

_KEPT_PREVIEWS = 4
_SHOWN_NOTES = 50


class Previews:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._kept: dict[str, Proposal] = {}
        self._numbers = count(1)

    async def run(self, given: Arguments, propose: Callable[[Path], Proposal]) -> dict[str, Any]:
        dry_run, yes = given.flag("dryRun"), given.flag("yes")
        proposal = await self._proposal(given, propose)
        preview = _as_text(proposal, self._session.documents.advice.reworded(proposal.closing))
        result = {"preview": preview, "pending": True, "plan": None, "applied": False, "summary": ""}
        if proposal.apply is None:
            if not dry_run:
                await self._session.read(proposal.sweep)
            return result | {"pending": False, "summary": preview, "message": proposal.message}
        if dry_run:
            return result | {"plan": self._keep(given.command, proposal), "message": proposal.message}
        if not yes and not await self._session.window.ask_to_apply(f"{preview}\n\n{proposal.message}"):
            return result | {"message": "Cancelled. Nothing was written."}
        await self._session.read(proposal.sweep)
        report = await self._session.write(proposal.apply)
        if report.failures:
            raise RecallError(" ".join([*report.failures, f"Only this was done. {report.message}."]))
        summary = "\n\n".join(filter(None, [report.summary, proposal.closing]))
        return result | {"pending": False, "applied": report.changed, "summary": summary, "message": report.message}

    async def _proposal(self, given: Arguments, propose: Callable[[Path], Proposal]) -> Proposal:
        plan = given.optional("plan", str)
        if plan is None:
            root = named_start(self._session, given)
            return await self._session.read(lambda: propose(root))
        if not plan.startswith(given.command) or plan not in self._kept:
            raise RecallError("That preview has expired. Ask for a new one.")
        return self._kept[plan]

    def _keep(self, command: str, proposal: Proposal) -> str:
        name = f"{command}#{next(self._numbers)}"
        self._kept = dict([*self._kept.items(), (name, proposal)][-_KEPT_PREVIEWS:])
        return name


def _as_text(proposal: Proposal, closing: str) -> str:
    notes = [*proposal.obstacles, *proposal.warnings]
    more = [f"… and {len(notes) - _SHOWN_NOTES} more"] if len(notes) > _SHOWN_NOTES else []
    return "\n\n".join(filter(None, [proposal.preview, "\n".join([*notes[:_SHOWN_NOTES], *more]), closing]))
