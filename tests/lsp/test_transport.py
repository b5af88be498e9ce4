"""The server in this process, where what it keeps can be counted."""

import gc
import io
import json
from concurrent.futures import Future

from recall_ls.app.workspace import Workspace
from recall_ls.core.document import Document
from recall_ls.lsp.server import create_server
from tests.support.files import WORKING


def framed(method, params, **more):
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def typing(root, edits):
    uri = (root / WORKING).as_uri()
    yield framed("initialize", {"capabilities": {}}, id=0)
    yield framed("textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "", "version": 0, "text": ""}})
    for version in range(1, edits + 1):
        change = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": f"- edit {version}"}]}
        yield framed("textDocument/didChange", change)


def serve(messages):
    session, sink = create_server(Workspace()), io.BytesIO()
    session.transport.run(io.BytesIO(b"".join(messages)), sink)
    session.close()
    return session, sink.getvalue()


def alive():
    gc.collect()
    return sum(isinstance(one, Future | Document) for one in gc.get_objects())


def test_edits_leave_nothing_behind(root):
    before = alive()
    _session, sent = serve(typing(root, 500))
    assert b'"version": 500' in sent
    assert alive() - before < 10


def test_a_message_that_is_no_json_is_reported_and_the_next_is_served(root):
    start, *rest = typing(root, 1)
    _, sent = serve([start, b"Content-Length: 3\r\n\r\n{{{", *rest])
    assert b"window/showMessage" in sent
    assert b"untagged-entry" in sent
