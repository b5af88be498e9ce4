"""`projects`: the memory that hosts keep for every project of the user."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from recall_ls.app.check.checker import Checker
from recall_ls.app.reports.loads import loads
from recall_ls.app.reports.status import topic_count
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.findings import Severity
from recall_ls.core.hosts.host import Location, Owner, Stranded
from recall_ls.core.text.wording import counted
from recall_ls.disk.paths import from_home


def projects(workspace: Workspace) -> dict[str, Sequence[dict[str, Any]]]:
    discovery = workspace.discovery()
    found = ((one, one.host.project_for(discovery.system, one.path)) for one in discovery.of_all_projects())
    return {"projects": [_row(workspace, location, project) for location, project in found]}


def _row(workspace: Workspace, location: Location, project: Owner) -> dict[str, Any]:
    # With a workspace of its own, a server does not hold on to every project's files.
    workspace = workspace.fresh()
    collection = workspace.collection(replace(location, project=project.path if project.exists else None))
    checker = Checker(workspace)
    checker.update(collection)
    counts = Counter(one.severity for findings in checker.all_files(collection).values() for one in findings)
    return {
        "path": str(location.path),
        "host": location.host.id,
        "project": project.path and str(project.path),
        "project_exists": project.exists,
        "files": topic_count(collection),
        "bytes": sum(map(_size, collection.files)),
        "loads": loads(collection),
        "findings": {severity.value: counts[severity] for severity in Severity},
    }


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0


def adoptable(request: Request) -> list[dict[str, str]]:
    """The folders whose project is gone, and that no project has adopted. The likeliest comes first."""
    discovery, workspace = request.discovery, request.workspace.fresh()
    likely = {note.folder: note.was for note in request.scope.notes if isinstance(note, Stranded)}
    folders = [workspace.collection(location) for location in discovery.of_all_projects()]
    adopted = tuple(f"/{name}" for folder in folders for name in folder.topic_records.adopted)
    choices = []
    for folder in sorted(folders, key=lambda folder: folder.root not in likely):
        was = likely.get(folder.root) or folder.host.project_for(discovery.system, folder.root).was
        if was and folder.files and not folder.root.as_posix().endswith(adopted):
            detail = counted(topic_count(folder), "topic") + "; may be this project before it moved" * (
                folder.root in likely
            )
            choices.append({"folder": str(folder.root), "name": from_home(was), "detail": detail})
    return choices
