"""`history`: the changes to one project's memory, ours and other programs'."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.app.workspace.request import Request
from recall_ls.app.write.commit import project_at
from recall_ls.app.write.preview import difference, shown
from recall_ls.app.write.versions import keep_versions, vanished_folders
from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.markdown.document import parse
from recall_ls.core.operations import CreateFile, DeleteFile, Operation, RenameFile
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.ids import mentioned_ids
from recall_ls.core.text.wording import clipped, counted, one_line
from recall_ls.core.upkeep.entry import EntryMemory, quoted
from recall_ls.disk.journal.files import OTHERS, OURS, JournalFile, JournalKind, journal_files, key_of
from recall_ls.disk.journal.reading import ChangeHeader, Damaged, read_header, read_steps

HISTORY_LIMIT = 20

_LISTED_LINES = 6, 30
"""In a list of changes: the most changed lines of one file, and of one change."""
_ALL_LINES = 2000, 20_000
_FATES: dict[type[Operation], str] = {CreateFile: "deleted", DeleteFile: "created", RenameFile: "renamed"}
"""By the inverse."""


class Past(NamedTuple):
    id: str
    parts: dict[JournalFile, ChangeHeader]
    """One for each folder."""
    is_undone: bool

    @property
    def header(self) -> ChangeHeader:
        return next(iter(self.parts.values()))

    @property
    def is_ours(self) -> bool:
        return next(iter(self.parts)).kind in OURS


class History(NamedTuple):
    changes: list[dict[str, Any]]
    """The newest first."""
    damaged: list[str]


class Titles:
    """The journal names an entry by its ID. A user is shown its words, from the store or from a change seen so far."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._texts: list[str] = []

    def of(self, past: Past, inverses: Sequence[Operation]) -> str:
        if not past.is_ours:
            return _summary(inverses)
        title, store = past.header.title, self._request.scope.store
        if not (store and (ids := mentioned_ids(title))):
            return title
        self._texts += (text for one in inverses if one.path.suffix != ".json" for text in one.texts if text)
        for id_ in ids:
            earlier = ((one.node, text) for text in self._texts if id_ in text for one in parse(text).entries())
            name = EntryMemory(self._request.read(store), id_).name
            if name == id_:
                name = next((quoted(one.text, text) for one, text in earlier if one.id == id_), id_)
            title = title.replace(id_, name)
        return title


def history(request: Request, limit: int = HISTORY_LIMIT, change: str | None = None) -> History:
    """With the ID of a change, only that one, and all of its differences."""
    found, titles = History([], []), Titles(request)
    folders = look_for_changes(request)
    for past in [named_change(request, change, folders)] if change else past_changes(request, folders):
        if len(found.changes) >= limit:
            break
        try:
            found.changes.append(_as_json(whole(past), titles, _ALL_LINES if change else _LISTED_LINES))
        except Damaged as error:
            found.damaged.append(str(error))
    return found


def others_changes(request: Request, limit: int) -> list[dict[str, Any]]:
    """The newest that are on record. A view or a review goes on without those that cannot be read."""
    found = []
    with suppress(RecallError):
        folders = [*request.scope.locations, *vanished_folders(request.discovery, request.scope)]
        changes = past_changes(request, folders, with_ours=False)
        for past in islice((one for one in changes if isinstance(one, Past)), limit):
            with suppress(Damaged):
                found.append(_as_json(past, Titles(request), (0, 0)))
    return found


def look_for_changes(request: Request) -> list[Location]:
    """Brings the journal up to date with the request's folders, and gives them, with those that have vanished."""
    gone = [] if request.is_narrowed else vanished_folders(request.discovery, request.scope)
    for location in (folders := [*request.scope.locations, *gone]):
        keep_versions(request.workspace, location, begin=False)
    return folders


