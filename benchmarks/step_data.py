"""Reads labelled conversations, and lays out their projects.

FOLDER has a folders.tsv (repository, commit, folder, language), and two files for each row:

    owner+name.jsonl           a conversation on each line: {"events", "needs": [{"file", "by"}], "acceptable": [file]}
    owner+name.triggers.json   {file: {"paths": [...], ...}}

An event is {"prompt"}, {"reply"}, or {"tool"} with any of file, text, command, description, pattern and error. `by` is
the number of the event, from 0, that needs the file. --clones says where each repository is, with {} for owner+name.
"""

import csv
import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recall_data import Case, read_cases, topic_sets

from recall_ls.core.hosts.claude_projects import project_key


class Project(NamedTuple):
    name: str
    language: str
    has_triggers: bool
    root: Path
    memory: Path
    conversations: list[Case]


def projects(folder: Path, clones: str, home: Path, *, with_triggers: bool) -> Iterator[Project]:
    """Each has its files, empty, and its memory in Claude Code's folder in that home."""
    rows = csv.DictReader((folder / "folders.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    for row, (name, memories, _) in zip(rows, topic_sets(folder, clones), strict=True):
        root = home / f"{name}{'-triggers' * with_triggers}"
        listing = ["git", "-C", clones.format(name), "ls-tree", "-rz", "--name-only", row["commit"]]
        for path in [".git/HEAD", *subprocess.check_output(listing, text=True).split("\0")[:-1]]:
            if not path.startswith(".claude/"):
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).touch()
        memory = shutil.copytree(memories, home / ".claude/projects" / project_key(root) / "memory")
        triggers = json.loads((folder / f"{name}.triggers.json").read_bytes()) if with_triggers else {}
        for file, lists in triggers.items():
            text, key = (memory / file).read_text("utf-8"), f"triggers: {json.dumps(lists, ensure_ascii=False)}\n"
            header = re.match(r"(?s)\ufeff?---\n(.*?\n)---\s*?\n", text)
            text = text[: header.end(1)] + key + text[header.end(1) :] if header else f"---\n{key}---\n{text}"
            (memory / file).write_text(text, "utf-8")
        yield Project(name, row["language"], with_triggers, root, memory, read_cases(folder / f"{name}.jsonl"))


def tool_input(event: Case, root: Path) -> dict[str, str]:
    """As Claude Code would give it."""
    given: dict[str, str] = {key: event[key] for key in ("command", "description", "pattern") if key in event}
    given |= {"file_path": str(root / event["file"])} if "file" in event else {}
    key = {"Agent": "prompt", "Edit": "new_string"}.get(event["tool"], "content")
    return given | ({key: event["text"]} if "text" in event else {})
