"""A blocking LSP client that costs next to nothing itself, and works with any server."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

Message = dict[str, Any]

OURS = [sys.executable, "-m", "recall_ls", "lsp"]

_CAPABILITIES = {"textDocument": {"publishDiagnostics": {"versionSupport": True}}}


class Client:
    def __init__(self, command: Sequence[str], root: Path, options: object = None, more: Sequence[Path] = ()) -> None:
        """`more` are further workspace folders."""
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._numbers = count(1)
        folders = [{"uri": folder.as_uri(), "name": folder.name} for folder in (root, *more)]
        start = {"processId": None, "rootUri": root.as_uri(), "workspaceFolders": folders}
        self.request("initialize", **start, capabilities=_CAPABILITIES, initializationOptions=options)
        self._send(method="initialized", params={})

    def request(self, method: str, **params: object) -> Any:
        number = next(self._numbers)
        self._send(id=number, method=method, params=params)
        return self._until(lambda message: message.get("id") == number and "method" not in message)["result"]

    def command(self, name: str, **arguments: object) -> Any:
        return self.request("workspace/executeCommand", command=name, arguments=[arguments])

    def open(self, file: Path, text: str) -> int:
        """Returns the document's version, as `change` does."""
        version = next(self._numbers)
        document = {"uri": file.as_uri(), "version": version, "languageId": "markdown", "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": document})
        return version

    def change(self, file: Path, text: str) -> int:
        version = next(self._numbers)
        params = {"textDocument": {"uri": file.as_uri(), "version": version}, "contentChanges": [{"text": text}]}
        self._send(method="textDocument/didChange", params=params)
        return version

    def diagnostics(self, file: Path, wanted: Callable[[Message], bool]) -> None:
        """Waits for a publication for `file` whose parameters are `wanted`."""
        self._until(
            lambda message: (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"]["uri"] == file.as_uri()
                and wanted(message["params"])
            )
        )

    def checked(self, file: Path, version: int) -> None:
        self.diagnostics(file, lambda params: params.get("version") == version)

    def memory_mb(self, measure: str) -> float:
        """`VmHWM` is the peak, and `VmRSS` the present. It needs Linux."""
        lines = Path(f"/proc/{self._process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(measure)) / 1024

    def processor_seconds(self) -> float:
        """Of all its threads, and of the processes that it has waited for. It needs Linux."""
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _send(self, **message: object) -> None:
        assert self._process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message})
        self._process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self._process.stdin.flush()

    def _until(self, wanted: Callable[[Message], bool]) -> Message:
        stream = self._process.stdout
        assert stream
        while headers := dict(line.lower().split(b":", 1) for line in iter(lambda: stream.readline().strip(), b"")):
            message: Message = json.loads(stream.read(int(headers[b"content-length"])))
            if "method" in message and "id" in message:
                self._send(id=message["id"], result=None)
            if wanted(message):
                return message
        raise ConnectionError("the server has ended")
