"""Times recall on a large topic folder beside another version of recall-ls, and tries two hard inputs.

    python benchmarks/recall_folder_speed.py FOLDER [--clones 'clones/{}'] --peer OTHER/server

The folder has the first 200 topics of the sets in FOLDER, which recall_data.py describes, and the prompts are theirs.
--peer is the source of the other version, as `git archive` gives it. It needs Linux.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from client import Client
from generated import SETTLED_SECONDS
from recall_data import topic_sets
from recall_speed import seconds

TOPICS = 200
PROGRAM = [sys.executable, "-m", "recall_ls"]


def gather(source: Path, clones: str | None, folder: Path) -> list[str]:
    """Copies the topics, with one index, and returns the prompts."""
    folder.mkdir(parents=True)
    prompts, index, room = [], "", TOPICS
    for _, memories, cases in topic_sets(source, clones):
        files = [file for file in sorted(memories.glob("*.md")) if not (folder / file.name).exists()]
        files = [file for file in files if file.name != "MEMORY.md"][:room]
        for file in files:
            shutil.copy(file, folder)
        if files:
            room -= len(files)
            prompts += [case["query"] for case in cases]
            index += "".join(file.read_text("utf-8") for file in memories.glob("MEMORY.md"))
    (folder / "MEMORY.md").write_text(index, "utf-8")
    print(f"{TOPICS - room} topics, {sum(file.stat().st_size for file in folder.iterdir()) / 1e6:.1f} MB")
    return prompts


def until_hybrid(client: Client) -> None:
    deadline = time.monotonic() + 900
    while client.command("recall.search", query="ready")["mode"] != "hybrid":
        if time.monotonic() > deadline:
            sys.exit("Recall does not run in hybrid mode.")
        time.sleep(0.5)


def warm_queries(root: Path, peer: Path, prompts: list[str]) -> None:
    run = partial(subprocess.run, cwd=root, check=True, capture_output=True)
    first = seconds(run, [*PROGRAM, "topic", prompts[0]])
    with closing(Client([*PROGRAM, "lsp"], root)) as ours:
        answered = seconds(partial(ours.command, "recall.topic", query=prompts[0]))
        whole = first + seconds(until_hybrid, ours)
        print(f"first answer: command {first:.1f} s, server {answered:.1f} s; all indexed: {whole:.0f} s")
        with closing(Client(["env", f"PYTHONPATH={peer}", *PROGRAM, "lsp"], root)) as theirs:
            until_hybrid(theirs)
            time.sleep(SETTLED_SECONDS)
            jobs = (theirs, "recall.search"), (ours, "recall.topic"), (ours, "recall.search")
            times = [[seconds(partial(who.command, what, query=prompt)) for who, what in jobs] for prompt in prompts]
    base, topic, search = (1000 * median(column) for column in zip(*times, strict=True))
    print(f"peer's search {base:.0f} ms; ours as a ratio: topic {topic / base:.2f}, search {search / base:.2f}")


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
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clones")
    parser.add_argument("--peer", type=Path, required=True)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch).resolve()
        prompts = gather(args.folder, args.clones, top / "topics" / ".claude" / "memory")
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
        os.environ |= {"HOME": scratch, "RECALL_CACHE_DIR": str(top / "cache"), "RECALL_STATE_DIR": str(top / "state")}
        combining_marks(top / "marks")
        chinese(top / "chinese")
        warm_queries(top / "topics", args.peer.resolve(), prompts)


if __name__ == "__main__":
    main()
