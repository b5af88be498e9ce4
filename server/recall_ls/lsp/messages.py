"""Reads a client's message, and raises the error that the specification gives for a faulty one."""

import json
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams, JsonRpcInvalidRequest, JsonRpcParseError

_READ_PARAMS = ("textDocument", "contentChanges", "position", "range", "query", "command")
_KINDS = {"uri": str, "text": str, "query": str, "command": str, "line": int, "character": int}
_KIND_NAMES = {str: "a string", int: "a whole number"}


def parse(body: bytes) -> dict[str, Any]:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise JsonRpcParseError(f"The message is not JSON: {error}.") from None
    if not isinstance(message, dict):
        raise JsonRpcInvalidRequest("A message must be one JSON object.")
    return message


def id_of(message: dict[str, Any]) -> int | str | None:
    """None unless the message has an ID that an answer could carry."""
    return message["id"] if type(message.get("id")) in (int, str) else None


def method_of(message: dict[str, Any]) -> str:
    if message.get("jsonrpc") != "2.0":
        raise JsonRpcInvalidRequest('`jsonrpc` must be "2.0".')
    if "id" in message and id_of(message) is None:
        raise JsonRpcInvalidRequest("`id` must be a whole number or a string.")
    if not isinstance(method := message.get("method"), str):
        raise JsonRpcInvalidRequest("`method` must be a string.")
    return method


def params_of(message: dict[str, Any]) -> dict[str, Any]:
    """Checks the kinds of the values that we read, since pygls would take `null` for the text "None".

    The rest is left to pygls, so that a client is not turned away for a slip in what is never used.
    """
    params = message.get("params")
    if params in (None, []):  # Lua cannot tell `{}` from `[]`.
        return {}
    if not isinstance(params, dict):
        raise JsonRpcInvalidParams("`params` must be an object.")
    pending = [(name, params[name]) for name in _READ_PARAMS if name in params]
    while pending:
        name, value = pending.pop()
        if name in _KINDS and type(value) is not _KINDS[name]:
            raise JsonRpcInvalidParams(f"`{name}` must be {_KIND_NAMES[_KINDS[name]]}.")
        if isinstance(value, dict):
            pending.extend(value.items())
        elif isinstance(value, list):
            pending.extend((name, item) for item in value)
    return params


def whole_text(params: object) -> tuple[str, int, str] | None:
    """The URI, version and text of a `didChange` in the usual form."""
    match params:
        case {"textDocument": {"uri": str(uri), "version": int(version)}, "contentChanges": [{"text": str(text)}]}:
            return uri, version, text
    return None
