"""A script that searches through the CLI and both servers, side by side, and prints their answers as JSON.

Its arguments are the query, the mode to wait for, and the seconds that each then stays alive.
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from wire import Lsp, Mcp

_FRESH = [sys.executable, "-m", "recall_ls"]
# The command line would end at once. A slow reader of its output or a large store keeps it alive for as long.
_LINGERING = """
import sys, time
from recall_ls.__main__ import main
seconds = float(sys.argv.pop())
try:
    main()
finally:
    time.sleep(seconds)
"""


def cli(query, _mode, seconds):
    command = [sys.executable, "-c", _LINGERING, "search", query, "--json", seconds]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def lsp(query, mode, seconds):
    with Lsp(_FRESH) as server:
        server.start(Path.cwd())
        assert "result" in server.command("recall.status")
        return _settled(lambda: server.command("recall.search", query=query)["result"], mode, seconds)


def mcp(query, mode, seconds):
    with Mcp(_FRESH) as server:
        server.start()
        assert not server.call("recall_check").get("isError")
        return _settled(lambda: server.call("recall_search", query=query)["structuredContent"], mode, seconds)


def _settled(search, mode, seconds):
    deadline = time.monotonic() + 60
    while search()["mode"] != mode and time.monotonic() < deadline:
        time.sleep(0.2)
    time.sleep(float(seconds))
    return search()


if __name__ == "__main__":
    with ThreadPoolExecutor() as pool:
        runs = {front.__name__: pool.submit(front, *sys.argv[1:]) for front in (cli, lsp, mcp)}
        print(json.dumps({name: run.result() for name, run in runs.items()}))
