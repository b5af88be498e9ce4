"""Topics, headings and entries as symbols, of a document and of the workspace."""

from itertools import islice

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.findings import Place, whole_line
from recall_ls.core.ide.symbols import Symbol, find_symbols, flattened, outline
from recall_ls.core.markdown.nodes import Heading
from recall_ls.core.memory.collection import Collection
from recall_ls.lsp.positions import Positions
from recall_ls.lsp.session import Session

MOST_SYMBOLS = 200


def register(server: LanguageServer, session: Session) -> None:
    def listed(
        store: Collection, found: list[tuple[MemoryFile, Symbol, Symbol | None]]
    ) -> list[types.SymbolInformation]:
        places = [Place(file.path, whole_line(symbol.line, symbol.node.lines[0])) for file, symbol, _ in found]
        return [
            types.SymbolInformation(
                location=location, name=symbol.name, kind=_kind(symbol), container_name=parent.name if parent else None
            )
            for (_, symbol, parent), location in zip(found, session.documents.locations(store, places), strict=True)
        ]

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolOptions(label="Memory"))
    def document_symbol(
        params: types.DocumentSymbolParams,
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
        opened = session.documents.file(params.text_document.uri)
        if opened is None:
            return None
        store, file, positions = opened
        symbols = outline(file)
        if session.capabilities.symbol_trees:
            return [_tree(symbol, file, positions) for symbol in symbols]
        return listed(store, [(file, *pair) for pair in flattened(symbols)])

    @server.feature(types.WORKSPACE_SYMBOL)
    async def workspace_symbol(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        homes, start = session.documents.homes(), session.documents.start

        def search() -> list[tuple[Collection, list[tuple[MemoryFile, Symbol, Symbol | None]]]]:
            stores = map(
                session.workspace.collection, dict.fromkeys([*homes, *session.workspace.scope(start).locations])
            )
            return [(store, list(islice(find_symbols(store, params.query), MOST_SYMBOLS))) for store in stores]

        return [symbol for store, found in await session.read(search) for symbol in listed(store, found)]


def _tree(symbol: Symbol, file: MemoryFile, positions: Positions) -> types.DocumentSymbol:
    end = positions.position(symbol.last_line, len(file.document.line(symbol.last_line)))
    return types.DocumentSymbol(
        name=symbol.name,
        detail=symbol.node.tags[0].word if symbol.node.tags else symbol.description or None,
        kind=_kind(symbol),
        range=types.Range(positions.position(symbol.line, 0), end),
        selection_range=positions.range(whole_line(symbol.line, symbol.node.lines[0])),
        children=[_tree(child, file, positions) for child in symbol.children],
    )


def _kind(symbol: Symbol) -> types.SymbolKind:
    if symbol.is_topic:
        return types.SymbolKind.File
    return types.SymbolKind.Namespace if isinstance(symbol.node, Heading) else types.SymbolKind.String
