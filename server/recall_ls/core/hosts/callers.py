"""The assistants that call our hook: how each is told from the others, which memory is its own, and what it loads."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.hosts import claude_code, qwen_code
from recall_ls.core.hosts.host import Host, System

_IMPORT = re.compile(r"(?ms)^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|`[^`\n]*`|(?<!\S)@(?P<path>(?:\\ |[^\s#])+)")
"""An `@path` in a fence or in backticks is only text."""
_MOST_HOPS = 4


class Caller(NamedTuple):
    id: str
    own: Host | None = None
    loads: Callable[[System, Path], Iterable[Path]] = lambda system, start: ()
    """The files that a session in this folder starts with. They need not exist."""


def _with_imports(system: System, start: Path, names: Iterable[str], users: Path | None) -> Iterator[Path]:
    files = [*(folder / name for folder in (start, *start.parents) for name in names), *filter(None, [users])]
    for _ in range(_MOST_HOPS):
        yield from files
        files = list(dict.fromkeys(path for file in files for path in _imports(system, file)))
    yield from files


def _imports(system: System, file: Path) -> Iterator[Path]:
    for found in _IMPORT.finditer(system.read(file)):
        if (path := (found["path"] or "").replace("\\ ", " ")) and "\0" not in path:
            yield system.normal(system.home / path[2:] if system.home and path[:2] == "~/" else file.parent / path)


def _claude_loads(system: System, start: Path) -> Iterator[Path]:
    names = "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"
    yield from _with_imports(system, start, names, claude_code.in_config(system, "CLAUDE.md"))
    yield from filter(None, [claude_code.loaded_index(system, start)])


def _gemini_loads(system: System, start: Path) -> Iterator[Path]:
    return _with_imports(system, start, ["GEMINI.md"], system.home and system.home / ".gemini/GEMINI.md")


def _qwen_loads(system: System, start: Path) -> Iterator[Path]:
    folder = system.folder_in("QWEN_HOME", ".qwen")
    return _with_imports(system, start, ["QWEN.md", "AGENTS.md"], folder and folder / "QWEN.md")


CLAUDE_CODE = Caller("claude-code", claude_code.HOST, _claude_loads)
CODEX = Caller("codex")
GEMINI_CLI = Caller("gemini-cli", None, _gemini_loads)
QWEN_CODE = Caller("qwen-code", qwen_code.HOST, _qwen_loads)
OTHER = Caller("other")
CALLERS = {caller.id: caller for caller in (CLAUDE_CODE, CODEX, GEMINI_CLI, QWEN_CODE, OTHER)}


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
