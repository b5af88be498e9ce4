"""The commands that read memory: search, recall, what is said of a file, and the overview."""

from collections.abc import Callable
from typing import Any

from recall_ls.app.recall.about import about
from recall_ls.app.recall.service import SEARCH_LIMIT, TOPIC_LIMIT
from recall_ls.app.reports.overview import overview
from recall_ls.disk.discovery import Scope
from recall_ls.disk.listing import require_existing
from recall_ls.lsp.arguments import Arguments
from recall_ls.lsp.places import named_path, named_scope, named_start
from recall_ls.lsp.session import Session
from recall_ls.lsp.survey import with_locations

MODEL_SECONDS = 5
"""How long a topic's recall waits for a model that is on disk."""

_BY_KEYWORDS = "This answer goes by keywords only"
_NOTICES = {"off": f"{_BY_KEYWORDS}: the model is turned off.", "failed": f"{_BY_KEYWORDS}: the model failed to load."}


class Browsing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._workspace, self._survey = session.workspace, session.documents.survey

    async def search(self, given: Arguments) -> dict[str, Any]:
        scope, request = self._scope(given), (given.required("query", str), given.number("limit", SEARCH_LIMIT))
        answer = await self._session.read(lambda: self._session.recall.search(scope(), *request))
        self._session.follow_model()
        return answer.to_json()

    async def topic(self, given: Arguments) -> dict[str, Any]:
        scope, request = self._scope(given), (given.required("query", str), given.number("limit", TOPIC_LIMIT))
        recall = self._session.recall
        answer = await self._session.read(lambda: recall.topic(scope(), *request, model_seconds=MODEL_SECONDS))
        self._session.follow_model()
        notice = _NOTICES.get(recall.model().state, f"{_BY_KEYWORDS}: the model is not ready yet.")
        is_told = answer.mode == "keyword" and self._session.capabilities.command_names
        return answer.to_json() | ({"notice": notice} if is_told else {})

    async def about(self, given: Arguments) -> dict[str, Any]:
        workspace, file = self._workspace, require_existing(named_path(self._session, given.required("path", str)))

        def hits() -> list[dict[str, Any]]:
            # Outside git, only a workspace folder tells where the project's top is, so its locations come first.
            around = (scope for folder, scope in self._survey.now().items() if file.is_relative_to(folder))
            scope = with_locations(
                Scope(None, []), (at for one in (*around, workspace.scope(file)) for at in one.locations)
            )
            return [hit.to_json() for hit in about(workspace, self._session.checker, scope, file)]

        return {"hits": await self._session.read(hits)}

    async def memory(self, given: Arguments) -> dict[str, Any]:
        documents = self._session.documents
        start, is_named = named_start(self._session, given), bool(given.optional("root", str))
        # As they are being checked: with another project or other settings, each look would make a new snapshot.
        checked = {home: home for home in documents.homes()}
        opened = [document.home for document in documents.memory() if document.home]

        def look() -> dict[str, Any]:
            scopes = self._survey.now()
            if is_named:
                scopes = {start: scopes.get(start) or self._workspace.scope(start)}
            else:
                for home in opened:
                    project = home.project or home.path
                    scopes[project] = with_locations(scopes.get(project, Scope(None, [])), [home])
            for project, scope in scopes.items():
                scopes[project] = scope._replace(locations=[checked.get(one, one) for one in scope.locations])
            return overview(self._workspace, self._session.checker, scopes)

        result = await self._session.read(look)
        if not checked.keys() >= set(self._survey.homes):
            self._session.follower.wake()
        reworded = documents.advice.reworded
        for finding in (one for folder in result["folders"] for file in folder["files"] for one in file["findings"]):
            finding["message"] = reworded(finding["message"])
        return result

    def _scope(self, given: Arguments) -> Callable[[], Scope]:
        """A workspace folder takes in the stores below it. With no `root`, the request is about all such folders."""
        scope, start = named_scope(self._session, given), named_start(self._session, given)
        is_named, has_folders = bool(given.optional("root", str)), bool(given.items("memories", str))

        def widened() -> Scope:
            scopes = (one for folder, one in self._survey.now().items() if folder == start or not is_named)
            return with_locations(
                scope, (at for one in scopes for at in one.locations if at.records or not has_folders)
            )

        return widened
