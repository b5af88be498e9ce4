"""The assistants that call us: how each is told from the others, which memory is its own, and what it loads."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import Tier
from recall_ls.core.hosts import claude_code, qwen_code
from recall_ls.core.hosts.host import Host, Location, System
from recall_ls.core.hosts.imports import Import, imports_from, upward


class Caller(NamedTuple):
    id: str
    clients: tuple[str, ...] = ()
    """How the names start by which it introduces itself to an MCP server."""
    own: Host | None = None
    instructions: Callable[[System, Path], list[Path]] = lambda system, start: []
    """The files that a session in this folder starts with, along with what they import. They need not exist."""
    indexes: Callable[[System, Path], Iterable[Path]] = lambda system, start: ()
    """The memory that it starts with."""


def _gemini_instructions(system: System, start: Path) -> list[Path]:
    return [*upward(start, "GEMINI.md"), *([system.home / ".gemini/GEMINI.md"] if system.home else [])]


def _qwen_instructions(system: System, start: Path) -> list[Path]:
    folder = system.folder_in("QWEN_HOME", ".qwen")
    return [*upward(start, "QWEN.md", "AGENTS.md"), *([folder / "QWEN.md"] if folder else [])]


CLAUDE_CODE = Caller("claude-code", ("claude-code",), claude_code.HOST, claude_code.instructions, claude_code.indexes)
CODEX = Caller("codex", ("codex",))
GEMINI_CLI = Caller("gemini-cli", ("gemini-cli",), None, _gemini_instructions)
QWEN_CODE = Caller("qwen-code", ("qwen-cli", "qwen-code"), qwen_code.HOST, _qwen_instructions)
OTHER = Caller("other")
CALLERS = {caller.id: caller for caller in (CLAUDE_CODE, CODEX, GEMINI_CLI, QWEN_CODE, OTHER)}


def imports_of(system: System, location: Location) -> tuple[Import, ...]:
    """Where any assistant's instructions import a file of this folder. Each user may or may not have working memory."""
    if (project := location.host.project_of(location.path) or location.project) is None:
        return ()
    start = location.start if location.start and project in location.start.parents else project
    files = (file for caller in CALLERS.values() for file in caller.instructions(system, start))
    found, top, real = [], system.real(location.path), cache(system.real)
    for one in imports_from(system, files):
        if (target := real(one.target.parent) / one.target.name).is_relative_to(top):
            target = location.path / target.relative_to(top)
            found += [one._replace(target=target)] if (p := location.part_of(target)) and p.tier != Tier.WORKING else []
    return tuple(found)


def caller_named(client: str) -> Caller | None:
    return next((caller for caller in CALLERS.values() if client.lower().startswith(caller.clients)), None)


def caller_of(system: System, event: Mapping[str, object]) -> Caller:
    """The others copied Claude Code's input, and each added to it."""
    transcript = Path(str(event.get("transcript_path") or "")).parts
    if "turn_id" in event or ".codex" in transcript or "".join(transcript[-1:]).startswith("rollout-"):
        return CODEX
    if event.get("hook_event_name") in ("BeforeAgent", "AfterTool", "PreCompress") or ".gemini" in transcript:
        return GEMINI_CLI
    if "submitted_prompt" in event or ".qwen" in transcript:
        return QWEN_CODE
    if "timestamp" in event:
        return QWEN_CODE if system.variable("QWEN_PROJECT_DIR") else OTHER
    return CLAUDE_CODE
