"""`history` and `undo`: the changes of ours in one project, and taking one back."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change
from recall_ls.app.write.commit import Label, project_at
from recall_ls.app.write.preview import Proposal
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import RenameFile
from recall_ls.core.plans.undoing import plan_undo
from recall_ls.core.text.wording import clipped
from recall_ls.disk.journal.files import JournalFile, JournalKind, journal_files, key_of
from recall_ls.disk.journal.reading import ChangeHeader, Damaged, mark_undone, read_header, read_steps
from recall_ls.disk.removal import remove_empty

HISTORY_LIMIT = 20


class _Past(NamedTuple):
    id: str
    parts: dict[JournalFile, ChangeHeader]
    """One for each folder."""
    is_undone: bool

    @property
    def header(self) -> ChangeHeader:
        return next(iter(self.parts.values()))


class History(NamedTuple):
    changes: list[dict[str, Any]]
    """The newest first."""
    damaged: list[str]

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


def history(refs: Request, limit: int = HISTORY_LIMIT) -> History:
    found = History([], [])
    for past in _past(refs):
        if len(found.changes) >= limit:
            break
        try:
            found.changes.append(_as_json(_whole(past)))
        except Damaged as error:
            found.damaged.append(str(error))
    return found


def propose_undo(refs: Request, id_: str | None = None) -> Proposal:
    """Without an ID, each undo goes one change further back. The ID of an undo makes its change again."""
    past = _named(refs, id_) if id_ else next((one for one in map(_whole, _past(refs)) if _is_next(one)), None)
    if past is None:
        return Proposal("Nothing to undo.", "Nothing to undo.", None, refs.scope.locations)
    title = past.header.title
    if past.header.is_final:
        raise RecallError(
            f"“{title}” left no copy, and cannot be taken back. To undo an earlier change, give its ID, "
            "which `recall history` shows."
        )
    # They are read once, since the undo's own record may push them out of the journal.
    steps = {_location(refs, header.folder): read_steps(file) for file, header in past.parts.items()}
    intents = {
        at: partial(plan_undo, part.inverses, refs.workspace.content, at.host.index) for at, part in steps.items()
    }

    def finish() -> str:
        remove_empty([folder for part in steps.values() for folder in part.made])
        _mark(past.id, is_undone=True)
        return f"Took back “{title}”."

    label = Label(f"Undo “{clipped(title, 200)}”", undoes=past.id, needs_journal=True)
    return Change(refs.workspace, label, intents, finish).proposal("undo")


def _past(refs: Request) -> Iterator[_Past | Damaged]:
    """The newest first. A folder that all projects share has changes of others too."""
    given, project = refs.discovery.given, project_at(refs.start)
    keys = {key_of(one.path): one for one in refs.scope.locations}
    own = {key for key, one in keys.items() if one in given or not one.is_shared or refs.start.is_relative_to(one.path)}
    for id_, group in groupby(journal_files(), lambda file: file.id):
        files, parts = list(group), {}
        written = [file for file in files if file.kind in (JournalKind.OPEN, JournalKind.DONE)]
        try:
            parts = {file: header for file in written if (header := read_header(file))}
        except Damaged as error:
            yield from [error] if any(file.key in keys for file in written) else []
        if any(file.key in own or header.project == project for file, header in parts.items()):
            yield _Past(id_, parts, any(file.kind is JournalKind.UNDONE for file in files))


def _whole(past: _Past | Damaged) -> _Past:
    if isinstance(past, Damaged):
        raise past
    return past


def _is_next(past: _Past) -> bool:
    return not (past.is_undone or past.header.undoes)


def _named(refs: Request, id_: str) -> _Past:
    found = next((one for one in _past(refs) if isinstance(one, _Past) and one.id == id_), None)
    if found is None:
        raise RecallError(f"No change in this project has the ID {clipped(id_, 40)}. `recall history` lists them.")
    if found.is_undone:
        raise RecallError(f"“{found.header.title}” has been taken back already.")
    return found


def _as_json(past: _Past) -> dict[str, Any]:
    inverses = [inverse for file in past.parts for inverse in read_steps(file).inverses]
    paths = (path for one in inverses for path in ([one.to, one.path] if isinstance(one, RenameFile) else [one.path]))
    return {
        "id": past.id,
        "at": past.header.at,
        "title": past.header.title,
        "files": list(map(str, dict.fromkeys(paths))),
        "undone": past.is_undone,
        "undoes": past.header.undoes or None,
    }


def _location(refs: Request, folder: Path) -> Location:
    """It gives the lock, and the project to file the undo under."""
    if not folder.is_dir():
        raise RecallError(f"{folder} is gone, so the change cannot be taken back.")
    known = (one for one in refs.scope.locations if one.path == folder)
    return next(known, None) or Location(folder, refs.workspace.discovery([folder]).given[0].host, project=refs.start)


def _mark(id_: str, *, is_undone: bool) -> None:
    """With an undo taken back, the change that it took back stands again."""
    files = [file for file in journal_files() if file.id == id_ and file.kind in (JournalKind.OPEN, JournalKind.DONE)]
    for file in files:
        mark_undone(file, is_undone=is_undone)
    if files and (header := read_header(files[0])) and header.undoes and header.undoes < id_:
        _mark(header.undoes, is_undone=not is_undone)
