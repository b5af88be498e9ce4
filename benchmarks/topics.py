"""Times a generated Claude Code folder: `check` and `topic` as whole commands, and a running language server.

    python benchmarks/topics.py --files 1000

`RECALL_MODEL=off` gives the figures without a model. Each is a median.
"""

import argparse
import random
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median

from client import OURS, Client
from sandbox import sandbox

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
    server = Client(OURS, project, {"memories": [str(folder)]})
    for name in ("topic-1.md", "MEMORY.md"):
        time_typing(server, folder / name)

    def recall() -> str:
        return str(server.command("recall.topic", query=_TASK)["mode"])

    recall()
    time.sleep(_SETTLED_SECONDS)
    report(f"server: recall.topic ({recall()})", recall, 15)
    server.close()


def time_typing(server: Client, file: Path) -> None:
    text, typed = file.read_text("utf-8"), count()
    server.checked(file, server.open(file, text))
    time.sleep(_SETTLED_SECONDS)

    def keystroke() -> None:
        server.checked(file, server.change(file, text + "x" * next(typed)))

    report(f"server: keystroke in {file.name}", keystroke, 40, pause=0.15)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, default=1000)
    files = parser.parse_args().files
    with sandbox() as project:
        folder = project / "topics"
        folder.mkdir()
        write_folder(folder, files, random.Random(0))
        time.sleep(_SETTLED_SECONDS)
        time_commands(project, folder)
        time_server(project, folder)


if __name__ == "__main__":
    main()
