"""Go to definition and find references, on an ID. In a topic file, a definition is where a link leads."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.core.ide.symbols import mention_at, mentions_of
from recall_ls.core.markdown.nodes import Prose
from recall_ls.lsp.requests.links import link_definition
from recall_ls.lsp.session import Session


def register(server: LanguageServer, session: Session) -> None:
    documents = session.documents

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        opened = documents.store_file(params.text_document.uri)
        if opened is None:
            return link_definition(session, params)
        store, file, positions = opened
        mention = mention_at(file.document, params.position.line, positions.column(params.position))
        tags = store.tags([mention.id]).get(mention.id, []) if mention else []
        return documents.locations(store, [tag.place for tag in tags]) or None

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def references(params: types.ReferenceParams) -> list[types.Location] | None:
        opened = documents.store_file(params.text_document.uri)
        if opened is None:
            return None
        store, file, positions = opened
        line = params.position.line
        mention = mention_at(file.document, line, positions.column(params.position))
        nodes = (node for _, node, _ in file.document.nodes_between(line, line) if not isinstance(node, Prose))
        id_ = mention.id if mention else next((node.tags[0].word for node in nodes if node.tags), None)
        if id_ is None:
            return None
        own = set() if params.context.include_declaration else {tag.place for tag in store.tags([id_]).get(id_, [])}
        return documents.locations(store, [place for place in mentions_of(store, id_) if place not in own])
