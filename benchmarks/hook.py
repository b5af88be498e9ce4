"""Scores what the hook adds beside topic recall, and times its process beside a peer on the largest folder.

    python benchmarks/hook.py FOLDER [--clones 'clones/{}'] [--only quality|speed]

recall_data.py describes FOLDER. Each folder is laid out as Claude Code's own memory in a scratch home. Times are
medians, and each run of ours is followed by one of its peer, so that both meet the same load.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import fmean, median

from generated import SETTLED_SECONDS
from recall_data import Case, Notices, topic_figures, topic_sets
from servers import prompt_event

from recall_ls.app.hook.answering import Hook
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.registry import read_call
from recall_ls.core.hosts.claude_projects import project_key
from recall_ls.disk.relay import address
from recall_ls.disk.system import LocalSystem
from recall_ls.search.embedding.files import hub_cache

RECALL = str(Path(sysconfig.get_path("scripts"), "recall"))
Project = tuple[Path, Path, list[Case]]
"""Its folder, its memory and its prompts."""


def quality(projects: Sequence[Project]) -> None:
    hooked: list[Case] = []
    recalled: list[Case] = []
    sizes, workspace = [], Workspace()
    with closing(Recall(workspace, Notices(), wait=True)) as recall:
        for root, memory, cases in projects:
            for case in cases:
                call = read_call(LocalSystem(), prompt_event(case["query"]), None)
                answer = Hook(workspace, recall, ()).answer(call, root)
                text = json.loads(answer)["hookSpecificOutput"]["additionalContext"] if answer else ""
                sizes.append(len(text))
                paths = re.findall(r"(?m)^(?:File|See): (.+?\.md)", text)
                topics = recall.topic(workspace.scope(root), case["query"], 3).topics
                for answers, given in (hooked, map(Path, paths)), (recalled, [topic.path for topic in topics]):
                    names = [path.relative_to(memory).as_posix() for path in given if path.name != "MEMORY.md"]
                    answers.append(case | {"passed": names, "related": []})
    for name, answers in ("hook", hooked), ("topic recall", recalled):
        print(name.ljust(13), topic_figures(answers).partition("  shortlist")[0])
    some = [size for size in sizes if size]
    print(f"characters: mean {fmean(sizes):.0f} of {len(sizes)} prompts, {fmean(some):.0f} of {len(some)} with any")


def compare(title: str, times: Sequence[float], peers: Sequence[float]) -> None:
    ours, peer = 1000 * median(times), 1000 * median(peers)
    print(f"{title}: {ours:.1f} ms against {peer:.1f} ms, {ours / peer:.2f} times")


def as_process(root: Path, title: str, events: Sequence[object], peer: str) -> None:
    def seconds(command: list[str], stdin: str) -> float:
        began = time.perf_counter()
        subprocess.run(command, cwd=root, input=stdin.encode(), check=True, capture_output=True)
        return time.perf_counter() - began

    pairs = [(seconds([RECALL, "hook"], json.dumps(one)), seconds([sys.executable, "-c", peer], "")) for one in events]
    compare(f"{title}, against `{peer}`", [one for one, _ in pairs], [one for _, one in pairs])


def speed(root: Path, memory: Path, cases: list[Case]) -> None:
    files, prompts = list(memory.rglob("*.md")), [case["query"] for case in cases]
    print(f"{len(files)} files, {sum(file.stat().st_size for file in files) / 1000:.0f} kB")
    for title, switch in ("a prompt with RECALL_RESIDENT=off", "off"), ("a prompt", ""):
        os.environ["RECALL_RESIDENT"] = switch
        as_process(root, title, list(map(prompt_event, prompts)), "import numpy, onnxruntime, tokenizers")
    reads = [{"hook_event_name": "PostToolUse", "tool_input": {"file_path": f"src/part{n}.py"}} for n in range(30)]
    as_process(root, "a step", reads, "import numpy, onnxruntime, tokenizers")
    if socket := address():
        socket.unlink(missing_ok=True)  # This ends the resident process.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clones")
    parser.add_argument("--only", choices=["quality", "speed"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, projects = Path(scratch).resolve(), []
        os.environ.setdefault("RECALL_CACHE_DIR", str(home / "cache"))
        os.environ.update(HF_HUB_CACHE=str(hub_cache()), CLAUDE_CONFIG_DIR=str(home / ".claude"))
        os.environ["RECALL_STATE_DIR"] = str(home / "state")
        for number, (_, memories, cases) in enumerate(topic_sets(arguments.folder, arguments.clones)):
            (root := home / f"project{number}").joinpath(".git").mkdir(parents=True)
            memory = shutil.copytree(memories, home / ".claude/projects" / project_key(root) / "memory")
            projects.append((root, memory, cases))
        os.environ["HOME"] = str(home)
        largest = max(projects, key=lambda project: len(list(project[1].rglob("*.md"))))
        for root, _, _ in [largest] if arguments.only == "speed" else projects:
            subprocess.run([RECALL, "hook", "--index"], cwd=root, check=True)
        time.sleep(SETTLED_SECONDS)
        if arguments.only != "speed":
            quality(projects)
        if arguments.only != "quality":
            speed(*largest)


if __name__ == "__main__":
    main()
