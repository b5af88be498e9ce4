"""Qwen Code. It is a fork of Gemini CLI, with Claude Code's names for the events."""

from collections.abc import Sequence
from pathlib import Path

from recall_ls.core.assistants.assistant import Assistant, Call, Input, field, items, text, transcript
from recall_ls.core.assistants.events import Line, Step, ToolCall, ToolResult, TurnEnd
from recall_ls.core.assistants.gemini_cli import added_in, command_error, context_files, context_names, typed
from recall_ls.core.assistants.steps import prompt_step, tool_step
from recall_ls.core.assistants.transcript import texts
from recall_ls.core.hosts import qwen_code
from recall_ls.core.hosts.host import System
from recall_ls.core.hosts.imports import upward_in_project

_PASTED = "[Pasted Content "


def _has_sent(system: System, given: Input) -> bool:
    is_its_process = "timestamp" in given and bool(system.variable("QWEN_PROJECT_DIR"))
    return "submitted_prompt" in given or ".qwen" in transcript(given).parts or is_its_process


def _prompt(given: Input) -> str:
    """`submitted_prompt` is what was typed, with a placeholder for a long paste. `prompt` is what the model gets."""
    submitted = text(given, "submitted_prompt")
    return submitted if submitted and _PASTED not in submitted else typed(text(given, "prompt")) or submitted


def _read_line(line: object) -> Line | None:
    kind, id_ = text(line, "subtype") or text(line, "type"), text(line, "uuid")
    if kind == "rewind":
        return Line(id_, follows=text(line, "parentUuid"))
    if kind == "chat_compression":
        kept = [part for one in items(line, "systemPayload", "compressedHistory") for part in items(one, "parts")]
        return Line(id_, (Step("compaction", next(texts(kept), "")),), added_in(kept))
    parts = [one for one in items(line, "message", "parts") if not field(one, "thought")]
    said = "\n".join(texts(parts))
    if kind == "assistant":
        calls = (tool_step(text(one, "functionCall", "name"), field(one, "functionCall", "args")) for one in parts)
        steps = tuple(filter(None, [Step("reply", said) if said else None, *calls]))
        return Line(id_, steps, is_the_models=True, ends_turn=not any(field(one, "functionCall") for one in parts))
    step = prompt_step(typed(said)) if kind == "user" else None
    return Line(id_, (step,) if step else (), added_in(parts)) if id_ else None


def _completed(call: Call, lines: Sequence[Line]) -> Call:
    """No hook can add to a subagent's task. The task opens its transcript, and is judged with its first step.

    The agent that saves memories after a turn has no ID. What it is given must not count for the conversation.
    """
    if call.subagent:
        tasks = (Step("subagent", step.said) for line in lines[:1] for step in line.steps if step.kind == "prompt")
        return call._replace(task=next(tasks, None))
    last = next((line for line in reversed(lines) if line.steps or line.is_the_models), None)
    if last and last.ends_turn and isinstance(call.event, ToolCall | ToolResult):
        return call._replace(subagent=last.id)
    return call


def _instructions(system: System, start: Path) -> list[Path]:
    """The names in its settings replace its own. It looks one folder above the project too."""
    home, folders = system.folder_in("QWEN_HOME", ".qwen"), upward_in_project(system, start)
    names = context_names(system, start / ".qwen/settings.json", home and home / "settings.json")
    names, top = names or ["QWEN.md", "AGENTS.md"], system.git_top(start)
    above = context_files([top.parent] if top else start.parents, (name for name in names if "/" not in name))
    return [*context_files([*folders, home], names), *above, *([top / ".qwen/QWEN.local.md"] if top else [])]


ASSISTANT = Assistant(
    "qwen-code",
    clients=("qwen-cli", "qwen-code"),
    has_sent=_has_sent,
    events={"Stop": TurnEnd},
    prompt=_prompt,
    error=lambda given: command_error(text(given, "error")) or text(given, "error"),
    shows_at_turn_end=True,
    read_line=_read_line,
    subagent_transcript=lambda named, agent: named.parent.parent / "subagents" / named.stem / f"agent-{agent}.jsonl",
    completed=_completed,
    own=qwen_code.HOST,
    instructions=_instructions,
    indexes=qwen_code.indexes,
    added_bytes=60_000,
    keeps_start=False,
)
