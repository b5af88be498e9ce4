"""Qwen Code. It is a fork of Gemini CLI, and reports a write as that does."""

from pathlib import Path

from recall_ls.core.assistants.assistant import Assistant, Input, text, transcript
from recall_ls.core.hosts import qwen_code
from recall_ls.core.hosts.host import System
from recall_ls.core.hosts.imports import upward


def _has_sent(system: System, given: Input) -> bool:
    is_its_process = "timestamp" in given and bool(system.variable("QWEN_PROJECT_DIR"))
    return "submitted_prompt" in given or ".qwen" in transcript(given).parts or is_its_process


def _instructions(system: System, start: Path) -> list[Path]:
    folder = system.folder_in("QWEN_HOME", ".qwen")
    return [*upward(start, "QWEN.md", "AGENTS.md"), *([folder / "QWEN.md"] if folder else [])]


ASSISTANT = Assistant(
    "qwen-code",
    clients=("qwen-cli", "qwen-code"),
    has_sent=_has_sent,
    prompt=lambda given: text(given, "submitted_prompt"),  # Its `prompt` also holds the files that the user mentioned.
    own=qwen_code.HOST,
    instructions=_instructions,
)
