"""MCP over standard input and output, for a server that has only tools.

The SDK would cost each open assistant 45 MiB and a second at its start. The tests hold this to the SDK's client.
"""

import json
import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Lock
from typing import Any

from recall_ls.core.assistants.assistant import field, text
from recall_ls.mcp.tools import Context, Tool, failure

_WITH_HANDSHAKE = "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"
_STATELESS = ["2026-07-28"]
"""In these, each request says its version and its client."""
_META = "io.modelcontextprotocol/"
_NONE_OF = {"resources/list": "resources", "resources/templates/list": "resourceTemplates", "prompts/list": "prompts"}
"""Some clients ask for these whatever a server declares."""
_MOST_AT_ONCE = 40
_NOT_JSON, _NO_REQUEST, _NO_METHOD, _BAD_PARAMS, _OTHER_VERSION = -32700, -32600, -32601, -32602, -32022


class _Refusal(Exception):
    def __init__(self, code: int, message: str, **more: object) -> None:
        self.error = {"code": code, "message": message, **more}


class Server:
    def __init__(self, about: Mapping[str, str], instructions: str, tools: Iterable[Tool]) -> None:
        """It takes the standard streams for itself, so that no library or child process reads or writes them."""
        self._about, self._tools = about, {tool.name: tool for tool in tools}
        self._greeting = {"capabilities": {"tools": {"listChanged": False}}, "instructions": instructions}
        self._greeted: Context | None = None
        self._awaited: set[object] = set()
        self._input, self._output, self._writing = open(os.dup(0), "rb"), open(os.dup(1), "wb"), Lock()  # noqa: PTH123, SIM115
        with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 0)
            os.dup2(nowhere.fileno(), 1)

    def run(self) -> None:
        """Until the input ends. A call that is under way is finished, since it may be writing."""
        with ThreadPoolExecutor(_MOST_AT_ONCE) as pool:
            for line in filter(bytes.strip, self._input):
                try:
                    message = json.loads(line.decode(errors="replace"))
                except (ValueError, RecursionError):
                    self._send(id=None, error=_Refusal(_NOT_JSON, "Parse error").error)
                else:
                    self._take(message, pool)

    def _take(self, message: object, pool: ThreadPoolExecutor) -> None:
        method, id_, params = text(message, "method"), field(message, "id"), field(message, "params")
        id_ = id_ if type(id_) in (str, int) else None
        if method and id_ is not None:
            self._awaited.add(id_)
            if method == "tools/call":
                pool.submit(self._answer, id_, method, params)
            else:
                self._answer(id_, method, params)
        elif not isinstance(message, dict) or ("id" in message if method else not {"result", "error"} & set(message)):
            self._send(id=id_, error=_Refusal(_NO_REQUEST, "Invalid request").error)
        elif method == "notifications/cancelled" and isinstance(dropped := field(params, "requestId"), str | int):
            self._awaited.discard(dropped)

    def _answer(self, id_: object, method: str, params: object) -> None:
        try:
            outcome = {"result": self._result(method, params)}
        except _Refusal as refusal:
            outcome = {"error": refusal.error}
        if id_ in self._awaited:
            self._awaited.discard(id_)
            self._send(id=id_, **outcome)

    def _result(self, method: str, params: object) -> dict[str, Any]:
        if method == "initialize":
            self._greeted, version = Context(text(params, "clientInfo", "name")), text(params, "protocolVersion")
            version = version if version in _WITH_HANDSHAKE else _WITH_HANDSHAKE[-1]
            return {"protocolVersion": version, "serverInfo": self._about, **self._greeting}
        if self._greeted or (asked := field(params, "_meta", f"{_META}protocolVersion")) is None:
            return {} if method == "ping" else self._served(method, params, self._greeted)
        if asked not in _STATELESS:
            data = {"requested": asked, "supported": _STATELESS}
            raise _Refusal(_OTHER_VERSION, "Unsupported protocol version", data=data)
        if method == "server/discover":
            result: dict[str, Any] = {"supportedVersions": _STATELESS, **self._greeting}
        else:
            result = self._served(method, params, Context(text(params, "_meta", f"{_META}clientInfo", "name")))
        caching = {} if method == "tools/call" else {"cacheScope": "private", "ttlMs": 0}
        return {**result, **caching, "resultType": "complete", "_meta": {f"{_META}serverInfo": self._about}}

    def _served(self, method: str, params: object, context: Context | None) -> dict[str, Any]:
        if method not in ("tools/list", "tools/call", *_NONE_OF):
            raise _Refusal(_NO_METHOD, "Method not found", data=method)
        if context is None:
            raise _Refusal(_BAD_PARAMS, "Received request before initialization was complete")
        if method in _NONE_OF:
            return {_NONE_OF[method]: []}
        if method == "tools/list":
            return {"tools": [tool.declaration() for tool in self._tools.values()]}
        name, arguments = text(params, "name"), field(params, "arguments") or {}
        if not (name and isinstance(arguments, dict)):
            raise _Refusal(_BAD_PARAMS, "Invalid request parameters")
        return self._tools[name].call(context, arguments) if name in self._tools else failure(f"Unknown tool: {name}")

    def _send(self, **message: object) -> None:
        with self._writing, suppress(OSError):  # The client has gone, and the input ends next.
            self._output.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self._output.flush()
