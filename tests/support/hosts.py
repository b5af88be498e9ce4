"""The memory of Gemini CLI, Codex and Copilot, laid out as they do it."""

import json
import os
import sys
from pathlib import Path

from tests.faults.jobs import run
from tests.support.files import write

CODEX_ON = "[features]\nmemories = true\n"
LONG_SUMMARY = "v1\n\n" + "".join(f"{f'- Line {number}':.<49}\n" for number in range(3, 401))
"""Codex 0.177.3 drops its lines 102 to 300."""
COPILOT = "memory-tool/memories"


def gemini_folder(home, project, files=None, slug="shop"):
    """Registers a project, as a session in it does."""
    registry, key = home / ".gemini/projects.json", os.path.normcase(project)
    projects = json.loads(registry.read_bytes())["projects"] if registry.exists() else {}
    write(registry.parent, {registry.name: json.dumps({"projects": projects | {key: slug}})})
    return write(write(home / ".gemini/tmp" / slug, {".project_root": key}) / "memory", files or {})


def codex_folder(home, files, config=CODEX_ON):
    return write(write(home / ".codex", {"config.toml": config}) / "memories", files)


def task_group(cwd, fact):
    return (
        f"# Task Group: Some work\n\nscope: Upkeep\napplies_to: cwd={cwd}; reuse_rule=not for /elsewhere\n\n"
        "## Task 1: Mend it, success\n\n### rollout_summary_files\n\n- rollout_summaries/one.md (thread_id=1)\n\n"
        f"### keywords\n\n- invoice, staging, deploy\n\n## Reusable knowledge\n\n- {fact} [Task 1]\n\n"
    )


def vscode_folder(home, product="Code"):
    bases = {"darwin": home / "Library/Application Support", "win32": home / "AppData/Roaming"}
    return bases.get(sys.platform, Path(os.environ["XDG_CONFIG_HOME"])) / product / "User"


def copilot_user_folder(user, files):
    return write(user / "globalStorage/github.copilot-chat" / COPILOT, files)


def copilot_repo_folder(user, opened, files, name="1f"):
    label = json.dumps({"workspace" if opened.suffix else "folder": opened.as_uri()})
    storage = write(user / "workspaceStorage" / name, {"workspace.json": label})
    return write(storage / "GitHub.copilot-chat" / COPILOT / "repo", files)


def folders(start):
    """Those that `status` finds, without the places where memory would be."""
    found = json.loads(run(start, "status --json").stdout)["topic_folders"]
    return [Path(one["path"]) for one in found if one["exists"]]


def findings(start):
    found = json.loads(run(start, "check --format json").stdout)["findings"]
    return [(Path(one["path"]).name, one["line"], one["code"], one["severity"]) for one in found]


def hits(start, query):
    return [one["text"] for one in json.loads(run(start, ["search", query, "--json"]).stdout)["hits"]]
