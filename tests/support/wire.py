"""Raw messages to and from the real servers, with no client library to tidy them."""

import json
import subprocess
import threading
from itertools import count


class _Server:
    """A process that is killed after two minutes, so that a missing answer fails a test and does not hang it."""

    def __init__(self, command, **options):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self._ids = count(1)
        self._watchdog = threading.Timer(120, self.process.kill)
        self._watchdog.daemon = True
        self._watchdog.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()
        self._watchdog.cancel()
        assert self.process.returncode in (0, 1), "the server did not end with its input"

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, message):
        """`message` is a JSON value, or the bytes to send in its place."""
        self.write(self._framed(message if isinstance(message, bytes) else json.dumps(message).encode()))

    def notify(self, method, params=None):
        self.send({"jsonrpc": "2.0", "method": method} | ({} if params is None else {"params": params}))

    def request(self, method, params=None):
        """The whole response, which must be the next one."""
        id_ = next(self._ids)
        self.send({"jsonrpc": "2.0", "id": id_, "method": method} | ({} if params is None else {"params": params}))
        response = self.response()
        assert response["id"] == id_, response
        return response

    def response(self):
        while "method" in (message := self.receive()):
            pass
        return message


class Lsp(_Server):
    def __init__(self, program, **options):
        super().__init__([*program, "lsp"], **options)

    def start(self, root, **capabilities):
        response = self.request("initialize", {"capabilities": capabilities, "rootUri": root.as_uri()})
        self.notify("initialized", {})
        return response

    def command(self, name, **arguments):
        return self.request("workspace/executeCommand", {"command": name, "arguments": [arguments]})

    def receive(self):
        headers = {}
        while line := self.process.stdout.readline().strip():
            name, _, headers[name] = line.partition(b": ")
        assert headers, "the server has ended"
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))

    def _framed(self, body):
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Mcp(_Server):
    def __init__(self, program, *flags, **options):
        super().__init__([*program, "mcp", *flags], **options)

    def start(self, name="test"):
        client = {"name": name, "version": "1"}
        response = self.request(
            "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        )
        self.notify("notifications/initialized")
        return response

    def call(self, tool, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})["result"]

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def _framed(self, body):
        return body + b"\n"
