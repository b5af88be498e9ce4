"""Searches by keywords through two inputs that are hard for an index: much Chinese, and runs of combining marks.

    python benchmarks/hard_inputs.py

It needs Linux.
"""

import os
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from recall_speed import seconds
from sandbox import sandbox

PROGRAM = [sys.executable, "-m", "recall_ls"]


def chinese(root: Path) -> None:
    """Random characters are the worst case: nearly every pair is new."""
    rng, characters = random.Random(0), [chr(0x4E00 + number) for number in range(3500)]
    (folder := root / ".claude" / "memory").mkdir(parents=True)
    for number in range(100):
        lines = ("- " + "，".join("".join(rng.choices(characters, k=14)) for _ in range(4)) for _ in range(400))
        (folder / f"{number}.md").write_text("\n".join(lines), "utf-8")
    query = "".join(rng.choices(characters, k=20))
    process = subprocess.Popen(
        [*PROGRAM, "search", query], cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    size = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
    print(f"a search through {size:.1f} MB of Chinese: {usage.ru_maxrss / 1024:.0f} MiB, exit status {status}")


def combining_marks(root: Path) -> None:
    root.mkdir()
    for size in 0, 400, 1600:
        (root / "CLAUDE.local.md").write_text("- tea a" + "\u0301\u0316" * 250 * size, "utf-8")
        taken = seconds(partial(subprocess.run, [*PROGRAM, "search", "tea"], cwd=root, check=True, capture_output=True))
        print(f"a search through {size} kB of combining marks: {taken:.1f} s")


def main() -> None:
    os.environ["RECALL_MODEL"] = "off"
    with sandbox() as top:
        combining_marks(top / "marks")
        chinese(top / "chinese")


if __name__ == "__main__":
    main()
