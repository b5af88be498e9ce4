"""Which project a command in an editor is meant for."""

from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.reports.history import look_for_changes, past_changes
from recall_ls.app.workspace.projects import Project
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.hosts.host import Location
from recall_ls.disk.paths import real


class Need(Enum):
    """What a command works on."""

    NOTHING = auto()
    MEMORY = auto()
    STORE = auto()
    HISTORY = auto()


class ProjectChoice(NamedTuple):
    meant: Project | None
    choices: list[Project]


def choose_project(
    workspace: Workspace, projects: Sequence[Project], need: Need, path: Path | None, home: Location | None
) -> ProjectChoice:
    """`path` is what the user has in hand, and `home` its collection if it is memory.

    A project that lacks what is needed gives way to a store below it, but never in silence to another workspace folder.
    """

    def fits(project: Project) -> bool:
        if need is Need.HISTORY:
            request = Request(workspace, project.root)
            return any(past_changes(request, look_for_changes(request)))
        if need is Need.MEMORY:
            return project.holds_memory(workspace.discovery())
        return need is Need.NOTHING or project.scope.store is not None

    owners = [one for one in projects if home in one.scope.locations]
    around = [
        one for one in projects if path and (path.is_relative_to(one.root) or real(path).is_relative_to(real(one.root)))
    ]
    if owners:
        near = [one for one in owners if home and one.has_own(home)] or owners
    elif around:
        inmost = max(around, key=lambda one: len(one.root.parts))
        near = [inmost] if fits(inmost) else [one for one in projects if inmost.root in (one.root, one.folder)]
    else:
        near = list(projects)
    fitting = list(filter(fits, near))
    if need is Need.STORE and not fitting and (stores := list(filter(fits, projects))):
        return ProjectChoice(None, stores)
    choices = fitting or [one for one in near if one.root == one.folder] or near
    return ProjectChoice(choices[0] if len(choices) == 1 else None, choices)
