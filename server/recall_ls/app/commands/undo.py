"""`undo`: takes back one of our changes."""

from functools import partial
from pathlib import Path

from recall_ls.app.reports.history import Past, Titles, look_for_changes, named_change, past_changes, whole
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Outcome
from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.plans.undoing import plan_undo
from recall_ls.core.text.wording import clipped
from recall_ls.disk.journal.files import OURS, journal_files
from recall_ls.disk.journal.reading import mark_undone, read_header, read_steps
from recall_ls.disk.journal.recording import Label
from recall_ls.disk.removal import remove_empty


def plan(request: Request, id_: str | None = None) -> Change:
    """Without an ID, each undo goes one change further back. The ID of an undo makes its change again."""
    standing = (one for one in map(whole, past_changes(request)) if not (one.is_undone or one.header.undoes))
    past = _named(request, id_) if id_ else next(standing, None)
    if past is None:
        return Change.nothing(request.workspace, request.scope.locations, "Nothing to undo.")
    title = past.header.title
    if past.header.is_final:
        message = f"“{title}” left no copy, and cannot be taken back. To undo an earlier change, find it with "
        raise RecallError(Advice(message, Remedy("history"), "."))
    # They are read once, since the undo's own record may push them out of the journal.
    steps = {_location(request, header.folder): read_steps(file) for file, header in past.parts.items()}
    intents = {
        at: partial(plan_undo, part.inverses, request.workspace.content, at.host.index) for at, part in steps.items()
    }

    shown = Titles(request).of(past, [inverse for part in steps.values() for inverse in part.inverses])

    def report(_: Outcome) -> Report:
        remove_empty([folder for part in steps.values() for folder in part.made])
        _mark(past.id, is_undone=True)
        return Report(f"Took back: {shown}.")

    label = Label(f"Undo “{clipped(title, 200)}”", undoes=past.id, needs_journal=True)
    return Change(request.workspace, label, intents, report, f"Undo: {shown}")


def _named(request: Request, id_: str) -> Past:
    found = named_change(request, id_, look_for_changes(request))
    if not found.is_ours:
        message = f"{id_} is another program's change, and recall-ls can undo only its own. "
        raise RecallError(Advice(message, Remedy("restore", (id_,)), " brings back what it deleted or rewrote."))
    if found.is_undone:
        raise RecallError(f"“{found.header.title}” has been taken back already.")
    return found


def _location(request: Request, folder: Path) -> Location:
    """It gives the lock, and the project to file the undo under."""
    if not folder.is_dir():
        raise RecallError(f"{folder} is gone, so the change cannot be taken back.")
    known = (one for one in request.scope.locations if one.path == folder)
    return next(known, None) or Location(
        folder, request.workspace.discovery([folder]).given[0].host, project=request.start
    )


def _mark(id_: str, *, is_undone: bool) -> None:
    """With an undo taken back, the change that it took back stands again."""
    files = [file for file in journal_files() if file.id == id_ and file.kind in OURS]
    for file in files:
        mark_undone(file, is_undone=is_undone)
    if files and (header := read_header(files[0])) and header.undoes and header.undoes < id_:
        _mark(header.undoes, is_undone=not is_undone)
