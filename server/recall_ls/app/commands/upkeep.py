"""The actions of upkeep: `keep`, `pin`, `archive` and the rest, on whole memories."""

from collections.abc import Mapping, Sequence
from functools import partial

from recall_ls.app.workspace.request import Request
from recall_ls.app.write.backlinks import with_backlinks
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Intent
from recall_ls.app.write.leftovers import leftovers
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import Action, Decision, Wording
from recall_ls.core.text.wording import clipped, counted
from recall_ls.core.upkeep.memory import Memory, Settled, by_collection, named
from recall_ls.disk.journal.reading import moved_lately
from recall_ls.disk.journal.recording import Label


def plan(request: Request, decisions: Sequence[Decision], days: int, settled: Settled) -> Change:
    actions = dict[Memory, Action]()
    for ref, action, *_ in decisions:
        if actions.setdefault(request.resolve(ref), action) is not action:
            raise RecallError(f"{clipped(ref, 40)} is given two different actions.")

    def intent(location: Location, some: list[Memory]) -> Plan:
        here, moved = {one: actions[one] for one in some}, partial(moved_lately, location.path)
        return some[0].plan_upkeep(request.writable(location), here, request.workspace.now(), days, moved, settled)

    intents: dict[Location, Intent] = {at: partial(intent, at, some) for at, some in by_collection(actions).items()}
    moving = (one for one, action in actions.items() if one.whole_files and action in (Action.ARCHIVE, Action.PROMOTE))
    for home in by_collection(moving):
        intents = with_backlinks(request, intents, home)
    retired = [one for one, action in actions.items() if action in (Action.ARCHIVE, Action.SUPERSEDE)]
    kinds = set(actions.values())
    verb = kinds.pop().capitalize() if len(kinds) == 1 else "Review"
    return Change(
        request.workspace,
        Label(f"{verb} {named(list(actions), for_journal=True)}"),
        intents,
        lambda _: Report(_done(actions, days)),
        f"{verb} {named(list(actions))}",
        notes=leftovers(request, retired),
    )


def _done(actions: Mapping[Memory, Action], days: int) -> str:
    groups: dict[tuple[str, Wording], list[Memory]] = {}
    for memory, action in actions.items():
        groups.setdefault((memory.noun, memory.wording(action)), []).append(memory)
    return " ".join(
        wording.done.format(some=named(some), days=counted(days, "day"), place=wording.place)
        for (_, wording), some in groups.items()
    )
