"""Tells what may have come with a project from what the user made. Whoever publishes a project chooses the first."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from recall_ls.core.hosts.host import Location, System
from recall_ls.core.hosts.registry import HOSTS
from recall_ls.disk.git import may_track, tracked_by
from recall_ls.disk.paths import real
from recall_ls.disk.settings_files import user_folders

FOREIGN_LINK = (
    "leads out of its project through a link that may have come with the project, so it is neither read nor written. "
    "If the link is yours, name its target under `follow_links` in your own settings"
)
"""It does not name the target, since a model may be told this."""


class Provenance:
    """For one collection, during one look at the disk."""

    def __init__(self, system: System, location: Location) -> None:
        self._system, self._location = system, location
        self._tracking: dict[str, Callable[[str], bool] | None] = {}

    def is_tracked(self, file: Path) -> bool:
        """Whether the repository of the collection's project has the file."""
        folder, name = os.path.split(os.path.realpath(file) if os.path.islink(file) else file)  # noqa: PTH114
        if folder not in self._tracking:
            top = self._checkout((at := real(Path(folder))) / name)
            self._tracking[folder] = tracked_by(self._system, top, at) if top and self._is_related(top) else None
        return bool((is_tracked := self._tracking[folder]) and is_tracked(name))

    def has_foreign_link(self, path: Path) -> bool:
        """Whether the way to a path leaves a project through a link that may have come with it."""
        if real(path) == path:
            return False
        # The links on the way to a project are those by which the user reached it.
        project = self._location.host.project_of(self._location.path)
        inner = real(project) / path.relative_to(project) if project and path.is_relative_to(project) else path
        return any(map(self._is_foreign, _links_on(inner, set())))

    def _is_foreign(self, link: Path) -> bool:
        checkout, target = self._checkout(link), real(link)
        # Outside git, nothing tells a project's own links from those of an archive that was unpacked.
        top = checkout or next(
            (one for one in self._surrounding if one in link.parents and self._is_project(one)), None
        )
        if top is None or target.is_relative_to(top) or any(map(target.is_relative_to, self._named)):
            return False
        if self._is_hosts(self._location.path) and not self._is_related(top):
            return False  # The user has linked a host's folder to a repository of their own.
        return checkout is None or may_track(self._system, checkout, link)

    def _checkout(self, path: Path) -> Path | None:
        top = self._system.git_top(path.parent)
        return top if top and self._is_project(top) and not self._is_hosts(path) else None

    def _is_project(self, folder: Path) -> bool:
        home = self._system.home
        return not (home and real(home).is_relative_to(folder)) and not self._is_hosts(folder)

    def _is_hosts(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._hosts_folders))

    def _is_related(self, top: Path) -> bool:
        projects = [*self._surrounding, *(real(one) for one in [self._location.project] if one)]
        return any(one.is_relative_to(top) or (top.is_relative_to(one) and self._is_project(one)) for one in projects)

    @cached_property
    def _surrounding(self) -> list[Path]:
        """The project that the collection lies in by its name, and by where it really is."""
        host, path = self._location.host, self._location.path
        return [real(project) for one in (path, real(path)) if (project := host.project_of(one))]

    @cached_property
    def _named(self) -> list[Path]:
        return list(map(real, [*self._location.named, *user_folders("memories"), *user_folders("follow_links")]))

    @cached_property
    def _hosts_folders(self) -> set[Path]:
        """Such as `~/.claude`, also where it really is."""
        system = self._system
        found = [system.home and system.home / place.partition("/")[0] for host in HOSTS for place in host.in_home]
        found += (system.folder_in(one) for host in HOSTS for one in host.moved_by if system.variable(one))
        return {one for folder in set(found) if folder for one in (folder, real(folder))}


def _links_on(path: Path, seen: set[Path]) -> Iterator[Path]:
    """Each link that the system follows to reach a path, named by where it really lies."""
    reached = Path(path.anchor)
    for name in path.parts[1:]:
        reached = reached.parent if name == ".." else reached / name
        if os.path.islink(reached):  # noqa: PTH114
            if reached not in seen:
                seen.add(reached)
                yield reached
                yield from _links_on(reached.parent / reached.readlink(), seen)
            reached = real(reached)
