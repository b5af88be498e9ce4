"""`history`: the changes that we made in one project."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from recall_ls.app.workspace.request import Request
from recall_ls.app.write.commit import project_at
from recall_ls.core.markdown.document import parse
from recall_ls.core.operations import Operation, RenameFile
from recall_ls.core.text.ids import mentioned_ids
from recall_ls.core.upkeep.entry import EntryMemory, quoted
from recall_ls.disk.journal.files import JournalFile, JournalKind, journal_files, key_of
from recall_ls.disk.journal.reading import ChangeHeader, Damaged, read_header, read_steps

HISTORY_LIMIT = 20


class Past(NamedTuple):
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


class Titles:
    """The journal names an entry by its ID. A user is shown its words, from the store or from a change seen so far."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._texts: list[str] = []

    def of(self, past: Past, inverses: Sequence[Operation]) -> str:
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


def history(request: Request, limit: int = HISTORY_LIMIT) -> History:
    found, titles = History([], []), Titles(request)
    for past in past_changes(request):
        if len(found.changes) >= limit:
            break
        try:
            found.changes.append(_as_json(whole(past), titles))
        except Damaged as error:
            found.damaged.append(str(error))
    return found


def past_changes(request: Request) -> Iterator[Past | Damaged]:
    """The newest first. A folder that all projects share has changes of others too."""
    given, project = request.discovery.given, project_at(request.start)
    keys = {key_of(one.path): one for one in request.scope.locations}
    own = {
        key for key, one in keys.items() if one in given or not one.is_shared or request.start.is_relative_to(one.path)
    }
    for id_, group in groupby(journal_files(), lambda file: file.id):
        files, parts = list(group), {}
        written = [file for file in files if file.kind in (JournalKind.OPEN, JournalKind.DONE)]
        try:
            parts = {file: header for file in written if (header := read_header(file))}
        except Damaged as error:
            yield from [error] if any(file.key in keys for file in written) else []
        if any(file.key in own or header.project == project for file, header in parts.items()):
            yield Past(id_, parts, any(file.kind is JournalKind.UNDONE for file in files))


def whole(past: Past | Damaged) -> Past:
    if isinstance(past, Damaged):
        raise past
    return past


def _as_json(past: Past, titles: Titles) -> dict[str, Any]:
    inverses = [inverse for file in past.parts for inverse in read_steps(file).inverses]
    paths = (path for one in inverses for path in ([one.to, one.path] if isinstance(one, RenameFile) else [one.path]))
    return {
        "id": past.id,
        "at": past.header.at,
        "title": titles.of(past, inverses),
        "files": list(map(str, dict.fromkeys(paths))),
        "undone": past.is_undone,
        "undoes": past.header.undoes or None,
    }
