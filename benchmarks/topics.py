"""Times a generated Claude Code folder: `check` and `topic` as whole commands, and a running language server.

    python benchmarks/topics.py --files 1000

`RECALL_MODEL=off` gives the figures without a model. Each is a median.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

_PROGRAM = [sys.executable, "-m", "recall_ls"]
_TASK = "how does the importer retry late invoices"
_SETTLED_SECONDS = 3
"""A file that was written just now is read again on every request."""
_WORDS = (
    "billing importer mobile nightly search gateway auditor retry validate archive encrypt cache merge throttle export "
    "invoices avatars labels sessions records tokens stock logs release queue login outage contract disk customer late"
)


def write_folder(folder: Path, files: int, rng: random.Random) -> None:
    """About 1 KiB a file, each with a wiki link. Every tenth header needs the YAML parser."""

    def words(number: int) -> str:
        return " ".join(rng.choices(_WORDS.split(), k=number))

    for number in range(files):
        description = f">\n  {words(12)}" if number % 10 == 0 else words(12)
        header = f"---\nname: topic-{number}\ndescription: {description}\nmetadata:\n  type: project\n---\n"
        body = "".join(f"- {words(16)}\n" for _ in range(8)) + f"\nSee [[topic-{rng.randrange(files)}]].\n"
        (folder / f"topic-{number}.md").write_text(header + body, "utf-8")
    index = "".join(f"- [Topic {number}](topic-{number}.md) — {words(6)}\n" for number in range(files))
    (folder / "MEMORY.md").write_text(index, "utf-8")


class Server:
    """A client that costs next to nothing itself."""

    def __init__(self, project: Path, folder: Path) -> None:
        self._process = subprocess.Popen([*_PROGRAM, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._numbers = count(1)
        options = {"memories": [str(folder)]}
        self.request("initialize", capabilities={}, rootUri=project.as_uri(), initializationOptions=options)
        self._send("initialized", {})

    def request(self, method: str, **params: object) -> Any:
        number = next(self._numbers)
        self._send(method, params, id=number)
        return self._until(lambda message: message.get("id") == number and "method" not in message)["result"]

    def show(self, file: Path, text: str, *, opening: bool = False) -> None:
        """Sends a document's text, and waits for its diagnostics."""
        version = next(self._numbers)
        document = {"uri": file.as_uri(), "version": version}
        if opening:
            self._send("textDocument/didOpen", {"textDocument": document | {"languageId": "markdown", "text": text}})
        else:
            self._send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        self._until(lambda message: message.get("params", {}).get("version") == version)

    def close(self) -> None:
        self.request("shutdown")
        self._send("exit", {})
        self._process.communicate()

    def _send(self, method: str, params: object, **more: object) -> None:
        assert self._process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more})
        self._process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self._process.stdin.flush()

    def _until(self, wanted: Callable[[Any], bool]) -> Any:
        stream = self._process.stdout
        assert stream
        while True:
            headers = dict(line.lower().split(b":", 1) for line in iter(lambda: stream.readline().strip(), b""))
            if wanted(message := json.loads(stream.read(int(headers[b"content-length"])))):
                return message


def report(name: str, job: Callable[[], object], runs: int, pause: float = 0) -> None:
    times = []
    for _ in range(runs):
        time.sleep(pause)
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    print(f"{name:<48}{median(times) * 1000:8.0f} ms")


def time_commands(project: Path, folder: Path) -> None:
    def run(*arguments: str) -> None:
        result = subprocess.run([*_PROGRAM, *arguments, "--memories", str(folder)], cwd=project, capture_output=True)
        assert result.stdout, result.stderr

    report("recall check --help, for comparison", lambda: run("check", "--help"), 7)
    report("recall check", lambda: run("check"), 7)
    report("recall topic, first run", lambda: run("topic", _TASK), 1)
    report("recall topic", lambda: run("topic", _TASK), 7)


def time_server(project: Path, folder: Path) -> None:
    server = Server(project, folder)
    for name in ("topic-1.md", "MEMORY.md"):
        time_typing(server, folder / name)

    def recall() -> str:
        return str(
            server.request("workspace/executeCommand", command="recall.topic", arguments=[{"query": _TASK}])["mode"]
        )

    recall()
    time.sleep(_SETTLED_SECONDS)
    report(f"server: recall.topic ({recall()})", recall, 15)
    server.close()


def time_typing(server: Server, file: Path) -> None:
    text, typed = file.read_text("utf-8"), count()
    server.show(file, text, opening=True)
    time.sleep(_SETTLED_SECONDS)
    report(f"server: keystroke in {file.name}", lambda: server.show(file, text + "x" * next(typed)), 40, pause=0.15)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, default=1000)
    files = parser.parse_args().files
    with tempfile.TemporaryDirectory() as temporary:
        project, folder = Path(temporary).resolve(), Path(temporary).resolve() / "topics"
        os.environ["RECALL_CACHE_DIR"] = str(project / "cache")
        folder.mkdir()
        write_folder(folder, files, random.Random(0))
        time.sleep(_SETTLED_SECONDS)
        time_commands(project, folder)
        time_server(project, folder)


if __name__ == "__main__":
    main()
