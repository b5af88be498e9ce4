"""Times recall-ls beside other language servers, in one run and on the same generated memory. It needs Linux.

    python benchmarks/latency.py 'rumdl server' 'marksman server'

An edit adds or removes text that every server flags: it has no ID, a broken wiki link and a trailing space. The clock
stops when the published diagnostics show that. The servers take turns at each edit, so that a busy moment hits them all
alike. Another version of recall-ls is a peer like any other.
"""

import argparse
import shlex
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median

from client import OURS, Client
from generated import write_store, write_topics
from sandbox import sandbox

CASES: dict[str, Callable[[Path], Path]] = {
    "2000-entries": lambda root: write_store(root, 2000),
    "20000-entries": lambda root: write_store(root, 20_000),
    "long-topic": lambda root: write_topics(root, 100, first_bytes=200_000) / "topic-0.md",
    "full-index": lambda root: write_topics(root, 196) / "MEMORY.md",
}
"""Each writes memory for a project, and returns the file to type in."""

_FLAGGED = " see [[nowhere]] "
_PAUSE_SECONDS = 0.25
_START_SECONDS = 3
"""For the work that a server does in the background when it has started."""
_EDITS = 10
_BURST = 50

Figures = dict[str, dict[str, list[float]]]
"""By measure, and then by server."""


class Typist:
    """Has a file open, with one line that is flagged or not."""

    def __init__(self, client: Client, file: Path) -> None:
        self._client, self._file = client, file
        self._lines = file.read_text("utf-8").split("\n")
        bullets = [number for number, line in enumerate(self._lines) if line.startswith("- ")]
        self._first, self.middle, self.end = bullets[0], bullets[len(bullets) // 2], len(self._lines) - 1
        client.open(file, self._text(self.end, flagged=True))
        self._wait(self.end, flagged=True)

    def edit(self, line: int, *, flagged: bool, burst: int = 1) -> float:
        """Milliseconds from the first of `burst` versions until the diagnostics of the last."""
        texts = [self._text(line, not flagged, "x" * typed) for typed in range(1, burst)] + [self._text(line, flagged)]
        started = time.perf_counter()
        for text in texts:
            self._client.change(self._file, text)
        self._wait(line, flagged)
        return (time.perf_counter() - started) * 1000

    def toggle(self, line: int, times: int) -> Iterator[float]:
        for turn in range(times):
            time.sleep(_PAUSE_SECONDS)
            yield self.edit(line, flagged=turn % 2 == 0)

    def _text(self, line: int, flagged: bool, typed: str = "") -> str:
        lines = list(self._lines)
        lines[self._first] = lines[self._first].replace("- ", f"- {typed}", 1)
        if flagged:
            lines[line] = f"{lines[line]}{_FLAGGED}" if lines[line] else f"-{_FLAGGED}\n"
        return "\n".join(lines)

    def _wait(self, line: int, flagged: bool) -> None:
        self._client.diagnostics(
            self._file,
            lambda found: any(one["range"]["start"]["line"] == line for one in found["diagnostics"]) == flagged,
        )


@contextmanager
def store(entries: int) -> Iterator[tuple[Path, Path]]:
    with sandbox() as root:
        yield root, write_store(root, entries)


def measure(commands: Mapping[str, Sequence[str]], case: str, figures: Figures) -> None:
    with sandbox() as root, ExitStack() as running:
        file = CASES[case](root)
        # Otherwise rumdl would flag every line of an index, for its length.
        (root / ".rumdl.toml").write_text("[MD013]\nline-length = 200\n", "utf-8")
        servers: dict[str, tuple[Client, Typist]] = {}
        for name, command in commands.items():
            started = time.perf_counter()
            client = running.enter_context(closing(Client(command, root)))
            servers[name] = client, (typist := Typist(client, file))
            figures["start to first diagnostics, ms"][name].append((time.perf_counter() - started) * 1000)
            typist.edit(typist.end, flagged=False)
            time.sleep(_START_SECONDS)
        for label, line in ("a new line, ms", typist.end), ("typing inside a line, ms", typist.middle):
            for turn in range(_EDITS):
                for name, (_, typist) in servers.items():
                    time.sleep(_PAUSE_SECONDS)
                    figures[label][name].append(typist.edit(line, flagged=turn % 2 == 0))
        for name, (client, typist) in servers.items():
            figures["peak memory, MB"][name].append(client.memory_mb("VmHWM"))
            time.sleep(_PAUSE_SECONDS)
            figures[f"a burst of {_BURST} edits, ms"][name].append(
                typist.edit(typist.middle, flagged=True, burst=_BURST)
            )


def compare(peers: list[str], case: str, rounds: int) -> None:
    commands = {"recall-ls": OURS} | {Path(shlex.split(peer)[0]).name: shlex.split(peer) for peer in peers}
    figures: Figures = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        measure(commands, case, figures)
    print(f"\n{f'{case}: median (our share)':<34}" + "".join(f"{name:>18}" for name in commands))
    for label, by_server in figures.items():
        ours, *others = map(median, by_server.values())
        print(f"{label:<34}{ours:>18.1f}" + "".join(f"{other:>11.1f} ({ours / other:.2f})" for other in others))


def type_while_indexing(entries: int) -> None:
    with store(entries) as (root, file), closing(Client(OURS, root, {"memories": [str(root / "none")]})) as client:
        typist = Typist(client, file)
        typist.edit(typist.end, flagged=False)
        times: list[float] = []
        while len(times) < 60 and client.command("recall.search", query="invoices")["mode"] == "keyword":
            if (model := client.command("recall.status")["model"])["state"] in ("off", "failed"):
                sys.exit(f"There is no model to index with: {model['detail']}")
            times += typist.toggle(typist.middle, _EDITS)
        print(
            f"typing while the model indexes: median {median(times):.1f} ms, worst {max(times):.1f} ms of {len(times)}"
        )


def type_for_long(entries: int, edits: int) -> None:
    with store(entries) as (root, file), closing(Client(OURS, root)) as client:
        lines = file.read_text("utf-8").split("\n")
        client.checked(file, client.open(file, "\n".join(lines)))
        sizes = []
        for edit in range(1, edits + 1):
            line = 2 + edit * 37 % (len(lines) - 3)
            lines[line] = f"- Edit {edit} of a long day {lines[line].rsplit(' ', 1)[1]}"
            client.checked(file, client.change(file, "\n".join(lines)))
            if edit % (edits // 5) == 0:
                sizes.append(f"{client.memory_mb('VmRSS'):.1f}")
        print(f"memory after each fifth of {edits} edits: {', '.join(sizes)} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peers", nargs="*", help="the command of another language server")
    parser.add_argument("--case", choices=CASES, action="append", help="only this one, and not all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--endurance", action="store_true", help="also type while the model indexes, and 10,000 times")
    given = parser.parse_args()
    for case in given.case or CASES:
        compare(given.peers, case, given.rounds)
    if given.endurance:
        type_while_indexing(20_000)
        type_for_long(20_000, 10_000)


if __name__ == "__main__":
    main()
