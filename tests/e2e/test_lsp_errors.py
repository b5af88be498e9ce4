"""The errors of JSON-RPC and LSP, with raw messages to the real server."""

import pytest

from tests.support.files import WORKING, read, write
from tests.support.program import FRESH, PROGRAM
from tests.support.wire import Lsp

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS, NOT_INITIALIZED = -32700, -32600, -32601, -32602, -32002
HOVER, EXECUTE, SYMBOLS = "textDocument/hover", "workspace/executeCommand", "textDocument/documentSymbol"
START = {"line": 0, "character": 0}


@pytest.fixture
def server(root, capfd):
    write(root, {WORKING: "# On disk\n- a\n"})
    with Lsp(PROGRAM, cwd=root) as server:
        yield server
    assert "Traceback" not in capfd.readouterr().err


@pytest.fixture
def document(root):
    return {"textDocument": {"uri": (root / WORKING).as_uri()}}


def code(response):
    assert "result" not in response
    assert response["error"]["message"]
    return response["error"]["code"]


def opening(document, text):
    return {"textDocument": document["textDocument"] | {"languageId": "markdown", "version": 0, "text": text}}


def test_a_server_that_is_no_fork_starts_answers_and_ends(root):
    write(root, {WORKING: "- Ships on Tuesdays\n"})
    with Lsp(FRESH, cwd=root) as server:
        server.start(root)
        (hit,) = server.command("recall.search", query="ships")["result"]["hits"]
        assert hit["text"] == "Ships on Tuesdays"
        assert server.request("shutdown")["result"] is None
        server.notify("exit")
        assert server.process.wait(60) == 0


def test_before_initialize_requests_are_refused_and_notifications_dropped(server, root, document):
    server.notify("textDocument/didOpen", opening(document, "# Too early\n"))
    server.notify("initialized", {})
    server.notify("initialize", {"capabilities": {}})
    for method, params in (HOVER, document | {"position": START}), (HOVER, {}), ("shutdown", None), ("odd", None):
        assert code(server.request(method, params)) == NOT_INITIALIZED
    for params in None, {}, {"capabilities": 1}, "text":
        assert code(server.request("initialize", params)) == INVALID_PARAMS
    assert code(server.request(SYMBOLS, document)) == NOT_INITIALIZED
    assert "result" in server.start(root)
    assert "Too early" not in str(server.request(SYMBOLS, document)["result"])
    assert code(server.request("initialize", {"capabilities": {}})) == INVALID_REQUEST


def test_after_shutdown_every_request_is_invalid(server, root, document):
    server.start(root)
    assert server.request("shutdown", {})["result"] is None
    server.notify("textDocument/didOpen", {})
    for method in SYMBOLS, HOVER, "shutdown", "initialize", "odd":
        assert code(server.request(method, document)) == INVALID_REQUEST


@pytest.mark.parametrize(
    ("requests", "exit_code"), [([], 1), (["shutdown"], 1), (["initialize"], 1), (["initialize", "shutdown"], 0)]
)
def test_exit_is_0_only_after_shutdown(server, requests, exit_code):
    for method in requests:
        server.request(method, {"capabilities": {}})
    server.notify("exit")
    assert server.process.wait() == exit_code


def test_bad_params_are_named(server, root, document):
    server.start(root)
    features = ("hover", "definition", "references", "completion", "codeAction", "inlayHint", "documentLink")
    for method in (*(f"textDocument/{name}" for name in features), SYMBOLS, "workspace/symbol", EXECUTE):
        for params in None, {}, [], [1], 7, "text", {"textDocument": None}, {"textDocument": {}}:
            assert code(server.request(method, params)) == INVALID_PARAMS, (method, params)
    for method, params, named in [
        (HOVER, document, "position"),
        *((HOVER, document | {"position": START | {"line": line}}, "line") for line in ("1", 0.5, True, None)),
        (HOVER, document | {"position": START | {"line": -1}}, "position"),
        (SYMBOLS, {"textDocument": {"uri": None}}, "uri"),
        ("workspace/symbol", {"query": 7}, "query"),
        (EXECUTE, {"command": "recall.odd"}, "recall.odd"),
        (EXECUTE, {"command": "recall.status", "arguments": 7}, "arguments"),
        (EXECUTE, {"command": "recall.search", "arguments": [{"query": {"jsonrpc": "2.0"}}]}, "query"),
    ]:
        response = server.request(method, params)
        assert code(response) == INVALID_PARAMS, params
        assert named in response["error"]["message"]


def test_an_unknown_method_is_not_found_whatever_its_params(server, root):
    server.start(root)
    for method in "odd", "$/odd", "textDocument/formatting", "textDocument/didOpen", "$/cancelRequest":
        for params in None, {}, {"not a name": 1}:
            assert code(server.request(method, params)) == METHOD_NOT_FOUND


def test_what_is_no_request_gets_an_error_with_its_id_if_it_has_one(server, root, document):
    server.start(root)
    request = {"jsonrpc": "2.0", "id": "x", "method": SYMBOLS, "params": document}
    for message, expected in [
        *((body, (None, PARSE_ERROR)) for body in (b"{{{", b"", b'"\xff"', b"[" * 100_000)),
        *((value, (None, INVALID_REQUEST)) for value in (7, None, "text", [], [request], {})),
        *((request | {"id": id_}, (None, INVALID_REQUEST)) for id_ in (None, True, 1.5, {})),
        *((request | fault, ("x", INVALID_REQUEST)) for fault in ({"jsonrpc": "1.0"}, {"method": 7})),
        ({"jsonrpc": "2.0", "id": 0}, (0, INVALID_REQUEST)),
    ]:
        server.send(message)
        response = server.response()
        assert (response["id"], code(response)) == expected, message
    for length in b"many", b"-1", b"9" * 30:
        server.write(b"Content-Length: %s\r\n\r\n{}" % length)
        assert code(server.response()) == PARSE_ERROR
        assert "result" in server.request(SYMBOLS, document)


def test_notifications_and_responses_are_never_answered_and_bad_ones_change_nothing(server, root, document):
    server.start(root)
    server.notify("textDocument/didOpen", opening(document, "# Open\n- a\n"))
    versioned = {"textDocument": document["textDocument"] | {"version": 1}}
    server.notify("textDocument/didChange", versioned | {"contentChanges": [{"text": None}]})
    for method in "odd", "$/odd", "$/cancelRequest", "textDocument/didClose", "shutdown":
        server.notify(method, {})
    server.notify(EXECUTE, {"command": "recall.initIds", "arguments": [{"yes": True}]})
    for rest in {"id": "x", "result": 1}, {"id": None, "error": {"code": 1, "message": "no"}}, {"id": [], "error": 1}:
        server.send({"jsonrpc": "2.0"} | rest)
    assert server.request(SYMBOLS, document)["result"][0]["name"] == "Open"


@pytest.mark.parametrize("answer", [{"result": 7}, {"error": 7}, {}])
def test_a_faulty_answer_to_our_question_ends_the_command_and_is_no_yes(server, root, answer):
    server.start(root, window={"showMessage": {}})
    server.send({"jsonrpc": "2.0", "id": "x", "method": EXECUTE, "params": {"command": "recall.initIds"}})
    while (question := server.receive()).get("method") != "window/showMessageRequest":
        pass
    server.send({"jsonrpc": "2.0", "id": question["id"]} | answer)
    assert server.response()["id"] == "x"
    assert read(root, WORKING) == "# On disk\n- a\n"
