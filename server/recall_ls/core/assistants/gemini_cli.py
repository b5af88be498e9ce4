"""Gemini CLI, which has its own names for the events, and its own form of an answer to a call."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from recall_ls.core.assistants.assistant import (
    NEWEST,
    Assistant,
    Call,
    Input,
    field,
    items,
    text,
    transcript,
    usual_output,
)
from recall_ls.core.assistants.events import Compaction, Event, Line, Prompt, Step, ToolCall, ToolResult
from recall_ls.core.assistants.steps import failure, prompt_step, tool_step
from recall_ls.core.assistants.transcript import OPENING, last_cut, ours, texts
from recall_ls.core.hosts import gemini_cli
from recall_ls.core.hosts.host import System
from recall_ls.core.hosts.imports import upward_in_project
from recall_ls.core.text.json_comments import without_comments

_EVENTS: dict[str, type[Event]] = {
    "BeforeAgent": Prompt,
    "BeforeTool": ToolCall,
    "AfterTool": ToolResult,
    "PreCompress": Compaction,
}
_FILES = "\n--- Content from referenced files ---"
_ENDING = re.compile(r"(-?\d{1,10})(?:\n(?:(?:Signal|Background PIDs|Process Group PGID): .*|</\w+>))*\s*")
_NAME = re.compile(r"(?:\.?[\w-][\w. -]*/)*[\w. -]+\.md", re.IGNORECASE)
"""Of an instruction file. A project's settings must not lead us out of it, or to a file of another kind."""


# What Qwen Code, its fork, has in common with it


def typed(prompt: str) -> str:
    """The texts of the files that a prompt names with `@` follow it."""
    return prompt.partition(_FILES)[0]


def command_error(result: str) -> str:
    """From the shell tool's report. It is empty unless that ends with a failure."""
    output, _, ending = result.partition("Output: ")[2].rpartition("\nExit Code: ")
    output, found = output.removesuffix("\nError: (none)"), _ENDING.fullmatch(ending)
    return failure(int(found[1]), output) if found and output != "(empty)" else ""


def added_in(parts: list[object]) -> str:
    """The hook's text is a part of a prompt, or the end of a tool's result. Its quotation marks come escaped."""
    results = (text(one, "functionResponse", "response", key) for one in parts for key in ("output", "error"))
    return ours([*texts(parts), *results]).replace("&gt;", ">")


def context_names(system: System, *settings: Path | None) -> list[str]:
    """`context.fileName`, from the first of these files that has it."""
    for file in filter(None, settings):
        with suppress(ValueError, RecursionError):
            content = system.read(file)
            value = "fileName" in content and field(json.loads(without_comments(content)), "context", "fileName")
            if names := [name.strip() for name in texts(value)]:
                return names
    return []


def context_files(folders: Iterable[Path | None], names: Iterable[str]) -> list[Path]:
    names = [name for name in names if _NAME.fullmatch(name)]
    return [folder / name for folder in folders if folder for name in names]


# Its own


def _error(given: Input) -> str:
    """A command that fails is no error of the tool's."""
    result, is_command = given.get("tool_response"), text(given, "tool_name") == "run_shell_command"
    of_tool = text(result, "error", "message") or text(given, "error")
    return (is_command and command_error(text(result, "llmContent"))) or of_tool


def _output(call: Call, added: str) -> Input:
    if not isinstance(event := call.event, ToolCall):
        return usual_output(call, added)
    if event.step.kind == "subagent":
        task = {**event.arguments, "prompt": f"{event.step.said}\n\n{added}"}
        return {"hookSpecificOutput": {"hookEventName": call.name, "tool_input": task}}
    return {"decision": "deny", "reason": added}


def _read_line(line: object) -> Line | None:
    """A message of the model's is written anew when its calls are scheduled, and when they have run."""
    if removed := list(texts(items(line, "$patch", "removeIds"))):  # A compression leaves no other sure sign.
        return Line(f"without {removed[-1]}", removes=frozenset(removed), is_cut=True)
    if first_dropped := text(line, "$rewindTo"):
        return Line(f"before {first_dropped}", follows="", is_cut=True)
    kind, id_, content = text(line, "type"), text(line, "id"), field(line, "content")
    said = "\n".join(texts(content))
    if kind == "gemini":
        calls = items(line, "toolCalls")
        due = (tool_step(text(one, "name"), field(one, "args")) for one in calls if text(one, "status") == "scheduled")
        steps = due if calls else [Step("reply", said) if said else None]
        return Line(id_, tuple(filter(None, steps)), is_the_models=True)
    if kind != "user":
        return None
    step = Step("compaction", said) if "<state_snapshot>" in said else prompt_step(typed(said))
    step = step and step._replace(said=step.said.partition(OPENING)[0].rstrip())  # A subagent's task ends with ours.
    return Line(id_, (step,) if step else (), added_in(items(content)))


def _completed(call: Call, lines: Sequence[Line]) -> Call:
    """No event names a subagent. A step is one's if the model waits for a subagent, and did not ask for that step."""
    due = lines[-1].steps if lines else ()
    if isinstance(call.event, ToolCall | ToolResult) and call.transcript and any(one.kind == "subagent" for one in due):
        step = call.event.step
        if all(one._replace(kind=step.kind, error=step.error) != step for one in due):
            return call._replace(subagent=lines[-1].id, transcript=call.transcript.parent / call.session / NEWEST)
    return call._replace(cut=last_cut(lines))


def _instructions(system: System, start: Path) -> list[Path]:
    """The names in its settings come beside its own."""
    home = system.folder_in("GEMINI_CLI_HOME")
    folder = home and home / ".gemini"
    names = context_names(system, start / ".gemini/settings.json", folder and folder / "settings.json")
    return context_files([*upward_in_project(system, start), folder], dict.fromkeys([*names, "GEMINI.md"]))


ASSISTANT = Assistant(
    "gemini-cli",
    clients=("gemini-cli",),
    has_sent=lambda system, given: text(given, "hook_event_name") in _EVENTS or ".gemini" in transcript(given).parts,
    events=_EVENTS,
    # Such a `PreCompress` fires before each request to the model, and before the history is measured.
    is_idle=lambda given: text(given, "trigger") == "auto",
    prompt=lambda given: typed(text(given, "prompt")),
    error=_error,
    original=lambda given: text(given, "tool_response", "returnDisplay", "originalContent"),
    output=_output,
    read_line=_read_line,
    completed=_completed,
    own=gemini_cli.HOST,
    instructions=_instructions,
    indexes=gemini_cli.indexes,
    added_bytes=60_000,
    # It drops that text after `/clear`. With `-p` it puts it before the prompt, and a resume then drops both.
    takes_start=False,
)
