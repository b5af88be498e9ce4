"""Times the steps of conversations through MCP, on the project with most topics, beside `recall_topic` for its prompts.

    python benchmarks/step_speed.py FOLDER --clones 'clones/{}'

A step is all the calls that the plugin makes for one use of a tool, with a transcript that grows. Each conversation is
followed by the peer's turn, so that both meet the same load. step_data.py describes FOLDER.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from generated import SETTLED_SECONDS
from hook import RECALL, compare
from recall_data import Case
from servers import Server
from step_data import Project, projects, tool_input

from recall_ls.search.embedding.files import hub_cache


def timed(server: Server, tool: str, calls: list[dict[str, str]]) -> tuple[float, bool]:
    """The seconds, and whether anything was added."""
    results = [server.timed(tool, **one) for one in calls]
    return sum(milliseconds for milliseconds, _ in results) / 1000, any(text for _, text in results)


def play(server: Server, project: Project, case: Case) -> tuple[list[float], list[float]]:
    """The times of its steps that add nothing, and of its prompts."""
    transcript, steps, prompts = project.memory.parent / f"{case['id']}.jsonl", [], []
    common = {"session_id": f"{project.root.name}{case['id']}", "transcript_path": str(transcript)}
    for event in case["events"]:
        block = {"type": "text", "text": event.get("prompt") or event.get("reply")}
        if "prompt" in event:
            call = common | {"hook_event_name": "UserPromptSubmit", "prompt": event["prompt"]}
            prompts.append((timed(server, "recall_hook", [call]))[0])
        elif "tool" in event:
            given = tool_input(event, project.root)
            block = {"type": "tool_use", "name": event["tool"], "input": given}
            call = common | {"tool_name": event["tool"], "tool_input": json.dumps(given)}
            before = [call | {"hook_event_name": "PreToolUse"}] * (event["tool"] in ("Bash", "Agent"))
            after = call | {"hook_event_name": "PostToolUse", "error": event.get("error", "")}
            seconds, has_added = timed(server, "recall_hook", [*before, after])
            steps += [] if has_added else [seconds]
        with transcript.open("a", encoding="utf-8") as file:
            line = {"type": "user" if "prompt" in event else "assistant", "message": {"content": [block]}}
            print(json.dumps(line), file=file)
    return steps, prompts


def measure(project: Project) -> None:
    steps, prompts, peer = list[float](), list[float](), list[float]()
    os.environ["RECALL_RESIDENT"] = "off"  # With one model between them, the peer would find embeddings cached.
    with closing(Server(project.root)) as other:
        del os.environ["RECALL_RESIDENT"]
        server = Server(project.root)
        for one in server, other:
            one.await_hybrid()
        for case in project.conversations:
            for times, more in zip((steps, prompts), play(server, project, case), strict=True):
                times += more
            tasks = [{"task": event["prompt"]} for event in case["events"] if "prompt" in event]
            peer += [(timed(other, "recall_topic", [task]))[0] for task in tasks]
        server.close()
    triggers = "with triggers" if project.has_triggers else "without triggers"
    compare(f"{len(steps)} steps that add nothing, {triggers}", steps, peer)
    compare(f"{len(prompts)} prompts, {triggers}", prompts, peer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clones", required=True)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        os.environ.update(HF_HUB_CACHE=str(hub_cache()), RECALL_CACHE_DIR=str(home / "cache"), HOME=str(home))
        os.environ.update(CLAUDE_CONFIG_DIR=str(home / ".claude"), RECALL_STATE_DIR=str(home / "state"))
        for kind in False, True:
            laid_out = projects(args.folder, args.clones, home, with_triggers=kind)
            largest = max(laid_out, key=lambda one: len(list(one.memory.glob("*.md"))))
            print(len(list(largest.memory.glob("*.md"))), "files")
            subprocess.run([RECALL, "hook", "--index"], cwd=largest.root, check=True)
            time.sleep(SETTLED_SECONDS)
            measure(largest)


if __name__ == "__main__":
    main()
