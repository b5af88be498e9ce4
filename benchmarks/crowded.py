"""The peak memory of `recall check` on 16 MB of entries, down to the smallest. It needs Linux, and some minutes.

python benchmarks/crowded.py
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path

from sandbox import sandbox

CASES: dict[str, tuple[Callable[[int], str], int]] = {
    "sentences": (lambda number: f"- The billing team retries late invoices, OPS-{number}\n", 1),
    "same-entry": (lambda number: "- a\n", 1),
    "distinct-entries": (lambda number: f"- {number:x}\n", 1),
    "in-160-files": (lambda number: f"- {number:x}\n", 160),
    "same-id": (lambda number: "- a ^tr0000000000\n", 1),
    "each-id-twice": (lambda number: f"- a ^tr{number // 2:010x}\n", 1),
    "half-moved": (lambda number: f"- a ^tr{number % 444_445:010x}\n", 2),
}
"""Each has its lines by number, and says how many files they are in."""

_BYTES = 16_000_000


def write(root: Path, line: Callable[[int], str], files: int) -> None:
    (folder := root / "memory" / "registers").mkdir(parents=True)
    (root / ".git").mkdir()
    lines = map(line, count())
    for number in range(files):
        with (folder / f"{number}.md").open("w", encoding="utf-8") as file:
            size = 0
            while size < _BYTES // files:
                size += file.write(next(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--case", choices=CASES, action="append", help="only this one, and not all")
    parser.add_argument("--format", default="text")
    given = parser.parse_args()
    for case in given.case or CASES:
        with sandbox() as root:
            write(root, *CASES[case])
            command = [sys.executable, "-m", "recall_ls", "check", "--format", given.format]
            with subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
                assert process.stderr
                tally = process.stderr.read().decode().strip()
                *_, usage = os.wait4(process.pid, 0)
        print(
            f"{case:<18}{usage.ru_maxrss / 1024:6.0f} MiB{usage.ru_utime + usage.ru_stime:6.0f} s  {tally}", flush=True
        )


if __name__ == "__main__":
    main()
