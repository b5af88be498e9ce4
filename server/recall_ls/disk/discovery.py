"""Finds the places that hold memory, and the one owner of each file, from what the hosts say."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.hosts.host import Host, Location
from recall_ls.core.hosts.registry import HOSTS
from recall_ls.core.memory.settings import PROJECT_FILE
from recall_ls.disk.listing import NEVER_SEARCHED, FolderListing
from recall_ls.disk.paths import absolute, is_markdown, real
from recall_ls.disk.provenance import Provenance
from recall_ls.disk.settings_files import outward, root_of
from recall_ls.disk.system import LocalSystem

_HIDDEN_PLACES = {place.partition("/")[0] for host in HOSTS for place in (*host.in_project, *host.in_home)}
_TOP_NAMES = {host: {part.glob.partition("/")[0] for part in host.layout} for host in HOSTS if host.records}
_MOST_FOLDERS = 10_000


class Scope(NamedTuple):
    """What a request made from some place is about."""

    store: Location | None
    """The nearest collection that keeps records. It comes first in `locations`."""
    locations: list[Location]
    notes: tuple[str, ...] = ()
    """What hosts have to say about where their memory is."""
    start: Path | None = None


class Discovery:
    """One look at the disk. `given` are the folders that the user named in place of the default ones."""

    def __init__(self, given: Sequence[str | Path] = ()) -> None:
        self.system = LocalSystem()
        self._claimed: dict[Path, list[Location]] = {}
        self.given = _distinct(self._named(absolute(path)) for path in given)

    def scope(self, start: Path) -> Scope:
        store = self.store(start)
        here = real(start.parent if start.is_file() else start)
        found, notes = self.given, []
        if not found:
            around = self._holder(start if start.is_file() else start / "any.md")
            starts = [here, real(store.path)] if store else [here]
            if around and around != store and not around.host.project_of(around.path):
                found, starts = [around], starts[1:]  # An assistant's own folder is no project.
            found = [*found, *(one for place in dict.fromkeys(starts) for one in self._defaults(place))]
            notes = [note for place in starts[:1] for host in HOSTS for note in host.notes(self.system, place)]
        # A store may have taken over some of a folder's files.
        rivals = (rival for one in found for rival in self._rivals(one) if rival.path / rival.host.base == one.path)
        found = [*found, *filter(self.is_marked, rivals)]
        project = self.system.git_top(here) or here
        others = (one for one in _distinct(found) if one != store)
        placed = (self._placed(one, here, one.host.top(self.system, here) or project) for one in others)
        store = store and self._placed(store, here, project)
        return Scope(store, [*filter(None, [store]), *placed], tuple(notes), here)

    def of_all_projects(self) -> list[Location]:
        """The folders that hosts keep for the user's projects, as far as they have anything in them."""
        folders = (Location(folder, host) for host in HOSTS for folder in host.of_all_projects(self.system))
        return _distinct(one for one in folders if self.system.names(one.path))

    def with_all_projects(self, scope: Scope) -> Scope:
        others = (self._placed(one, None, None) for one in self.of_all_projects())
        return scope._replace(locations=_distinct([*scope.locations, *others]))

    def store(self, start: Path) -> Location | None:
        """The nearest at or above `start`, no higher than the git top level."""
        for folder in (start, *start.parents):
            for location in (Location(folder, host) for host in HOSTS if host.records):
                if self.holds_memory(location):
                    return location
            if self.system.exists(folder / ".git"):
                break
        return self.store(target) if (target := real(start)) != start else None

    def owner(self, file: Path) -> Location | None:
        """What a file belongs to, if it is memory or records. Settings go with the first folder that they apply to."""
        if root := root_of(file):
            locations = self.scope(root).locations
            return next(chain(filter(self.holds_memory, locations), locations), None)
        return self._holder(file)

    def owner_in(self, scope: Scope, file: Path) -> Location | None:
        """As `owner`, for a request in that scope. A project's settings may have made a folder memory."""
        found = next((one for one in scope.locations if self.owns(one, file)), None) or self.owner(file)
        return found and self.seen_from(found, scope)

    def seen_from(self, location: Location, scope: Scope) -> Location:
        """With the settings and the project that it has for a request in that scope."""
        if location.start:
            return location
        known = (one for one in scope.locations if one == location)
        return next(known, None) or self._placed(location, scope.start, None)

    def within(self, top: Path) -> list[Location]:
        """Every collection that has files in a folder: those around it, and those below it."""
        found = [self.store(top), self.owner(top / "any.md")]
        found += (one for one in self.given if one.path.is_relative_to(top))
        for folder, folders, files in os.walk(top):
            folders[:] = sorted(n for n in folders if n not in NEVER_SEARCHED and (n[0] != "." or n in _HIDDEN_PLACES))
            # Any folder may be a store, so only a likely one is listed.
            is_likely = any(map(is_markdown, files)) or any(host.base in folders for host in HOSTS)
            claimants = (one for one in self._claimants(Path(folder)) if is_likely or not one.host.records)
            found += (one for one in claimants if self.holds_memory(one))
        return list(dict.fromkeys(filter(None, found)))

    def holds_memory(self, location: Location) -> bool:
        if not location.records:
            return self.system.is_folder(location.path)
        if self.is_marked(location):
            return True
        listing, first = self.listing(location), location.path / location.host.layout[0].glob
        return bool(listing.files or (listing.unreadable and self.system.exists(first)))

    def unread(self, location: Location) -> Iterator[Path]:
        """The subfolders with Markdown files that the layout passes over."""
        host, is_foreign = location.host, Provenance(self.system, location).has_foreign_link
        if host.base or host.part_of("any.md"):
            for name in self.system.names(top := location.path / host.base):
                if name[0] != "." and os.path.isdir(f"{top}/{name}"):  # noqa: PTH112
                    is_passed_over = not (self.owner((folder := top / name) / "any.md") or is_foreign(folder))
                    yield from [folder] if is_passed_over and next(folder.rglob("*.md"), None) else []

    def listing(self, location: Location) -> FolderListing:
        listing = FolderListing(Provenance(self.system, location).has_foreign_link)
        for folder, deep in location.host.folders.items():
            listing.add(location.path / folder, deep=deep)
        rivals = self._rivals(location) if listing.files else []
        named = () if all(part.is_listed for part in location.host.layout) else listing.files
        unlisted = {path for path in named if (part := location.part_of(path)) and not part.is_listed}
        listing.files = {
            path: at
            for path, at in listing.files.items()
            if self._strongest([location, *rivals], path) is location and path not in unlisted
        }
        listing.skipped = {path: reason for path, reason in listing.skipped.items() if location.part_of(path)}
        listing.unreadable = {
            path: why
            for path, why in listing.unreadable.items()
            if not is_markdown(path.name) or location.part_of(path)
        }
        return listing

    def owns(self, location: Location, file: Path) -> bool:
        return bool(location.part_of(file)) and self._strongest([location, *self._rivals(location)], file) is location

    def _holder(self, file: Path) -> Location | None:
        """The file need not exist."""
        candidates = [*self.given, *(one for folder in file.parents for one in self._claimants(folder))]
        by_records = (one for one in candidates if file in (one.records, one.topic_records))
        return next(by_records, None) or self._strongest(candidates, file)

    def _placed(self, location: Location, start: Path | None, project: Path | None) -> Location:
        """The settings at `start` apply, unless it lies in another project that has its own."""
        location = replace(location, named=tuple(one.path for one in self.given))
        if location.records:
            return location
        inside = location.host.project_of(location.path)
        if inside and start and not start.is_relative_to(real(inside)) and self.system.exists(inside / PROJECT_FILE):
            start = None
        if not inside and (project is None or location.path.is_relative_to(project)):
            # The request was not made from its project, which its host may know.
            known = location.host.project_for(self.system, location.path)
            project = known.path if known.exists else project
        return replace(location, start=start, project=inside or project)

    def is_marked(self, location: Location) -> bool:
        """Whether it is a store even with no files."""
        return bool(location.records) and location.host.rank(self.system, location.path, location.host.layout[-1]) > 1

    def _strongest(self, candidates: list[Location], file: Path) -> Location | None:
        """Of equals, the first."""
        holders = [(one, part) for one in candidates if (part := one.part_of(file))]
        if len(holders) > 1:
            holders.sort(key=lambda pair: -pair[0].host.rank(self.system, pair[0].path, pair[1]))
        return holders[0][0] if holders else None

    def _rivals(self, location: Location) -> list[Location]:
        """Layouts overlap only where one host's folder is another's, or a folder in it."""
        near = dict.fromkeys([location.path.parent, location.path, location.path / location.host.base])
        return [one for folder in near for one in self._claimants(folder) if one.host is not location.host]

    def _claimants(self, folder: Path) -> list[Location]:
        if folder not in self._claimed:
            self._claimed[folder] = [Location(folder, host) for host in HOSTS if host.has(self.system, folder)]
        return self._claimed[folder]

    def _named(self, folder: Path) -> Location:
        around = (one for one in self._claimants(folder.parent) if one.host.base == folder.name)
        adopted = (Location(folder, host) for host in HOSTS if host.adopts(self.system, folder))
        return next(one for one in chain(self._claimants(folder), around, adopted) if not one.records)

    def _defaults(self, start: Path) -> Iterator[Location]:
        in_git, home = self.system.git_top(start), real(self.system.home or Path(start.anchor))
        folders = [up for up in outward(self.system, start) if in_git or up == start or not home.is_relative_to(up)]
        for host in (host for host in HOSTS if not host.records):
            found = [Location(folder, host) for folder in host.find(self.system, start)]
            top = host.top(self.system, start) or folders[-1]
            found += (one for up in reversed(folders) if up.is_relative_to(top) for one in self._in_project(host, up))
            own = host.own(self.system, start)
            yield from (one if one.path == own else replace(one, original=own) for one in found)

    def _in_project(self, host: Host, project: Path) -> Iterator[Location]:
        for place in host.in_project:
            parent = project / place.removesuffix("*")
            for folder in [parent / name for name in self.system.names(parent)] if place.endswith("*") else [parent]:
                if self.system.is_folder(folder) and host.has(self.system, folder):
                    yield Location(folder, host)


def inner_stores(top: Path) -> list[Location]:
    """The stores in the subfolders of a workspace, such as the packages of a monorepo.

    The nearest come first, so a huge tree loses only its depths. Hidden folders and links are not entered.
    """
    discovery, pending = Discovery(), deque([top])
    found: list[Location] = []
    for _ in range(_MOST_FOLDERS):
        if not pending:
            break
        folder = pending.popleft()
        with suppress(OSError), os.scandir(folder) as listing:
            entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
            likely = (Location(folder, host) for host, names in _TOP_NAMES.items() if not names.isdisjoint(entries))
            stores = [one for one in likely if discovery.holds_memory(one)]
            found += stores if folder != top else ()
            skipped = {*NEVER_SEARCHED, *(one.host.base for one in stores)}
            pending += (folder / n for n in sorted(entries) if entries[n] and n[0] != "." and n not in skipped)
    return found


def _distinct(locations: Iterable[Location]) -> list[Location]:
    """Each folder once, however many links lead to it."""
    unique: dict[tuple[Path, bool], Location] = {}
    for location in locations:
        unique.setdefault((real(location.path), bool(location.records)), location)
    return list(unique.values())
