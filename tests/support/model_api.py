"""Runs a command beside a stand-in for the APIs of all four assistants, and prints what happened as JSON.

It is a script for `run_isolated`. Its one argument is a file with the `command`, the `port`, and the `calls` of tools
that the model makes. A call is a name with arguments. In place of a call, null ends a turn.
"""

import json
import socket
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

DONE = "Done."


def anthropic(call, id_):
    usage = {"input_tokens": 1, "output_tokens": 1}
    opening, rest = {"type": "text", "text": ""}, {"type": "text_delta", "text": DONE}
    if call:
        opening = {"type": "tool_use", "id": f"toolu_{id_}", "name": call[0], "input": {}}
        rest = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    message = {"type": "message", "id": f"msg_{id_}", "model": "stand-in", "role": "assistant", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": opening},
        {"type": "content_block_delta", "index": 0, "delta": rest},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_responses(call, id_):
    """Codex has tools that take text in place of arguments, and tools whose name is `namespace.tool`."""
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": DONE}]}
    if call:
        namespace, _, name = call[0].rpartition(".")
        item = {"call_id": id_, "name": name, "namespace": namespace or None}
        if isinstance(call[1], str):
            item |= {"type": "custom_tool_call", "input": call[1]}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call[1])}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": id_}},
    ]


def openai_chat(call, id_):
    said = {"role": "assistant", "content": DONE}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        said |= {"content": None, "tool_calls": [{"index": 0, "id": id_, "type": "function", "function": function}]}
    ending = "tool_calls" if call else "stop"
    return [{"id": id_, "choices": [{"index": 0, "delta": said, "message": said, "finish_reason": ending}]}]


def google(call, id_):
    part = {"functionCall": {"id": id_, "name": call[0], "args": call[1]}} if call else {"text": DONE}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


APIS = {"/messages": anthropic, "/responses": openai_responses, "/completions": openai_chat, "enerateContent": google}
"""By the end of the path."""


class Model(BaseHTTPRequestHandler):
    """Makes the next call whenever it is offered tools, and otherwise says that it is done."""

    def do_POST(self):
        request, path = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.path.split("?")[0]
        api = next((one for ending, one in APIS.items() if path.endswith(ending)), None)
        if api is None:
            self.send_error(404)
            return
        call = None
        if is_a_turn(request):
            self.server.shown.append("\n".join(strings({**request, "tools": None})))
            call = self.server.calls.pop(0) if self.server.calls else None
        events, is_stream = api(call, uuid.uuid4().hex), request.get("stream") or ":stream" in path
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        for event in events:
            name, data = f"event: {event['type']}\n" if "type" in event else "", json.dumps(event)
            self.wfile.write((f"{name}data: {data}\n\n" if is_stream else data).encode())

    def log_message(self, *arguments):
        """Standard error is for failures."""


def is_a_turn(request):
    """Assistants also ask for titles and summaries, with no tool, or with one that only gives the answer its form."""
    tools = [one for group in request.get("tools") or () for one in group.get("functionDeclarations", [group])]
    return len(tools) > 1 or any(item.get("type") == "additional_tools" for item in request.get("input", ()))


def strings(value):
    if isinstance(value, str):
        return [value]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for one in inner for text in strings(one)]


def main(command, port, calls):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "This must not run where there is a network."
    server = ThreadingHTTPServer(("127.0.0.1", port), Model)
    server.calls, server.shown = calls, []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    ended = subprocess.run(command, input="", capture_output=True, text=True)
    return {"code": ended.returncode, "output": ended.stdout + ended.stderr, "shown": server.shown}


if __name__ == "__main__":
    print(json.dumps(main(**json.loads(Path(sys.argv[1]).read_text()))))
