"""Times recall-ls beside other language servers, in one run and on one generated store. It needs Linux.

    python benchmarks/latency.py --entries 2000 'rumdl server' 'marksman server'

An edit adds or removes text that every server flags: it has no ID, a broken wiki link and a trailing space. The clock
stops when the published diagnostics show that. The servers take turns, so that a busy moment hits them all alike.
"""

import argparse
import os
import shlex
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from client import Client
from generated import write_store

OURS = [sys.executable, "-m", "recall_ls", "lsp"]

_FLAGGED = " see [[nowhere]] "
_PAUSE_SECONDS = 0.25
_EDITS = 10
_BURST = 50


class Typist:
    """Has the store's largest file open, with one line that is flagged or not."""

    def __init__(self, client: Client, file: Path) -> None:
        self._client, self._file = client, file
        self._lines = file.read_text("utf-8").split("\n")
        self.end, self.middle = len(self._lines) - 1, len(self._lines) // 2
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
        lines[2] = lines[2].replace("- ", f"- {typed}", 1)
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
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        os.environ["RECALL_CACHE_DIR"] = str(root / ".cache")
        yield root, write_store(root, entries)


def measure(command: Sequence[str], entries: int, figures: dict[str, list[float]]) -> None:
    with store(entries) as (root, file):
        started = time.perf_counter()
        with closing(Client(command, root)) as client:
            typist = Typist(client, file)
            figures["start to first diagnostics, ms"].append((time.perf_counter() - started) * 1000)
            typist.edit(typist.end, flagged=False)
            figures["a new line, ms"] += typist.toggle(typist.end, _EDITS)
            figures["typing inside an entry, ms"] += typist.toggle(typist.middle, _EDITS)
            figures["peak memory, MB"].append(client.memory_mb("VmHWM"))
            time.sleep(_PAUSE_SECONDS)
            figures[f"a burst of {_BURST} edits, ms"].append(typist.edit(typist.middle, flagged=True, burst=_BURST))


def compare(peers: list[str], entries: int, rounds: int) -> None:
    commands = {"recall-ls": OURS} | {Path(shlex.split(peer)[0]).name: shlex.split(peer) for peer in peers}
    figures: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            measure(command, entries, figures[name])
    print(f"{'median (ours as a share of it)':<34}" + "".join(f"{name:>18}" for name in commands))
    for label in figures["recall-ls"]:
        ours, *others = (median(of_server[label]) for of_server in figures.values())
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
    parser.add_argument("--entries", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--endurance", action="store_true", help="also type while the model indexes, and 10,000 times")
    given = parser.parse_args()
    compare(given.peers, given.entries, given.rounds)
    if given.endurance:
        type_while_indexing(given.entries)
        type_for_long(given.entries, 10_000)


if __name__ == "__main__":
    main()
