"""Claude Code's subagents: each agent keeps a folder like the main one, for the user, the project or one checkout."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from recall_ls.core.hosts import claude_code
from recall_ls.core.hosts.host import System, Tuning


def _find(system: System, start: Path) -> Iterator[Path]:
    if agents := claude_code.in_config(system, "agent-memory"):
        yield from filter(system.is_folder, (agents / name for name in system.names(agents) if name[0] != "."))


HOST = replace(
    claude_code.HOST,
    id="claude-code-agent",
    label="Claude Code's subagent",
    order=2,
    is_private=True,
    in_project=(".claude/agent-memory/*", ".claude/agent-memory-local/*"),
    in_home=(),
    moved_by=(),
    find=_find,
    own=lambda system, start: None,
    tune=lambda system, location: Tuning(),
    claims=lambda system, folder: folder.parent == claude_code.in_config(system, "agent-memory"),
    adopts=lambda system, folder: False,
    notes=lambda system, start: (),
    of_all_projects=lambda system: (),
    name=lambda folder: folder.name,
    is_global=lambda folder: True,
    load=lambda name, text, tuning: None if "/" in name else claude_code.load(text, is_cleaned=False),
)
