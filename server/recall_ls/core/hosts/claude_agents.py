"""Claude Code's subagents: each agent keeps a folder like the main one, for the user, the project or one checkout."""

from collections.abc import Iterator
from pathlib import Path

from recall_ls.core.hosts import claude_code
from recall_ls.core.hosts.host import Host, System


def _find(system: System, start: Path) -> Iterator[Path]:
    if agents := claude_code.in_config(system, "agent-memory"):
        yield from filter(system.is_folder, (agents / name for name in system.names(agents) if name[0] != "."))


HOST = Host(
    id="claude-code-agent",
    label="Claude Code's subagent",
    order=2,
    is_private=True,
    in_project=(".claude/agent-memory/*", ".claude/agent-memory-local/*"),
    find=_find,
    claims=lambda system, folder: folder.parent == claude_code.in_config(system, "agent-memory"),
    name=lambda folder: folder.name,
    is_global=lambda folder: True,
    layout=claude_code.HOST.layout,
    index=claude_code.HOST.index,
    header=claude_code.HOST.header,
    links=claude_code.HOST.links,
    load=lambda name, text, tuning: None if "/" in name else claude_code.load(text, is_cleaned=False),
)
