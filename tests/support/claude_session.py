"""Runs Claude Code against a stand-in for its API, inside `run_isolated`, and prints what happened as JSON.

The one argument is a file with a list of runs. Each has a `command`, and the `calls` of tools that the model makes.
In place of a call, null ends a turn.
"""

import json
import os
import socket
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Model(BaseHTTPRequestHandler):
    """Makes the next call whenever it is offered tools, and otherwise says that it is done."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.split("?")[0].endswith("/messages"):
            self.send_error(404)
            return
        call = None
        if request.get("tools"):
            self.server.shown.append("\n".join(strings([request.get("system"), request["messages"]])))
            call = self.server.calls.pop(0) if self.server.calls else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, fields in reply(request["model"], call):
            self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n".encode())

    def log_message(self, *arguments):
        """Standard error is for failures."""


def reply(model, call):
    usage, id_ = {"input_tokens": 1, "output_tokens": 1}, uuid.uuid4().hex
    opening, rest = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        opening = {"type": "tool_use", "id": f"toolu_{id_}", "name": call[0], "input": {}}
        rest = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    message = {"type": "message", "id": f"msg_{id_}", "model": model, "role": "assistant", "content": []}
    return [
        ("message_start", {"message": {**message, "usage": usage}}),
        ("content_block_start", {"index": 0, "content_block": opening}),
        ("content_block_delta", {"index": 0, "delta": rest}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}),
        ("message_stop", {}),
    ]


def strings(value):
    if isinstance(value, str):
        return [value]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for one in inner for text in strings(one)]


def main(runs):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "This must not run where there is a network."
    api = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=api.serve_forever, daemon=True).start()
    environment = os.environ | {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{api.server_port}"}
    for run in runs:
        api.calls, api.shown = run["calls"], []
        ended = subprocess.run(run["command"], env=environment, input="", capture_output=True, text=True)
        yield {"code": ended.returncode, "output": ended.stdout + ended.stderr, "shown": api.shown}


if __name__ == "__main__":
    print(json.dumps(list(main(json.loads(Path(sys.argv[1]).read_text())))))
