"""The server in this process, where what it keeps can be counted."""

import asyncio
import gc
import io
import json
import subprocess
import sys
from concurrent.futures import Future
from contextlib import closing

import pytest
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.markdown.document import Document
from recall_ls.lsp.server import create_server
from recall_ls.lsp.transport import Protocol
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
        yield framed("workspace/didChangeWatchedFiles", {"changes": []})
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


def test_changes_in_any_form_give_the_last_text(root):
    document = {"uri": (root / WORKING).as_uri(), "version": 2}
    for changes, expected in ([], "- edit 1"), ([{"text": "- a"}, {"text": "- b"}], "- b"):
        unusual = framed("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
        session, _ = serve([*typing(root, 1), unusual])
        opened = session.documents.get(document["uri"])
        assert (opened.text, opened.version) == (expected, 2)


def test_a_server_starts_without_what_only_recall_needs():
    start = (
        "from recall_ls.lsp import server; server.create_server(server.Workspace()); import sys; print(*sys.modules)"
    )
    loaded = set(subprocess.run([sys.executable, "-c", start], capture_output=True, text=True).stdout.split())
    assert "pygls" in loaded
    assert not loaded & {"mcp", "numpy", "onnxruntime", "rich", "yaml"}


def test_a_message_that_is_no_json_is_reported_and_the_next_is_served(root):
    start, *rest = typing(root, 1)
    _, sent = serve([start, b"Content-Length: 3\r\n\r\n{{{", *rest])
    assert b'"code": -32700' in sent
    assert b"untagged-entry" in sent


async def test_cancelling_a_request_ends_its_command():
    """This and the count of what edits leave behind fail if pygls changes how it keeps its requests."""
    server, sink = LanguageServer("test", "1", protocol_cls=Protocol), io.BytesIO()
    server.protocol.set_writer(StdoutWriter(sink))
    started = asyncio.get_running_loop().create_future()

    @server.command("wait")
    async def wait():
        server.protocol.follow_cancellation()
        started.set_result(asyncio.current_task())
        await asyncio.Event().wait()

    def receive(method, params, **more):
        server.protocol.receive(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode())

    receive("initialize", {"capabilities": {}}, id=0)
    receive("workspace/executeCommand", {"command": "wait"}, id=1)
    task = await asyncio.wait_for(started, 20)
    receive("$/cancelRequest", {"id": 1})
    assert task.cancelling()
    assert b'"code": -32800' in sink.getvalue()


@pytest.mark.parametrize("turns", range(4))
async def test_background_checking_ends_even_if_it_was_just_woken(turns):
    """Were it to go on, the server would outlive its editor."""
    with closing(create_server(Workspace())) as session:
        others = asyncio.all_tasks()
        session.follower.start()
        [task] = asyncio.all_tasks() - others
        await asyncio.sleep(0.01)
        session.follower.wake()
        for _ in range(turns):
            await asyncio.sleep(0)
        session.follower.stop()
        await asyncio.wait([task], timeout=5)
        assert task.cancelled()
