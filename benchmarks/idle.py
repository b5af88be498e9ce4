"""Measures a server that has much to watch: its idle load, a hover, and how soon it shows a change on disk.

    python benchmarks/idle.py 'rumdl server'

It needs Linux. The servers run side by side. A peer is only measured at rest.
"""

import argparse
import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from client import OURS, Client
from generated import write_store
from sandbox import sandbox

_START_SECONDS = 20
_TIMES = 10


def ten_years(root: Path) -> list[Path]:
    write_store(root, 2000)
    (daily := root / "memory" / "daily").mkdir()
    for number in range(3650):
        day = date(2016, 1, 1) + timedelta(number)
        (daily / f"{day}.md").write_text(f"# {day}\n\n- Closed OPS-{number} after a review\n", "utf-8")
    return [root]


def many_folders(root: Path) -> list[Path]:
    folders = [root / f"project-{number}" for number in range(200)]
    for folder in folders:
        write_store(folder, 20)
    return folders


CASES: dict[str, Callable[[Path], list[Path]]] = {"3650-files": ten_years, "200-folders": many_folders}
"""Each writes memory, and returns the workspace folders."""


def hovers(client: Client, file: Path) -> Iterator[float]:
    for _ in range(5 * _TIMES):
        time.sleep(0.1)
        started = time.perf_counter()
        position = {"line": 2, "character": 4}
        assert client.request("textDocument/hover", textDocument={"uri": file.as_uri()}, position=position)
        yield time.perf_counter() - started


def changes_on_disk(client: Client, file: Path) -> Iterator[float]:
    for lines in range(1, _TIMES + 1):
        time.sleep(1.3)
        started = time.perf_counter()
        file.write_text("".join(f"- Untagged {number}\n" for number in range(lines)), "utf-8")
        client.diagnostics(file, lambda found, lines=lines: len(found["diagnostics"]) == lines)  # type: ignore[misc]
        yield time.perf_counter() - started


def measure(case: str, peers: list[str], seconds: float) -> None:
    commands = {"recall-ls": OURS} | {Path(shlex.split(peer)[0]).name: shlex.split(peer) for peer in peers}
    with sandbox() as root, ExitStack() as running:
        first, *more = CASES[case](root)
        file = first / "memory" / "registers" / "from-0.md"
        clients = {
            name: running.enter_context(closing(Client(one, first, None, more))) for name, one in commands.items()
        }
        for client in clients.values():
            client.checked(file, client.open(file, file.read_text("utf-8")))
        time.sleep(_START_SECONDS)
        before = {name: client.processor_seconds() for name, client in clients.items()}
        time.sleep(seconds)
        for name, client in clients.items():
            print(f"{case}: {name} at rest, {(client.processor_seconds() - before[name]) / seconds:.2%} of a core")
        ours = clients["recall-ls"]
        print(f"{case}: a hover, {median(hovers(ours, file)) * 1000:.1f} ms")
        noticed = median(changes_on_disk(ours, file.with_name("new.md")))
        print(f"{case}: from a write on disk to its diagnostics, {noticed * 1000:.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peers", nargs="*", help="the command of another language server")
    parser.add_argument("--case", choices=CASES, action="append", help="only this one, and not all")
    parser.add_argument("--seconds", type=float, default=330, help="the default takes in a look at everything")
    given = parser.parse_args()
    for case in given.case or CASES:
        measure(case, given.peers, given.seconds)


if __name__ == "__main__":
    main()
