"""The commands that tell what memory there is, and which project is meant."""

from pathlib import Path
from typing import Any

from recall_ls.app.reports.history import HISTORY_LIMIT, described, history
from recall_ls.app.reports.overview import overview
from recall_ls.app.reports.project_choice import Need, ProjectChoice, choose_project
from recall_ls.app.reports.projects import adoptable, projects
from recall_ls.app.reports.status import status
from recall_ls.app.workspace.projects import Project
from recall_ls.app.write.preview import page
from recall_ls.core.files.kinds import Role
from recall_ls.core.hosts.host import Location
from recall_ls.disk.paths import from_home, real
from recall_ls.lsp.arguments import Arguments
from recall_ls.lsp.places import named_path, named_request, named_scope, named_start
from recall_ls.lsp.session import Session

_NEEDS = {
    **dict.fromkeys(("recall.review", "recall.maintain", "recall.topic", "recall.memory"), Need.MEMORY),
    **dict.fromkeys(("recall.initIds", "recall.migrate"), Need.STORE),
    **dict.fromkeys(("recall.undo", "recall.history", "recall.restore"), Need.HISTORY),
}


class Reporting:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._workspace, self._projects = session.workspace, session.documents.projects

    async def status(self, given: Arguments) -> dict[str, Any]:
        scope = named_scope(self._session, given)
        return await self._session.read(lambda: status(self._workspace, scope, self._session.recall.model()))

    async def projects(self, _: Arguments) -> dict[str, Any]:
        return await self._session.read(lambda: projects(self._workspace))

    async def stranded(self, given: Arguments) -> dict[str, Any]:
        request = named_request(self._session, given)
        return {"choices": await self._session.read(lambda: adoptable(request()))}

    async def history(self, given: Arguments) -> dict[str, Any]:
        request, limit = named_request(self._session, given), given.number("limit", HISTORY_LIMIT)
        name, change = self._projects.name(named_start(self._session, given)), given.optional("change", str)
        found = await self._session.read(lambda: history(request(), limit, change))
        pages = (page([[*described(one)]], one["title"]) for one in found.changes if change)
        return found._asdict() | {"project": name, "page": next(pages, None)}

    async def file(self, given: Arguments) -> dict[str, Any]:
        path = named_path(self._session, given.required("path", str))
        home, name = await self._home_of(path)
        part = home.part_of(name) if home else None
        return {"memory": part is not None, "ids": part is not None and part.role is Role.ENTRIES}

    async def memory(self, given: Arguments) -> dict[str, Any]:
        documents = self._session.documents
        start = named_start(self._session, given) if given.optional("root", str) else None
        checked, opened = {home: home for home in documents.homes()}, documents.open_homes()

        def look() -> dict[str, Any]:
            found = [one for one in self._projects.all(() if start else opened) if start in (None, one.folder)]
            found = found or ([Project(start, self._workspace.scope(start), start)] if start else [])
            # As they are being checked: with another project or other settings, each look would make a new snapshot.
            for project in found:
                project.scope.locations[:] = [checked.get(one, one) for one in project.scope.locations]
            return overview(self._workspace, self._session.checker, found, self._projects.name)

        result = await self._session.read(look)
        if not checked.keys() >= set(self._projects.homes):
            self._session.follower.wake()
        for finding in (one for folder in result["folders"] for file in folder["files"] for one in file["findings"]):
            finding["message"] = documents.phrasing.named(finding["message"])
        return result

    async def project(self, given: Arguments) -> dict[str, Any]:
        command, spelled = given.required("command", str), given.optional("path", str)
        path = named_path(self._session, spelled) if spelled else None
        home = (await self._home_of(path))[0] if path and not path.is_dir() else None
        opened, folders = self._session.documents.open_homes(), self._session.documents.folders

        def choose() -> ProjectChoice:
            found = self._projects.all([*opened, *filter(None, [home])])
            # A row of the overview is a memory folder. A project's own folder may be one too, and stands for itself.
            rows = (one for it in found for one in it.scope.locations if one.path == path and path not in folders)
            owner = home or next(rows, None)
            outside = self._projects.around(path) if path and not owner else None
            found += [outside] if outside and all(one.root != outside.root for one in found) else []
            return choose_project(self._workspace, found, _NEEDS.get(command, Need.NOTHING), path, owner)

        meant, choices = await self._session.read(choose)
        if command == "recall.search":  # It covers the whole workspace, and so needs no project of that.
            meant, choices = meant if meant and meant.folder not in folders else None, []
        return {"project": meant and self._as_json(meant), "choices": list(map(self._as_json, choices))}

    def _as_json(self, project: Project) -> dict[str, str]:
        return {"root": str(project.root), "name": self._projects.name(project.root), "detail": from_home(project.root)}

    async def _home_of(self, path: Path) -> tuple[Location | None, Path]:
        """The collection of a file, and its name there, which a link can make another."""
        documents = self._session.documents
        if document := documents.at(path):
            return document.home, document.path

        def find() -> tuple[Location | None, Path]:
            owned = ((home, name) for name in (path, real(path)) if (home := documents.owner(name)))
            return next(iter(self._workspace.names_of(real(path)).items()), None) or next(owned, (None, path))

        return await self._session.read(find)
