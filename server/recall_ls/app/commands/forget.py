"""`forget`: removes memories after a preview, and on request every copy that we hold."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from recall_ls.app.workspace.request import Request, Unknown
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.leftovers import leftovers
from recall_ls.app.write.preview import Paragraphs, changed_files
from recall_ls.app.write.versions import catch_up
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import Plan
from recall_ls.core.text.lines import split_lines
from recall_ls.core.upkeep.memory import Memory, by_collection, named
from recall_ls.disk.cache import clear_analysis
from recall_ls.disk.journal.purging import purge
from recall_ls.disk.journal.reading import moved_lately
from recall_ls.disk.journal.recording import Label
from recall_ls.disk.known_facts import clear_facts
from recall_ls.disk.lock import locked
from recall_ls.disk.recall_log import revising
from recall_ls.disk.user_folders import cache_folder

_WAY_BACK = Advice(Remedy("undo"), " takes that back.")
_PURGING_LATE = Advice(
    "If it was forgotten or deleted earlier, the journal may still have a copy. Bring the memory back with ",
    Remedy("undo"),
    " or ",
    Remedy("restore"),
    ", and then purge it.",
)
_PURGE_NOTE = (
    "This cannot be undone. The text is removed from the journal, its name is removed from the recall log, and the "
    "cached vectors are deleted. Copies in git, in backups or in an assistant's transcripts stay."
)


def plan(request: Request, refs: Sequence[str], *, for_good: bool = False) -> Change:
    try:
        chosen = list(dict.fromkeys(map(request.resolve, refs)))
    except Unknown as error:
        raise RecallError(joined([str(error), _PURGING_LATE if for_good else ""])) from None
    groups = by_collection(chosen)

    def intent(location: Location) -> Plan:
        some = groups[location]
        return some[0].plan_forgetting(request.writable(location), some, partial(moved_lately, location.path))

    def remove_copies() -> None:
        """First, since a run that is cut short can be repeated only while the memory is there."""
        for location, some in groups.items():
            with locked(location.path):
                catch_up(request.workspace, location)
                erasure = some[0].erasure(request.writable(location), some, partial(moved_lately, location.path))
                revising.purge(location.path, erasure.topics, erasure.ids)
                purge(erasure, {step.path for step in intent(location).changes})
        _clear_caches()

    def report(_: object) -> Report:
        if for_good:  # Another process may have filled them meanwhile.
            _clear_caches()
        return Report(done)

    def describe(plans: Mapping[Location, Plan]) -> Paragraphs:
        linking = [f"  {line}" for some in groups.values() for line in _still_linking(request, some, plans)]
        return [
            *changed_files(plans),
            ["These places link to what you are forgetting, and will not be changed:", *linking] if linking else [],
            [_PURGE_NOTE] if for_good else [],
        ]

    name = named(chosen)
    if for_good:  # A file's name may tell what it said.
        label = Label(f"Forget {len(chosen)} {'memory' if len(chosen) == 1 else 'memories'} for good", is_final=True)
        title, done = f"Forget {name} for good", f"Forgot {name} for good."
    else:
        label = Label(f"Forget {named(chosen, for_journal=True)}", needs_journal=True)
        title, done = f"Forget {name}", joined([f"Forgot {name}.", _WAY_BACK])
    return Change(
        request.workspace,
        label,
        {location: partial(intent, location) for location in groups},
        report,
        title,
        describe,
        begin=remove_copies if for_good else None,
        notes=leftovers(request, chosen, is_purge=for_good),
    )


def _clear_caches() -> None:
    from recall_ls.search.embedding.cache import clear_vectors  # It loads NumPy.

    clear_vectors(cache_folder())
    clear_facts()
    clear_analysis()


def _still_linking(request: Request, memories: list[Memory], plans: Mapping[Location, Plan]) -> Iterator[str]:
    changes = (change for one in plans.values() for change in one.changes)
    left = {change.path: set(split_lines(change.texts[1] or "")) for change in changes}
    home = memories[0].collection
    for collection in dict.fromkeys([home, *map(request.read, request.scope.locations)]):
        for file, line in dict.fromkeys(memories[0].mentions(collection, memories)):
            if file.path not in left or file.document.line(line) in left[file.path]:
                yield f"{home.name(file.path) if collection is home else file.path}:{line + 1}"
