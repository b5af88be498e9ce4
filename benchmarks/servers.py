"""Measures MCP servers with their resident process: memory, a prompt, a first prompt, and shared indexing.

    python benchmarks/servers.py PROJECT QUERIES [--only memory|prompt|indexing|first|sharing]

PROJECT has its memory inside it, and QUERIES is a JSONL file of {"query"}. Nothing is written there: each measure has
a scratch home. `--cache` names a cache folder whose vectors spare the indexing. It needs Linux.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

import sandbox  # noqa: F401

RECALL = [sys.executable, "-m", "recall_ls"]
_STARTED = "RECALL_BENCHMARK"
"""The variable by which a measure knows its processes, also those that they start."""


class Server:
    """A blocking MCP client that costs next to nothing itself."""

    def __init__(self, project: Path) -> None:
        pipe, self._numbers = subprocess.PIPE, count(1)
        self._process = subprocess.Popen([*RECALL, "mcp"], cwd=project, stdin=pipe, stdout=pipe)
        client = {"name": "claude-code", "version": "1"}
        self._request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def call(self, tool: str, **arguments: object) -> Any:
        if (result := self._request("tools/call", name=tool, arguments=arguments)).get("isError"):
            sys.exit(f"{tool} failed: {result['content']}")
        return result

    def timed(self, tool: str, **arguments: object) -> tuple[float, str]:
        """The milliseconds, and the text."""
        began = time.perf_counter()
        text = self.call(tool, **arguments)["content"][0]["text"]
        return 1000 * (time.perf_counter() - began), text

    def is_hybrid(self) -> bool:
        return bool(self.call("recall_topic", task="ready")["structuredContent"]["mode"] == "hybrid")

    def await_hybrid(self, pause: float = 0.5) -> None:
        deadline = time.monotonic() + 1800
        while not self.is_hybrid():
            if time.monotonic() > deadline:
                sys.exit("Recall does not run in hybrid mode.")
            time.sleep(pause)

    def close(self) -> None:
        self._process.communicate()

    def _request(self, method: str, **params: object) -> Any:
        assert self._process.stdout
        self._send(id=next(self._numbers), method=method, params=params)
        return json.loads(self._process.stdout.readline())["result"]

    def _send(self, **message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()


def prompt_event(prompt: str) -> dict[str, str]:
    return {"hook_event_name": "UserPromptSubmit", "session_id": os.urandom(8).hex(), "prompt": prompt}


def memory(projects: Sequence[Path], prompts: Sequence[str], cache: Path | None = None) -> dict[str, float]:
    """MiB in all, of one warm server for each project and of all that serves them. A project may be named again."""
    with _scratch(cache), ExitStack() as stack:
        for server in [stack.enter_context(closing(Server(one))) for one in projects]:
            server.await_hybrid()
            for prompt in prompts:
                server.call("recall_hook", **prompt_event(prompt))
                server.call("recall_topic", task=prompt)
                server.call("recall_search", query=prompt)
        lines = [line.split() for one in _processes() for line in (one / "smaps_rollup").read_text().splitlines()]
        sums = {
            kind.lower(): sum(int(one[1]) for one in lines if one[0] == f"{kind}:") / 1024 for kind in ("Rss", "Pss")
        }
        return sums | {"processes": len(_processes())}


def prompt(project: Path, prompts: Sequence[str], cache: Path | None = None) -> float:
    """The median milliseconds of a prompt that a warm server has not seen before."""
    with _scratch(cache), closing(Server(project)) as server:
        server.await_hybrid()
        return _median_prompt(server, prompts)


def prompt_while_indexing(project: Path, prompts: Sequence[str]) -> float | None:
    """The same from an empty cache, once the files have been read. None if the indexing ended first."""
    with _scratch(), closing(Server(project)) as server:
        server.is_hybrid()
        milliseconds = _median_prompt(server, prompts)
        return None if server.is_hybrid() else milliseconds


def first_prompt(project: Path, prompt: str, *, through_mcp: bool, busy: int = 0) -> tuple[float, str]:
    """The milliseconds and the answer, with an empty cache, beside so many processes that each keep a core busy."""
    with _scratch(), ExitStack() as stack:
        for _ in range(busy):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"])).kill)
        if through_mcp:
            return stack.enter_context(closing(Server(project))).timed("recall_hook", **prompt_event(prompt))
        began, event = time.perf_counter(), json.dumps(prompt_event(prompt))
        ended = subprocess.run(
            [*RECALL, "hook"], cwd=project, input=event, stdout=subprocess.PIPE, text=True, check=True
        )
        return 1000 * (time.perf_counter() - began), ended.stdout


def indexing_work(project: Path, servers: int) -> dict[str, float]:
    """The seconds of CPU until so many servers that start together on a new folder are all hybrid.

    `start` is the part of that which the servers had used when they had answered `initialize`.
    """

    def started(_: int) -> tuple[Server, float]:
        return (server := Server(project)), _processor_seconds(Path(f"/proc/{server._process.pid}"))

    with _scratch(), ExitStack() as stack, ThreadPoolExecutor(servers) as pool:
        running = list(pool.map(started, range(servers)))
        list(pool.map(lambda one: stack.enter_context(closing(one[0])).await_hybrid(2), running))
        return {"all": sum(map(_processor_seconds, _processes())), "start": sum(used for _, used in running)}


def _median_prompt(server: Server, prompts: Sequence[str]) -> float:
    return median(server.timed("recall_hook", **prompt_event(one))[0] for one in prompts)


@contextmanager
def _scratch(cache: Path | None = None) -> Iterator[None]:
    """A home for the processes that are started meanwhile. It waits for their end, which its removal brings about."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, RECALL_CACHE_DIR=f"{home}/cache", RECALL_STATE_DIR=f"{home}/state")
        os.environ[_STARTED] = home
        os.environ.pop("CLAUDE_CONFIG_DIR", None)
        if cache:
            shutil.copytree(cache, f"{home}/cache", ignore=shutil.ignore_patterns("resident"))
        try:
            yield
        finally:
            while _processes():
                shutil.rmtree(f"{home}/cache/resident", ignore_errors=True)
                time.sleep(0.2)
            os.environ.clear()
            os.environ.update(before)


