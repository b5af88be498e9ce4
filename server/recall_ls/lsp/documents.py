"""The documents that the editor has open, and the folders that it works in."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from recall_ls.app.workspace.buffers import Sync
from recall_ls.app.workspace.projects import Projects
from recall_ls.app.workspace.workspace import Look, Workspace
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.findings import Place
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.disk.discovery import Discovery
from recall_ls.disk.paths import absolute, is_markdown, real
from recall_ls.lsp.diagnostics import Locate
from recall_ls.lsp.phrasing import Phrasing
from recall_ls.lsp.positions import BOM, Positions


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return absolute(path) if path and "\0" not in path else None


@dataclass(eq=False)
class OpenDocument:
    uri: str
    """As the editor spells it."""
    opened_as: Path
    target: Path
    """Where it really is."""
    path: Path
    """Its name in its home, which may reach it through a link."""
    home: Location | None = None
    """None for a file that is not memory."""
    text: str = ""
    bom: bool = False
    version: int = 0


class Documents:
    def __init__(self, workspace: Workspace) -> None:
        self.encoding: str = types.PositionEncodingKind.Utf16
        self.folders: list[Path] = []
        self.stores: list[Location] = []
        """The stores of the workspace folders."""
        self.projects = Projects(workspace)
        self.phrasing = Phrasing({})
        self._workspace = workspace
        self._known: list[object] = []
        """What the documents' homes were last worked out from."""
        self._open: dict[Path, OpenDocument] = {}
        self._by_uri: dict[str, OpenDocument] = {}

    def open(self, uri: str, text: str, version: int) -> OpenDocument | None:
        path = path_of(uri)
        if path is None or not is_markdown(path.name):
            return None
        followed = self.homes()
        document = self._by_uri[uri] = OpenDocument(uri, path, real(path), path, self.owner(path))
        self.update(document, text, version)
        if document.home:
            self._workspace.collection(document.home, Look.OPEN_FILES if document.home in followed else Look.EVERYTHING)
        self.adopt_linked()
        return document

    def update(self, document: OpenDocument, text: str, version: int) -> None:
        document.text, document.bom, document.version = text.removeprefix(BOM), text.startswith(BOM), version
        self._open.pop(document.target, None)
        self._open[document.target] = document
        self._workspace.put_buffer(document.target, document.opened_as, document.text)

    def close(self, document: OpenDocument) -> None:
        del self._by_uri[document.uri]
        self._open.pop(document.target, None)
        for alias in self._by_uri.values():
            if alias.target == document.target:
                self._open[alias.target] = alias
                self._workspace.put_buffer(alias.target, alias.opened_as, alias.text)
        if document.target not in self._open:
            self._workspace.drop_buffer(document.target)

    def rediscover(self, *, settings_changed: bool = False) -> None:
        """Looks again for what each folder and document belongs to: stores come and go."""
        self.set_stores(filter(None, map(Discovery().store, self.folders)), settings_changed=settings_changed)

    def set_stores(self, stores: Iterable[Location], *, settings_changed: bool = False) -> None:
        before, self.stores = self._known, list(dict.fromkeys(stores))
        self._known = [self.stores, self._workspace.discovery().given, *map(vars, self.projects.homes)]
        if settings_changed or self._known != before:
            for document in self._open.values():
                document.home, document.path = self.owner(document.opened_as), document.opened_as
            self.adopt_linked()

    def owner(self, path: Path) -> Location | None:
        """As its own project sees it, or else the first."""
        discovery = self._workspace.discovery()
        known = next((one for one in self.projects.homes if not one.records and discovery.owns(one, path)), None)
        location = known or discovery.owner(path)
        return (
            discovery.seen_from(location, discovery.scope(self.start))
            if location and not location.records
            else location
        )

    def home_of(self, path: Path) -> Location | None:
        """As `owner`, and also for a file beside the records of a folder that is followed."""
        beside = (
            one
            for one in self.homes()
            if (records := one.records or one.topic_records) and records.parent == path.parent
        )
        return self.owner(path) if is_markdown(path.name) else next(beside, None)

    def adopt_linked(self) -> None:
        """Gives each document the name that a store has for it, where links make that another than the editor's."""
        for document in self._open.values():
            names = self._workspace.names_of(document.target)
            if home := document.home or next((one for one in names if one in self.homes()), None):
                document.home, document.path = home, names.get(home, document.path)

    def get(self, uri: str) -> OpenDocument | None:
        if document := self._by_uri.get(uri):
            return document
        path = path_of(uri)
        return self.at(path) if path else None

    def at(self, path: Path) -> OpenDocument | None:
        return self._open.get(path) or self._open.get(real(path))

    def open_homes(self) -> list[Location]:
        return list(dict.fromkeys(document.home for document in self._open.values() if document.home))

    def homes(self) -> list[Location]:
        return list(dict.fromkeys([*self.open_homes(), *self.stores, *self.projects.homes]))

    @property
    def start(self) -> Path:
        """Where a request that names no place is made from: a store, the last one typed in, or the first folder."""
        opened = (one.home for one in reversed(self._open.values()) if one.home and one.home.records)
        store = self.stores[0] if self.stores else next(opened, None)
        return store.path if store else self.folders[0] if self.folders else Path.cwd()

    def is_outdated(self, document: OpenDocument) -> bool:
        """Whether the editor's positions are in another text than the one that counts."""
        return self._workspace.sync(document.target) is Sync.OUTDATED

    def file(self, uri: str, look: Look = Look.OPEN_FILES) -> tuple[Collection, MemoryFile, Positions] | None:
        """An open memory file, unless the editor's positions are in an outdated text."""
        document = self.get(uri)
        if document is None or document.home is None:
            return None
        collection = self._workspace.collection(document.home, look)
        file = collection.files.get(document.path)
        return (
            (collection, file, self.positions(document, file.text)) if file and not self.is_outdated(document) else None
        )

    def positions(self, document: OpenDocument | None, text: str) -> Positions:
        return Positions(text, self.encoding, bom=bool(document and document.bom))

    def locator(self, collection: Collection) -> Locate:
        @cache
        def locate(path: Path) -> tuple[str, Positions]:
            document, file = self.at(path), collection.files.get(path)
            text = file.text if file else document.text if document else ""
            return document.uri if document else path.as_uri(), self.positions(document, text)

        return locate

    def locations(self, collection: Collection, places: list[Place]) -> list[types.Location]:
        locate = self.locator(collection)
        return [types.Location(locate(path)[0], locate(path)[1].range(span)) for path, span in places]
