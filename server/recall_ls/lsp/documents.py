"""The documents that the editor has open, and the folders that it works in."""

from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from recall_ls.app.buffers import Sync
from recall_ls.app.workspace import Home, Workspace
from recall_ls.core.findings import Place
from recall_ls.core.memory.collection import MemoryFile, Store
from recall_ls.core.topics.folder import TopicFile, TopicFolder
from recall_ls.disk.hosts import TopicLocation
from recall_ls.disk.layout import find_root
from recall_ls.disk.listing import absolute, is_markdown, real
from recall_ls.lsp.positions import BOM, Positions


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return absolute(path) if path and "\0" not in path else None


@dataclass(eq=False)
class Document:
    uri: str
    """As the editor spells it."""
    opened_as: Path
    location: Path
    """Where it really is."""
    path: Path
    """Its name in its home, which may reach it through a link."""
    home: Home | None = None
    """None for a file that is not memory."""
    text: str = ""
    bom: bool = False
    version: int = 0


class Documents:
    def __init__(self, workspace: Workspace) -> None:
        self.encoding: str = types.PositionEncodingKind.Utf16
        self.folders: list[Path] = []
        self.roots: list[Path] = []
        """The stores of the workspace folders."""
        self._workspace = workspace
        self._open: dict[Path, Document] = {}
        self._by_uri: dict[str, Document] = {}

    def open(self, uri: str, text: str, version: int) -> Document | None:
        path = path_of(uri)
        if path is None or not is_markdown(path.name):
            return None
        document = self._by_uri[uri] = Document(uri, path, real(path), path, self._workspace.home_of(path))
        self.update(document, text, version)
        if document.home:
            self._workspace.snapshot(document.home, self.project)
        self.adopt_linked()
        return document

    def update(self, document: Document, text: str, version: int) -> None:
        document.text, document.bom, document.version = text.removeprefix(BOM), text.startswith(BOM), version
        self._open.pop(document.location, None)
        self._open[document.location] = document
        self._workspace.put_buffer(document.location, document.opened_as, document.text)

    def close(self, document: Document) -> None:
        del self._by_uri[document.uri]
        self._open.pop(document.location, None)
        for alias in self._by_uri.values():
            if alias.location == document.location:
                self._open[alias.location] = alias
                self._workspace.put_buffer(alias.location, alias.opened_as, alias.text)
        if document.location not in self._open:
            self._workspace.drop_buffer(document.location)

    def rediscover(self, *, settings_changed: bool = False) -> None:
        """Looks again for what each folder and document belongs to: stores come and go."""
        self.roots = list(dict.fromkeys(filter(None, map(find_root, self.folders))))
        if settings_changed:
            for document in self._open.values():
                document.home, document.path = self._workspace.home_of(document.opened_as), document.opened_as
            self.adopt_linked()

    def adopt_linked(self) -> None:
        """Gives each document the name that a store has for it, where links make that another than the editor's."""
        for document in self._open.values():
            names = self._workspace.names_of(document.location)
            if home := document.home or next(iter(names), None):
                document.home, document.path = home, names.get(home, document.path)

    def get(self, uri: str) -> Document | None:
        if document := self._by_uri.get(uri):
            return document
        path = path_of(uri)
        return self.at(path) if path else None

    def at(self, path: Path) -> Document | None:
        return self._open.get(real(path))

    def memory(self) -> list[Document]:
        """The open memory files, ending with the one last opened or typed in."""
        return [document for document in self._open.values() if document.home]

    def homes(self) -> list[Home]:
        return list(dict.fromkeys([*(document.home for document in self.memory() if document.home), *self.roots]))

    @property
    def project(self) -> Path | None:
        """The store that a request is about when it names none, and whose settings apply to topic files."""
        stores = (document.home for document in reversed(self.memory()) if isinstance(document.home, Path))
        return self.roots[0] if self.roots else next(stores, None)

    @property
    def start(self) -> Path:
        """Where a request that names no place is made from."""
        return self.project or (self.folders[0] if self.folders else Path.cwd())

    def is_outdated(self, document: Document) -> bool:
        """Whether the editor's positions are in another text than the one that counts."""
        return self._workspace.sync(document.location) is Sync.OUTDATED

    def store_file(self, uri: str) -> tuple[Store, MemoryFile, Positions] | None:
        document = self.get(uri)
        if document is None or not isinstance(document.home, Path):
            return None
        store = self._workspace.store(document.home)
        file = store.files.get(document.path)
        return (store, file, self.positions(document, file.text)) if file and not self.is_outdated(document) else None

    def topic_file(self, uri: str) -> tuple[TopicFolder, TopicFile, Positions] | None:
        document = self.get(uri)
        if document is None or not isinstance(document.home, TopicLocation):
            return None
        folder = self._workspace.topics(document.home, self.project, fresh=False)
        file = folder.files.get(document.path)
        return (folder, file, self.positions(document, file.text)) if file and not self.is_outdated(document) else None

    def positions(self, document: Document | None, text: str) -> Positions:
        return Positions(text, self.encoding, bom=bool(document and document.bom))

    def locations(self, store: Store, places: list[Place]) -> list[types.Location]:
        known = {}
        for path in {place.path for place in places}:
            document = self.at(path)
            known[path] = document.uri if document else path.as_uri(), self.positions(document, store.files[path].text)
        return [types.Location(known[path][0], known[path][1].range(span)) for path, span in places]
