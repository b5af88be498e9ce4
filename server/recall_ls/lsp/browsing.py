"""The commands that read memory: search, recall, and what is said of a file."""

from collections.abc import Callable, Mapping
from typing import Any

from recall_ls.app.recall.about import about
from recall_ls.app.recall.hits import SEARCH_LIMIT, TOPIC_LIMIT
from recall_ls.app.recall.results import Hit
from recall_ls.app.workspace.projects import with_locations
from recall_ls.disk.discovery import Scope
from recall_ls.disk.listing import require_existing
from recall_ls.disk.system import LocalSystem
from recall_ls.lsp.arguments import Arguments
from recall_ls.lsp.places import named_path, named_scope, named_start
from recall_ls.lsp.session import Session

MODEL_SECONDS = 5
"""How long a topic's recall waits for a model that is on disk."""

_BY_KEYWORDS = "This answer was found by keywords only"
_FOR_NOW = f"{_BY_KEYWORDS}, while the search by meaning gets ready."
_FOR_GOOD = {"off": f"{_BY_KEYWORDS}: the model is turned off.", "failed": f"{_BY_KEYWORDS}: the model failed to load."}


class Browsing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._workspace, self._projects = session.workspace, session.documents.projects

    async def search(self, given: Arguments) -> dict[str, Any]:
        scope, request = self._scope(given), (given.required("query", str), given.number("limit", SEARCH_LIMIT))
        searched = await self._session.read(scope)
        answer = await self._session.read(lambda: self._session.recall.search(searched, *request))
        self._session.follow_model()
        hits = await self._session.read(lambda: [self._as_json(hit, searched) for hit in answer.hits])
        return {"hits": hits, "mode": answer.mode, **self._readiness(answer.mode, {})}

    async def topic(self, given: Arguments) -> dict[str, Any]:
        scope, request = self._scope(given), (given.required("query", str), given.number("limit", TOPIC_LIMIT))
        recall = self._session.recall
        answer = await self._session.read(lambda: recall.topic(scope(), *request, model_seconds=MODEL_SECONDS))
        self._session.follow_model()
        return answer.to_json() | self._readiness(answer.mode, _FOR_GOOD)

    async def about(self, given: Arguments) -> dict[str, Any]:
        workspace, file = self._workspace, require_existing(named_path(self._session, given.required("path", str)))

        def hits() -> list[dict[str, Any]]:
            # Outside git, only a workspace folder tells where the project's top is, so its locations come first.
            around = (scope for folder, scope in self._projects.now().items() if file.is_relative_to(folder))
            scope = with_locations(
                Scope(None, []), (at for one in (*around, workspace.scope(file)) for at in one.locations)
            )
            return [self._as_json(hit, scope) for hit in about(workspace, self._session.checker, scope, file)]

        return {"hits": await self._session.read(hits)}

    def _readiness(self, mode: str, notices: Mapping[str, str]) -> dict[str, Any]:
        """An answer by keywords is provisional while the model loads or indexes. `notices` are for a final one."""
        state = self._session.recall.model().state if mode == "keyword" else ""
        is_provisional = bool(state) and state not in _FOR_GOOD
        return {"notice": _FOR_NOW if is_provisional else notices.get(state), "provisional": is_provisional}

    def _as_json(self, hit: Hit, scope: Scope) -> dict[str, Any]:
        home = next(one for one in scope.locations if (one.path, one.label) == hit.source[:2])
        root = None if home.is_shared else home.path if home.records else home.project
        if not (root or home.is_shared):
            owner = home.host.project_for(LocalSystem(), home.path)
            root = owner.path or owner.was or home.path
        project = self._projects.name(root) if root else home.label
        return hit.to_json() | {"name": hit.path.relative_to(home.path).as_posix(), "project": project}

    def _scope(self, given: Arguments) -> Callable[[], Scope]:
        """A workspace folder takes in the stores below it. With no `root`, the request is about all such folders."""
        scope, start = named_scope(self._session, given), named_start(self._session, given)
        is_named, has_folders = bool(given.optional("root", str)), bool(given.items("memories", str))

        def widened() -> Scope:
            scopes = (one for folder, one in self._projects.now().items() if folder == start or not is_named)
            return with_locations(
                scope, (at for one in scopes for at in one.locations if at.records or not has_folders)
            )

        return widened