def _processes() -> list[Path]:
    found, mark = [], f"{_STARTED}={os.environ[_STARTED]}".encode()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if b"recall_ls" in (process / "cmdline").read_bytes() and mark in (process / "environ").read_bytes():
                found.append(process)
    return found


def _processor_seconds(process: Path) -> float:
    """With those of the processes that it has waited for."""
    fields = (process / "stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=lambda name: Path(name).resolve())
    parser.add_argument("queries", type=Path)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--only", choices=["memory", "prompt", "indexing", "first", "sharing"])
    arguments = parser.parse_args()
    project, cache, only = arguments.project, arguments.cache, arguments.only
    prompts = [json.loads(line)["query"] for line in arguments.queries.read_text("utf-8").splitlines()]
    if only in (None, "memory"):
        print(
            "five warm servers: {rss:.0f} MiB of RSS, {pss:.0f} of PSS, in {processes} processes".format_map(
                memory([project] * 5, prompts, cache)
            )
        )
    if only in (None, "prompt"):
        print(f"a prompt: {prompt(project, prompts, cache):.1f} ms")
    if only in (None, "indexing"):
        found = prompt_while_indexing(project, prompts)
        print(f"a prompt while indexing: {f'{found:.1f} ms' if found else 'the indexing ended first'}")
    for busy in (0, os.cpu_count() or 1) if only in (None, "first") else ():
        for way, through_mcp in ("as a process", False), ("through MCP", True):
            milliseconds, answer = first_prompt(project, prompts[0], through_mcp=through_mcp, busy=busy)
            print(f"a first prompt {way}, {busy} cores busy: {len(answer)} characters after {milliseconds:.0f} ms")
    if only in (None, "sharing"):
        one, two = indexing_work(project, 1), indexing_work(project, 2)
        print(
            f"two new servers: {two['all']:.1f} s of CPU against {one['all']:.1f}, {two['all'] / one['all']:.2f} times"
        )
        print(f"  of which their own start: {two['start']:.1f} s against {one['start']:.1f}")


if __name__ == "__main__":
    main()
