"""What a model may be sent. The hook, every MCP tool and topic recall all go by this."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.assistant import Assistant
from recall_ls.core.assistants.registry import ASSISTANTS
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Status
from recall_ls.core.hosts.host import Host, Location, SwitchedOff
from recall_ls.core.hosts.imports import with_imports
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import topic_status
from recall_ls.disk.discovery import Scope
from recall_ls.disk.paths import real
from recall_ls.disk.settings_files import shared_with


class Policy:
    """For any model. It gets every folder that is in sight, but none whose state is unknown."""

    gives_retired = True
    """Whether a search also gives archived and superseded hits, which are labelled."""

    def obstacle(self, collection: Collection, file: MemoryFile) -> str:
        """Why a file is withheld, as a clause."""
        return "its records or settings cannot be used, so it may be superseded or excluded" * bool(collection.blocker)


ANY_MODEL = Policy()


class AssistantPolicy(Policy):
    """For a known assistant: the project's memory, its own and what the user shares with it, as far as that is live.

    `memories` are the folders that the user named. As everywhere, they replace the default topic folders.
    """

    gives_retired = False

    def __init__(self, workspace: Workspace, assistant: Assistant, start: Path, memories: Sequence[Path]) -> None:
        self.assistant, self.start = assistant, real(start)
        self.discovery = workspace.discovery(memories)
        found, own = self.discovery.scope(start), assistant.own
        notes = tuple(own.notes(self.discovery.system, self.start)) if own and found.notes else ()
        self._own = None if any(isinstance(note, SwitchedOff) for note in notes) else own
        switches = {one: self._switches(ASSISTANTS[one]) for one in shared_with(assistant.id)}
        self.owners = [ASSISTANTS[one] for one in switches if not switches[one]]
        """The assistants whose memory of this project it shares."""
        self.switched_off = [note for note in chain(notes, *switches.values()) if isinstance(note, SwitchedOff)]
        homes = [] if self.discovery.given else [one for owner in self.owners if (one := self._home_of(owner, found))]
        locations = list(filter(self.admits, dict.fromkeys([*found.locations, *homes])))
        self.shared_home = next((one for one in homes if one in locations), None)
        """Where it saves. That folder need not exist yet."""
        self.scope = found._replace(locations=locations, notes=notes)
        self.withheld = [one for one in found.locations if one not in self.scope.locations and one.path.is_dir()]

    def obstacle(self, collection: Collection, file: MemoryFile) -> str:
        if (status := topic_status(collection, file)) is not Status.ACTIVE:
            return f"it is {status}"
        if self._leaves(collection, file.path):
            return "it is a link into memory that this host is not sent"
        return super().obstacle(collection, file)

    def loaded(self, owner: Assistant | None = None) -> set[Path]:
        """Where the files really are that the assistant has already, or that `owner` would have here."""
        system, assistant, start = self.discovery.system, owner or self.assistant, self.start
        named = assistant.instructions(system, start)
        files = [
            *(with_imports(system, named) if assistant.follows_imports else named),
            *assistant.indexes(system, start),
        ]
        return {real(path) for path in set(files) if system.exists(path)}

    def _switches(self, owner: Assistant) -> list[str]:
        notes = owner.own.notes(self.discovery.system, self.start) if owner.own else ()
        return [note for note in notes if isinstance(note, SwitchedOff)]

    def _home_of(self, owner: Assistant, found: Scope) -> Location | None:
        """The folder in which the owner would save."""
        system, host, start = self.discovery.system, owner.own, self.start
        indexed = (one.parent for one in owner.indexes(system, start) if host and host.has(system, one.parent))
        if not (host and (folder := host.own(system, start) or next(indexed, None))):
            return None
        known = (one for one in found.locations if real(one.path) == real(folder) and not one.records)
        return next(known, Location(folder, host, start, system.git_top(start) or start))

    def _leaves(self, collection: Collection, path: Path) -> bool:
        if (target := collection.linked.get(path)) is None or collection.location in self.discovery.given:
            return False
        owner = self.discovery.owner(target)
        return owner is not None and real(owner.path) not in {real(one.path) for one in self.scope.locations}

    def admits(self, location: Location) -> bool:
        host, target = location.host, real(location.path)
        if location in self.discovery.given or host.records:
            return True
        if not self._is_the_project_s(host, location.path):
            is_lent = not location.is_shared and any(host is owner.own for owner in self.owners)
            return host is self._own or is_lent or self._is_the_project_s(host, target)
        # A link must not pass another assistant's memory off as the project's.
        owner = self.discovery.owner(target / "any.md") if target != location.path else None
        return owner is None or self._is_the_project_s(owner.host, owner.path)

    def _is_the_project_s(self, host: Host, folder: Path) -> bool:
        """The user's home is no project."""
        project, system = host.project_of(folder), self.discovery.system
        if project is None or host.is_private or system.is_same(project, system.home):
            return False
        return self.start.is_relative_to(real(project))


def allowed(
    workspace: Workspace, caller: Assistant | None, start: Path, memories: Sequence[Path]
) -> tuple[Scope, Policy]:
    """For a tool's caller, who may be unknown."""
    if caller is None:
        return workspace.scope(start, memories), ANY_MODEL
    policy = AssistantPolicy(workspace, caller, start, memories)
    return policy.scope, policy
