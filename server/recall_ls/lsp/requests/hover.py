"""Hover: an entry's record or a topic's facts in plain words."""

import re

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.app.workspace.workspace import Look
from recall_ls.core.ide.hover import describe
from recall_ls.core.ide.triggers import describe_trigger
from recall_ls.lsp.session import Session

_MARKUP = re.compile(r"[\\`*_\[\]()<>!#|~&$@]|:(?=\S\S)|(?<=www)\.", re.IGNORECASE)
"""What could open emphasis, HTML, an icon, an image or a link, bare addresses included."""


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        opened = session.documents.file(params.text_document.uri, Look.NOTHING)
        if opened is None:
            return None
        store, file, positions = opened
        line, column = params.position.line, positions.column(params.position)
        found = describe(store, file, line, column, session.workspace.now(), session.follower.usage)
        found = describe_trigger(store, file, line, column, session.checker.context(store).tree) or found
        if found is None:
            return None
        if session.capabilities.markdown_hover:
            quote = [f"> {_escaped(found.quote)}"] if found.quote else []
            parts = [f"{_as_code(found.id)} · {_escaped(found.where)}", *quote, _escaped(found.facts)]
            content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(parts))
        else:
            parts = [f"{found.id} · {found.where}", found.quote, found.facts]
            content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join(filter(None, parts)))
        return types.Hover(content, positions.range(found.span))


def _as_code(name: str) -> str:
    return _escaped(name) if "`" in name else f"`{name}`"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
