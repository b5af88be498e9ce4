"""Measures what is lost when a program that takes no lock writes to a file while recall-ls replaces it.

    python benchmarks/race.py [--seconds 10] [--pause 0.005] [--folder DIR] [--portable]

One process replaces a file over and over through the product's writer. Another adds numbered lines to it, in one of
three ways. The lines that are missing at the end give the window: the time, for each replacement, in which a line is
lost. `--portable` does without Linux's leases and exchanging renames, as on other systems.
"""

import argparse
import multiprocessing
import random
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from unittest.mock import patch

from recall_ls.core.errors import RecallError
from recall_ls.disk.writer import Conflict, write


def replace_forever(path: Path, count: "Synchronized[int]", stop: "Synchronized[int]", portable: bool) -> None:
    with ExitStack() as stack:
        if portable:
            stack.enter_context(patch("recall_ls.disk.renaming._renameat2", lambda *_: False))
            stack.enter_context(patch("recall_ls.disk.writer.has_writer", lambda _: None))
        while not stop.value:
            with suppress(Conflict, RecallError):
                if (before := path.read_text()).endswith("\n"):
                    write(path, before, f"# {count.value}\n{before.partition(chr(10))[2]}")
                    count.value += 1


def append(path: Path, line: str) -> None:
    with path.open("a") as file:
        file.write(line)


def rewrite(path: Path, line: str) -> None:
    path.write_text(path.read_text() + line)


def rename_over(path: Path, line: str) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(path.read_text() + line)
    draft.replace(path)


def race(folder: Path, add: Callable[[Path, str], None], seconds: float, pause: float, portable: bool) -> str:
    path = folder / f"{add.__name__}.md"
    path.write_text("# 0\n")
    count, stop = multiprocessing.Value("i"), multiprocessing.Value("i")
    ours = multiprocessing.Process(target=replace_forever, args=(path, count, stop, portable))
    ours.start()
    start, lines = time.monotonic(), 0
    while (elapsed := time.monotonic() - start) < seconds:
        add(path, f"- {lines}\n")
        lines += 1
        time.sleep(random.uniform(0, 2 * pause))
    stop.value = 1
    ours.join()
    lost = len({f"- {number}" for number in range(lines)} - set(path.read_text().splitlines()))
    window = lost / lines * elapsed / max(count.value, 1) * 1e6
    return f"{add.__name__:<12}{count.value:>14,}{lines:>9,}{lost:>7,}{window:>13.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=10, help="for each way of writing")
    parser.add_argument("--pause", type=float, default=0.005, help="the mean time between two lines")
    parser.add_argument("--folder", type=Path, help="a folder on the file system to measure")
    parser.add_argument("--portable", action="store_true")
    options = parser.parse_args()
    print(f"{'other writer':<12}{'replacements':>14}{'lines':>9}{'lost':>7}{'window (µs)':>13}")
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        for add in append, rewrite, rename_over:
            print(race(Path(folder), add, options.seconds, options.pause, options.portable), flush=True)


if __name__ == "__main__":
    main()
