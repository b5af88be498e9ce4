"""`doctor`: whether each assistant is connected and what it is sent, and the remedy for each fault."""

import platform
import shutil
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from recall_ls import __version__
from recall_ls.app.recall.candidates import candidates_in
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.setup import git, plugin_files, sharing
from recall_ls.app.setup.connection import Connection, connections, dotted
from recall_ls.app.setup.steps import PROGRAM
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.plugin import Fault
from recall_ls.core.assistants.plugins import PLUGINS
from recall_ls.core.assistants.registry import ASSISTANTS
from recall_ls.core.errors import RecallError
from recall_ls.core.files.kinds import Role, Status
from recall_ls.core.text.dates import timestamp
from recall_ls.disk.last_calls import last_call
from recall_ls.disk.settings_files import user_configs
from recall_ls.disk.user_folders import cache_folder, settings_file, state_folder
from recall_ls.disk.writer import check_writable
from recall_ls.search.embedding.files import hub_cache
from recall_ls.search.values import ModelStatus

_LATELY_DAYS = 7


def diagnose(workspace: Workspace, start: Path, model: ModelStatus) -> dict[str, Any]:
    """It changes nothing of the user's. docs/reference/commands.md describes the result."""
    assistants = [_assistant(workspace, one, start) for one in connections(PLUGINS, start)]
    faults = list(_own_faults(model))
    if not any(one["connected"] or one["faults"] for one in assistants):
        install = "" if any(one["program"] for one in assistants) else "Put an assistant's program on PATH. "
        faults.append(Fault("No assistant is connected.", f"{install}Run `recall setup`."))
    if gone := git.missing_program(start):
        faults.append(Fault(f"The merge driver starts {gone}, which cannot be found.", "Run `recall setup git`."))
    folders = {"settings": settings_file(), "state": state_folder(), "cache": cache_folder(), "models": hub_cache()}
    return {
        "version": __version__,
        "python": platform.python_version(),
        "program": PROGRAM[0],
        "model": model._asdict(),
        "folders": {name: path and str(path) for name, path in folders.items()},
        "merge_driver": git.is_registered(start),
        "assistants": assistants,
        "faults": [one._asdict() for one in faults],
    }


def _own_faults(model: ModelStatus) -> Iterator[Fault]:
    for path, config in user_configs().items():
        yield from (
            Fault(f"{path}:{one.span.line + 1}: {one.message}", "Correct that line.") for one in config.problems
        )
    for variable, folder in ("RECALL_STATE_DIR", state_folder()), ("RECALL_CACHE_DIR", cache_folder()):
        try:
            check_writable((folder or cache_folder()) / "any")
        except RecallError:
            yield Fault(f"{folder} cannot be written.", f"Make it writable, or name another folder in {variable}.")
    if model.state == "not-downloaded":
        yield Fault(f"The model is missing, so recall goes by keywords: {model.detail}.", "Run `recall setup`.")
    elif model.state == "failed":
        yield Fault(f"The model cannot be used: {model.detail}.", "Run `recall model default`, or `recall model off`.")


def _assistant(workspace: Workspace, one: Connection, start: Path) -> dict[str, Any]:
    called = None if (seconds := last_call(one.id)) is None else datetime.fromtimestamp(seconds, UTC)
    days = max(0, (workspace.now() - called).days) if called else None
    found: dict[str, Any] = {"id": one.id, "name": one.plugin.label, "program": one.program and str(one.program)}
    found |= {"version": None, "connected": False, "plugin_version": None}
    faults: list[Fault] = []
    try:
        copy = one.installation.copy
        found["connected"] = bool(copy or one.by_hand)
        found["plugin_version"] = copy and plugin_files.version_in(copy, one.plugin)
        faults += _faults(one) if found["connected"] else ()
        found["version"] = dotted(one.version) or None
        faults += [Fault(one.age, f"Upgrade it, and run `recall setup {one.id}`.")] * bool(one.age)
    except RecallError as error:
        faults.append(Fault(str(error), f"Mend that, and run `recall setup {one.id}`."))
    sent = _sent(workspace, one.id, start, faults if found["connected"] else [])
    return found | {
        "last_hook": called and timestamp(called),
        "days_since_hook": days,
        "hook_ran_lately": days is not None and days <= _LATELY_DAYS,
        "shares": list(sharing.shared_with(one.id)),
        **sent,
        "faults": [fault._asdict() for fault in faults],
    }


def _faults(one: Connection) -> Iterator[Fault]:
    """A plugin from a clone or from another installation is as good as ours, if it has the same files."""
    found, again = one.installation, f"Run `recall setup {one.id}`."
    if found.copy:
        program = plugin_files.program_in(found.copy, one.plugin)
        if not program or (found.source and not found.source.is_dir()):
            yield Fault("The plugin's files are missing or damaged.", again)
        elif not shutil.which(program[0]):
            yield Fault(f"The plugin starts {program[0]}, which cannot be found.", again)
        elif not plugin_files.holds(found.copy, plugin_files.files_for(one.plugin, program)):
            yield Fault(f"The plugin is out of date: it is not that of recall-ls {__version__}.", again)
        if one.by_hand:
            yield one.doubling
    yield from found.obstacles


def _sent(workspace: Workspace, assistant: str, start: Path, faults: list[Fault]) -> dict[str, Any]:
    policy = AssistantPolicy(workspace, ASSISTANTS[assistant], start, ())
    memories = candidates_in(workspace, policy.scope, policy)
    allowed = (one for path, one in memories.by_path.items() if path not in memories.withheld)
    live = (
        one
        for one in allowed
        if one.file.role is not Role.INDEX and any(origin.status is Status.ACTIVE for origin in one.content.origins)
    )
    counts = Counter(one.collection for one in live)
    for path, finding in filter(None, (one.blocker for one in memories.collections if one.files)):
        faults.append(Fault(f"A folder is withheld because of {path}: {finding.message}", "Run `recall check`."))
    return {
        "sent": [{"path": str(one.root), "host": one.host.id, "files": count} for one, count in counts.items()],
        "withheld": [
            {
                "path": str(one.path),
                "host": one.host.id,
                "can_be_shared": bool(sharing.offer(assistant, one)),
            }
            for one in policy.withheld
            if workspace.collection(one).files
        ],
        "notes": list(policy.scope.notes),
    }
