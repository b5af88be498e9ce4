"""Gemini CLI, which has its own names for the events."""

from pathlib import Path

from recall_ls.core.assistants.assistant import Assistant, text, transcript
from recall_ls.core.assistants.events import Compaction, Event, Prompt, ToolResult
from recall_ls.core.hosts import gemini_cli
from recall_ls.core.hosts.host import System
from recall_ls.core.hosts.imports import upward

_EVENTS: dict[str, type[Event]] = {"BeforeAgent": Prompt, "AfterTool": ToolResult, "PreCompress": Compaction}


def _instructions(system: System, start: Path) -> list[Path]:
    return [*upward(start, "GEMINI.md"), *([system.home / ".gemini/GEMINI.md"] if system.home else [])]


ASSISTANT = Assistant(
    "gemini-cli",
    clients=("gemini-cli",),
    has_sent=lambda system, given: text(given, "hook_event_name") in _EVENTS or ".gemini" in transcript(given).parts,
    events=_EVENTS,
    original=lambda given: text(given, "tool_response", "returnDisplay", "originalContent"),
    own=gemini_cli.HOST,
    instructions=_instructions,
    indexes=gemini_cli.indexes,
)
