"""Times recall on a generated store: the first indexing, warm queries, a query after an edit, and the whole command.

    python benchmarks/recall_speed.py --entries 20000

Peak memory is this process's, which holds the store, the model and the indexes as a server does. It needs Unix.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

from generated import SETTLED_SECONDS

from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace

_ENTRIES_A_FILE = 500
_WHO = "The billing team|Our importer|The mobile app|A nightly job|The search service|Support|The gateway|The auditor"
_DOES = "retries|validates|archives|rejects|encrypts|reports|caches|merges|throttles|exports|reviews|schedules"
_WHAT = "late invoices|user avatars|shipping labels|expired sessions|tax records|push tokens|stock counts|error logs"
_WHEN = "before each release|when the queue is full|on the first of the month|after a failed login|during the night"
_WHY = "to keep costs down|because a customer asked|since the last outage|as the contract requires|to save disk space"


class Silence:
    def progress(self, title: str, done: int, total: int) -> None:
        """Not shown."""

    def notice(self, message: str) -> None:
        print(message, file=sys.stderr)


def sentence(rng: random.Random, *slots: str) -> str:
    return " ".join(rng.choice(slot.split("|")) for slot in slots)


def write_store(root: Path, entries: int, rng: random.Random) -> None:
    registers = root / "memory" / "registers"
    registers.mkdir(parents=True)
    for first in range(0, entries, _ENTRIES_A_FILE):
        lines = [f"# Area {first // _ENTRIES_A_FILE}"]
        for number in range(first, min(first + _ENTRIES_A_FILE, entries)):
            if number % 20 == 0:
                lines += "", f"## {sentence(rng, _WHAT)}", ""
            lines.append(f"- {sentence(rng, _WHO, _DOES, _WHAT, _WHEN, _WHY)}, see OPS-{number} ^tr{number:010x}")
        (registers / f"area-{first}.md").write_text("\n".join(lines) + "\n", "utf-8")


def seconds(job: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - started


def measure(root: Path, rng: random.Random) -> None:
    scope = Workspace().scope(root, [root / "no-topics"])
    queries = [f"Who {sentence(rng, _DOES, _WHAT, _WHEN)}?" for _ in range(100)]
    with closing(Recall(Workspace(), Silence(), wait=True)) as recall:
        print(f"first search, with indexing  {seconds(recall.search, scope, queries[0]):8.1f} s")
        time.sleep(SETTLED_SECONDS)
        print(f"mode                         {recall.search(scope, queries[0]).mode:>8}")
        print(
            f"search, median               {1000 * median(seconds(recall.search, scope, q) for q in queries):8.1f} ms"
        )
        print(f"topic, median                {1000 * median(seconds(recall.topic, scope, q) for q in queries):8.1f} ms")
        after_edits = []
        for query in queries[:9]:
            with (root / "memory" / "registers" / "area-0.md").open("a", encoding="utf-8") as file:
                file.write(f"- {sentence(rng, _WHO, _DOES, _WHAT)} again\n")
            after_edits.append(seconds(recall.search, scope, query))
        print(f"search after an edit, median {1000 * median(after_edits):8.1f} ms")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"peak memory                  {peak / 1e6:8.0f} MB")

    def command(query: str) -> None:
        arguments = ["search", query, "--root", str(root), "--memories", str(root / "no-topics")]
        subprocess.run([sys.executable, "-m", "recall_ls", *arguments], check=True, capture_output=True)

    (root / "no-topics").mkdir()
    print(f"`recall search`, median      {median(seconds(command, query) for query in queries[:7]):8.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--entries", type=int, default=2000)
    entries, rng = parser.parse_args().entries, random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        root, cache = Path(folder).resolve() / "store", Path(folder) / "cache"
        os.environ.update(RECALL_CACHE_DIR=str(cache), RECALL_STATE_DIR=str(cache.with_name("state")))
        write_store(root, entries, rng)
        measure(root, rng)
        print(
            f"vector cache                 {sum(path.stat().st_size for path in cache.rglob('*.sqlite')) / 1e6:8.0f} MB"
        )


if __name__ == "__main__":
    main()