def past_changes(
    request: Request, others_in: Collection[Location] = (), *, with_ours: bool = True
) -> Iterator[Past | Damaged]:
    """Ours, and other programs' in those folders; the newest first. A shared folder has other projects' changes too."""
    given, project = request.discovery.given, project_at(request.start)
    keys, watched = {key_of(one.path): one for one in request.scope.locations}, {key_of(one.path) for one in others_in}
    own = {
        key for key, one in keys.items() if one in given or not one.is_shared or request.start.is_relative_to(one.path)
    }
    for id_, group in groupby(journal_files(), lambda file: file.id):
        files, parts = list(group), {}
        written = [
            one for one in files if (with_ours and one.kind in OURS) or (one.kind in OTHERS and one.key in watched)
        ]
        try:
            parts = {file: header for file in written if (header := read_header(file))}
        except Damaged as error:
            yield from [error] if any(file.key in keys or file.key in watched for file in written) else []
        if any(one.kind in OTHERS or one.key in own or header.project == project for one, header in parts.items()):
            yield Past(id_, parts, any(file.kind is JournalKind.UNDONE for file in files))


def named_change(request: Request, id_: str, others_in: Collection[Location]) -> Past:
    found = next((one for one in past_changes(request, others_in) if isinstance(one, Past) and one.id == id_), None)
    if found is None:
        raise unknown_change(id_)
    return found


def unknown_change(id_: str) -> RecallError:
    message = f"No change in this project has the ID {clipped(id_, 40)}. "
    return RecallError(Advice(message, Remedy("history"), " lists them."))


def whole(past: Past | Damaged) -> Past:
    if isinstance(past, Damaged):
        raise past
    return past


def described(change: Mapping[str, Any]) -> Iterator[str]:
    """The differences of one of the history's changes, laid out as a preview's are."""
    for one in change["differences"]:
        to = f" to {Path(one['to']).name}" if one["to"] else ""
        yield one_line(mask_secrets(f"  {one['name']} ({one['change']}{to})"))
        yield from (f"    {one_line(line)}" for line in one["lines"])
        if one["more"] and one["lines"]:
            yield f"    … and {one['more']} more"


def _summary(inverses: Sequence[Operation]) -> str:
    """It is made from the steps each time, so that a purge leaves it true."""
    paths: dict[str, list[Path]] = {fate: [] for fate in ("deleted", "edited", "renamed", "created")}
    for one in inverses:
        paths[_FATES.get(type(one), "edited")].append(one.to if isinstance(one, RenameFile) else one.path)
    clauses = [
        f"{fate} {one_line(mask_secrets(some[0].name)) if len(set(some)) == 1 else counted(len(set(some)), 'file')}"
        for fate, some in paths.items()
        if some
    ]
    return f"Another program {' and '.join(filter(None, [', '.join(clauses[:-1]), *clauses[-1:]]))}"


def _as_json(past: Past, titles: Titles, most_lines: tuple[int, int]) -> dict[str, Any]:
    steps = [(header.folder, inverse) for file, header in past.parts.items() for inverse in read_steps(file).inverses]
    inverses = [inverse for _, inverse in steps]
    paths = (path for one in inverses for path in ([one.to, one.path] if isinstance(one, RenameFile) else [one.path]))
    return {
        "id": past.id,
        "at": past.header.at,
        "title": titles.of(past, inverses),
        "by": "recall-ls" if past.is_ours else "another program",
        "files": list(map(str, dict.fromkeys(paths))),
        "differences": list(_differences(steps, *most_lines)),
        "undone": past.is_undone,
        "undoes": past.header.undoes or None,
    }


def _differences(steps: Sequence[tuple[Path, Operation]], each: int, room: int) -> Iterator[dict[str, Any]]:
    """Records are named, and not quoted."""
    for folder, inverse in steps:
        step = inverse.inverse()
        changed = [] if step.path.suffix == ".json" else difference(step)
        lines = [shown(line, *step.texts) for line in changed[: min(each, room)]]
        room -= len(lines)
        yield {
            "path": str(step.path),
            "name": step.path.relative_to(folder).as_posix() if folder in step.path.parents else str(step.path),
            "change": _FATES.get(type(inverse), "edited"),
            "to": str(step.to) if isinstance(step, RenameFile) else None,
            "lines": lines,
            "more": len(changed) - len(lines),
        }
