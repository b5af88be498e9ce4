"""Measures recall on 100, 200 and 2,000 real topics, beside qmd (`@tobilu/qmd` on npm), in one run.

    python benchmarks/recall_at_size.py FOLDER --clones 'clones/{}' --qmd PATH [--vectors DIR]

FOLDER has sets of topics and their prompts, as recall_data.py describes. Where there are too few topics, they are
repeated with a word added to each long line, so that no two passages are the same. Embedding 2,000 takes minutes, so
--vectors names a folder that keeps the vectors for the next run. It needs Linux.
"""

import argparse
import math
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import servers
from generated import SETTLED_SECONDS
from recall_data import Notices, topic_sets
from sandbox import sandbox

from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace

RECALL = servers.RECALL
_RUNS = 15
_LONG_LINE = re.compile(r"(?m)^(?!---|```|\w+:\s*$)(.{40,}[\w.。])$")
_NAME = re.compile(r'(?m)^(name: .*?)("?)$')


class Taken(NamedTuple):
    seconds: float
    processor: float


def gathered(folder: Path, clones: str | None) -> tuple[list[tuple[str, str]], list[str]]:
    """The name and text of each topic, and the prompts, both shuffled."""
    topics, prompts = dict[str, str](), list[str]()
    for _, memories, cases in topic_sets(folder, clones):
        files = (file for file in sorted(memories.glob("*.md")) if file.name not in ("MEMORY.md", "README.md"))
        topics |= {file.stem: file.read_text("utf-8") for file in files}
        prompts += (case["query"] for case in cases)
    rng = random.Random(0)
    return rng.sample(sorted(topics.items()), len(topics)), rng.sample(prompts, len(prompts))


def write_project(top: Path, topics: Sequence[tuple[str, str]], count: int) -> Path:
    (folder := top / str(count) / ".claude" / "memory").mkdir(parents=True)
    index = []
    for number, (name, text) in enumerate(islice(cycle(topics), count)):
        if copy := number // len(topics):
            name, text = f"{name}-{copy}", _LONG_LINE.sub(rf"\1 v{copy}", _NAME.sub(rf"\1-{copy}\2", text, count=1))
        (folder / f"{name}.md").write_text(text, "utf-8")
        index.append(f"- [{name}]({name}.md) — notes on {name.replace('_', ' ')}\n")
    (folder / "MEMORY.md").write_text("".join(index), "utf-8")
    subprocess.run(["git", "init", "--quiet"], cwd=top / str(count), check=True)
    return top / str(count)


def size_of(folder: Path, pattern: str) -> int:
    return sum(file.stat().st_size for file in folder.rglob(pattern) if file.is_file())


def taken(project: Path, command: Sequence[str], model: str = "off") -> Taken:
    began, variables, nowhere = time.perf_counter(), os.environ | {"RECALL_MODEL": model}, subprocess.DEVNULL
    variables["PWD"] = str(project)  # qmd goes by it.
    process = subprocess.Popen(command, cwd=project, env=variables, stdout=nowhere, stderr=nowhere)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) > ("check" in command):
        sys.exit(f"{command} failed in {project}.")
    return Taken(time.perf_counter() - began, usage.ru_utime + usage.ru_stime)


def embed(project: Path) -> None:
    workspace = Workspace()
    with closing(Recall(workspace, Notices(), wait=True, budget=math.inf)) as recall:
        if recall.search(workspace.scope(project), "ready").mode != "hybrid":
            sys.exit("Recall does not run in hybrid mode.")


def searches(project: Path, qmd: str, prompts: Sequence[str]) -> None:
    """They take turns at each query, which is the three longest words of a prompt."""
    peer = [qmd, "--index", project.name]
    indexing = taken(project, [*peer, "collection", "add", ".claude/memory", "--name", "memory"])
    queries = [" ".join(sorted(re.findall(r"\w+", prompt), key=len)[-3:]) for prompt in prompts[:_RUNS]]
    jobs = ([*peer, "search"], "off"), ([*RECALL, "search"], "off"), ([*RECALL, "search"], "")
    _, first, _ = (taken(project, [*command, "ready"], model) for command, model in jobs)
    rows = [[taken(project, [*command, query], model).seconds for command, model in jobs] for query in queries]
    theirs, keywords, hybrid = map(median, zip(*rows, strict=True))
    print(f"search on {project.name} topics: qmd {theirs:.2f} s, after {indexing.seconds:.1f} s of indexing")
    print(f"  by keywords {keywords:.2f} s ({keywords / theirs:.2f}), the first time {first.seconds:.1f} s")
    print(f"  with the model {hybrid:.2f} s ({hybrid / theirs:.2f})")


