"""Times `recall check` and `recall init-ids` as whole processes, beside a Python that does nothing.

python benchmarks/commands.py
"""

import subprocess
import sys
import time
from statistics import median

from generated import write_store
from sandbox import sandbox

_RUNS = 7


def seconds(arguments: list[str], entries: int, *, tagged: bool = True) -> float:
    times = []
    for _ in range(_RUNS):
        with sandbox() as folder:
            write_store(folder, entries, tagged=tagged)
            started = time.perf_counter()
            subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
            times.append(time.perf_counter() - started)
    return median(times)


def main() -> None:
    check, tag = ["-m", "recall_ls", "check", "."], ["-m", "recall_ls", "init-ids", "--yes"]
    print(f"python -c pass                     {seconds(['-c', 'pass'], 1):.2f} s")
    print(f"recall check, 2,000 entries        {seconds(check, 2000):.2f} s")
    print(f"recall check, 20,000 entries       {seconds(check, 20_000):.2f} s")
    print(f"recall init-ids, 20,000 untagged   {seconds(tag, 20_000, tagged=False):.2f} s")


if __name__ == "__main__":
    main()
