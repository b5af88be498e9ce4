"""The notifications that keep a client's status item and its view of memory up to date."""

from typing import Any

from pygls.lsp.server import LanguageServer

from recall_ls.app.reports.overview import tally
from recall_ls.app.workspace.workspace import Look
from recall_ls.core.plans.tagging import count_untagged
from recall_ls.disk.notices import is_first_time
from recall_ls.lsp.session import Session

STATUS = "recall/status"
MEMORY_CHANGED = "recall/memoryChanged"


def register(server: LanguageServer, session: Session) -> None:
    last_status: dict[str, Any] = {}
    last_seen: list[object] = []

    def tell() -> None:
        if not (session.capabilities.wants_status or session.capabilities.wants_changes):
            return
        collections = [session.workspace.collection(home, Look.NOTHING) for home in session.documents.homes()]
        findings, state = session.publisher.findings(), session.recall.model().state
        seen: list[object] = [collections, findings, session.follower.usage]
        if seen != last_seen:
            last_seen[:] = seen
            counts = {one.root: count_untagged(one) for one in collections if one.location.records}
            stores = [{"root": str(root), "untagged": counts[root]} for root in sorted(counts)]
            status = {"stores": stores, "files": sum(len(one.files) for one in collections), "counts": tally(findings)}
            if session.capabilities.wants_changes:
                session.protocol.notify_plainly(MEMORY_CHANGED, {})
        else:
            status = last_status
        status = status | {"mode": "hybrid" if state == "ready" else "keyword", "model": state}
        if status != last_status:
            last_status.update(status)
            if session.capabilities.wants_status:
                session.protocol.notify_plainly(STATUS, status)

    def tell_of_stranded() -> None:
        for root, note in session.documents.projects.stranded.items():
            if is_first_time(root, note.folder):
                session.tell(note, root)

    session.publisher.on_settled += tell, tell_of_stranded