def after_an_edit(project: Path) -> None:
    file, times = next(project.rglob("feedback*.md")), []
    text = file.read_text("utf-8")
    for number in range(5):
        file.write_text(f"{text}\nEdit {number}.\n", "utf-8")
        time.sleep(SETTLED_SECONDS)
        times.append(taken(project, [*RECALL, "search", "edit"]).seconds)
    file.write_text(text, "utf-8")
    time.sleep(SETTLED_SECONDS)
    print(f"  by keywords after an edit {median(times):.2f} s")


def commands(project: Path) -> None:
    remember = ["remember", "Quinces are ordered on Monday.", "--dry-run"]
    for command in ["check"], ["status"], remember:
        first, *rest = (taken(project, [*RECALL, *command], "").processor for _ in range(6))
        print(f"{command[0]} on {project.name} topics: {median(rest):.2f} s of CPU, the first time {first:.1f} s")


def through_mcp(small: Path, large: Path, prompts: Sequence[str], cache: Path) -> None:
    few, many = (servers.prompt(project, prompts, cache) for project in (small, large))
    print(f"a prompt through MCP: {few:.1f} ms on {small.name} topics, {many:.1f} ms on {large.name}")
    print(f"  while {large.name} are indexed: {servers.prompt_while_indexing(large, prompts) or math.nan:.1f} ms")
    for busy in 0, os.cpu_count() or 1:
        for way, is_mcp in ("as a process", False), ("through MCP", True):
            milliseconds, answer = servers.first_prompt(large, max(prompts[:5], key=len), through_mcp=is_mcp, busy=busy)
            print(f"a first prompt {way}, {busy} cores busy: {len(answer)} characters in {milliseconds / 1000:.1f} s")
    one, two = (servers.indexing_work(small, count)["all"] for count in (1, 2))
    print(f"two servers on one new folder: {two:.1f} s of CPU, against {one:.1f} s for one ({two / one:.2f})")
    memory = servers.memory([small] * 5, prompts[:20], cache)
    print("five warm servers: {rss:.0f} MiB of RSS and {pss:.0f} of PSS, in {processes} processes".format_map(memory))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clones")
    parser.add_argument("--qmd", required=True)
    parser.add_argument("--vectors", type=Path)
    args = parser.parse_args()
    topics, prompts = gathered(args.folder, args.clones)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with sandbox() as top:
        small, middle, large = (write_project(top, topics, count) for count in (100, 200, 2000))
        print(f"{len(topics)} distinct topics; {size_of(large, '*.md') / 1e6:.1f} MB in 2000")
        cache = Path(os.environ["RECALL_CACHE_DIR"])
        embed(small)
        print(f"vectors: {size_of(cache, '*.sqlite') / 1e6:.2f} MB for {size_of(small, '*.md') / 1e3:.0f} kB of memory")
        if args.vectors and args.vectors.is_dir():
            shutil.copytree(args.vectors, cache / "vectors", dirs_exist_ok=True)
        embed(large)
        embed(middle)
        if args.vectors:
            shutil.copytree(cache / "vectors", args.vectors, dirs_exist_ok=True)
        time.sleep(2 * SETTLED_SECONDS)
        shutil.rmtree(cache / "analysis")
        searches(middle, args.qmd, prompts)
        searches(large, args.qmd, prompts)
        after_an_edit(large)
        commands(large)
        print(f"the cache of analysis for both: {size_of(cache / 'analysis', '*') / 1e6:.0f} MB")
        through_mcp(small, large, prompts[:60], cache)


if __name__ == "__main__":
    main()
