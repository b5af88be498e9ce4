"""Which memory may be sent to the model of the host that calls, and which it has already."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from recall_ls.app.workspace import Workspace
from recall_ls.core.hosts.callers import Caller
from recall_ls.core.hosts.host import Host, Location, SwitchedOff
from recall_ls.disk.paths import real


class Reach:
    """`memories` are the folders that the user named. As everywhere, they replace the default topic folders."""

    def __init__(self, workspace: Workspace, caller: Caller, start: Path, memories: Sequence[Path]) -> None:
        self.caller, self.start = caller, real(start)
        self._discovery = workspace.discovery(memories)
        found = self._discovery.scope(start)
        self.notes = list(caller.own.notes(self._discovery.system, self.start)) if caller.own and found.notes else []
        """Those of the scope that come from the calling host."""
        self._own = None if any(isinstance(note, SwitchedOff) for note in self.notes) else caller.own
        self.scope = found._replace(locations=[one for one in found.locations if self._admits(one)])
        self.withheld = [one for one in found.locations if one not in self.scope.locations and one.path.is_dir()]

    def leaves(self, path: Path) -> bool:
        """Whether a file in scope is a link into memory that is not."""
        target = real(path)
        if target == path or any(one.part_of(path) for one in self._discovery.given):
            return False
        owner = self._discovery.owner(target)
        return owner is not None and real(owner.path) not in {real(one.path) for one in self.scope.locations}

    def is_loaded(self, path: Path) -> bool:
        return real(path) in self._loaded

    @cached_property
    def _loaded(self) -> set[Path]:
        system = self._discovery.system
        return {real(path) for path in self.caller.loads(system, self.start) if system.exists(path)}

    def _admits(self, location: Location) -> bool:
        host, target = location.host, real(location.path)
        if location in self._discovery.given or host.records:
            return True
        if not self._is_the_project_s(host, location.path):
            return host is self._own or self._is_the_project_s(host, target)
        # A link that came with a clone must not pass other memory off as the project's.
        owner = self._discovery.owner(target / "any.md") if target != location.path else None
        return owner is None or self._is_the_project_s(owner.host, owner.path)

    def _is_the_project_s(self, host: Host, folder: Path) -> bool:
        """The user's home is no project."""
        project, system = host.project_of(folder), self._discovery.system
        if project is None or host.is_private or system.is_same(project, system.home):
            return False
        return self.start.is_relative_to(real(project))
