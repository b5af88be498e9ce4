"""Search for a process that ends with its answer. While nothing has changed, it reads no memory and loads no parser.

A look at the disk is kept whole in the cache, as an index, with the status of each path that the look asked about.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar, cast

from recall_ls.app.recall.hits import FilePassages, check_request, days_since, hits_of, with_id
from recall_ls.app.recall.results import Hit, SearchAnswer, Source
from recall_ls.core.files.kinds import Tier
from recall_ls.disk.cache import FEWEST_CHARACTERS, CacheFile, dumps, loads
from recall_ls.disk.footprint import note
from recall_ls.disk.paths import home_folder, real
from recall_ls.disk.status import Statuses, is_unchanged, taking_status
from recall_ls.disk.user_folders import cache_folder, settings_file, state_folder
from recall_ls.search.engine import Engine
from recall_ls.search.values import Groups, Reporter

if TYPE_CHECKING:
    from recall_ls.app.recall.candidates import Candidate, Candidates
    from recall_ls.search.library import Indexed

_SHORTEST_TOKEN = 20

_T = TypeVar("_T")


class Where(NamedTuple):
    start: Path
    memories: Sequence[Path]
    all_projects: bool


class _File(NamedTuple):
    content: FilePassages
    tier: Tier
    source: Source
    written: list[datetime | None]
    """For each passage."""


class _Kept(NamedTuple):
    statuses: Statuses
    model: str | None
    warnings: list[str]
    files: list[bytes]
    """Each is a `_File`, which is loaded only if it has a hit."""
    indexed: bytes


class _Lazy(Generic[_T]):
    def __init__(self, count: int, item: Callable[[int], _T]) -> None:
        self._count, self._item = count, item

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[_T]:
        return map(self._item, range(self._count))

    def __getitem__(self, number: int) -> _T:
        return self._item(number)


def search(where: Where, query: str, limit: int, reporter: Reporter) -> SearchAnswer:
    check_request(query, limit)
    home = home_folder()
    surroundings = real(where.start), home and real(home), settings_file(), state_folder(), os.getenv("RECALL_MODEL")
    stored = CacheFile("search", where, surroundings)
    kept: _Kept | None = stored.read()
    if kept and is_unchanged(kept.statuses):
        return _from_cache(stored, kept, query, limit, reporter)
    return _from_files(stored, where, query, limit, reporter)


def _from_cache(stored: CacheFile, kept: _Kept, query: str, limit: int, reporter: Reporter) -> SearchAnswer:
    @cache
    def file(number: int) -> _File:
        return cast(_File, loads(kept.files[number]))

    def hit_at(group: int, index: int) -> Hit:
        content, tier, source, written = file(group)
        return content.origins[index].hit(tier, days_since(written[index], datetime.now(UTC)), source)

    with closing(_engine(kept.model, reporter)) as engine:
        indexed: Indexed = loads(kept.indexed)
        indexed.groups = cast(Groups, _Lazy(len(kept.files), lambda number: file(number).content.passages))
        model = indexed.embedded_by
        matches, mode, terms = engine.search_in(indexed, query, limit)
    if indexed.embedded_by != model:
        stored.write(lambda: kept._replace(indexed=dumps(indexed)) if is_unchanged(kept.statuses) else None)
    found = [*with_id(_Lazy(len(kept.files), lambda number: file(number).content), query), *matches]
    return SearchAnswer(hits_of(found, hit_at, terms)[:limit], mode, kept.warnings)


def _from_files(stored: CacheFile, where: Where, query: str, limit: int, reporter: Reporter) -> SearchAnswer:
    from recall_ls.app.recall.candidates import candidates_in
    from recall_ls.app.workspace.workspace import Workspace
    from recall_ls.disk.listing import require_existing

    workspace = Workspace()
    with taking_status() as statuses, closing(_engine(model := workspace.model, reporter)) as engine:
        note(where.start)
        scope = workspace.scope(require_existing(where.start), where.memories)
        scope = workspace.discovery().with_all_projects(scope) if where.all_projects else scope
        memories = candidates_in(workspace, scope, None)
        files = [*memories.others, *memories.topics]
        sources = list(map(memories.source, files))
        indexed = engine.indexed(
            *([one.content.passages for one in some] for some in (memories.others, memories.topics))
        )
        matches, mode, terms = engine.search_in(indexed, query, limit)

    def to_keep() -> _Kept | None:
        if not is_unchanged(statuses) or _names_a_secret(statuses):
            return None
        packed = [dumps(_file(memories, *one)) for one in zip(files, sources, strict=True)]
        return _Kept(statuses, model, memories.warnings, packed, dumps(indexed))

    stored.remove()  # It may hold what is no longer in memory.
    if sum(len(one.file.text) for one in files) >= FEWEST_CHARACTERS:
        stored.write(to_keep)
    found = [*with_id((one.content for one in files), query), *matches]
    hits = hits_of(found, lambda group, index: memories.hit_at(files, group, index), terms)
    return SearchAnswer(hits[:limit], mode, memories.warnings)


def _engine(model: str | None, reporter: Reporter) -> Engine:
    """The model loads while the index does."""
    (engine := Engine(model, cache_folder(), reporter, wait=True)).warm_up()
    return engine


def _file(memories: "Candidates", memory: "Candidate", source: Source) -> _File:
    places = [(one.path, one.id) for one in memory.content.origins]
    dates = {place: memories.written_at(*place) for place in set(places)}
    content = memory.content._replace(passages=tuple(memory.content.passages))
    return _File(content, memory.file.tier, source, list(map(dates.__getitem__, places)))


def _names_a_secret(statuses: Statuses) -> bool:
    """Passages are masked, but the names of files cannot be."""
    from recall_ls.core.secrets import find_secrets

    return any(find_secrets(word) for word in repr(statuses).split() if len(word) > _SHORTEST_TOKEN and "." in word)
